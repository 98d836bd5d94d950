//! A plugin in a confined process of its own, where a [`Guest`](crate::bot::Guest) calls it.
//!
//! It is judged as a plugin is: a panic is the game's to punish, and a death or a hang ends the
//! match.

use std::process::ExitStatus;

use anyhow::{Context, Result, bail};
use tokio::runtime::Runtime;

use super::child::Child;
use super::diagnosis;
use super::hearing::Failure;
use crate::bot::aside::Aside;
use crate::bot::{Bot, fatal};
use crate::entrant::{InProcess, Program};
use crate::error::Refusal;
use crate::games::{Game, Nonsense, OneLine, View, Wait};
use crate::referee::{Answer, CutReason, Evidence, FaultKind, Keys, Reply, Scoresheet};
use crate::run::{Call, Phase, Plan};
use crate::{sys, text};

const MESSAGE_LIMIT: usize = 512;

pub struct IsolatedPlugin<'worker> {
    process: Child<'worker, OneLine>,
    plan: &'worker Plan,
    /// Empty until the plugin has been opened.
    name: String,
    /// Why it could not be opened for this match.
    absence: Option<(Phase, Loss)>,
}

/// Why the process is of no more use in this match. It has been ended.
struct Loss {
    cause: Cause,
    stderr: String,
}

enum Cause {
    /// With this status, or else because its time was up.
    Ended(Option<ExitStatus>),
    Breach(Evidence),
    Flood,
    Refused(Refusal),
}

impl<'worker> IsolatedPlugin<'worker> {
    /// The command that calls `bot` in a process of its own.
    pub fn guest(bot: &InProcess) -> Result<Program> {
        let description = serde_json::to_string(bot).context("cannot use this folder")?;
        let args = vec![crate::cli::GUEST_COMMAND.into(), description];
        Ok(Program::new(sys::own_program()?, args, &bot.folder))
    }

    pub fn new(
        guest: &Program,
        seat: usize,
        plan: &'worker Plan,
        runtime: &'worker Runtime,
    ) -> Result<Self> {
        let mut process = Child::new(guest, seat, plan, runtime)?;
        // Its transcript is that of a plugin, without the asides.
        process.is_transcribed = false;
        Ok(Self { process, plan, name: String::new(), absence: None })
    }

    /// Waits for the line that is due, if one is, and says whether it was slow.
    fn hear(&mut self) -> Option<Result<(String, bool), Loss>> {
        let cause = match (self.process.join()?, self.process.cell.breach()) {
            (_, Some(evidence)) => Cause::Breach(evidence),
            (Ok(()), _) => {
                let (soft, hearing) = (self.process.limits.soft, self.process.idle()?);
                return Some(Ok((
                    std::mem::take(&mut hearing.listener.line),
                    hearing.watch.is_past(soft),
                )));
            }
            (Err(Failure::Ended(status)), _) => Cause::Ended(Some(status)),
            (Err(Failure::Silence), _) => Cause::Ended(None),
            (Err(Failure::LongLine | Failure::TooMuch), _) => Cause::Flood,
        };
        Some(Err(self.end(cause)))
    }

    /// Ends the process for this match.
    fn end(&mut self, cause: Cause) -> Loss {
        Loss { cause, stderr: self.process.kill() }
    }

    fn listen(&mut self, wait: Wait) {
        self.process.send(|listener, _| listener.wait = wait);
        self.process.listen();
    }

    /// Follows the process until it has created its bot.
    fn open(&mut self) -> Result<(), (Phase, Loss)> {
        for phase in [Phase::Load, Phase::Open] {
            let Some(heard) = self.hear() else { break };
            match Aside::read(&heard.map_err(|loss| (phase, loss))?.0) {
                Some(Aside::Refused(why)) => return Err((phase, self.end(Cause::Refused(why)))),
                Some(Aside::Opened { name }) => {
                    self.name = text::bot_name(&name, &self.process.label);
                }
                _ => {}
            }
            self.listen(Wait::Introduction);
        }
        Ok(())
    }

    /// Sends a view, and the call that it is for.
    fn cue<G: Game>(&mut self, view: &View<'_, G>, call: &Aside) {
        let mut shown = String::new();
        G::write_view(view, &mut shown);
        self.process.notebook.told(&shown);
        self.process.send(|_, lines| *lines = format!("{shown}{call}\n"));
    }

