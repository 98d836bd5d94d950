//! How the matches of a series are played.

use serde::{Deserialize, Serialize};
use showdown_core::clock::Limits;
use showdown_core::seed::{MatchSeed, seed_from};

use crate::capture::CaptureConfig;
use crate::sandbox::SandboxPolicy;
use crate::spec::BotSpec;

/// A seed that nobody can foresee.
pub fn random_seed() -> u64 {
    seed_from(rand::random())
}

/// Everything that decides how the matches of a run are played, but for their indexes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MatchConfig {
    pub game: String,
    pub options: serde_json::Value,
    /// The recorded moves with which each match begins.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub position: String,
    pub seed: u64,
    pub bots: Vec<BotSpec>,
    pub limits: Limits,
    pub policy: SandboxPolicy,
    /// Whether each match is reported with its moves, and not only counted.
    pub recording: bool,
    /// Whether the winners of each match are reported.
    pub listing: bool,
    /// Whether the last seat is the scripted opponent of `showdown check`.
    pub is_check: bool,
    pub capture: CaptureConfig,
    /// Whether a plugin that crashes gets a backtrace. It is for a run of one recorded match.
    #[serde(default)]
    pub has_backtraces: bool,
}

impl MatchConfig {
    #[inline]
    pub fn match_seed(&self, index: u64) -> MatchSeed {
        MatchSeed { seed: self.seed, index }
    }

    /// The same config for some of its bots, in the order given.
    pub fn between(&self, bots: &[usize]) -> Self {
        Self {
            game: self.game.clone(),
            options: self.options.clone(),
            position: self.position.clone(),
            bots: bots.iter().map(|&bot| self.bots[bot].clone()).collect(),
            policy: self.policy.clone(),
            ..*self
        }
    }

    /// How many of the bots run as processes of their own.
    pub fn processes(&self) -> usize {
        let is_separate = |spec: &&BotSpec| spec.is_process() || self.policy.isolates(spec);
        self.bots.iter().filter(is_separate).count()
    }
}
