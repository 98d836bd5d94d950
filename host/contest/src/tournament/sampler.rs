//! Decides which matches go into samples, so that those stay small however large the tournament.

use std::ops::Range;

use showdown_core::analysis::Analyst;
use showdown_core::game::GameInfo;
use showdown_core::record::Record;
use showdown_runner::config::MatchConfig;

use super::Results;
use super::results::Seating;
use super::sample::{PackedRecord, Sample};

/// Only a seating's matches below this index are sampled, since recording slows a plugin down.
pub(super) const SAMPLED_INDEXES: u64 = 500;
/// The kept matches of a tournament, which its entrants share equally.
const MOST_KEPT: usize = 8000;
const MOST_KEPT_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    Off,
    /// Only the matches with a process, beside which recording costs next to nothing.
    WhereCheap,
    All,
}

pub(super) struct Sampler {
    sampling: Sampling,
    analyst: Option<&'static dyn Analyst>,
    /// For each entrant, how many more of its losses and draws may be kept.
    room: Vec<usize>,
    bytes: usize,
}

impl Sampler {
    pub fn new(sampling: Sampling, game: &GameInfo, entrants: usize, earlier: &Results) -> Self {
        let room = vec![MOST_KEPT / entrants.max(1); entrants];
        let mut sampler = Self { sampling, analyst: game.analyst, room, bytes: 0 };
        for (seating, _, totals) in earlier.ranges().take_while(|_| sampling != Sampling::Off) {
            for (slot, packed) in totals.sample.iter().flat_map(|it| it.matches.iter().enumerate())
            {
                packed.iter().for_each(|packed| sampler.count(seating, slot, packed));
            }
        }
        sampler
    }

    /// Whether the matches that `config` plays in this seating are to be recorded.
    pub fn wants(&self, seating: Seating, config: &MatchConfig) -> bool {
        self.has_room(seating) && (self.sampling == Sampling::All || config.processes() > 0)
    }

    /// The sample of the matches from index `first` on. `earlier` lacks them as yet.
    pub fn sample(
        &mut self,
        seating: Seating,
        first: u64,
        records: &[Record],
        earlier: &Results,
    ) -> Option<Box<Sample>> {
        if records.is_empty() || first >= SAMPLED_INDEXES || !self.has_room(seating) {
            return None;
        }
        let (mut sample, known) = (Box::<Sample>::default(), earlier.ranges_of(seating));
        for record in records.iter().filter(|record| record.result.index < SAMPLED_INDEXES) {
            let habits = self.analyst.and_then(|analyst| analyst.count_habits(record).ok());
            sample.habits.iter_mut().zip(habits.iter().flatten()).for_each(|(a, b)| a.absorb(b));
            let slot = Sample::slot_of(record);
            let has_slot =
                |it: &Option<Box<Sample>>| it.iter().any(|it| it.matches[slot].is_some());
            let kept_from = known.iter().find(|(_, it)| has_slot(&it.sample)).map(|(&at, _)| at);
            let has_room = Sample::non_winners(slot).any(|seat| self.room[seating.bots[seat]] > 0);
            // Blocks come in any order, and the earliest match is to stay.
            let is_wanted = kept_from.map_or(has_room, |kept_from| first < kept_from);
            // A match that ended at start-up has nothing to watch.
            if is_wanted && sample.matches[slot].is_none() && record.result.turns > 0 {
                sample.matches[slot] = PackedRecord::of(record);
                if let (Some(packed), None) = (&sample.matches[slot], kept_from) {
                    self.count(seating, slot, packed);
                }
            }
        }
        Some(sample)
    }

    fn has_room(&self, seating: Seating) -> bool {
        self.sampling != Sampling::Off
            && self.bytes < MOST_KEPT_BYTES
            && seating.bots.iter().any(|&bot| self.room[bot] > 0)
    }

    fn count(&mut self, seating: Seating, slot: usize, packed: &PackedRecord) {
        self.bytes += packed.0.len();
        for bot in Sample::non_winners(slot).map(|seat| seating.bots[seat]) {
            self.room[bot] = self.room[bot].saturating_sub(1);
        }
    }
}

/// Keeps the ascending `indexes` below `end`, and gives the others.
pub(super) fn split_off(indexes: &mut Vec<Range<u64>>, end: u64) -> Vec<Range<u64>> {
    let later = indexes.iter().map(|it| it.start.max(end)..it.end).filter(|it| !it.is_empty());
    let later = later.collect();
    indexes.retain_mut(|it| {
        it.end = it.end.min(end);
        !it.is_empty()
    });
    later
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_split_keeps_each_index_once(lengths in prop::collection::vec(1_u64..=9, 0..5), end in 0_u64..50) {
            let mut earlier: Vec<_> = (0..).zip(lengths).map(|(at, n)| at * 9..at * 9 + n).collect();
            let (below, others): (Vec<_>, Vec<_>) = earlier.iter().cloned().flatten().partition(|&it| it < end);
            let later = split_off(&mut earlier, end);
            for (ranges, expected) in [(earlier, below), (later, others)] {
                prop_assert!(!ranges.iter().any(Range::is_empty));
                prop_assert_eq!(Vec::from_iter(ranges.into_iter().flatten()), expected);
            }
        }
    }
}
