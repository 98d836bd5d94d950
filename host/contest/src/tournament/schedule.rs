//! Which matches a config asks for, and their seeds.

use std::hash::Hasher;
use std::ops::Range;

use showdown_core::seed::seed_from;
use siphasher::sip::SipHasher13;

use super::results::Seating;
use super::{Format, TournamentConfig};

impl TournamentConfig {
    /// The pairings that depend on no result. Bots take turns, so that an unfinished tournament
    /// has something of each.
    pub(super) fn fixed_pairings(&self) -> Vec<[usize; 2]> {
        let bots = self.entrants.len();
        match self.format {
            Format::RoundRobin => {
                let apart = (1..=bots / 2)
                    .flat_map(|gap| (0..bots).map(move |bot| [bot, (bot + gap) % bots]));
                apart.take(bots * bots.saturating_sub(1) / 2).collect()
            }
            Format::Gauntlet => (1..bots).map(|other| [0, other]).collect(),
            Format::Swiss => Vec::new(),
        }
    }

    /// The seed of a seating's matches. With `shares_maps`, it is that of the swapped one too.
    pub(super) fn seed_of(&self, seating: Seating, shares_maps: bool) -> u64 {
        let ids = self.ids(seating);
        let side = u8::from(!shares_maps && ids[0] > ids[1]);
        seed_from(self.hash(seating.round, &self.sorted_ids(seating), side))
    }

    /// The indexes that are due of a seating, in the config's shares.
    pub(super) fn indexes_of(&self, seating: Seating) -> Vec<Range<u64>> {
        let (draw, ids) =
            (self.hash(seating.round, &self.sorted_ids(seating), 2), self.ids(seating));
        let has_odd_game = (draw >> 63 == 1) == (ids[0] < ids[1]);
        let end = (self.games + u64::from(has_odd_game)) / 2;
        if self.shards.first().is_none_or(|shard| shard.count as usize == self.shards.len()) {
            return (end > 0).then_some(0..end).into_iter().collect();
        }
        let mut shares: Vec<_> =
            self.shards.iter().flat_map(|shard| shard.share(end, draw)).collect();
        shares.sort_by_key(|run| run.start);
        shares
    }

    /// A seeded number that orders bots with equal scores.
    pub(super) fn tie_break_of(&self, bot: usize) -> u64 {
        self.hash(0, &[&self.entrants[bot].id], 3)
    }

    pub(super) fn ids(&self, seating: Seating) -> [&str; 2] {
        seating.bots.map(|bot| self.entrants[bot].id.as_str())
    }

    fn sorted_ids(&self, seating: Seating) -> [&str; 2] {
        let [one, other] = self.ids(seating);
        [one.min(other), one.max(other)]
    }

    /// Stored tournaments go on from this, so it may never change.
    fn hash(&self, round: u32, ids: &[&str], purpose: u8) -> u64 {
        let mut hasher = SipHasher13::new_with_keys(self.seed, round.into());
        for id in ids {
            hasher.write(id.as_bytes());
            hasher.write(&[0]);
        }
        hasher.write(&[purpose]);
        hasher.finish()
    }
}
