//! What goes to a Dask worker, and what comes back.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use showdown_core::error::UsageError;
use showdown_runner::config::MatchConfig;
use showdown_runner::tally::Block;

use super::bundle::BundledBot;

/// Nobody knows beforehand how long a match takes, so a task is cut by time: the worker plays
/// from its start until the time is up, and the rest is given out again.
#[derive(Serialize, Deserialize)]
pub struct Task {
    /// Its seed, its bots and whether it records are left to each part.
    pub config: MatchConfig,
    /// By their indexes in the bundle.
    pub bots: BTreeMap<usize, BundledBot>,
    pub parts: Vec<Part>,
    pub time: Duration,
}

/// A series, or a part of one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub seed: u64,
    pub bots: Vec<usize>,
    pub recording: bool,
    /// Ascending, and none is empty.
    pub indexes: Vec<Range<u64>>,
}

/// One line of what the worker prints. A part's matches come in order.
#[derive(Serialize, Deserialize)]
pub enum TaskResult {
    Played {
        part: usize,
        first: u64,
        block: Block,
    },
    /// A bot is the cause.
    BotError {
        part: usize,
        first: u64,
        error: UsageError,
    },
    Failed(String),
}

impl Part {
    pub fn matches(&self) -> u64 {
        self.indexes.iter().map(|range| range.end - range.start).sum()
    }

    /// Keeps the first `count` matches, and gives the others.
    pub fn split_off(&mut self, mut count: u64) -> Self {
        let mut later = Vec::new();
        self.indexes.retain_mut(|range| {
            let cut = range.start + count.min(range.end - range.start);
            count -= cut - range.start;
            later.extend((cut < range.end).then_some(cut..range.end));
            range.end = cut;
            !range.is_empty()
        });
        Self { indexes: later, bots: self.bots.clone(), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_split_keeps_each_match_once(
            lengths in prop::collection::vec(1_u64..=9, 0..5),
            count in 0_usize..40,
        ) {
            let indexes: Vec<_> = (0..).zip(lengths).map(|(at, n)| at * 9..at * 9 + n).collect();
            let all: Vec<_> = indexes.iter().cloned().flatten().collect();
            let mut earlier = Part { seed: 0, bots: Vec::new(), recording: false, indexes };
            let later = earlier.split_off(count as u64);
            let expected = all.split_at(count.min(all.len()));
            for (part, expected) in [(earlier, expected.0), (later, expected.1)] {
                prop_assert!(!part.indexes.iter().any(Range::is_empty));
                prop_assert_eq!(Vec::from_iter(part.indexes.into_iter().flatten()), expected);
            }
        }
    }
}
