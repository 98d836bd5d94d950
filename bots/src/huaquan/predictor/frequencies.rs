//! Counts of the opponent's fingers, apart for each context.

use super::HANDS;
use super::clues::Clue;

/// A number for each hand.
pub type PerHand = [f32; HANDS];

/// How readily a table believes and forgets.
#[derive(Clone, Copy)]
pub struct Temper {
    /// The count that every hand starts with. A large one suits a faint habit.
    pub doubt: f32,
    /// The share of a context's counts that is left each time it comes up.
    pub memory: f32,
}

#[derive(Clone)]
pub struct Frequencies {
    temper: Temper,
    /// By context, and then by how many fingers above the anchor.
    counts: Vec<PerHand>,
}

impl Frequencies {
    pub fn new(temper: Temper) -> Self {
        Self { temper, counts: Vec::new() }
    }

    /// The chance of each hand.
    pub fn forecast(&self, clue: Clue) -> PerHand {
        let Some(counts) = self.counts.get(clue.context) else {
            return [1.0 / HANDS as f32; HANDS];
        };
        let scale = counts.iter().sum::<f32>().recip();
        std::array::from_fn(|hand| counts[clue.offset(hand)] * scale)
    }

    pub fn count(&mut self, clue: Clue, hand: usize) {
        let Temper { doubt, memory } = self.temper;
        if self.counts.len() <= clue.context {
            self.counts.resize(clue.context + 1, [doubt; HANDS]);
        }
        let counts = &mut self.counts[clue.context];
        for count in &mut *counts {
            *count = doubt + (*count - doubt) * memory;
        }
        counts[clue.offset(hand)] += 1.0;
    }
}
