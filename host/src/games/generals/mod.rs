//! generals.io, played locally.

mod commentary;
mod engine;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod map;
pub mod net;
mod official;
mod options;
mod orders;
mod page;
mod rules;
mod screen;
mod wire;

use showdown_bots::generals::{Conqueror, Expander, Randomizer};
use showdown_plugin_api::abi::Table;
use showdown_plugin_api::generals::Abi;

pub use options::Options;
pub use rules::Generals;

use super::{Builtin, Game, ReplayFormat};
use crate::page::Illustration;
use crate::starter::{self, Sources};

impl Game for Generals {
    const NAME: &'static str = "generals";
    const ILLUSTRATION: Illustration<Self> = page::ILLUSTRATION;
    const REPLAY_FORMAT: Option<&'static dyn ReplayFormat> = Some(&official::Official);
    const STARTERS: Option<Sources> = starter::sources!();
    const BUILTINS: &'static [Builtin<Self>] = &[
        Builtin::new(
            "randomizer",
            "[NAME]",
            "a random army in a random direction",
            Table::of::<Abi, Randomizer>(),
        ),
        Builtin::new("expander", "[NAME]", "greedily takes land", Table::of::<Abi, Expander>()),
        Builtin::new(
            "conqueror",
            "[NAME]",
            "gathers, scouts, defends and goes for the kill",
            Table::of::<Abi, Conqueror>(),
        ),
    ];
}
