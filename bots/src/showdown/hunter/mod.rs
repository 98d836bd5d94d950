//! A bot that starts from the exact solution and leaves it as it learns what its opponent is.
//!
//! Against best play every move of the best mix is worth the same, so choosing among those is free.
//! A move outside the mix has a price, which only good evidence of a habit outweighs.

mod habit;
mod theory;

use showdown_plugin_api::showdown::{Command, Duel, Gunslinger, Seen, View};
use showdown_plugin_api::{Result, Rng, Setup};

use super::Solution;
use super::nash::draw;
use crate::arguments::take_name;
use habit::{Cue, Habit, column};
use theory::Theory;

/// The chance of a move that a theory rules out. One slip must not refute it for good.
const SLIP: f64 = 0.002;
/// A theory with less belief is not worth its time.
const NEGLIGIBLE: f64 = 0.001;

/// Weighs theories about the opponent by Bayes' rule, and plays the best answer to them.
#[derive(Clone)]
pub struct Hunter {
    /// The first is that the opponent is perfect. The beliefs add up to 1.
    theories: [(Theory, f64); 6],
    /// The duel before the last turn, and what the hunter did then.
    last: Option<(Duel, Command)>,
}

impl Hunter {
    fn learn(&mut self, before: &Duel, seen: Seen) {
        for (theory, belief) in &mut self.theories {
            *belief *= theory.predict(before)[column(seen)] + SLIP;
            if let Theory::Habitual(habit) = theory {
                habit.learn(before, seen);
            }
        }
        let sum: f64 = self.theories.iter().map(|(_, belief)| belief).sum();
        self.theories.iter_mut().for_each(|(_, belief)| *belief /= sum);
    }

    /// Learns from the last turn, and gives the duel with both seats' last moves, which a view lacks.
    fn catch_up(&mut self, view: &View) -> Duel {
        let Some(((mut duel, mine), seen)) = self.last.zip(view.heard()) else {
            return view.duel();
        };
        self.learn(&duel, seen);
        duel.step([Some(mine), seen.command()]);
        duel
    }

    fn best_answer(&self, duel: Duel) -> Command {
        let mut worths = Command::ALL.map(|command| (command, 0.0));
        for (theory, belief) in self.theories.iter().filter(|(_, belief)| *belief > NEGLIGIBLE) {
            for ((_, sum), worth) in worths.iter_mut().zip(theory.worths(duel)) {
                *sum += belief * worth;
            }
        }
        let best = worths.into_iter().max_by(|(_, a), (_, b)| f64::total_cmp(a, b));
        best.expect("there are commands").0
    }
}

impl Gunslinger for Hunter {
    fn new(setup: &mut Setup) -> Result<Self> {
        take_name(setup, &[])?;
        theory::prepare();
        let habit = |cue| Theory::Habitual(Habit::new(cue));
        let theories = [
            (Theory::Perfect, 0.5),
            (Theory::Random, 0.15),
            (habit(Cue::Guns), 0.2),
            (habit(Cue::Heard), 0.05),
            (habit(Cue::Copied), 0.05),
            (habit(Cue::Own), 0.05),
        ];
        Ok(Self { theories, last: None })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Command {
        let duel = self.catch_up(view);
        // A best answer is predictable, so a foe that seems perfect is met with the best mix.
        let (_, seems_perfect) = self.theories[0];
        let command = if rng.chance(seems_perfect.powi(4)) {
            draw(Solution::get().mix(view), rng)
        } else {
            self.best_answer(duel)
        };
        self.last = Some((duel, command));
        command
    }
}
