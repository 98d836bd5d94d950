//! Runs the command that builds a bot, in a temporary folder and within limits.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use showdown_core::fault::{FaultDetail, FaultKind};
use showdown_core::text;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;
use tokio::process::{Child, Command};

use crate::context::{RunContext, RunEnd};
use crate::launcher::{Control, Launch};
use crate::piped::WATCHER_TIME;
use crate::sandbox::{BuildSandbox, SandboxPolicy};
use crate::spec::{Program, Transport};
use crate::sys;

const OUTPUT_LIMIT: u64 = 4 << 20;
/// They would send what is built to another folder, or tie it to the `make` that runs the referee.
const REMOVED_VARIABLES: [&str; 4] =
    ["CARGO_BUILD_TARGET", "CARGO_BUILD_TARGET_DIR", "CARGO_TARGET_DIR", "MAKEFLAGS"];

/// A temporary folder to build in. It is removed when this is dropped.
pub struct Workspace(BuildSandbox);

pub struct BuildResult {
    /// Its stdout and stderr together, as it wrote them.
    pub output: String,
    pub failure: Option<BuildFailure>,
}

pub enum BuildFailure {
    Status(ExitStatus),
    Timeout(Duration),
    /// Says which.
    OverLimit(String),
}

impl Workspace {
    /// A build in it is confined if `policy` confines bots.
    pub fn new(policy: &SandboxPolicy) -> Result<Self> {
        BuildSandbox::new(policy).map(Self)
    }

    /// Absolute, and without links.
    pub fn path(&self) -> &Path {
        self.0.scratch()
    }

    /// Runs `words` in `folder`, and leaves no process behind. Gives `None` if it was cancelled.
    /// An error is the machine's.
    pub fn run(
        &mut self,
        context: &RunContext,
        words: &[String],
        folder: PathBuf,
        time: Option<Duration>,
    ) -> Result<Option<BuildResult>> {
        let (mut command, (pipe, its_pipe)) = (self.command(words, folder)?, io::pipe()?);
        command.stdin(Stdio::null()).stdout(its_pipe.try_clone()?).stderr(its_pipe);
        let (mut output, mut failure, mut started) = (Vec::new(), None, None);
        let end = context.block_on(async {
            let pipe = Receiver::from_owned_fd(OwnedFd::from(pipe))?;
            let (mut child, pid) =
                context.reaper.spawn(&mut command).context("cannot start a build")?;
            started = Some(pid);
            // It holds the pipe's other end.
            drop(command);
            self.0.watch(pid)?;
            failure = wait(&mut child, pipe, &mut output, time).await?;
            // The pipe is closed now, which asks the launcher to end whatever still runs.
            let _ = tokio::time::timeout(WATCHER_TIME, child.wait()).await;
            Ok(())
        });
        let violation = started.and_then(|pid| self.0.violation(pid));
        started.inspect(|&pid| context.reaper.kill_and_reap(pid));
        if end? == RunEnd::Cancelled {
            return Ok(None);
        }
        let output = text::decode(&output).into_owned();
        if failure.is_some() {
            self.0.check_disk(FaultDetail::new(&output).into_fault(FaultKind::Crash, 0))?;
        }
        Ok(Some(BuildResult {
            output,
            failure: violation.map(BuildFailure::OverLimit).or(failure),
        }))
    }

    /// `env` sets the variables that the sandbox would remove, and finds the program.
    fn command(&mut self, words: &[String], folder: PathBuf) -> Result<Command> {
        let args = [&self.0.variables, words].concat();
        let program = Transport::Process(Program {
            path: "/usr/bin/env".into(),
            args,
            folder,
            is_socket: false,
        });
        let restrictions = self.0.restrictions.clone();
        let launch =
            Launch { is_watched: true, restrictions, ..Launch::new(program, Control::None) };
        let mut command = Command::from(launch.command()?);
        for name in REMOVED_VARIABLES {
            command.env_remove(name);
        }
        self.0.prepare(&mut command)?;
        Ok(command)
    }
}

async fn wait(
    child: &mut Child,
    pipe: Receiver,
    output: &mut Vec<u8>,
    time: Option<Duration>,
) -> io::Result<Option<BuildFailure>> {
    let mut pipe = pipe.take(OUTPUT_LIMIT);
    let finish = async {
        while pipe.read_buf(output).await? > 0 {}
        if pipe.limit() == 0 {
            let limit = OUTPUT_LIMIT >> 20;
            return Ok(Some(BuildFailure::OverLimit(format!("it printed over {limit} MiB"))));
        }
        let status = child.wait().await?;
        Ok((!status.success()).then_some(BuildFailure::Status(status)))
    };
    let Some(time) = time else { return finish.await };
    tokio::time::timeout(time, finish).await.unwrap_or(Ok(Some(BuildFailure::Timeout(time))))
}

impl std::fmt::Display for BuildFailure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Status(status) => out.write_str(&sys::describe_exit(*status)),
            Self::Timeout(time) => {
                write!(out, "it took over {}", humantime::format_duration(*time))
            }
            Self::OverLimit(which) => out.write_str(which),
        }
    }
}
