//! History matching: how far back did the opponent last play as it plays now?

use super::HANDS;

/// Few matches last much longer than this, so a longer cycle would hardly come round.
const LONGEST_LAG: usize = 2560;
const MOST_VOTERS: usize = 16;

/// For each lag, a score of how well the latest hands repeat those so many throws before them.
#[derive(Clone)]
pub struct Echo {
    reward: i16,
    penalty: i16,
    /// The last is that of lag 1, so that they line up with the latest hands.
    scores: Vec<i16>,
    best_lag: usize,
}

impl Echo {
    /// Finds the longest exact repetition.
    pub fn exact() -> Self {
        Self::new(1, i16::MAX)
    }

    /// Finds a repetition through noise: a score grows while over two hands in nine agree.
    pub fn tolerant() -> Self {
        Self::new(7, 2)
    }

    fn new(reward: i16, penalty: i16) -> Self {
        Self { reward, penalty, scores: Vec::new(), best_lag: 1 }
    }

    /// Takes in the hand that followed `earlier`.
    pub fn hear(&mut self, earlier: &[u8], hand: u8) {
        if self.scores.len() < earlier.len().min(LONGEST_LAG) {
            self.scores.insert(0, 0);
        }
        let (reward, penalty) = (self.reward, self.penalty);
        let in_reach = &earlier[earlier.len() - self.scores.len()..];
        let mut best = 0;
        for (score, &then) in self.scores.iter_mut().zip(in_reach) {
            *score = score.saturating_add(if then == hand { reward } else { -penalty }).max(0);
            best = best.max(*score);
        }
        self.best_lag = 1 + self.scores.iter().rev().position(|&score| score == best).unwrap_or(0);
    }

    /// The score of the best lag, in agreeing hands.
    pub fn strength(&self) -> usize {
        let best = self.scores.iter().nth_back(self.best_lag - 1);
        best.map_or(0, |score| (score / self.reward) as usize)
    }

    /// What came next, one best lag ago.
    pub fn sequel(&self, hands: &[u8]) -> usize {
        self.sequels(hands).next().unwrap_or(0)
    }

    /// What came next most often, at the multiples of the best lag.
    pub fn usual_sequel(&self, hands: &[u8]) -> usize {
        let mut votes = [0; HANDS];
        self.sequels(hands).take(MOST_VOTERS).for_each(|hand| votes[hand] += 1);
        (0..HANDS).max_by_key(|&hand| votes[hand]).unwrap_or(0)
    }

    fn sequels(&self, hands: &[u8]) -> impl Iterator<Item = usize> {
        hands.iter().rev().skip(self.best_lag - 1).step_by(self.best_lag).map(|&hand| hand.into())
    }
}
