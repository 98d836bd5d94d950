//! One running process and its three pipes. Nothing here blocks, whatever the process does.

use std::borrow::Cow;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use super::lines::{Lines, TooLong};
use crate::bot::Tail;
use crate::referee::Stopwatch;
use crate::run::Notebook;
use crate::sys::{self, Pid};
use crate::text;

/// A bot that is this far behind with reading misses further messages.
const BACKLOG_LIMIT: usize = 4 << 20;
/// A pipe holds 64 KiB unless the bot has enlarged it, so this many reads empty it.
const READS_A_PIPE: usize = 8;
const READ_SIZE: usize = 8 * 1024;
/// How long a bot gets to end by itself after a match, if it is computing and if it is asleep.
const BUSY_GRACE: Duration = Duration::from_millis(100);
const IDLE_GRACE: Duration = Duration::from_millis(10);
const GRACE_LAP: Duration = Duration::from_millis(2);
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
    status: Option<ExitStatus>,
    /// Each pipe is `None` once it is closed.
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    backlog: Vec<u8>,
    /// The bytes that went into its stdin, and how many of them it had read at the last look.
    written: u64,
    read: u64,
    lines: Lines,
    redact: fn(&str) -> Cow<'_, str>,
    tail: Tail,
    notebook: Notebook,
    stdout_buffer: [u8; READ_SIZE],
    stderr_buffer: [u8; READ_SIZE],
}

impl Link {
    /// `redact` takes the secrets out of a line that is logged or quoted.
    pub fn spawn(
        command: &mut Command,
        notebook: Notebook,
        redact: fn(&str) -> Cow<'_, str>,
    ) -> io::Result<Self> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.process_group(0).spawn()?;
        Ok(Self {
            pid: sys::pid_of(&child)?,
            status: None,
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            child,
            backlog: Vec::new(),
            written: 0,
            read: 0,
            lines: Lines::default(),
            redact,
            tail: Tail::default(),
            notebook,
            stdout_buffer: [0; READ_SIZE],
            stderr_buffer: [0; READ_SIZE],
        })
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    /// Writes what fits in the pipe now, and keeps the rest for when the bot reads.
    pub fn send(&mut self, lines: &str) {
        self.notebook.told(lines);
        let Some(stdin) = &self.stdin else { return };
        if self.backlog.len() < BACKLOG_LIMIT {
            self.backlog.extend_from_slice(lines.as_bytes());
        }
        if !self.backlog.is_empty() {
            let written = rustix::io::write(stdin, &self.backlog);
            self.wrote(written.map_err(io::Error::from));
        }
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
        self.unread() == 0 && sys::is_asleep(self.pid)
    }

    /// Whether the bot has read anything since the last call.
    pub fn has_read_more(&mut self) -> bool {
        let read = (self.written + self.backlog.len() as u64).saturating_sub(self.unread());
        std::mem::replace(&mut self.read, read) < read
    }

    /// Closes the bot's stdin and lets it finish what it is doing, such as saving a file.
    pub async fn let_finish(&mut self, promised: Option<Duration>) {
        // Open, so that a last move is no broken pipe, but unread, so that a loop falls asleep.
        let _stdout = self.stdout.take();
        let mut watch = Stopwatch::start(Instant::now(), GRACE_LAP);
        let mut grace = BUSY_GRACE;
        while self.status.is_none() && !watch.is_past(promised.or(Some(grace))) {
            if self.backlog.is_empty() {
                self.stdin = None;
            }
            let lap_end = watch.next_look(None);
            self.serve_pipes(&mut watch, lap_end).await;
            if Instant::now() >= lap_end {
                watch.look(Instant::now(), sys::tree_load(self.pid));
                grace = if watch.was_runnable() { BUSY_GRACE } else { IDLE_GRACE };
            }
        }
    }

    /// Ends the bot and its process group.
    pub async fn kill(&mut self) {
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
        (self.redact)(&text::decode(self.lines.unfinished())).into_owned()
    }

    pub fn has_closed_stdout(&self) -> bool {
        self.stdout.is_none()
    }

    fn unread(&self) -> u64 {
        let in_pipe = self.stdin.as_ref().and_then(|pipe| rustix::io::ioctl_fionread(pipe).ok());
        in_pipe.unwrap_or(0) + self.backlog.len() as u64
    }

