//! The test at the end of a tuning run: are the values that were found better than the start?

use std::cmp::Ordering;

use showdown_core::seed::{MatchSeed, seed_from};
use showdown_runner::spec::BotSpec;

use crate::bulk::Totals;
use crate::stats::Outcomes;

const SHARE_OF_GAMES: u64 = 4;
const FEW_GAMES: u64 = 200;

/// One paired run. The first is of the tuned bot against the start. Then each opponent meets the
/// tuned bot and the start, on the same keys.
pub struct Check {
    pub bots: Vec<BotSpec>,
    pub pairs: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Gain,
    Unclear,
    Loss,
}

impl Check {
    /// How many matches suit a run that has tuned with so many.
    pub fn usual_games(tuning_games: u64) -> u64 {
        (tuning_games / SHARE_OF_GAMES).max(tuning_games.min(FEW_GAMES))
    }

    /// Values look too good on the matches that chose them, so the check has a seed of its own.
    pub fn seed(tuning_seed: u64) -> u64 {
        seed_from(MatchSeed { seed: tuning_seed, index: u64::MAX }.seat_key(0))
    }

    /// `bots` are the start and the opponents, which share the `games`.
    pub fn all(tuned: &BotSpec, bots: &[BotSpec], games: u64) -> Vec<Self> {
        let (start, opponents) = (&bots[0], &bots[1..]);
        let run = |bots: [&BotSpec; 2], sharers: usize| Self {
            bots: bots.map(BotSpec::clone).into(),
            pairs: (games / 2 / sharers as u64).max(1),
        };
        let against = |other| [tuned, start].map(|bot| run([bot, other], opponents.len()));
        [run([tuned, start], 1)].into_iter().chain(opponents.iter().flat_map(against)).collect()
    }

    pub(super) fn runs_against(opponents: usize) -> usize {
        1 + 2 * opponents
    }

    /// The pairs of the tuned bot and of the start against all opponents, if there are any.
    pub fn against_opponents(checks: &[Totals]) -> Option<[Outcomes; 2]> {
        let pooled = |first| {
            let runs = checks.iter().skip(first).step_by(2).filter_map(Totals::outcomes);
            runs.reduce(Outcomes::join)
        };
        Some([pooled(1)?, pooled(2)?])
    }

    /// A bot that was tuned against opponents is judged against them.
    pub fn verdict(checks: &[Totals]) -> Verdict {
        let order = match Self::against_opponents(checks) {
            Some([tuned, start]) => tuned.compare(start),
            None => (checks.first().and_then(Totals::outcomes))
                .filter(|outcomes| outcomes.is_significant())
                .map(
                    |outcomes| if outcomes.is_ahead() { Ordering::Greater } else { Ordering::Less },
                ),
        };
        match order {
            Some(Ordering::Greater) => Verdict::Gain,
            Some(Ordering::Less) => Verdict::Loss,
            _ => Verdict::Unclear,
        }
    }
}
