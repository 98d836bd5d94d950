//! The referee's side of a protocol on stdin and stdout, for one process in one match.
//!
//! A dialogue is pure: the process transport owns the pipes and the clock, and asks it what to
//! wait for.

use std::borrow::Cow;
use std::time::Duration;

use super::{Rules, View, Wire};
use crate::referee::{Answer, Reply};

/// What the referee is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wait {
    /// The bot's introduction, within the start time or it is at fault.
    #[default]
    Introduction,
    /// Its move, within the move time or it is at fault.
    Answer,
    /// That it has read all that it was sent, for the start time at most.
    Reading,
    /// Further lines, for the soft limit at most, or only until the bot is idle.
    Tick {
        until_idle: bool,
    },
    Nothing,
    /// Nothing, and the bot has no further part in the match.
    Over,
}

/// How a wait that is no fault has ended, other than by a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lull {
    /// The bot has read everything or is idle, whichever was awaited.
    Awaited,
    TimeUp {
        is_idle: bool,
    },
}

/// A line that means nothing in the protocol.
#[derive(Debug, PartialEq, Eq)]
pub struct Nonsense {
    pub line: String,
    pub help: String,
}

/// The half of a dialogue that runs while the bot thinks.
pub trait Listener: Default + Send + 'static {
    /// What a bot is sent before anything else.
    const GREETING: &'static str = "";
    /// How long a bot may take to end, if the protocol promises that.
    const GRACE: Option<Duration> = None;
    /// What a bot's lines are called.
    const LINE: &'static str = "move";
    /// What [`Wait::Introduction`] waits for, and how to give it.
    const INTRODUCTION: (&'static str, &'static str) =
        ("name", "print the name before reading anything");

    fn wait(&self) -> Wait;

    /// Takes in a trimmed line.
    fn hear(&mut self, line: String);

    fn lull(&mut self, _lull: Lull) {}

    /// A bot's line without its secrets.
    fn redact(line: &str) -> Cow<'_, str> {
        line.into()
    }
}

pub trait Dialogue<G: Rules>: Listener {
    /// The name from the introduction, which may be empty.
    fn name(&mut self) -> String;

    /// Appends the lines that begin a turn. `names` has one for each seat.
    fn tell(&mut self, view: &View<'_, G>, names: &[String], lines: &mut String);

    /// The turn's reply, once the wait is over. `slow` says that it took past the soft limit.
    fn reply(&mut self, view: &View<'_, G>, slow: bool) -> Reply<G::Move>;

    /// What is left to record of a bot that has ended by a fault in this turn.
    fn last_words(&mut self) -> Option<G::Move> {
        None
    }

    /// The first such line since the last call.
    fn take_nonsense(&mut self) -> Option<Nonsense>;

    /// Appends the lines that end the match.
    fn part(&mut self, ending: Option<&View<'_, G>>, lines: &mut String);
}

/// The simplest protocol: a line for the name, and then one for each move.
#[derive(Default)]
pub struct OneLine {
    pub wait: Wait,
    pub line: String,
    help: Option<String>,
}

impl Listener for OneLine {
    fn wait(&self) -> Wait {
        self.wait
    }

    fn hear(&mut self, line: String) {
        (self.line, self.wait) = (line, Wait::Nothing);
    }
}

impl<G: Wire> Dialogue<G> for OneLine {
    fn name(&mut self) -> String {
        std::mem::take(&mut self.line)
    }

    fn tell(&mut self, view: &View<'_, G>, _: &[String], lines: &mut String) {
        G::write_view(view, lines);
        self.wait = Wait::Answer;
    }

    fn reply(&mut self, _: &View<'_, G>, slow: bool) -> Reply<G::Move> {
        let chosen = G::read_move(&self.line).map_err(|help| self.help = Some(help));
        Reply { answer: chosen.map_or(Answer::Invalid, Answer::Move), slow }
    }

    fn take_nonsense(&mut self) -> Option<Nonsense> {
        self.help.take().map(|help| Nonsense { line: self.line.clone(), help })
    }

    fn part(&mut self, ending: Option<&View<'_, G>>, lines: &mut String) {
        ending.inspect(|view| G::write_view(view, lines));
    }
}
