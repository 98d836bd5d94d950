//! What the supervisor and a worker say to each other, one line of JSON each time.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Block;
use crate::entrant::Entrant;
use crate::error::Refusal;
use crate::referee::{Card, Keys, Limits};
use crate::sandbox::Confinement;

/// Everything that decides how the matches of a run are played, but for their indexes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub game: String,
    pub options: serde_json::Value,
    pub seed: u64,
    pub entrants: Vec<Entrant>,
    pub limits: Limits,
    pub confinement: Confinement,
    /// Whether each match is reported with its moves, and not only counted.
    pub recording: bool,
    /// Whether the winners of each match are reported.
    pub listing: bool,
    /// Whether the last seat is the sparring partner of `showdown check`.
    pub sparring: bool,
    pub logging: Logging,
}

impl Plan {
    #[inline]
    pub fn keys(&self, index: u64) -> Keys {
        Keys { seed: self.seed, index }
    }

    /// The same plan for some of its entrants, in the order given.
    pub fn between(&self, bots: &[usize]) -> Self {
        Self {
            game: self.game.clone(),
            options: self.options.clone(),
            entrants: bots.iter().map(|&bot| self.entrants[bot].clone()).collect(),
            confinement: self.confinement.clone(),
            ..*self
        }
    }

    /// How many of the bots run as processes of their own.
    pub fn processes(&self) -> usize {
        let is_apart =
            |entrant: &&Entrant| entrant.is_process() || self.confinement.isolates(entrant);
        self.entrants.iter().filter(is_apart).count()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Logging {
    /// The matches below this index get log files.
    pub files_below: u64,
    /// The bots' stderr is shown as it comes.
    pub live_stderr: bool,
}

impl Logging {
    pub fn is_on(self) -> bool {
        self.files_below > 0 || self.live_stderr
    }
}

#[derive(Serialize, Deserialize)]
pub struct Briefing {
    pub plan: Plan,
    /// The run's temporary folder, which a worker removes if the supervisor could not.
    pub scratch: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes first, and again whenever the bots change.
    Brief(Box<Briefing>),
    Play(Range<u64>),
    Quit,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Sheet(Sheet),
    Played(Block),
    Refused(Refusal),
    Failed(String),
}

/// The names and faults so far, which would otherwise die with the worker.
#[derive(Default, Serialize, Deserialize)]
pub struct Sheet {
    /// The match that the faults are from.
    pub index: Option<u64>,
    pub cards: Vec<Card>,
}
