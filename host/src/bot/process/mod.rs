//! The transport for bots that are child processes, one for each match.
//!
//! While an answer is due, a tokio task of its own listens to each bot. So every seat is watched
//! at once, whichever the referee happens to be waiting for.

mod diagnosis;
mod isolated;
mod lines;
mod link;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::process::Command;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

pub use isolated::IsolatedPlugin;
pub use lines::LINE_LIMIT;
use link::{Heard, Link};

use super::Bot;
use crate::entrant::Program;
use crate::error::Refusal;
use crate::games::{Game, View};
use crate::referee::{Answer, Evidence, FaultKind, Keys, Limits, Reply, Scoresheet, Stopwatch};
use crate::run::{self, Notebook, Plan};
use crate::sandbox::Cell;
use crate::{sys, text};

pub struct ProcessBot<'runtime> {
    runtime: &'runtime Runtime,
    command: Command,
    cell: Cell,
    label: String,
    seat: usize,
    limits: Limits,
    notebook: Notebook,
    state: State,
    has_ever_run: bool,
    name_is_a_move: bool,
    message: String,
}

#[derive(Default)]
enum State {
    /// Between matches, or ended for the rest of this one.
    #[default]
    Gone,
    NotStarted(std::io::Error),
    Idle(Box<Link>),
    Listening(JoinHandle<Hearing>),
    Leaving(JoinHandle<()>),
}

struct Hearing {
    link: Box<Link>,
    watch: Stopwatch,
    heard: Heard,
}

impl<'runtime> ProcessBot<'runtime> {
    pub fn new(
        program: &Program,
        seat: usize,
        plan: &Plan,
        runtime: &'runtime Runtime,
    ) -> Result<Self> {
        let (cell, mut command) = Cell::new(program, seat, plan)?;
        command.env("SHOWDOWN_GAME", &plan.game);
        Ok(Self {
            runtime,
            command,
            cell,
            label: plan.entrants[seat].label.clone(),
            seat,
            limits: plan.limits,
            notebook: Notebook::new(plan.logging, seat),
            state: State::Gone,
            has_ever_run: false,
            name_is_a_move: false,
            message: String::new(),
        })
    }

    fn spawn(&mut self) -> std::io::Result<Box<Link>> {
        self.cell.furnish(&mut self.command)?;
        let link = Link::spawn(&mut self.command, self.notebook.clone())?;
        self.cell.watch(link.pid())?;
        Ok(link)
    }

    fn listen(&mut self, mut link: Box<Link>, limit: Option<Duration>) {
        let mut watch = Stopwatch::start(Instant::now(), self.limits.lap());
        self.state = State::Listening(self.runtime.spawn(async move {
            let heard = link.listen(&mut watch, limit).await;
            Hearing { link, watch, heard }
        }));
    }

    fn join<T>(&self, task: JoinHandle<T>) -> T {
        let result = self.runtime.block_on(task);
        result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// Waits for the line that is due. Without one, it blames the bot and ends it.
    fn take_line<Move>(
        &mut self,
        sheet: &mut Scoresheet,
    ) -> Result<(String, Stopwatch), Answer<Move>> {
        let State::Listening(task) = std::mem::take(&mut self.state) else {
            return Err(Answer::Gone);
        };
        let Hearing { mut link, watch, heard } = self.join(task);
        let (turn, limits) = (sheet.turn, self.limits);
        let (kind, evidence, answer) = match heard {
            _ if let Some(evidence) = self.cell.breach() => {
                (FaultKind::Crash, evidence, Answer::Gone)
            }
            Heard::Line(line) => {
                self.state = State::Idle(link);
                return Ok((line, watch));
            }
            Heard::Silence => {
                let limit = if turn == 0 { limits.start } else { limits.answer };
                let mut evidence = diagnosis::silence(&link, &watch, limit, turn);
                if turn == 1 && self.name_is_a_move {
                    evidence = diagnosis::forgotten_name(evidence);
                }
                (FaultKind::Timeout, evidence, Answer::Late)
            }
            Heard::Flood => (FaultKind::Flood, diagnosis::flood(), Answer::Gone),
            Heard::Ended(status) => {
                let kind = if status.success() { FaultKind::Exit } else { FaultKind::Crash };
                (kind, diagnosis::ending(status, turn), Answer::Gone)
            }
        };
        self.runtime.block_on(link.kill());
        if turn == 0 && kind == FaultKind::Flood {
            sheet.blame(self.seat, kind, diagnosis::flood);
        }
        let kind = if turn == 0 { FaultKind::NoName } else { kind };
        sheet.blame(self.seat, kind, || self.cell.explain(evidence.stderr(link.stderr_tail())));
        Err(answer)
    }

    fn stderr_tail(&mut self) -> String {
        match &mut self.state {
            State::Idle(link) => link.stderr_tail(),
            _ => String::new(),
        }
    }

    fn send_view<G: Game>(&mut self, link: &mut Link, view: &View<'_, G>) {
        self.message.clear();
        G::write_view(view, &mut self.message);
        link.send(&self.message);
    }
}

impl<G: Game> Bot<G> for ProcessBot<'_> {
    fn is_in_process(&self) -> bool {
        false
    }

