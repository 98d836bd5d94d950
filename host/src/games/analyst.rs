//! The judging of moves, which only a solved game can offer.

use anyhow::Result;
use serde::Serialize;

use super::{AnyGame, GAMES};
use crate::error::Refusal;
use crate::record::{MatchResult, Record, Records};

pub trait Analyst {
    /// Judges the turns of `record` that a replay with the result `shown` has played. The JSON is
    /// an array with an entry a turn.
    fn turns(&self, record: &Record, shown: &MatchResult) -> Result<Analysis>;

    /// What each bot gives away over all the matches, in memory that does not grow with them.
    fn habits(&self, first: &Record, rest: &mut Records) -> Result<Analysis>;
}

/// The same findings for people and for programs. It is serialised as the latter.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Analysis {
    #[serde(skip)]
    pub text: String,
    pub json: serde_json::Value,
}

/// The analyst of `game`, or why it has none.
pub fn analyst(game: &dyn AnyGame) -> Result<&'static dyn Analyst, Refusal> {
    game.facts().analyst.ok_or_else(|| {
        let solved = GAMES.iter().filter(|game| game.facts().analyst.is_some());
        let names: Vec<_> = solved.map(|game| game.name()).collect();
        Refusal::new(
            format!("cannot analyze a match of {}: its best play is not known", game.name()),
            format!("leave out --analyze, which is for {}", names.join(" and ")),
        )
    })
}
