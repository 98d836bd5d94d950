//! Showdown, the gun duel.

mod commentary;
mod rules;
mod wire;

use showdown_bots::showdown::{Copycat, Randomizer, Shuffler};
use showdown_plugin_api::abi::Table;
use showdown_plugin_api::showdown::Abi;

pub use rules::Showdown;

use super::{About, Builtin, Game};

impl Game for Showdown {
    const NAME: &'static str = "showdown";
    const BUILTINS: &'static [Builtin<Self>] = &[
        Builtin {
            about: About {
                name: "randomizer",
                arguments: "[NAME]",
                plays: "each move with chance 1/3",
            },
            table: Table::of::<Abi, Randomizer>(),
        },
        Builtin {
            about: About {
                name: "copycat",
                arguments: "[NAME] [FIRST]",
                plays: "FIRST (dodge), then the opponent's last move",
            },
            table: Table::of::<Abi, Copycat>(),
        },
        Builtin {
            about: About {
                name: "shuffler",
                arguments: "[NAME] [N]",
                plays: "a shot among N (2) dodges, then a reload among N dodges",
            },
            table: Table::of::<Abi, Shuffler>(),
        },
    ];
}
