//! The duel, solved exactly by backward induction.

mod matrix;
mod positions;

use std::sync::LazyLock;

use showdown_plugin_api::showdown::{Command, Duel, View};

use matrix::Matrix;
pub use matrix::{Mix, dot};
pub use positions::{Positions, chance_after};

/// Best play in every position. Chances are those of the seat whose view is given.
pub struct Solution(Positions<Solved>);

struct Solved {
    value: f64,
    shoot: f64,
    reload: f64,
}

impl Solution {
    /// The first call in a process works it out.
    pub fn get() -> &'static Self {
        static SOLUTION: LazyLock<Solution> = LazyLock::new(Solution::solve);
        &SOLUTION
    }

    /// Standing needs no row or column: a reload runs the same risk, and a bullet never hurts.
    fn solve() -> Self {
        Self(Positions::solve(|later, duel| {
            let candidates = matrix(later, duel).candidates();
            let [shoot, _, reload] = candidates.sharpest();
            Solved { value: candidates.value.min(1.0), shoot, reload }
        }))
    }

    /// The chance to win if both play their best.
    #[inline]
    pub fn value(&self, view: &View) -> f64 {
        self.0.at(view).value
    }

    /// The best mix. Of several, it is the one that gains most from a mistake.
    #[inline]
    pub fn mix(&self, view: &View) -> Mix {
        let &Solved { shoot, reload, .. } = self.0.at(view);
        [shoot, above_rounding(1.0 - shoot - reload), reload]
    }

    /// How much of the chance `command` gives away, where `None` stands still. It is measured
    /// against the opponent's best mix, or of several against the one that punishes it most.
    pub fn loss(&self, view: &View, command: Option<Command>) -> f64 {
        let duel = view.duel();
        let chances = Command::ALL.map(|answer| payoff(&self.0, duel, [command, Some(answer)]));
        let answers = matrix(&self.0, duel.view(1).duel()).candidates();
        let kept = answers.safe_mixes().map(|mix| dot(mix, chances)).fold(1.0, f64::min);
        above_rounding(self.value(view) - kept)
    }
}

#[inline]
fn above_rounding(difference: f64) -> f64 {
    if difference < 1e-11 { 0.0 } else { difference }
}

#[inline]
fn payoff(solved: &Positions<Solved>, duel: Duel, commands: [Option<Command>; 2]) -> f64 {
    chance_after(duel, commands, |next| solved.at(&next.view(0)).value)
}

fn matrix(solved: &Positions<Solved>, duel: Duel) -> Matrix {
    let row = |mine| Command::ALL.map(|theirs| payoff(solved, duel, [Some(mine), Some(theirs)]));
    Matrix(Command::ALL.map(row))
}

#[cfg(test)]
mod tests;
