//! Strategies for the finger game.

mod practice;
mod predictor;
mod randomizer;

use showdown_plugin_api::Rng;
use showdown_plugin_api::huaquan::MAX_FINGERS;

pub use practice::{Biased, Copycat, Cycler};
pub use predictor::Predictor;
pub use randomizer::Randomizer;

/// How many different hands there are.
const HANDS: usize = MAX_FINGERS as usize + 1;

#[inline]
fn any_hand(rng: &mut Rng) -> u32 {
    rng.below(HANDS) as u32
}
