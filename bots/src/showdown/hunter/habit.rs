//! Theories that the opponent's move follows from one simple cue.

use std::array;

use showdown_plugin_api::showdown::{Duel, Seen};

use crate::showdown::Mix;

/// A cue has at most so many values.
const CASES: usize = 4;

/// What a simple bot may go by.
#[derive(Clone, Copy)]
pub enum Cue {
    /// Which guns are empty.
    Guns,
    /// The hunter's last move.
    Heard,
    /// The hunter's last move, which it is expected to copy.
    Copied,
    /// Its own last move.
    Own,
}

/// The place of a move in a mix. A bot that stands is as open as one that reloads.
pub fn column(seen: Seen) -> usize {
    match seen {
        Seen::Shoot | Seen::ShootNoBullet => 0,
        Seen::Dodge => 1,
        Seen::Reload | Seen::Stand => 2,
    }
}

/// How often the opponent, in seat 1, has made each move in each case of a cue.
#[derive(Clone)]
pub struct Habit {
    cue: Cue,
    counts: [[f64; 3]; CASES],
}

impl Habit {
    /// Counts start low, because a simple bot that did something once will do it again.
    pub fn new(cue: Cue) -> Self {
        let start = |case, column| match cue {
            Cue::Copied if case == column => 2.0,
            Cue::Copied => 0.05,
            _ => 0.25,
        };
        Self { cue, counts: array::from_fn(|case| array::from_fn(|column| start(case, column))) }
    }

    fn case(&self, duel: &Duel) -> usize {
        let last_move_of = |seat: usize| duel.view(1 - seat).heard().map_or(CASES - 1, column);
        let is_armed = |seat| usize::from(duel.view(seat).me.bullets > 0);
        match self.cue {
            Cue::Guns => 2 * is_armed(0) + is_armed(1),
            Cue::Heard | Cue::Copied => last_move_of(0),
            Cue::Own => last_move_of(1),
        }
    }

    pub fn predict(&self, duel: &Duel) -> Mix {
        let counts = self.counts[self.case(duel)];
        let sum: f64 = counts.iter().sum();
        counts.map(|count| count / sum)
    }

    pub fn learn(&mut self, duel: &Duel, seen: Seen) {
        self.counts[self.case(duel)][column(seen)] += 1.0;
    }
}
