//! A match as it is reported, stored and played back. `docs/records.md` gives the format.

mod file;
mod open;
mod playback;

use std::fmt::{Display, Write};
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use file::{RecordFile, Records};
pub use open::open;
pub use playback::{Playback, PlaybackOf, Replay};

use crate::games::Standing;
use crate::referee::{Card, Cut, Fault, Keys, Reply, Seats, Verdict};
use crate::run::Plan;
use crate::text;

const VERSION: u32 = 1;
const BETWEEN_SEATS: char = ',';
pub const AFTER_TURN: char = ';';

/// One match, as `--json` gives it.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchResult {
    pub game: String,
    pub seed: u64,
    pub index: u64,
    pub turns: u32,
    pub winners: Seats,
    /// `None` when a replay stops before the end.
    pub reason: Option<String>,
    pub players: Vec<Player>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    #[serde(flatten)]
    pub standing: Standing,
    pub faults: Vec<Fault>,
}

/// One line of a record file: the result, and all that it takes to work it out again.
#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    #[serde(flatten)]
    pub result: MatchResult,
    options: serde_json::Value,
    moves: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<Cut>,
    /// Then its seed and index mean nothing.
    #[serde(skip)]
    is_imported: bool,
}

/// What is known of a match at its end.
pub struct Ended<'a> {
    pub index: u64,
    pub turns: u32,
    pub verdict: Verdict,
    pub cards: &'a [Card],
    pub cut: Option<Cut>,
    pub moves: String,
}

impl Record {
    pub fn new(plan: &Plan, ended: Ended, standing: impl Fn(usize) -> Standing) -> Self {
        let player = |(seat, card): (usize, &Card)| Player {
            name: card.name.clone(),
            standing: standing(seat),
            faults: card.faults.clone(),
        };
        let mut players: Vec<_> = ended.cards.iter().enumerate().map(player).collect();
        text::tell_apart(players.iter_mut().map(|player| &mut player.name));
        Self {
            version: VERSION,
            result: MatchResult {
                game: plan.game.clone(),
                seed: plan.seed,
                index: ended.index,
                turns: ended.turns,
                winners: ended.verdict.winners,
                reason: Some(ended.verdict.reason.into()),
                players,
            },
            options: plan.options.clone(),
            moves: ended.moves,
            cut: ended.cut,
            is_imported: false,
        }
    }

    /// A match that was played elsewhere. It has no seed, so `options` must leave nothing to chance.
    pub fn imported(
        game: &str,
        names: &[String],
        options: serde_json::Value,
        moves: String,
    ) -> Result<Self> {
        let player = |name: &String| Player {
            name: text::bot_name(name, "Anonymous"),
            standing: Standing::new(),
            faults: Vec::new(),
        };
        let mut players: Vec<_> = names.iter().map(player).collect();
        text::tell_apart(players.iter_mut().map(|player| &mut player.name));
        let (game, winners) = (game.into(), Seats::default());
        let result =
            MatchResult { game, seed: 0, index: 0, turns: 0, winners, reason: None, players };
        let record =
            Self { version: VERSION, result, options, moves, cut: None, is_imported: true };
        Ok(Self { result: Replay::of(&record, None)?.result, ..record })
    }

    pub fn options<Options: DeserializeOwned>(&self) -> Result<Options> {
        Ok(Options::deserialize(&self.options)?)
    }

    pub fn moves(&self) -> &str {
        &self.moves
    }

    /// The replies of each turn.
    pub fn turns<Move: FromStr>(&self) -> impl Iterator<Item = Result<Vec<Reply<Move>>>> {
        let turns = self.moves.split_terminator(AFTER_TURN).zip(1..);
        turns.map(|(turn, number)| read_turn(turn, number, self.result.players.len()))
    }
}

impl MatchResult {
    pub fn keys(&self) -> Keys {
        Keys { seed: self.seed, index: self.index }
    }

    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name.clone()).collect()
    }
}

/// Appends one turn to a record's `moves`.
pub fn write_turn<Move: Display>(replies: &[Reply<Move>], moves: &mut String) {
    for reply in replies {
        let _ = write!(moves, "{reply}{BETWEEN_SEATS}");
    }
    moves.pop();
    moves.push(AFTER_TURN);
}

pub fn read_turn<Move: FromStr>(turn: &str, number: u32, seats: usize) -> Result<Vec<Reply<Move>>> {
    let replies: Option<Vec<_>> = turn.split(BETWEEN_SEATS).map(|it| it.parse().ok()).collect();
    (replies.filter(|replies| replies.len() == seats)).with_context(|| {
        format!("turn {number} is {}, not a move for each player", text::quote(turn))
    })
}

#[cfg(test)]
mod tests;
