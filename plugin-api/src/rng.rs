use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

/// A random generator that the referee seeds anew for each match.
///
/// A bot that takes all its chance from here plays the same match again for the same `--seed`.
/// The algorithm is xoshiro256++, and its output is the same on every platform and in every
/// release. That is why ranges are mapped here and not by `rand`, which may change how it does so.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The generator for `key`.
    #[inline]
    pub fn new(key: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(key))
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 to `bound - 1`, or 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number that is at least 0 and below 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// One of `choices`.
    ///
    /// # Panics
    ///
    /// If there are none.
    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the reference algorithms: xoshiro256++ with its state filled by SplitMix64 from 0.
    const FROM_ZERO: [u64; 3] = [0x53175d61490b23df, 0x61da6f3dc380d507, 0x5c0fdf91ec9a7bfc];

    #[test]
    fn output_is_pinned() {
        let mut rng = Rng::new(0);
        assert_eq!(FROM_ZERO.map(|_| rng.next_u64()), FROM_ZERO);
    }

    #[test]
    fn ranges_come_from_the_high_bits() {
        let mut rng = Rng::new(0);
        assert_eq!(rng.below(0x100), 0x53);
        assert_eq!((rng.fraction() * 65536.0) as u64, 0x61da);
        assert_eq!(rng.below(0), 0);
    }

    #[test]
    fn shuffle_reaches_every_order() {
        let orders: std::collections::BTreeSet<_> = (0..200)
            .map(|key| {
                let mut items = [0, 1, 2];
                Rng::new(key).shuffle(&mut items);
                items
            })
            .collect();
        assert_eq!(orders.len(), 6);
    }
}