    fn start(&mut self, keys: Keys) -> Result<()> {
        self.notebook.begin_match(keys.index);
        self.command.env("SHOWDOWN_SEED", keys.seat(self.seat).to_string());
        let _in_runtime = self.runtime.enter();
        let spawned = run::unless_abandoned(|| self.spawn());
        let cannot_start = || format!("cannot start {}", text::quote(&self.label));
        match spawned {
            Ok(link) => self.listen(link, self.limits.start),
            Err(error) if sys::remedy_for_shortage(&error).is_some() => {
                return Err(error).with_context(cannot_start);
            }
            Err(error) if self.has_ever_run => self.state = State::NotStarted(error),
            Err(error) => {
                let remedy = "check that it runs by itself on this machine";
                return Err(Refusal::new(format!("{}: {error}", cannot_start()), remedy).into());
            }
        }
        self.has_ever_run = true;
        Ok(())
    }

    fn ready(&mut self, sheet: &mut Scoresheet) {
        if let State::NotStarted(error) = &self.state {
            let evidence = || Evidence::new(format!("it can no longer be started: {error}"));
            sheet.blame(self.seat, FaultKind::NoName, evidence);
        }
        let line = self.take_line::<G::Move>(sheet).ok().map(|(line, _)| line);
        self.name_is_a_move = line.as_deref().is_some_and(|line| G::read_move(line).is_ok());
        sheet.set_name(self.seat, text::bot_name(line.as_deref().unwrap_or_default(), &self.label));
    }

    fn tell(&mut self, view: &View<'_, G>) {
        if let State::Idle(mut link) = std::mem::take(&mut self.state) {
            self.send_view::<G>(&mut link, view);
            self.listen(link, self.limits.answer);
        }
    }

    fn ask(&mut self, _: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        let (line, watch) = match self.take_line(sheet) {
            Ok(heard) => heard,
            Err(answer) => return answer.into(),
        };
        sheet.times[self.seat].add(watch.elapsed());
        let answer = G::read_move(&line).map(Answer::Move).unwrap_or_else(|help| {
            sheet.blame(self.seat, FaultKind::Invalid, || {
                diagnosis::invalid(&line, help).stderr(self.stderr_tail())
            });
            Answer::Invalid
        });
        Reply { answer, slow: watch.is_past(self.limits.soft) }
    }

    fn finish(&mut self, ending: Option<&View<'_, G>>, _: &Scoresheet) {
        if let State::Idle(mut link) = std::mem::take(&mut self.state) {
            if let Some(view) = ending {
                self.send_view::<G>(&mut link, view);
            }
            self.state = State::Leaving(self.runtime.spawn(async move {
                link.let_finish().await;
                link.kill().await;
            }));
        }
    }

    fn dismiss(&mut self) {
        if let State::Leaving(task) = std::mem::take(&mut self.state) {
            self.join(task);
        }
        self.cell.vacate();
    }
}
