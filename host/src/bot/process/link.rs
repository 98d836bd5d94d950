//! One running process, and the ways to wait for it. Nothing here blocks, whatever the process does.

use std::borrow::Cow;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tokio::process::{Child, Command};

use super::lines::TooLong;
use super::pipes::{Stderr, Stdin, Stdout};
use crate::bot::Tail;
use crate::referee::Stopwatch;
use crate::run::Notebook;
use crate::sys::{self, Pid};
use crate::text;

/// A pipe holds 64 KiB unless the bot has enlarged it, so this many reads empty it.
const READS_A_PIPE: usize = 8;
/// So many of the lines that a bot prints after the match are logged.
const PARTING_LINES: usize = 100;
/// How long a bot gets to end by itself after a match, if it is computing and if it is asleep.
const BUSY_GRACE: Duration = Duration::from_millis(100);
const IDLE_GRACE: Duration = Duration::from_millis(10);
const GRACE_LAP: Duration = Duration::from_millis(2);
/// How long a keeper gets to end its descendants.
const KEEPER_TIME: Duration = Duration::from_secs(5);
/// The pause between two looks at whether a bot is idle grows with the wait, from this.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
/// tokio's timers are no finer.
const TIMER_STEP: Duration = Duration::from_millis(1);

/// What ends a wait, beside a line and the limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Line,
    /// The bot has read all that it was sent.
    AllRead,
    /// It has, and is asleep.
    Idle,
}

/// What came of listening to a bot.
pub enum Heard {
    /// Trimmed.
    Line(String),
    /// It has ended, and all its lines have been taken.
    Ended(ExitStatus),
    Flood,
    /// It is still running, and its time is up.
    Silence,
    /// It is as [`Until`] asked, and all its lines have been taken.
    Awaited,
}

pub struct Link {
    child: Child,
    pid: Pid,
    is_keeper: bool,
    status: Option<ExitStatus>,
    pub stdin: Stdin,
    stdout: Stdout,
    stderr: Stderr,
    redact: fn(&str) -> Cow<'_, str>,
    tail: Tail,
    notebook: Notebook,
}

impl Link {
    /// `redact` takes the secrets out of a line that is logged or quoted.
    pub fn spawn(
        command: &mut Command,
        is_keeper: bool,
        notebook: Notebook,
        redact: fn(&str) -> Cow<'_, str>,
    ) -> io::Result<Self> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.process_group(0).spawn()?;
        Ok(Self {
            pid: sys::pid_of(&child)?,
            is_keeper,
            status: None,
            stdin: Stdin::new(child.stdin.take()),
            stdout: Stdout::new(child.stdout.take()),
            stderr: Stderr::new(child.stderr.take()),
            child,
            redact,
            tail: Tail::default(),
            notebook,
        })
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    pub fn send(&mut self, lines: &str) {
        self.notebook.told(lines);
        self.stdin.send(lines);
    }

    /// Waits for the next line until `limit` has passed on `watch`.
    pub async fn listen(
        &mut self,
        watch: &mut Stopwatch,
        limit: Option<Duration>,
        until: Until,
    ) -> Heard {
        let heard = loop {
            if let Some(heard) = self.take_heard() {
                break heard;
            }
            // Pipes carry no timestamps, so what is waiting now gets the benefit of the doubt.
            if watch.is_past(limit) {
                return self.take_last().unwrap_or(Heard::Silence);
            }
            let lap_end = watch.next_look(limit);
            if until == Until::Line {
                self.serve_pipes(watch, lap_end).await;
            } else if let Some(heard) = self.poll(watch, lap_end, until).await {
                break heard;
            }
            if Instant::now() >= lap_end {
                watch.look(Instant::now(), sys::tree_load(self.pid));
            }
        };
        watch.stop(Instant::now());
        heard
    }

    /// Whether the bot has read all that it was sent, and is asleep.
    pub fn is_idle(&self) -> bool {
        // In this order, since a bot that is asleep may be about to read.
        self.stdin.unread() == 0 && sys::is_asleep(self.pid)
    }

