use showdown_plugin_api::showdown::{Command, Gunslinger, View};
use showdown_plugin_api::{Result, Rng, Setup};

use crate::arguments::take_name;

/// Plays each move with chance 1/3.
#[derive(Clone)]
pub struct Randomizer;

impl Gunslinger for Randomizer {
    fn new(setup: &mut Setup) -> Result<Self> {
        take_name(setup, &[])?;
        Ok(Self)
    }

    #[inline]
    fn act(&mut self, _: &View, rng: &mut Rng) -> Command {
        rng.pick(&Command::ALL)
    }
}
