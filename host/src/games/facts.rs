//! The constants of a game, for the code that learns of its game at run time.

use std::ops::RangeInclusive;

use super::{Analyst, Game, ReplayFormat};
use crate::page::Stage;
use crate::starter::Sources;

/// Each is explained at its constant in [`Game`] or a trait that it builds on.
pub struct Facts {
    pub turn_noun: &'static str,
    pub seats: RangeInclusive<usize>,
    pub has_score: bool,
    pub has_map: bool,
    pub record_bytes: usize,
    pub drills: &'static [&'static str],
    pub stage: Stage,
    pub starters: Option<Sources>,
    pub replay_format: Option<&'static dyn ReplayFormat>,
    pub analyst: Option<&'static dyn Analyst>,
}

impl Facts {
    pub(super) fn of<G: Game>() -> Self {
        Self {
            turn_noun: G::TURN,
            seats: G::SEATS,
            has_score: G::HAS_SCORE,
            has_map: G::HAS_MAP,
            record_bytes: G::RECORD_BYTES,
            drills: G::DRILLS,
            stage: G::ILLUSTRATION.stage,
            starters: G::STARTERS,
            replay_format: G::REPLAY_FORMAT,
            analyst: G::ANALYST,
        }
    }
}
