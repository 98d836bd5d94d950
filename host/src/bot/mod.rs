//! The one trait behind which a process and a plugin look the same to the referee.

mod aside;
pub mod fatal;
mod guest;
mod plugin;
mod process;
mod tail;

use anyhow::Result;

pub use aside::Aside;
pub use guest::Guest;
pub use plugin::{Instance, Logged, PluginBot};
pub use process::{IsolatedPlugin, LINE_LIMIT, Lines, ProcessBot, pipes};
pub use tail::Tail;

use crate::games::{Rules, View};
use crate::referee::{Keys, Reply, Scoresheet};

/// A bot in its seat, for many matches.
///
/// Each step is split into a call that never waits and one that does. The referee makes the first
/// for every seat before the second for any, so all bots think at once. The trait is synchronous
/// because a future costs more than a plugin's whole move.
pub trait Bot<G: Rules> {
    /// Whether the bot thinks on the referee's thread, during [`ask`](Self::ask). It then gets no
    /// [`tell`](Self::tell).
    fn is_in_process(&self) -> bool;

    /// Begins a match. An error means that the referee cannot go on.
    fn start(&mut self, keys: Keys) -> Result<()>;

    /// Waits for the end of start-up, and notes a `no_name` fault if the bot did not get through.
    fn ready(&mut self, sheet: &mut Scoresheet);

    /// Shows the bot its view and starts its clock.
    fn tell(&mut self, _view: &View<'_, G>, _sheet: &Scoresheet) {}

    /// Waits for the bot's move, or for its time to run out.
    fn ask(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move>;

    /// Lets the bot know that the match is over, and how, if the game shows that.
    fn finish(&mut self, ending: Option<&View<'_, G>>, sheet: &Scoresheet);

    /// Waits until nothing of this match is running any more.
    fn dismiss(&mut self) {}
}

impl<G: Rules> Bot<G> for Box<dyn Bot<G> + '_> {
    fn is_in_process(&self) -> bool {
        (**self).is_in_process()
    }

    fn start(&mut self, keys: Keys) -> Result<()> {
        (**self).start(keys)
    }

    fn ready(&mut self, sheet: &mut Scoresheet) {
        (**self).ready(sheet);
    }

    fn tell(&mut self, view: &View<'_, G>, sheet: &Scoresheet) {
        (**self).tell(view, sheet);
    }

    fn ask(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        (**self).ask(view, sheet)
    }

    fn finish(&mut self, ending: Option<&View<'_, G>>, sheet: &Scoresheet) {
        (**self).finish(ending, sheet);
    }

    fn dismiss(&mut self) {
        (**self).dismiss();
    }
}
