//! The rules of one throw. Rounds, points and clocks are the referee's.

use std::fmt;
use std::hint::select_unpredictable;

use abi_stable::StableAbi;

/// A hand shows from 0 to this many fingers.
pub const MAX_FINGERS: u32 = 5;
/// A call is from 0 to this.
pub const MAX_CALL: u32 = 2 * MAX_FINGERS;

/// What a bot shows and calls. A number out of range is an exception.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Throw {
    /// From 0 to [`MAX_FINGERS`].
    pub fingers: u32,
    /// The total of both hands that the bot expects, from 0 to [`MAX_CALL`].
    pub call: u32,
}

/// How a throw went for one bot. The numbers are those of the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It won the round.
    Win = 1,
    /// It lost the round.
    Lose = 2,
    /// Both called the total, or neither did.
    Tie = 3,
}

impl Outcome {
    /// Every outcome.
    pub const ALL: [Self; 3] = [Self::Win, Self::Lose, Self::Tie];
}

impl Throw {
    /// The throw that shows `fingers`, and calls the total if the opponent shows `expected`.
    #[inline]
    pub fn guessing(fingers: u32, expected: u32) -> Self {
        Self { fingers, call: fingers.saturating_add(expected) }
    }

    /// The opponent's fingers that would make this call right. There are none for a foul call.
    #[inline]
    pub fn guess(self) -> Option<u32> {
        Some(self.call.wrapping_sub(self.fingers)).filter(|&guess| guess <= MAX_FINGERS)
    }

    /// Whether this throw calls the total of both.
    #[inline]
    pub fn reads(self, other: Self) -> bool {
        self.call.wrapping_sub(self.fingers) == other.fingers
    }

    /// How this throw does against another: whoever alone calls the total wins.
    ///
    /// ```
    /// use showdown_plugin_api::huaquan::{Outcome, Throw};
    ///
    /// let (mine, theirs) = (Throw { fingers: 2, call: 5 }, Throw { fingers: 3, call: 4 });
    /// assert_eq!(mine.against(theirs), Outcome::Win);
    /// ```
    #[inline]
    pub fn against(self, other: Self) -> Outcome {
        let (hits, is_hit) = (self.reads(other), other.reads(self));
        let decided = select_unpredictable(hits, Outcome::Win, Outcome::Lose);
        select_unpredictable(hits == is_hit, Outcome::Tie, decided)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Tie => "tie",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn throws() -> impl Iterator<Item = Throw> {
        (0..=5).flat_map(|fingers| (0..=10).map(move |call| Throw { fingers, call }))
    }

    #[test]
    fn every_pair_of_throws_goes_by_the_rule_book() {
        for (mine, theirs) in throws().flat_map(|mine| throws().map(move |theirs| (mine, theirs))) {
            let total = mine.fingers + theirs.fingers;
            let expected = match (mine.call == total, theirs.call == total) {
                (true, false) => Outcome::Win,
                (false, true) => Outcome::Lose,
                _ => Outcome::Tie,
            };
            assert_eq!(mine.against(theirs), expected, "{mine:?} against {theirs:?}");
        }
    }

    #[test]
    fn a_foul_is_a_call_that_no_hand_makes_right() {
        for throw in throws() {
            let making_it_right = (0..=5).find(|fingers| throw.fingers + fingers == throw.call);
            assert_eq!(throw.guess(), making_it_right);
        }
    }
}
