//! Showdown, the gun duel.

mod analysis;
mod commentary;
mod protocol;
mod rules;
mod stepper;
#[cfg(feature = "view")]
mod terminal;
#[cfg(feature = "view")]
mod web;

use showdown_bots::showdown::{Copycat, Hunter, Nash, Randomizer, Shuffler};
use showdown_core::analysis::Analyst;
use showdown_core::batch::PlayBatch;
use showdown_core::game::{Builtin, Game, StarterSources};
use showdown_plugin_api::abi::Table;
use showdown_plugin_api::showdown::Abi;

pub use rules::Showdown;
pub(crate) use stepper::DuelStepper;

impl Game for Showdown {
    const NAME: &'static str = "showdown";
    const PLAY_BATCH: Option<PlayBatch<Self>> = Some(|referee| referee.play::<DuelStepper>());
    const STARTERS: Option<StarterSources> = starter_sources!();
    const BUILTINS: &'static [Builtin<Self>] = &[
        Builtin::batched::<Randomizer>("randomizer", "[NAME]", "each move with chance 1/3"),
        Builtin::batched::<Copycat>(
            "copycat",
            "[NAME] [FIRST]",
            "FIRST (dodge), then the opponent's last move",
        ),
        Builtin::batched::<Shuffler>(
            "shuffler",
            "[NAME] [N]",
            "a shot among N (2) dodges, then a reload among N dodges",
        ),
        Builtin::batched::<Nash>(
            "nash",
            "[NAME]",
            "the exact solution, which nothing beats on average",
        ),
        Builtin::new(
            "hunter",
            "[NAME]",
            "as nash, until it sees a habit to exploit",
            Table::of::<Abi, Hunter>(),
        ),
    ];
    const ANALYST: Option<&'static dyn Analyst> = Some(&analysis::Solver);
}
