//! What a game has to supply. Transports, clocks, records and reports are built on these traits,
//! and know no game by name.

mod huaquan;
mod registry;
mod showdown;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use abi_stable::StableAbi;
use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use showdown_plugin_api::abi::{Protocol, TableOf};

pub use registry::{AnyGame, GAMES, find};

use crate::bot::Guest;
use crate::referee::{Evidence, Keys, Reply, Verdict};

/// What one seat of `G` may know.
pub type View<'a, G> = <<G as Rules>::Abi as Protocol>::View<'a>;
/// A move as a plugin gives it.
pub type RawMove<G> = <<G as Rules>::Abi as Protocol>::Move;
/// The fields that a game adds to a player's JSON.
pub type Standing = serde_json::Map<String, serde_json::Value>;

pub trait Game: Rules + Wire + Commentary {
    /// The word after `--game`.
    const NAME: &'static str;
    const BUILTINS: &'static [Builtin<Self>];
}

/// A match in progress. It is pure: answers and chance arrive as arguments.
pub trait Rules: Sized + 'static {
    const SEATS: RangeInclusive<usize>;
    const START_TIME: Duration = Duration::from_secs(10);
    const MOVE_TIME: Duration;
    /// The soft limit is the move time divided by this.
    const SOFT_LIMIT_DIVISOR: Option<u32> = None;
    /// Whether a plugin is asked again after a panic.
    const SURVIVES_PANIC: bool;
    /// Whether [`score`](Self::score) says more about a bot than its wins do.
    const HAS_SCORE: bool = false;
    /// The most that one match's moves can take up in a record.
    const RECORD_BYTES: usize;
    /// The lessons of `showdown check`. A match's index picks one for [`spar`](Self::spar).
    const DRILLS: &'static [&'static str];

    type Abi: Protocol<View<'static>: StableAbi>;
    /// Its text is what a record holds, and has no `,` or `;`.
    type Move: Display + FromStr;
    /// The game's own command-line options, which a record keeps.
    type Options: clap::Args + Serialize + DeserializeOwned;

    fn new(options: &Self::Options, seats: usize, keys: Keys) -> Self;

    fn view(&self, seat: usize) -> View<'_, Self>;

    /// Accepts a plugin's move, or says what is wrong with it.
    fn check_move(raw: RawMove<Self>) -> Result<Self::Move, impl Display>;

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

    /// Replaces the last seat's reply, knowing the first seat's, so as to teach that bot a drill
    /// without ending the match.
    fn spar(&self, drill: u64, replies: &mut [Reply<Self::Move>]);
}

/// The game's protocol on stdin and stdout.
pub trait Wire: Rules {
    /// Appends the lines that a process is sent for this view.
    fn write_view(view: &View<'_, Self>, lines: &mut String);

    /// Reads a move from a trimmed line, or says how to mend the line.
    fn read_move(line: &str) -> Result<Self::Move, String>;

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
}

/// A strategy that is compiled into the referee. It is called through a table, as a plugin is.
pub struct Builtin<G: Rules> {
    pub about: About,
    pub table: TableOf<G::Abi>,
}

impl<G: Rules> Builtin<G> {
    const fn new(
        name: &'static str,
        arguments: &'static str,
        plays: &'static str,
        table: TableOf<G::Abi>,
    ) -> Self {
        Self { about: About { name, arguments, plays }, table }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct About {
    pub name: &'static str,
    pub arguments: &'static str,
    pub plays: &'static str,
}

/// The built-in strategy of this name.
pub fn builtin<G: Game>(name: &str) -> Option<TableOf<G::Abi>> {
    let found = G::BUILTINS.iter().find(|bot| bot.about.name == name);
    found.map(|bot| bot.table)
}
