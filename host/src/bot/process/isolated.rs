//! A plugin in a confined process of its own, where a [`Guest`](crate::bot::Guest) calls it.
//!
//! It is judged as a plugin is: a panic is the game's to punish, and a death or a hang ends the
//! match.

use std::fmt::Write;
use std::process::ExitStatus;

use anyhow::{Context, Result, bail};
use tokio::runtime::Runtime;

use super::link::Heard;
use super::{Hearing, ProcessBot, State, diagnosis};
use crate::bot::aside::Aside;
use crate::bot::{Bot, fatal};
use crate::entrant::{InProcess, Program};
use crate::error::Refusal;
use crate::games::{Game, View};
use crate::referee::{Answer, CutReason, Evidence, FaultKind, Keys, Reply, Scoresheet};
use crate::run::{Call, Phase, Plan};
use crate::{sys, text};

const MESSAGE_LIMIT: usize = 512;

pub struct IsolatedPlugin<'worker> {
    process: ProcessBot<'worker>,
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
    pub fn new(
        bot: &InProcess,
        seat: usize,
        plan: &'worker Plan,
        runtime: &'worker Runtime,
    ) -> Result<Self> {
        let description = serde_json::to_string(bot).context("cannot use this folder")?;
        let args = vec![crate::cli::GUEST_COMMAND.into(), description];
        let program = Program { path: sys::own_program()?, args, folder: bot.folder.clone() };
        let process = ProcessBot::new(&program, seat, plan, runtime)?;
        Ok(Self { process, plan, name: String::new(), absence: None })
    }

    /// Waits for the line that is due, if one is, and says whether it was slow.
    fn hear(&mut self) -> Option<Result<(String, bool), Loss>> {
        let process = &mut self.process;
        let State::Listening(task) = std::mem::take(&mut process.state) else { return None };
        let Hearing { link, watch, heard } = process.join(task);
        process.state = State::Idle(link);
        let cause = match (process.cell.breach(), heard) {
            (Some(evidence), _) => Cause::Breach(evidence),
            (_, Heard::Line(line)) => return Some(Ok((line, watch.is_past(process.limits.soft)))),
            (_, Heard::Ended(status)) => Cause::Ended(Some(status)),
            (_, Heard::Silence) => Cause::Ended(None),
            (_, Heard::Flood) => Cause::Flood,
        };
        Some(Err(self.end(cause)))
    }

    /// Ends the process for this match.
    fn end(&mut self, cause: Cause) -> Loss {
        Loss { cause, stderr: self.kill() }
    }

    /// Gives the last of its stderr.
    fn kill(&mut self) -> String {
        let State::Idle(mut link) = std::mem::take(&mut self.process.state) else {
            return String::new();
        };
        self.process.runtime.block_on(link.kill());
        link.stderr_tail()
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
            if let State::Idle(link) = std::mem::take(&mut self.process.state) {
                self.process.listen(link, self.process.limits.start);
            }
        }
        Ok(())
    }

    /// Sends a view, and the call that it is for.
    fn cue<G: Game>(&mut self, view: &View<'_, G>, call: &Aside) {
        let ProcessBot { state: State::Idle(link), message, .. } = &mut self.process else {
            return;
        };
        message.clear();
        G::write_view(view, message);
        let _ = writeln!(message, "{call}");
        link.send(message);
    }

    fn cut_short(&self, phase: Phase, loss: Loss, sheet: &mut Scoresheet) {
        let (seat, forfeit) = (self.process.seat, CutReason::Forfeit);
        let (reason, kind, evidence) = match loss.cause {
            Cause::Ended(status) => fatal::diagnose(self.plan, Call::new(phase, seat, 0), status),
            Cause::Breach(evidence) => (forfeit, FaultKind::Crash, evidence),
            Cause::Flood => (forfeit, FaultKind::Flood, diagnosis::flood()),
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
        Bot::<G>::start(&mut self.process, keys)?;
        self.absence = match self.open() {
            Err((_, Loss { cause: Cause::Refused(why), .. })) if is_new => bail!(why.printable()),
            Err((phase, Loss { cause: Cause::Ended(status), .. })) if is_new => {
                bail!(fatal::cannot_load(self.plan, Call::new(phase, self.process.seat, 0), status))
            }
            opened => opened.err(),
        };
        Ok(())
    }

    fn ready(&mut self, sheet: &mut Scoresheet) {
        if matches!(self.process.state, State::NotStarted(_)) {
            return Bot::<G>::ready(&mut self.process, sheet);
        }
        sheet.set_name(self.process.seat, text::bot_name(&self.name, &self.process.label));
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

    fn tell(&mut self, view: &View<'_, G>) {
        self.cue::<G>(view, &Aside::Play);
        if let State::Idle(link) = std::mem::take(&mut self.process.state) {
            self.process.listen(link, self.process.limits.answer);
        }
    }

    fn ask(&mut self, _: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        let (line, slow) = match self.hear() {
            Some(Ok(heard)) => heard,
            Some(Err(loss)) => {
                self.cut_short(Phase::Move, loss, sheet);
                return Answer::Gone.into();
            }
            None => return Answer::Gone.into(),
        };
        let (kind, evidence, answer) = match (Aside::read(&line), G::read_move(&line)) {
            (Some(Aside::Failed(message)), _) => {
                if !G::SURVIVES_PANIC {
                    self.kill();
                }
                (FaultKind::Crash, said(&message), Answer::Panic)
            }
            (Some(Aside::Invalid(wrong)), _) => (FaultKind::Invalid, said(&wrong), Answer::Invalid),
            (_, Ok(chosen)) => return Reply { answer: Answer::Move(chosen), slow },
            (_, Err(help)) => {
                (FaultKind::Invalid, diagnosis::invalid(&line, help), Answer::Invalid)
            }
        };
        sheet.blame(self.process.seat, kind, || evidence);
        Reply { answer, slow }
    }

    fn finish(&mut self, ending: Option<&View<'_, G>>, sheet: &Scoresheet) {
        if let Some(view) = ending {
            self.cue::<G>(view, &Aside::Finish);
        }
        Bot::<G>::finish(&mut self.process, None, sheet);
    }

    fn dismiss(&mut self) {
        Bot::<G>::dismiss(&mut self.process);
    }
}

/// The plugin can write any aside it likes, so their text is a bot's text.
fn said(message: &str) -> Evidence {
    Evidence::new(text::shorten(message, MESSAGE_LIMIT))
}
