//! How much each move gave away.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::counters::Counts;
use crate::record::{MatchResult, Record, Records};

/// Judges moves, which is possible only in a solved game.
pub trait Analyst: Sync {
    /// Judges the turns of `record` that a replay with the result `shown` has played. The JSON is
    /// an array with an entry a turn.
    fn turns(&self, record: &Record, shown: &MatchResult) -> Result<Analysis>;

    /// What each bot gives away over all the matches, in memory that does not grow with them.
    fn habits(&self, first: &Record, rest: &mut Records) -> Result<Analysis>;

    /// What each seat's moves in one match add to its habits. Tournaments store the sums, so a
    /// count's meaning never changes.
    fn count_habits(&self, record: &Record) -> Result<[Counts; 2]>;

    /// The habits of a bot with these sums.
    fn describe_habits(&self, counts: &Counts) -> HabitReport;
}

/// A bot's costliest habits, in words.
pub struct HabitReport {
    /// How many matches were judged.
    pub games: u64,
    /// Sentences that follow the bot's name.
    pub summary: String,
    /// The costliest first. Each has what the bot does, how many times, in what share of such turns,
    /// in what share best play does, and the chance to win that it gives away each time.
    pub rows: Vec<[String; 5]>,
}

/// The same findings for people and for programs. It is serialised as the latter.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Analysis {
    #[serde(skip)]
    pub text: String,
    pub json: Value,
}
