//! Listens to one bot for as long as its dialogue waits for something.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::link::{Heard, Link, Until};
use crate::games::{Listener, Lull, Wait};
use crate::referee::{Limits, Stopwatch};

/// More output than this in one turn is a flood.
pub const TURN_OUTPUT_LIMIT: usize = 4 << 20;

/// Why a bot is of no more use in this match.
pub enum Failure {
    Ended(ExitStatus),
    LongLine,
    TooMuch,
    /// It is still running, and what is due has not come in time.
    Silence,
}

/// A running bot, with all that the task which listens to it needs.
pub struct Hearing<L> {
    pub link: Link,
    pub listener: L,
    /// The time that the last wait took.
    pub watch: Stopwatch,
    limits: Limits,
    output: usize,
    /// For how long ticks have waited without its reading or printing anything.
    unheeded: Duration,
    missed_tick: bool,
}

impl<L: Listener> Hearing<L> {
    pub fn new(mut link: Link, limits: Limits) -> Box<Self> {
        link.send(L::GREETING);
        let watch = Stopwatch::start(Instant::now(), limits.lap());
        let (listener, unheeded) = (L::default(), Duration::ZERO);
        Box::new(Self { link, listener, watch, limits, output: 0, unheeded, missed_tick: false })
    }

    pub fn start_clock(&mut self) {
        self.watch = Stopwatch::start(Instant::now(), self.limits.lap());
        (self.output, self.missed_tick) = (0, false);
    }

    /// Whether the last wait ran past the soft limit, and was not meant to.
    pub fn was_slow(&self) -> bool {
        (self.missed_tick || self.watch.is_past(self.limits.soft)) && self.limits.pace.is_none()
    }

    /// Says whether the move that is due has come already. On a busy core it mostly has, because
    /// the kernel runs a bot as soon as it is written to.
    pub fn take_waiting_answer(&mut self) -> bool {
        if self.listener.wait() == Wait::Answer
            && let Some(Heard::Line(line)) = self.link.take_waiting()
        {
            self.listener.hear(line);
            self.watch.stop(Instant::now());
        }
        self.listener.wait() == Wait::Nothing
    }

    pub async fn listen(&mut self) -> Result<(), Failure> {
        loop {
            let wait = self.listener.wait();
            let Some((limit, until)) = self.terms(wait) else { return Ok(()) };
            let is_due = matches!(wait, Wait::Introduction | Wait::Answer);
            match self.link.listen(&mut self.watch, limit, until).await {
                Heard::Line(line) => self.take_in(line)?,
                Heard::Ended(status) => return Err(Failure::Ended(status)),
                Heard::Flood => return Err(Failure::LongLine),
                Heard::Silence if is_due => return Err(Failure::Silence),
                Heard::Silence => {
                    if wait == Wait::Reading {
                        // What it read in the lobby is no sign of life now.
                        self.link.stdin.was_read();
                    }
                    (self.unheeded, self.missed_tick) =
                        (self.unheeded + self.watch.elapsed(), true);
                    self.listener.lull(Lull::TimeUp { is_idle: self.link.is_idle() });
                }
                Heard::Awaited => self.listener.lull(Lull::Awaited),
            }
            if wait == Wait::Reading && self.listener.wait() != wait {
                self.start_clock();
            }
        }
    }

    /// How long to wait at most, and what but a line ends the wait.
    fn terms(&mut self, wait: Wait) -> Option<(Option<Duration>, Until)> {
        let limits = self.limits;
        Some(match wait {
            Wait::Introduction => (limits.start, Until::Line),
            Wait::Answer => (limits.answer, Until::Line),
            Wait::Reading => (limits.start, Until::AllRead),
            Wait::Tick { .. } if self.is_stuck() => (Some(Duration::ZERO), Until::Line),
            Wait::Tick { until_idle: true } if limits.pace.is_none() => (limits.soft, Until::Idle),
            Wait::Tick { .. } => (limits.soft, Until::Line),
            Wait::Nothing | Wait::Over => return None,
        })
    }

    /// Ticks do not wait for a bot that has shown no sign of life for a whole start time.
    fn is_stuck(&mut self) -> bool {
        if !self.unheeded.is_zero() && self.link.stdin.was_read() {
            self.unheeded = Duration::ZERO;
        }
        self.limits.start.is_some_and(|limit| self.unheeded >= limit)
    }

    fn take_in(&mut self, line: String) -> Result<(), Failure> {
        (self.output, self.unheeded) = (self.output + line.len() + 1, Duration::ZERO);
        self.listener.hear(line);
        if self.output > TURN_OUTPUT_LIMIT { Err(Failure::TooMuch) } else { Ok(()) }
    }
}
