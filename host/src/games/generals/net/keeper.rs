//! The process between a bot and the bridge or the server. It ends all of the bot's processes once
//! its parent has gone, even by SIGKILL, and it is where a plugin or a built-in runs.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::process::Command;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Resource, Rlimit, WaitOptions, WaitStatus};
use serde::{Deserialize, Serialize};

use crate::bot::{Aside, Guest};
use crate::entrant::{InProcess, Program, Transport};
use crate::error::Refusal;
use crate::games::Wire;
use crate::games::generals::Generals;
use crate::{cli, sys, text};

#[derive(Serialize, Deserialize)]
pub struct Keeper {
    pub bot: Transport,
    /// Whether a bot that cannot start is refused in an [`Aside`], and not on stderr.
    pub has_asides: bool,
}

impl Keeper {
    /// The arguments that make this binary the keeper.
    pub(super) fn arguments(&self) -> Result<Vec<String>> {
        let description = serde_json::to_string(self).context("cannot use this folder")?;
        Ok(vec!["generals".into(), cli::KEEPER_COMMAND.into(), description])
    }

    /// Runs the bot on this process's own pipes, and ends as the bot does.
    pub fn keep(&self, key: u64) -> Result<()> {
        sys::name_process();
        sys::adopt_orphans()?;
        let mut to_parent = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let lifeline = to_parent.try_clone()?;
        let kept = match &self.bot {
            Transport::Process(program) => run(program, lifeline).map(|never| match never {}),
            Transport::InProcess(bot) => host(bot, key, lifeline),
        };
        sys::kill_children(&[]);
        match kept {
            Err(error) if self.has_asides => {
                Ok(writeln!(to_parent, "{}", Aside::Refused(error.downcast()?))?)
            }
            kept => kept,
        }
    }
}

fn host(bot: &InProcess, key: u64, lifeline: File) -> Result<()> {
    hold(lifeline)?;
    Generals::play_as_guest(&mut Guest::enter_plainly(bot, key)?)
}

fn run(program: &Program, lifeline: File) -> Result<Infallible> {
    let Program { path, args, folder, .. } = program;
    let child = Command::new(path).args(args).current_dir(folder).spawn().map_err(|error| {
        let cause = format!("cannot start {}: {error}", text::quote(&path.to_string_lossy()));
        Refusal::new(cause, "check that it runs by itself on this machine")
    })?;
    hold(lifeline)?;
    let status = wait_for(Pid::from_child(&child));
    sys::kill_children(&[]);
    if let Some(signal) = status.terminating_signal() {
        // The bot's core dump is the one that counts.
        rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    std::process::exit(status.exit_status().unwrap_or(1))
}

/// Reaps the orphans that end meanwhile.
fn wait_for(bot: Pid) -> WaitStatus {
    loop {
        match retry_on_intr(|| rustix::process::wait(WaitOptions::empty())) {
            Ok(Some((pid, status))) if pid == bot => return status,
            Ok(_) => {}
            // The lifeline's thread has reaped the bot, and is about to end this process.
            Err(_) => std::thread::park(),
        }
    }
}

/// Ends everything when nobody is left to read the pipe.
fn hold(lifeline: File) -> io::Result<()> {
    let watch = move || {
        let _ = retry_on_intr(|| poll(&mut [PollFd::new(&lifeline, PollFlags::HUP)], None));
        sys::kill_children(&[]);
        sys::kill_group(rustix::process::getpid());
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
