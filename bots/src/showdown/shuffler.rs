use showdown_plugin_api::showdown::{Command, Gunslinger, View};
use showdown_plugin_api::{Result, Rng, Setup};

use crate::arguments::take_name_and;

/// Hides a shot among N dodges, then a reload among N dodges, and so on.
#[derive(Clone)]
pub struct Shuffler {
    round_length: usize,
    /// The place of this round's shot or reload.
    hidden_at: usize,
}

impl Gunslinger for Shuffler {
    fn new(setup: &mut Setup) -> Result<Self> {
        let dodges: u16 = take_name_and(setup, "N", 2)?;
        Ok(Self { round_length: usize::from(dodges) + 1, hidden_at: 0 })
    }

    #[inline]
    fn act(&mut self, view: &View, rng: &mut Rng) -> Command {
        let played = view.turn as usize - 1;
        let (round, place) = (played / self.round_length, played % self.round_length);
        if place == 0 {
            self.hidden_at = rng.below(self.round_length);
        }
        if place == self.hidden_at {
            [Command::Shoot, Command::Reload][round % 2]
        } else {
            Command::Dodge
        }
    }
}
