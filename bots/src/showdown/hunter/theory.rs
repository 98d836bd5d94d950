//! What the opponent may be, and what each move is worth if it is.

use std::sync::LazyLock;

use showdown_plugin_api::showdown::{Command, Duel};

use super::habit::Habit;
use crate::showdown::solution::{Positions, chance_after, dot};
use crate::showdown::{Mix, Solution};

const UNIFORM: Mix = [1.0 / 3.0; 3];
/// A habit is played out for so many turns. Two are enough to set a trap and spring it.
const LOOKAHEAD: u32 = 2;
/// Beyond those, an opponent with habits is taken to be so much of the way from best play to chance.
const FOLLY: f64 = 0.5;

/// The chance to win against random moves, with the best answers to them.
static AGAINST_CHANCE: LazyLock<Positions<f32>> = LazyLock::new(|| {
    Positions::solve(|later, duel| {
        best(worths(duel, UNIFORM, |next| f64::from(*later.at(&next.view(0))))) as f32
    })
});

/// Solves now what would otherwise be solved on the first move's clock.
pub fn prepare() {
    Solution::get();
    LazyLock::force(&AGAINST_CHANCE);
}

/// A theory about the bot in seat 1.
#[derive(Clone)]
pub enum Theory {
    Perfect,
    Random,
    Habitual(Habit),
}

impl Theory {
    pub fn predict(&self, duel: &Duel) -> Mix {
        match self {
            Self::Perfect => Solution::get().mix(&duel.view(1)),
            Self::Random => UNIFORM,
            Self::Habitual(habit) => habit.predict(duel),
        }
    }

    /// Seat 0's chance to win after each of its commands.
    pub fn worths(&self, duel: Duel) -> [f64; 3] {
        self.worths_within(duel, LOOKAHEAD)
    }

    fn worths_within(&self, duel: Duel, turns: u32) -> [f64; 3] {
        let against_best = |next: Duel| Solution::get().value(&next.view(0));
        let against_chance = |next: Duel| f64::from(*AGAINST_CHANCE.at(&next.view(0)));
        worths(duel, self.predict(&duel), |next| match self {
            Self::Perfect => against_best(next),
            Self::Random => against_chance(next),
            Self::Habitual(_) if turns > 1 => best(self.worths_within(next, turns - 1)),
            Self::Habitual(_) => (1.0 - FOLLY) * against_best(next) + FOLLY * against_chance(next),
        })
    }
}

fn worths(duel: Duel, opponent: Mix, later: impl Fn(Duel) -> f64) -> [f64; 3] {
    Command::ALL.map(|mine| {
        let after = |theirs| chance_after(duel, [Some(mine), Some(theirs)], &later);
        dot(opponent, Command::ALL.map(after))
    })
}

fn best(worths: [f64; 3]) -> f64 {
    worths.into_iter().fold(0.0, f64::max)
}
