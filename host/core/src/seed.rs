//! All the chance in a match, derived from its seed and index.

use std::hash::Hasher;

use showdown_plugin_api::abi::Simd;
use siphasher::sip::SipHasher13;

/// [`SeatKeys`] derives at least so many at once.
const KEYS_AHEAD: usize = 256;

/// Makes a seed of a hash or a random number. JavaScript and `jq` hold its 53 bits exactly.
pub fn seed_from(bits: u64) -> u64 {
    bits >> (u64::BITS - f64::MANTISSA_DIGITS)
}

/// Identifies a match. Its keys come from a keyed hash, so one of them says nothing of the others.
#[derive(Clone, Copy, Debug)]
pub struct MatchSeed {
    pub seed: u64,
    pub index: u64,
}

impl MatchSeed {
    /// The key of the bot in `seat`.
    #[inline(always)]
    pub fn seat_key(self, seat: usize) -> u64 {
        self.derive(1 + seat as u64)
    }

    /// The key for the game's own chance, such as a coin or a map.
    pub fn game_key(self) -> u64 {
        self.derive(0)
    }

    #[inline(always)]
    fn derive(self, stream: u64) -> u64 {
        let mut hasher = SipHasher13::new_with_keys(self.seed, stream);
        hasher.write_u64(self.index);
        hasher.finish()
    }
}

/// One seat's keys, derived ahead for consecutive matches so that the hash vectorises.
pub struct SeatKeys {
    seat: usize,
    simd: Simd,
    /// The match that `keys` begins with.
    first: MatchSeed,
    keys: Vec<u64>,
}

impl SeatKeys {
    pub fn new(seat: usize, simd: Simd) -> Self {
        Self { seat, simd, first: MatchSeed { seed: 0, index: 0 }, keys: Vec::new() }
    }

    /// The keys for `count` matches, from `first` on.
    #[inline]
    pub fn of(&mut self, first: MatchSeed, count: usize) -> &[u64] {
        let mut skipped = first.index.wrapping_sub(self.first.index);
        if first.seed != self.first.seed
            || skipped.saturating_add(count as u64) > self.keys.len() as u64
        {
            self.derive(first, KEYS_AHEAD.max(4 * count));
            skipped = 0;
        }
        &self.keys[skipped as usize..][..count]
    }

    #[inline(never)]
    fn derive(&mut self, first: MatchSeed, count: usize) {
        self.first = first;
        self.keys.resize(count, 0);
        let (seat, keys) = (self.seat, self.keys.as_mut_slice());
        self.simd.run(
            #[inline(always)]
            move || {
                for (at, key) in keys.iter_mut().enumerate() {
                    let index = first.index.wrapping_add(at as u64);
                    *key = MatchSeed { index, ..first }.seat_key(seat);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Records hold only the seed, so these may never change. The values are from a separate
    /// SipHash-1-3, written in Python from the paper.
    #[test]
    fn keys_are_pinned() {
        let match_seed = MatchSeed { seed: 7, index: 3 };
        assert_eq!(
            [match_seed.game_key(), match_seed.seat_key(0), match_seed.seat_key(1)],
            [0xf3307722a4379db2, 0x9b5c0d0904ecc47f, 0x526d02bb78fb4639]
        );
    }

    #[test]
    fn keys_that_are_derived_ahead_are_the_same_in_any_order() {
        let asked = [
            (0, 0, 1),
            (0, 255, 1),
            (0, 255, 2),
            (0, 3, 999),
            (7, 3, 1),
            (7, u64::MAX - 1, 1),
            (7, 0, 5),
        ];
        for simd in Simd::available() {
            let mut keys = SeatKeys::new(1, simd);
            for (seed, index, count) in asked {
                let alone =
                    (index..index + count).map(|index| MatchSeed { seed, index }.seat_key(1));
                assert_eq!(
                    keys.of(MatchSeed { seed, index }, count as usize),
                    Vec::from_iter(alone)
                );
            }
        }
    }
}
