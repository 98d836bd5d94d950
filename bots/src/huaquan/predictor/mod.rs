//! A bot that finds its opponent's habits.
//!
//! The past gives [`clues`], each clue feeds some tables of [`frequencies`], and the [`ensemble`]
//! trusts each table as far as it has foreseen the opponent's fingers.

mod clues;
mod echo;
mod ensemble;
mod frequencies;

use showdown_plugin_api::huaquan::{Drunkard, Outcome, Throw};
use showdown_plugin_api::{Result, Rng, Setup};

use super::{HANDS, any_hand};
use crate::arguments::take_name;
use clues::Past;
use ensemble::Ensemble;

/// Shows any fingers, all equally often, and calls for those that the opponent is likeliest to show.
#[derive(Clone)]
pub struct Predictor {
    past: Past,
    ensemble: Ensemble,
    thrown: Throw,
}

impl Drunkard for Predictor {
    fn new(setup: &mut Setup) -> Result<Self> {
        take_name(setup, &[])?;
        Ok(Self { past: Past::new(), ensemble: Ensemble::new(), thrown: Throw::default() })
    }

    fn come(&mut self, rng: &mut Rng) -> Throw {
        let chances = self.ensemble.forecast(&self.past);
        // Starting anywhere breaks ties by chance.
        let start = rng.below(HANDS);
        let hands = (start..start + HANDS).map(|hand| hand % HANDS);
        let likeliest = hands.max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(start);
        self.thrown = Throw::guessing(any_hand(rng), likeliest as u32);
        self.thrown
    }

    fn outcome(&mut self, opponent: Throw, result: Outcome) {
        self.ensemble.learn(opponent.fingers as usize);
        self.past.push(self.thrown, opponent, result);
    }
}

#[cfg(test)]
mod tests;
