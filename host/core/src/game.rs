//! A whole game, as a type and as a value.

use std::ffi::{CStr, c_void};
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use showdown_plugin_api::abi::{BatchTable, BatchTableOf, PlayedBy, Table, TableOf};

use crate::analysis::Analyst;
use crate::batch::PlayBatch;
use crate::clock::{Limits, TimeLimit};
use crate::counters::Counter;
use crate::protocol::StdioProtocol;
use crate::record::Record;
use crate::replayer::{AnyReplayer, Replayer};
use crate::rules::{Commentary, Rules};
use crate::seed::MatchSeed;

pub trait Game: Rules + StdioProtocol + Commentary {
    /// The word after `--game`.
    const NAME: &'static str;
    const BUILTINS: &'static [Builtin<Self>];
    /// Plays many matches at once, if the game has a stepper and a batch table.
    const PLAY_BATCH: Option<PlayBatch<Self>> = None;
    /// What `showdown new` makes a bot from.
    const STARTERS: Option<StarterSources> = None;
    const REPLAY_FORMAT: Option<&'static dyn ReplayFormat> = None;
    const ANALYST: Option<&'static dyn Analyst> = None;
    /// Whether a bot may be named with `socket:`.
    const HAS_SOCKET_BOTS: bool = false;
    const HOST_TABLE: Option<HostTable> = None;
}

/// Functions that a game lends to plugins in C, which cannot link its crates.
pub struct HostTable {
    /// Under this name a plugin offers the table through which it is handed them.
    pub name: &'static CStr,
    /// A static struct that `showdown.h` declares.
    pub functions: *const c_void,
}

/// A [`Game`] for the code that learns of it at run time. Each field is explained at its item in
/// that trait or one that it builds on. Options are in the JSON form that a record keeps.
pub struct GameInfo {
    pub name: &'static str,
    pub turn_noun: &'static str,
    pub first_turn: u32,
    pub seats: RangeInclusive<usize>,
    pub has_score: bool,
    pub has_map: bool,
    pub counters: &'static [Counter],
    pub changeable_options: &'static [&'static str],
    pub record_bytes: usize,
    pub check_cases: &'static [&'static str],
    pub starters: Option<StarterSources>,
    pub replay_format: Option<&'static dyn ReplayFormat>,
    pub analyst: Option<&'static dyn Analyst>,
    pub has_socket_bots: bool,
    pub builtins: fn() -> Vec<BuiltinInfo>,
    pub check_options: fn(options: &Value, seats: usize) -> Result<()>,
    pub pin_start: fn(options: &Value, seats: usize, MatchSeed) -> Result<Value>,
    pub limits: fn(options: &Value, TypedLimits) -> Result<Limits>,
    pub replayer: fn(options: &Value, seats: usize, MatchSeed) -> Result<Box<dyn AnyReplayer>>,
}

/// The limits that the user has given, in place of the game's.
#[derive(Clone, Copy, Default)]
pub struct TypedLimits {
    pub start: Option<TimeLimit>,
    pub answer: Option<TimeLimit>,
}

impl GameInfo {
    pub const fn of<G: Game>() -> &'static Self {
        const {
            &Self {
                name: G::NAME,
                turn_noun: G::TURN,
                first_turn: G::FIRST_TURN,
                seats: G::SEATS,
                has_score: G::HAS_SCORE,
                has_map: G::HAS_MAP,
                counters: G::COUNTERS,
                changeable_options: G::CHANGEABLE_OPTIONS,
                record_bytes: G::RECORD_BYTES,
                check_cases: G::CHECK_CASES,
                starters: G::STARTERS,
                replay_format: G::REPLAY_FORMAT,
                analyst: G::ANALYST,
                has_socket_bots: G::HAS_SOCKET_BOTS,
                builtins: || G::BUILTINS.iter().map(|bot| bot.info).collect(),
                check_options: |options, seats| {
                    Ok(G::check_options(&G::Options::deserialize(options)?, seats)?)
                },
                pin_start: |options, seats, match_seed| {
                    let options =
                        G::pin_start(G::Options::deserialize(options)?, seats, match_seed);
                    Ok(serde_json::to_value(options)?)
                },
                limits: |options, typed| {
                    let start = typed.start.map_or(Some(G::START_TIME), |limit| limit.0);
                    let answer = typed.answer.map_or(Some(G::MOVE_TIME), |limit| limit.0);
                    let limits = Limits { start, answer, soft: None, pace: None };
                    Ok(G::limits(&G::Options::deserialize(options)?, limits))
                },
                replayer: |options, seats, match_seed| {
                    Ok(Box::new(Replayer::<G>::new(options, seats, match_seed)?))
                },
            }
        }
    }
}

/// A strategy that is compiled into the referee. It is called through a table, as a plugin is.
pub struct Builtin<G: Rules> {
    pub info: BuiltinInfo,
    pub table: TableOf<G::Abi>,
    pub batch_table: Option<BatchTableOf<G::Abi>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct BuiltinInfo {
    pub name: &'static str,
    pub arguments: &'static str,
    pub plays: &'static str,
}

impl<G: Rules> Builtin<G> {
    pub const fn new(
        name: &'static str,
        arguments: &'static str,
        plays: &'static str,
        table: TableOf<G::Abi>,
    ) -> Self {
        Self { info: BuiltinInfo { name, arguments, plays }, table, batch_table: None }
    }

    /// One with a batch table too, as `batched` in `export!` gives.
    pub const fn batched<Bot>(
        name: &'static str,
        arguments: &'static str,
        plays: &'static str,
    ) -> Self
    where
        G::Abi: PlayedBy<Bot>,
    {
        let batch_table = Some(BatchTable::of::<G::Abi, Bot>());
        Self { batch_table, ..Self::new(name, arguments, plays, Table::of::<G::Abi, Bot>()) }
    }
}

/// A game's example in each language. The first line that has `NAME` gives the name, in quotes.
#[derive(Clone, Copy)]
pub struct StarterSources {
    pub rust: &'static str,
    pub c: &'static str,
    pub python: &'static str,
    pub cpp: &'static str,
    pub java: &'static str,
    pub js: &'static str,
}

/// The files in which a game is kept outside this program. An error is a clause about the file.
pub trait ReplayFormat: Sync {
    /// Whether the file that begins with `head` is meant to be one, even if it is damaged.
    fn recognises(&self, path: &Path, head: &[u8]) -> bool;

    fn import(&self, file: &mut dyn Read) -> Result<Record>;

    /// The bytes for a file of this name.
    fn export(&self, record: &Record, path: &Path) -> Result<Vec<u8>>;
}

/// The error of an import that needs a rule or a size that is not supported. Any other error means
/// that the file is damaged.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(pub String);
