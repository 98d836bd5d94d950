//! A child process on three pipes. Nothing here blocks, whatever the process does.

mod lines;
mod pipes;
mod process;
mod tail;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;

use showdown_core::text;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

pub use lines::{LINE_LIMIT, Lines};
pub(crate) use process::WATCHER_TIME;
pub(crate) use tail::Tail;

use crate::context::Reaper;
use crate::fork_server::ForkServer;
use crate::sys::Pid;
use pipes::{Stderr, Stdin, Stdout};
use process::Process;

pub struct PipedChild {
    pub stdin: Stdin,
    pub(crate) stdout: Stdout,
    pub stderr: Stderr,
    pub(crate) pid: Pid,
    pub(crate) status: Option<ExitStatus>,
    process: Process,
}

pub enum Output {
    Line(String),
    /// A line has passed [`LINE_LIMIT`].
    Flood,
    /// It has ended, and all its lines have been taken.
    Ended(ExitStatus),
}

impl PipedChild {
    /// `is_watched` is that of its [`Launch`](crate::launcher::Launch).
    pub fn spawn(command: &mut Command, is_watched: bool, reaper: Reaper) -> io::Result<Self> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, pid) = reaper.spawn(command)?;
        Ok(Self {
            pid,
            stdin: Stdin::new(child.stdin.take()),
            stdout: Stdout::new(child.stdout.take()),
            stderr: Stderr::new(child.stderr.take()),
            status: None,
            process: Process::Spawned { child, pid, is_watched, reaper },
        })
    }

    pub(crate) async fn fork(server: Arc<ForkServer>, key: u64) -> io::Result<Self> {
        let ((its_stdin, stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        let (stderr, its_stderr) = io::pipe()?;
        let pid =
            server.fork(key, [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()]).await?;
        Ok(Self {
            pid,
            stdin: Stdin::new(Some(ChildStdin::from_std(OwnedFd::from(stdin).into())?)),
            stdout: Stdout::new(Some(ChildStdout::from_std(OwnedFd::from(stdout).into())?)),
            stderr: Stderr::new(Some(ChildStderr::from_std(OwnedFd::from(stderr).into())?)),
            status: None,
            process: Process::Forked { server, status: None },
        })
    }

    /// Waits for one thing to happen, and gives what came on stderr, if that was it. It may be
    /// cancelled.
    pub async fn serve(&mut self) -> Option<&[u8]> {
        tokio::select! {
            biased;
            Some(()) = self.stdout.serve() => {}
            Some(()) = self.stdin.serve() => {}
            // Before stderr, which a child of the bot can keep full for ever.
            status = self.process.wait() => self.status = Some(status),
            Some(bytes) = self.stderr.serve() => return Some(bytes),
        }
        None
    }

    /// What [`serve`](Self::serve) has brought in.
    pub fn take(&mut self) -> Option<Output> {
        if self.status.is_some() { self.take_now() } else { self.take_line() }
    }

    /// What can be had without waiting, even if tokio has not seen it yet.
    pub(crate) fn take_now(&mut self) -> Option<Output> {
        loop {
            if let Some(output) = self.take_line() {
                return Some(output);
            }
            if self.stdout.read_now() {
                continue;
            }
            let status = self.status?;
            if self.stdout.lines.unfinished().is_empty() {
                return Some(Output::Ended(status));
            }
            // The last line of a program needs no newline.
            self.stdout.lines.feed(b"\n");
        }
    }

    /// The same, after a check of whether it has ended.
    pub(crate) fn take_last(&mut self) -> Option<Output> {
        self.try_wait();
        self.take_now()
    }

    /// Its status, if it has ended.
    pub(crate) fn try_wait(&mut self) -> Option<ExitStatus> {
        self.status = self.status.or_else(|| self.process.try_wait());
        self.status
    }

    /// Ends it and its process group.
    pub async fn kill(&mut self) {
        self.process.kill(|| self.stdout.pipe = None).await;
    }

    fn take_line(&mut self) -> Option<Output> {
        match self.stdout.lines.take() {
            Ok(line) => Some(Output::Line(text::decode(line?).into_owned())),
            Err(lines::TooLong) => Some(Output::Flood),
        }
    }
}