    fn reply<G: Game>(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        let (line, slow) = match self.hear() {
            Some(Ok(heard)) => heard,
            Some(Err(loss)) => {
                self.cut_short(Phase::Move, loss, sheet);
                return Answer::Gone.into();
            }
            None => return G::idle_move(view).map_or(Answer::Gone, Answer::Move).into(),
        };
        let (kind, evidence, answer) = match (Aside::read(&line), G::read_move(&line)) {
            (Some(Aside::Failed(message)), _) => {
                if !G::SURVIVES_PANIC {
                    self.process.kill();
                }
                (FaultKind::Crash, said(&message), Answer::Panic)
            }
            (Some(Aside::Invalid(wrong)), _) => (FaultKind::Invalid, said(&wrong), Answer::Invalid),
            (_, Ok(chosen)) => return Reply { answer: Answer::Move(chosen), slow },
            (_, Err(help)) => (
                FaultKind::Invalid,
                diagnosis::invalid::<OneLine>(Nonsense { line, help }),
                Answer::Invalid,
            ),
        };
        sheet.blame(self.process.seat, kind, || evidence);
        Reply { answer, slow }
    }

    fn cut_short(&self, phase: Phase, loss: Loss, sheet: &mut Scoresheet) {
        let (seat, forfeit) = (self.process.seat, CutReason::Forfeit);
        let (reason, kind, evidence) = match loss.cause {
            Cause::Ended(status) => fatal::diagnose(self.plan, Call::new(phase, seat, 0), status),
            Cause::Breach(evidence) => (forfeit, FaultKind::Crash, evidence),
            Cause::Flood => (forfeit, FaultKind::Flood, diagnosis::long_line()),
            Cause::Refused(why) => (forfeit, FaultKind::NoName, said(&why.to_string())),
        };
        let evidence = self.process.cell.explain(evidence.stderr(loss.stderr));
        let kind =
            if matches!(phase, Phase::Load | Phase::Open) { FaultKind::NoName } else { kind };
        sheet.cut_short(seat, reason, kind, evidence);
    }
}

impl<G: Game> Bot<G> for IsolatedPlugin<'_> {
    fn is_in_process(&self) -> bool {
        false
    }

    fn start(&mut self, keys: Keys) -> Result<()> {
        let is_new = self.name.is_empty();
        self.process.start(keys)?;
        self.absence = match self.open() {
            Err((_, Loss { cause: Cause::Refused(why), .. })) if is_new => {
                bail!(why.printable().of_seat(self.process.seat))
            }
            Err((phase, Loss { cause: Cause::Ended(status), .. })) if is_new => {
                bail!(fatal::cannot_load(self.plan, Call::new(phase, self.process.seat, 0), status))
            }
            opened => opened.err(),
        };
        Ok(())
    }

    fn ready(&mut self, sheet: &mut Scoresheet) {
        self.process.blame_absence(sheet);
        sheet.set_name(self.process.seat, text::bot_name(&self.name, &self.process.label));
        self.process.notebook.heard(&sheet.cards()[self.process.seat].name);
        if let Some((phase, loss)) = self.absence.take() {
            return self.cut_short(phase, loss, sheet);
        }
        match self.hear() {
            Some(Ok((line, _))) => {
                if let Some(Aside::Failed(message)) = Aside::read(&line) {
                    sheet.blame(self.process.seat, FaultKind::NoName, || said(&message));
                }
            }
            Some(Err(loss)) => self.cut_short(Phase::Start, loss, sheet),
            None => {}
        }
    }

    fn tell(&mut self, view: &View<'_, G>, _: &Scoresheet) {
        self.cue::<G>(view, &Aside::Play);
        self.listen(Wait::Answer);
    }

    fn ask(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        let reply = self.reply::<G>(view, sheet);
        self.process.notebook.heard(&reply.to_string());
        reply
    }

    fn finish(&mut self, ending: Option<&View<'_, G>>, _: &Scoresheet) {
        if let Some(view) = ending {
            self.cue::<G>(view, &Aside::Finish);
        }
        self.process.release();
    }

    fn dismiss(&mut self) {
        self.process.dismiss();
    }
}

/// The plugin can write any aside it likes, so their text is a bot's text.
fn said(message: &str) -> Evidence {
    Evidence::new(text::shorten(message, MESSAGE_LIMIT))
}