    /// No event tells of a bot that reads or falls asleep, so this looks, or else pauses.
    async fn poll(
        &mut self,
        watch: &mut Stopwatch,
        lap_end: Instant,
        until: Until,
    ) -> Option<Heard> {
        if self.unread() == 0 && (until == Until::AllRead || self.is_idle()) {
            return Some(self.take_last().unwrap_or(Heard::Awaited));
        }
        let pause = (watch.started().elapsed() / 4).max(SHORTEST_PAUSE);
        if pause < TIMER_STEP {
            // This holds up the other seats' tasks, but too briefly to matter to any clock.
            std::thread::sleep(pause);
            tokio::task::yield_now().await;
            self.drain_stderr();
            self.send("");
            return self.take_waiting();
        }
        self.serve_pipes(watch, lap_end.min(Instant::now() + pause)).await;
        None
    }

    /// Waits for one thing to happen, until `deadline` at most.
    async fn serve_pipes(&mut self, watch: &mut Stopwatch, deadline: Instant) {
        tokio::select! {
            biased;
            Some(read) = read(&mut self.stdout, &mut self.stdout_buffer) => match read {
                Ok(length @ 1..) => self.lines.feed(&self.stdout_buffer[..length]),
                _ => self.stdout = None,
            },
            Some(written) = write(&mut self.stdin, &self.backlog) => self.wrote(written),
            // Before stderr, which a child of the bot can keep full for ever.
            status = self.child.wait() => self.status = Some(status.unwrap_or_default()),
            Some(read) = read(&mut self.stderr, &mut self.stderr_buffer) => {
                watch.excuse(self.read_stderr(read.unwrap_or(0)));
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
        match self.lines.take() {
            Ok(line) => {
                let line = text::decode(line?);
                self.notebook.heard(&(self.redact)(&line));
                Some(Heard::Line(text::trim(&line).into()))
            }
            Err(TooLong) => Some(Heard::Flood),
        }
    }

    /// What can be had without waiting, even if tokio has not seen it yet.
    fn take_waiting(&mut self) -> Option<Heard> {
        loop {
            if let Some(heard) = self.take_line() {
                return Some(heard);
            }
            let stdout = self.stdout.as_ref();
            match stdout.and_then(|pipe| sys::read_now(pipe, &mut self.stdout_buffer)) {
                Some(bytes @ [_, ..]) => self.lines.feed(bytes),
                _ if self.lines.unfinished().is_empty() => return self.status.map(Heard::Ended),
                // The last line of a program needs no newline.
                _ if self.status.is_some() => self.lines.feed(b"\n"),
                _ => return None,
            }
        }
    }

    fn wrote(&mut self, written: io::Result<usize>) {
        match written {
            Ok(length) => self.written += self.backlog.drain(..length).len() as u64,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            // Reading is optional, so a closed stdin is no fault.
            Err(_) => (self.stdin, self.backlog) = (None, Vec::new()),
        }
    }

    /// Gives the time that logging took.
    fn read_stderr(&mut self, length: usize) -> Duration {
        let bytes = &self.stderr_buffer[..length];
        self.tail.push(bytes);
        if bytes.is_empty() {
            self.stderr = None;
        }
        self.notebook.stderr(bytes)
    }

    fn drain_stderr(&mut self) {
        for _ in 0..READS_A_PIPE {
            let stderr = self.stderr.as_ref();
            let read = stderr.and_then(|pipe| sys::read_now(pipe, &mut self.stderr_buffer));
            let Some(length) = read.map(<[u8]>::len) else { return };
            self.read_stderr(length);
        }
    }
}

async fn read(
    pipe: &mut Option<impl AsyncReadExt + Unpin>,
    buffer: &mut [u8],
) -> Option<io::Result<usize>> {
    Some(pipe.as_mut()?.read(buffer).await)
}

async fn write(pipe: &mut Option<ChildStdin>, bytes: &[u8]) -> Option<io::Result<usize>> {
    let pipe = pipe.as_mut().filter(|_| !bytes.is_empty())?;
    Some(pipe.write(bytes).await)
}
