use showdown_plugin_api::huaquan::{Drunkard, Outcome, Throw};
use showdown_plugin_api::{Result, Rng, Setup};

use super::any_hand;
use crate::arguments::take_name;

/// Shows any fingers and makes any call that is no foul, all equally often.
#[derive(Clone)]
pub struct Randomizer;

impl Drunkard for Randomizer {
    fn new(setup: &mut Setup) -> Result<Self> {
        take_name(setup, &[])?;
        Ok(Self)
    }

    #[inline]
    fn come(&mut self, rng: &mut Rng) -> Throw {
        Throw::guessing(any_hand(rng), any_hand(rng))
    }

    #[inline]
    fn outcome(&mut self, _: Throw, _: Outcome) {}
}
