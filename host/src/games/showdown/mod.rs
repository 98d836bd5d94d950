//! Showdown, the gun duel.

mod commentary;
mod rules;
mod wire;

use showdown_bots::showdown::{Copycat, Randomizer, Shuffler};
use showdown_plugin_api::abi::Table;
use showdown_plugin_api::showdown::Abi;

pub use rules::Showdown;

use super::{Builtin, Game};
use crate::starter::{self, Sources};

impl Game for Showdown {
    const NAME: &'static str = "showdown";
    const STARTERS: Option<Sources> = starter::sources!();
    const BUILTINS: &'static [Builtin<Self>] = &[
        Builtin::new(
            "randomizer",
            "[NAME]",
            "each move with chance 1/3",
            Table::of::<Abi, Randomizer>(),
        ),
        Builtin::new(
            "copycat",
            "[NAME] [FIRST]",
            "FIRST (dodge), then the opponent's last move",
            Table::of::<Abi, Copycat>(),
        ),
        Builtin::new(
            "shuffler",
            "[NAME] [N]",
            "a shot among N (2) dodges, then a reload among N dodges",
            Table::of::<Abi, Shuffler>(),
        ),
    ];
}