    /// Closes the bot's stdin and lets it finish what it is doing, such as saving a file.
    pub async fn let_finish(&mut self, promised: Option<Duration>) {
        // Open, so that a last move is no broken pipe, but unread, so that a loop falls asleep.
        let stdout = self.stdout.pipe.take();
        let mut watch = Stopwatch::start(Instant::now(), GRACE_LAP);
        let mut grace = BUSY_GRACE;
        while self.status.is_none() && !watch.is_past(promised.or(Some(grace))) {
            self.stdin.close_if_written();
            let lap_end = watch.next_look(None);
            self.serve_pipes(&mut watch, lap_end).await;
            if Instant::now() >= lap_end {
                watch.look(Instant::now(), sys::tree_load(self.pid));
                grace = if watch.was_runnable() { BUSY_GRACE } else { IDLE_GRACE };
            }
        }
        self.stdout.pipe = stdout;
        if promised.is_some() {
            (0..PARTING_LINES).all(|_| matches!(self.take_waiting(), Some(Heard::Line(_))));
        }
    }

    /// Ends the bot and its process group.
    pub async fn kill(&mut self) {
        if self.is_keeper {
            self.stdout.pipe = None;
            let _ = tokio::time::timeout(KEEPER_TIME, self.child.wait()).await;
        }
        sys::kill_group(self.pid);
        // It may have moved to another group.
        let _ = self.child.kill().await;
        self.drain_stderr();
    }

    /// The last lines of stderr.
    pub fn stderr_tail(&mut self) -> String {
        self.drain_stderr();
        self.tail.lines()
    }

    /// What the bot has printed since its last newline.
    pub fn unfinished_line(&self) -> String {
        (self.redact)(&text::decode(self.stdout.lines.unfinished())).into_owned()
    }

    pub fn has_closed_stdout(&self) -> bool {
        self.stdout.pipe.is_none()
    }

    /// No event tells of a bot that reads or falls asleep, so this looks, or else pauses.
    async fn poll(
        &mut self,
        watch: &mut Stopwatch,
        lap_end: Instant,
        until: Until,
    ) -> Option<Heard> {
        if self.stdin.unread() == 0 && (until == Until::AllRead || self.is_idle()) {
            // It may have slept only because a pipe was full, so look again if they held anything.
            if self.stdout.read_now() || self.drain_stderr() && until == Until::Idle {
                return None;
            }
            return Some(self.take_last().unwrap_or(Heard::Awaited));
        }
        let pause = (watch.started().elapsed() / 4).max(SHORTEST_PAUSE);
        if pause < TIMER_STEP {
            // This holds up the other seats' tasks, but too briefly to matter to any clock.
            std::thread::sleep(pause);
            tokio::task::yield_now().await;
            self.drain_stderr();
            self.stdin.write_now();
            return self.take_waiting();
        }
        self.serve_pipes(watch, lap_end.min(Instant::now() + pause)).await;
        None
    }

    /// Waits for one thing to happen, until `deadline` at most.
    async fn serve_pipes(&mut self, watch: &mut Stopwatch, deadline: Instant) {
        tokio::select! {
            biased;
            Some(()) = self.stdout.serve() => {}
            Some(()) = self.stdin.serve() => {}
            // Before stderr, which a child of the bot can keep full for ever.
            status = self.child.wait() => self.status = Some(status.unwrap_or_default()),
            Some(bytes) = self.stderr.serve() => {
                self.tail.push(bytes);
                watch.excuse(self.notebook.stderr(bytes));
            }
            () = tokio::time::sleep_until(deadline.into()) => {}
        }
    }

    fn take_last(&mut self) -> Option<Heard> {
        self.status = self.status.or(self.child.try_wait().ok().flatten());
        self.take_waiting()
    }

    fn take_heard(&mut self) -> Option<Heard> {
        match self.status {
            None => self.take_line(),
            Some(_) => self.take_waiting(),
        }
    }

    fn take_line(&mut self) -> Option<Heard> {
        match self.stdout.lines.take() {
            Ok(line) => {
                let line = text::decode(line?);
                self.notebook.heard(&(self.redact)(&line));
                Some(Heard::Line(text::trim(&line).into()))
            }
            Err(TooLong) => Some(Heard::Flood),
        }
    }

    /// What can be had without waiting, even if tokio has not seen it yet.
    pub fn take_waiting(&mut self) -> Option<Heard> {
        loop {
            if let Some(heard) = self.take_line() {
                return Some(heard);
            }
            if self.stdout.read_now() {
                continue;
            }
            let status = self.status?;
            if self.stdout.lines.unfinished().is_empty() {
                return Some(Heard::Ended(status));
            }
            // The last line of a program needs no newline.
            self.stdout.lines.feed(b"\n");
        }
    }

    /// Says whether anything was waiting.
    fn drain_stderr(&mut self) -> bool {
        for reads in 0..READS_A_PIPE {
            let Some(bytes) = self.stderr.read_now() else { return reads > 0 };
            self.tail.push(bytes);
            self.notebook.stderr(bytes);
        }
        true
    }
}
