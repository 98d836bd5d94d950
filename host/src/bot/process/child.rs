//! The process in a seat, from its start to its end in each match.
//!
//! While something is due, a tokio task of its own listens to each bot. So every seat is watched
//! at once, whichever the referee happens to be waiting for.

use anyhow::{Context, Result};
use tokio::process::Command;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use super::hearing::{Failure, Hearing};
use super::link::Link;
use crate::entrant::Program;
use crate::error::Refusal;
use crate::games::Listener;
use crate::referee::{Evidence, FaultKind, Keys, Limits, Scoresheet};
use crate::run::{self, Notebook, Plan};
use crate::sandbox::Cell;
use crate::{sys, text};

type Outcome = Result<(), Failure>;

pub struct Child<'runtime, L> {
    pub cell: Cell,
    pub label: String,
    pub seat: usize,
    pub limits: Limits,
    pub notebook: Notebook,
    /// Whether the lines in its pipes go into the transcript.
    pub is_transcribed: bool,
    runtime: &'runtime Runtime,
    command: Command,
    is_keeper: bool,
    state: State<L>,
    has_ever_run: bool,
    message: String,
}

#[derive(Default)]
enum State<L> {
    /// Between matches, or ended for the rest of this one.
    #[default]
    Gone,
    NotStarted(std::io::Error),
    Idle(Box<Hearing<L>>),
    Listening(JoinHandle<(Box<Hearing<L>>, Outcome)>),
    /// Its answer was there at once, so it needed no task.
    Answered(Box<Hearing<L>>),
    Leaving(JoinHandle<()>),
}

impl<'runtime, L: Listener> Child<'runtime, L> {
    pub fn new(
        program: &Program,
        seat: usize,
        plan: &Plan,
        runtime: &'runtime Runtime,
    ) -> Result<Self> {
        let (cell, mut command) = Cell::new(program, seat, plan)?;
        command.env("SHOWDOWN_GAME", &plan.game);
        Ok(Self {
            cell,
            label: plan.entrants[seat].label.clone(),
            seat,
            limits: if plan.entrants[seat].is_human { Limits::default() } else { plan.limits },
            runtime,
            command,
            is_keeper: program.is_keeper,
            notebook: Notebook::new(plan.logging, seat),
            is_transcribed: true,
            state: State::Gone,
            has_ever_run: false,
            message: String::new(),
        })
    }

    /// Starts the process, and listens for its introduction.
    pub fn start(&mut self, keys: Keys) -> Result<()> {
        self.notebook.begin_match(keys.index);
        self.command.env("SHOWDOWN_SEED", keys.seat(self.seat).to_string());
        let _in_runtime = self.runtime.enter();
        let spawned = run::unless_abandoned(|| self.spawn());
        let cannot_start = || format!("cannot start {}", text::quote(&self.label));
        self.state = match spawned {
            Ok(link) => State::Idle(Hearing::new(link, self.limits)),
            Err(error) if sys::remedy_for_shortage(&error).is_some() => {
                return Err(error).with_context(cannot_start);
            }
            Err(error) if self.has_ever_run => State::NotStarted(error),
            Err(error) => {
                let remedy = "check that it runs by itself on this machine";
                return Err(Refusal::new(format!("{}: {error}", cannot_start()), remedy)
                    .of_seat(self.seat)
                    .into());
            }
        };
        self.has_ever_run = true;
        self.listen();
        Ok(())
    }

    /// Notes a `no_name` fault if the process could not be started for this match.
    pub fn blame_absence(&self, sheet: &mut Scoresheet) {
        if let State::NotStarted(error) = &self.state {
            let evidence = || Evidence::new(format!("it can no longer be started: {error}"));
            sheet.blame(self.seat, FaultKind::NoName, evidence);
        }
    }

    /// The bot, if it is running and no task is listening to it.
    pub fn idle(&mut self) -> Option<&mut Hearing<L>> {
        match &mut self.state {
            State::Idle(hearing) => Some(hearing),
            _ => None,
        }
    }

    /// Sends an idle bot what `write` appends.
    pub fn send(&mut self, write: impl FnOnce(&mut L, &mut String)) {
        if let State::Idle(hearing) = &mut self.state {
            self.message.clear();
            write(&mut hearing.listener, &mut self.message);
            hearing.link.send(&self.message);
        }
    }

    /// Starts an idle bot's clock, and a task that listens to it.
    pub fn listen(&mut self) {
        if let Some(mut hearing) = self.take_idle() {
            hearing.start_clock();
            if hearing.take_waiting_answer() {
                self.state = State::Answered(hearing);
                return;
            }
            self.state = State::Listening(self.runtime.spawn(async move {
                let outcome = hearing.listen().await;
                (hearing, outcome)
            }));
        }
    }

    /// Waits for that task, if there is one. The bot is then idle.
    pub fn join(&mut self) -> Option<Outcome> {
        let (hearing, outcome) = match std::mem::take(&mut self.state) {
            State::Listening(task) => join(self.runtime, task),
            State::Answered(hearing) => (hearing, Ok(())),
            other => {
                self.state = other;
                return None;
            }
        };
        self.state = State::Idle(hearing);
        Some(outcome)
    }

    /// Ends an idle bot at once, and gives the last of its stderr.
    pub fn kill(&mut self) -> String {
        let Some(mut hearing) = self.take_idle() else { return String::new() };
        self.runtime.block_on(hearing.link.kill());
        hearing.link.stderr_tail()
    }

    /// Lets an idle bot end by itself, or else ends it.
    pub fn release(&mut self) {
        if let Some(mut hearing) = self.take_idle() {
            self.state = State::Leaving(self.runtime.spawn(async move {
                hearing.link.let_finish(L::GRACE).await;
                hearing.link.kill().await;
            }));
        }
    }

    /// Waits until a released bot has ended.
    pub fn dismiss(&mut self) {
        if let State::Leaving(task) = std::mem::take(&mut self.state) {
            join(self.runtime, task);
        }
        self.cell.vacate();
    }

    fn spawn(&mut self) -> std::io::Result<Link> {
        self.cell.furnish(&mut self.command)?;
        let notebook = if self.is_transcribed {
            self.notebook.clone()
        } else {
            self.notebook.without_transcript()
        };
        let link = Link::spawn(&mut self.command, self.is_keeper, notebook, L::redact)?;
        self.cell.watch(link.pid())?;
        Ok(link)
    }

    fn take_idle(&mut self) -> Option<Box<Hearing<L>>> {
        match std::mem::take(&mut self.state) {
            State::Idle(hearing) => return Some(hearing),
            other => self.state = other,
        }
        None
    }
}

fn join<T>(runtime: &Runtime, task: JoinHandle<T>) -> T {
    runtime.block_on(task).unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
