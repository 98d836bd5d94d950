//! What a game has to supply. Transports, clocks, records and reports are built on these traits,
//! and know no game by name.

mod analyst;
mod builtin;
mod dialogue;
mod facts;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod generals;
mod huaquan;
mod registry;
mod replay_format;
mod screen;
mod showdown;
#[cfg(test)]
mod undercut;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use abi_stable::StableAbi;
use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use showdown_plugin_api::abi::Protocol;

pub use analyst::{Analysis, Analyst, analyst};
pub use builtin::{About, Builtin, builtin};
pub use dialogue::{Dialogue, Listener, Lull, Nonsense, OneLine, Wait};
pub use facts::Facts;
pub use registry::{AnyGame, GAMES, find};
pub use replay_format::ReplayFormat;
pub use screen::{Controls, Question, Screen, Staging};

use crate::bot::Guest;
use crate::error::Refusal;
use crate::page::Illustration;
use crate::referee::{Evidence, Keys, Limits, Reply, Verdict};
use crate::starter::Sources;

/// What one seat of `G` may know.
pub type View<'a, G> = <<G as Rules>::Abi as Protocol>::View<'a>;
/// A move as a plugin gives it.
pub type RawMove<G> = <<G as Rules>::Abi as Protocol>::Move;
/// The fields that a game adds to a player's JSON.
pub type Standing = serde_json::Map<String, serde_json::Value>;

pub trait Game: Rules + Wire + Commentary + Screen {
    /// The word after `--game`.
    const NAME: &'static str;
    const BUILTINS: &'static [Builtin<Self>];
    /// What `showdown new` makes a bot from.
    const STARTERS: Option<Sources> = None;
    const REPLAY_FORMAT: Option<&'static dyn ReplayFormat> = None;
    const ANALYST: Option<&'static dyn Analyst> = None;
    const ILLUSTRATION: Illustration<Self> = Illustration::PLAIN;
}

/// A match in progress. It is pure: answers and chance arrive as arguments.
pub trait Rules: Sized + 'static {
    const SEATS: RangeInclusive<usize>;
    const START_TIME: Duration = Duration::from_secs(10);
    const MOVE_TIME: Duration;
    /// Whether [`limits`](Self::limits) can set a soft limit or a pace.
    const HAS_SOFT_LIMIT: bool = false;
    /// The number by which bots know the first turn: 0 or 1.
    const FIRST_TURN: u32 = 1;
    /// The `reason` of a match that a plugin's endless call has ended.
    const TIMEOUT_REASON: &'static str = "timeout";
    /// Whether a plugin is asked again after a panic.
    const SURVIVES_PANIC: bool;
    /// Whether [`score`](Self::score) says more about a bot than its wins do.
    const HAS_SCORE: bool = false;
    /// Whether a match's key deals the seats unequal starts, so that a tournament plays each key
    /// from both sides.
    const HAS_MAP: bool = false;
    /// The most that one match's moves can take up in a record.
    const RECORD_BYTES: usize;
    /// The lessons of `showdown check`. A match's index picks one for [`spar`](Self::spar).
    const DRILLS: &'static [&'static str];

    type Abi: Protocol<View<'static>: StableAbi>;
    /// Its text is what a record holds, and has no `,` or `;`.
    type Move: Display + FromStr;
    /// The game's own command-line options, which a record keeps.
    type Options: clap::Args + Serialize + DeserializeOwned;

    /// Refuses options with which so many bots cannot play.
    fn check_options(_options: &Self::Options, _seats: usize) -> Result<(), Refusal> {
        Ok(())
    }

    /// Completes the limits on start-up and on a move with the game's own.
    fn limits(_options: &Self::Options, limits: Limits) -> Limits {
        limits
    }

    fn new(options: &Self::Options, seats: usize, keys: Keys) -> Self;

    fn view(&self, seat: usize) -> View<'_, Self>;

    /// The move of a seat that has nothing to decide. A plugin is then not called.
    #[inline]
    fn idle_move(_view: &View<'_, Self>) -> Option<Self::Move> {
        None
    }

    /// A plugin's move, unless it is none.
    fn accept_move(view: &View<'_, Self>, raw: RawMove<Self>) -> Option<Self::Move>;

    /// Says why a plugin's move is none, as a clause that follows "its move is".
    fn refuse_move(view: &View<'_, Self>, raw: RawMove<Self>) -> String;

    /// Plays one reply for each seat, all at once.
    fn step(&mut self, replies: &[Reply<Self::Move>]) -> Option<Verdict>;

    /// Whether the bots get a last view after this verdict.
    fn shows_ending(&self, verdict: &Verdict) -> bool;

    fn are_allies(&self, seat: usize, other: usize) -> bool {
        seat == other
    }

    /// How a bot lost on time by the game's own rules, though none of its answers was late.
    fn overrun(&self, _seat: usize) -> Option<Evidence> {
        None
    }

    fn score(&self, _seat: usize) -> i64 {
        0
    }

    fn standing(&self, seat: usize) -> Standing;

    /// What `replay --json` gives as `board`.
    fn board(&self) -> Option<serde_json::Value> {
        None
    }

    /// Replaces the last seat's reply, knowing the first seat's, so as to teach that bot a drill
    /// without ending the match.
    fn spar(&self, drill: u64, replies: &mut [Reply<Self::Move>]);
}

/// The game's protocol on stdin and stdout.
pub trait Wire: Rules {
    type Dialogue: Dialogue<Self>;

    /// Appends the lines that tell a process this view.
    fn write_view(view: &View<'_, Self>, lines: &mut String);

    /// Reads a move from a trimmed line, or says how to mend the line.
    fn read_move(line: &str) -> Result<Self::Move, String>;

    /// The lines in which a bot gives this move, without the last newline.
    fn write_move(_view: &View<'_, Self>, chosen: &Self::Move) -> String {
        chosen.to_string()
    }

    /// The bot's side of the protocol, with which a strategy in a table plays as a process.
    fn play_as_guest(guest: &mut Guest<Self>) -> Result<()>;
}

/// The game in words. The text may hold styles, and `names` are printable.
pub trait Commentary: Rules {
    /// What `turns` counts.
    const TURN: &'static str;

    /// Whether the turn that was just played is worth telling. The last one shown always is.
    fn is_notable(&self, _turn: u32, _replies: &[Reply<Self::Move>]) -> bool {
        true
    }

    /// Tells the turn that was just played.
    fn narrate(&self, turn: u32, replies: &[Reply<Self::Move>], names: &[String]) -> String;

    /// Sums up the match so far.
    fn review(&self, _names: &[String]) -> String {
        String::new()
    }

    /// Says why the rules gave this verdict, as a clause that follows "X wins:" or "A draw:".
    fn explain(&self, verdict: &Verdict, names: &[String]) -> String;

    /// What `showdown check` tells the author of the bot in seat 0, beside its faults.
    fn advice(&self) -> Vec<String> {
        Vec::new()
    }
}
