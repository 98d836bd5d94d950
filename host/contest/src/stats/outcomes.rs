//! How much stronger one bot is than another, from single matches or from pairs.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::str::FromStr;

use super::{ELO_PER_LOGIT, Score, Z_95};

/// The first bot's share of a trial's points, for each outcome.
pub(super) const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How a trial ended, as a place in `SHARES`. A trial is a match, or a pair of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Outcome(u8);

/// How many trials ended in each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcomes {
    pub(super) counts: [u64; SHARES.len()],
    is_paired: bool,
}

impl Outcome {
    /// `winners` has a bit for each seat.
    pub fn of_match(winners: u8) -> Self {
        Self(2 * half_points(winners, 0))
    }

    /// In the match that is `swapped`, the first bot has the second seat.
    pub(crate) fn of_pair(winners: u8, swapped: u8) -> Self {
        Self(half_points(winners, 0) + half_points(swapped, 1))
    }
}

/// `winners` has a bit for each of the two seats.
pub(crate) fn half_points(winners: u8, seat: usize) -> u8 {
    1 + (winners >> seat & 1) - (winners >> (1 - seat) & 1)
}

impl Outcomes {
    /// From the pairs in which the first bot took 0, ½, 1, 1½ and 2 points.
    pub(crate) const fn of_pairs(counts: [u64; 5]) -> Self {
        Self { counts, is_paired: true }
    }

    pub fn pairs(self) -> Option<[u64; 5]> {
        self.is_paired.then_some(self.counts)
    }

    pub fn is_empty(self) -> bool {
        self.counts == [0; 5]
    }

    pub fn add(&mut self, trials: &[Outcome]) {
        // Sums of one byte let the compiler compare many trials at once.
        for chunk in trials.chunks(192) {
            for (count, outcome) in self.counts.iter_mut().zip(0..) {
                *count += u64::from(chunk.iter().map(|it| u8::from(it.0 == outcome)).sum::<u8>());
            }
        }
    }

    /// The trials of both, which are of one kind.
    pub fn join(self, other: Self) -> Self {
        Self { counts: std::array::from_fn(|at| self.counts[at] + other.counts[at]), ..self }
    }

    /// The first bot's share of the points.
    pub fn share(self) -> Option<f64> {
        let [own, other] = self.points();
        (!self.is_empty()).then(|| own / (own + other))
    }

    /// The first bot's lead. There is none to measure if either bot has no points.
    pub fn elo(self) -> Option<f64> {
        self.elo_at(0.0)
    }

    /// Half of the 95% interval of [`Self::elo`], if both its ends exist.
    pub fn elo_error(self) -> Option<f64> {
        let margin = Z_95 * self.deviation();
        Some((self.elo_at(margin)? - self.elo_at(-margin)?) / 2.0)
    }

    /// The likelihood of superiority, if any trial was not even.
    pub fn los(self) -> Option<f64> {
        let lead = self.surplus() / self.deviation();
        (!lead.is_nan()).then(|| libm::erfc(-lead / SQRT_2) / 2.0)
    }

    pub fn is_ahead(self) -> bool {
        self.surplus() > 0.0
    }

    /// The sign test at 95%, with each trial weighted by its margin. Unlike [`Self::los`], it is
    /// not swayed by a handful of trials.
    pub fn is_significant(self) -> bool {
        self.surplus().abs() - 0.5 > Z_95 * self.sum(|share| (share - 0.5).powi(2)).sqrt()
    }

    /// Which of two equally long runs has more points, if the gap is significant at 95%.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let gap = self.surplus() - other.surplus();
        (gap.abs() - 0.5 > Z_95 * self.join(other).deviation()).then(|| gap.total_cmp(&0.0))
    }

    /// The places in [`SHARES`] that a trial can have.
    pub(super) fn possible(self) -> impl Iterator<Item = usize> {
        (0..SHARES.len()).step_by(if self.is_paired { 1 } else { 2 })
    }

    /// The lead if the first bot had taken so many more points from the second.
    fn elo_at(self, more: f64) -> Option<f64> {
        let [own, other] = self.points();
        let (own, other) = (own + more, other - more);
        (own > 0.0 && other > 0.0).then(|| ELO_PER_LOGIT * (own / other).ln())
    }

    /// Each bot's, where a trial is worth one.
    fn points(self) -> [f64; 2] {
        [self.sum(|share| share), self.sum(|share| 1.0 - share)]
    }

    /// The first bot's points beyond half of all.
    fn surplus(self) -> f64 {
        self.sum(|share| share - 0.5)
    }

    /// The standard deviation of either bot's total of points.
    fn deviation(self) -> f64 {
        let mean = self.share().unwrap_or_default();
        self.sum(|share| (share - mean).powi(2)).sqrt()
    }

    fn sum(self, of_share: impl Fn(f64) -> f64) -> f64 {
        self.counts.into_iter().zip(SHARES).map(|(count, it)| count as f64 * of_share(it)).sum()
    }
}

impl From<Score> for Outcomes {
    fn from(score: Score) -> Self {
        Self { counts: [score.losses, 0, score.draws, 0, score.wins], is_paired: false }
    }
}

/// Reads the five counts of pairs.
impl FromStr for Outcomes {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let counts: Option<Vec<u64>> = word.split(',').map(|it| it.trim().parse().ok()).collect();
        counts.and_then(|counts| counts.try_into().ok()).map(Self::of_pairs).ok_or(
            "give five counts, of the pairs in which the bot took 0, ½, 1, 1½ and 2 points, as in \
             12,55,160,71,19",
        )
    }
}
