//! Where a worker keeps one seat's process. Without confinement it does nothing.

use std::io;

use anyhow::{Context, Result};
use tokio::process::Command;

use super::Confinement;
use super::gate::Orders;
use super::readable::Readable;
use super::scratch::{self, Scratch};
use super::warden::Warden;
use crate::entrant::Program;
use crate::referee::Evidence;
use crate::run::Plan;
use crate::sys::{self, Pid};

const DENIALS: &[&str] = &["Permission denied", "not permitted", "EACCES", "EPERM"];

pub struct Cell {
    confinement: Confinement,
    warden: Option<Warden>,
    scratch: Option<Scratch>,
}

impl Cell {
    /// The cell of a seat, and the command that starts `program` in it.
    pub fn new(program: &Program, seat: usize, plan: &Plan) -> Result<(Self, Command)> {
        let is_trusted = plan.entrants[seat].is_human;
        let confinement =
            if is_trusted { Confinement::default() } else { plan.confinement.clone() };
        let mut command = Command::new(&program.path);
        if confinement.is_on() {
            let readable = confinement.sandbox.then(|| Readable::of(seat, plan));
            let orders = Orders { readable, memory: confinement.memory };
            let orders = serde_json::to_string(&orders).context("cannot use this folder")?;
            command = Command::new(sys::own_program()?);
            command.arg0("showdown").args([crate::cli::GATE_COMMAND, "--", &orders]);
            command.arg(&program.path);
        }
        command.args(&program.args).current_dir(&program.folder);
        Ok((Self { confinement, warden: None, scratch: None }, command))
    }

    /// Readies the cell for a match.
    pub fn furnish(&mut self, command: &mut Command) -> io::Result<()> {
        if self.confinement.sandbox {
            let scratch = self.scratch.insert(Scratch::new(&self.confinement.grounds)?);
            command.env(scratch::VARIABLE, scratch.path());
        }
        Ok(())
    }

    /// Holds the bot that has just been started to its limits.
    pub fn watch(&mut self, bot: Pid) -> io::Result<()> {
        if self.confinement.is_on() {
            let scratch = self.scratch.as_ref().map(|scratch| scratch.path().into());
            self.warden = Some(Warden::post(bot, self.confinement.memory, scratch)?);
        }
        Ok(())
    }

    /// The limit that the bot has passed, if it has.
    pub fn breach(&self) -> Option<Evidence> {
        self.warden.as_ref()?.breach()
    }

    /// Adds a hint to a crash that confinement may have caused.
    pub fn explain(&self, evidence: Evidence) -> Evidence {
        let said = |words: &[&str]| words.iter().any(|word| evidence.stderr.contains(word));
        let Confinement { sandbox, memory, .. } = self.confinement;
        let help = match memory {
            _ if evidence.help.is_some() => return evidence,
            Some(size) if said(&["Memory", "memory", "bad_alloc"]) => {
                format!("it may have asked for more than --memory {size} allows")
            }
            _ if !sandbox => return evidence,
            _ if said(DENIALS) => "under --sandbox a bot reads only its own files, writes only \
                to $TMPDIR and has no network"
                .into(),
            _ if said(&["No module named", "Cannot find module", "not find or load main"]) => {
                "under --sandbox a bot of several files must be a folder with a bot.toml".into()
            }
            _ if said(&["File too large"]) || evidence.what.contains("SIGXFSZ") => {
                format!("under --sandbox a bot may write {}", scratch::ROOM)
            }
            _ => return evidence,
        };
        evidence.help(help)
    }

    /// Clears the cell, once the bot has been ended.
    pub fn vacate(&mut self) {
        (self.warden, self.scratch) = (None, None);
    }
}
