//! The transport for bots that are child processes, one for each match.

mod child;
mod diagnosis;
mod hearing;
mod isolated;
mod lines;
mod link;
pub mod pipes;

use anyhow::Result;
use tokio::runtime::Runtime;

use child::Child;
use hearing::Failure;
pub use isolated::IsolatedPlugin;
pub use lines::{LINE_LIMIT, Lines};

use super::Bot;
use crate::entrant::Program;
use crate::games::{Dialogue, Game, Listener, View, Wait};
use crate::referee::{Answer, Evidence, FaultKind, Keys, Reply, Scoresheet};
use crate::run::Plan;
use crate::text;

pub struct ProcessBot<'runtime, G: Game> {
    child: Child<'runtime, G::Dialogue>,
    name_is_a_move: bool,
    /// Every seat's, from the first turn on.
    names: Vec<String>,
}

impl<'runtime, G: Game> ProcessBot<'runtime, G> {
    pub fn new(
        program: &Program,
        seat: usize,
        plan: &Plan,
        runtime: &'runtime Runtime,
    ) -> Result<Self> {
        let child = Child::new(program, seat, plan, runtime)?;
        Ok(Self { child, name_is_a_move: false, names: Vec::new() })
    }

    /// Waits for what is due, if anything is. If the bot fails, blames it and ends it.
    fn hear(&mut self, sheet: &mut Scoresheet) -> Result<(), Answer<G::Move>> {
        let Some(outcome) = self.child.join() else { return Ok(()) };
        self.blame_nonsense(sheet);
        let (limits, breach) = (self.child.limits, self.child.cell.breach());
        let Some(hearing) = self.child.idle() else { return Ok(()) };
        let turn = (!self.names.is_empty()).then_some(sheet.turn);
        let (kind, evidence) = match (breach, outcome) {
            (Some(evidence), _) => (FaultKind::Crash, evidence),
            (None, Ok(())) => return Ok(()),
            (None, Err(Failure::Silence)) => {
                let mut evidence = diagnosis::silence(hearing, limits, turn);
                if turn == Some(1) && self.name_is_a_move {
                    evidence = diagnosis::forgotten_name(evidence);
                }
                (FaultKind::Timeout, evidence)
            }
            (None, Err(Failure::LongLine)) => (FaultKind::Flood, diagnosis::long_line()),
            (None, Err(Failure::TooMuch)) => (FaultKind::Flood, diagnosis::too_much()),
            (None, Err(Failure::Ended(status))) => {
                let kind = if status.success() { FaultKind::Exit } else { FaultKind::Crash };
                (kind, diagnosis::ending::<G::Dialogue>(status, turn))
            }
        };
        let answer = match hearing.listener.last_words() {
            Some(last) => Answer::Move(last),
            None if kind == FaultKind::Timeout => Answer::Late,
            None => Answer::Gone,
        };
        self.end(kind, evidence, turn.is_none(), sheet);
        Err(answer)
    }

    fn blame_nonsense(&mut self, sheet: &mut Scoresheet) {
        let seat = self.child.seat;
        if let Some(hearing) = self.child.idle()
            && let Some(nonsense) = hearing.listener.take_nonsense()
        {
            sheet.blame(seat, FaultKind::Invalid, || {
                diagnosis::invalid::<G::Dialogue>(nonsense).stderr(hearing.link.stderr_tail())
            });
        }
    }

    fn end(&mut self, kind: FaultKind, why: Evidence, is_starting: bool, sheet: &mut Scoresheet) {
        let (seat, stderr) = (self.child.seat, self.child.kill());
        if is_starting && kind == FaultKind::Flood {
            sheet.blame(seat, kind, || why.clone());
        }
        let kind = if is_starting { FaultKind::NoName } else { kind };
        sheet.blame(seat, kind, || self.child.cell.explain(why.stderr(stderr)));
    }
}

impl<G: Game> Bot<G> for ProcessBot<'_, G> {
    fn is_in_process(&self) -> bool {
        false
    }

    fn start(&mut self, keys: Keys) -> Result<()> {
        self.names.clear();
        self.child.start(keys)
    }

    fn ready(&mut self, sheet: &mut Scoresheet) {
        self.child.blame_absence(sheet);
        // A failure is on the sheet, and start-up has no reply.
        let _ = self.hear(sheet);
        let heard = self.child.idle().map(|it| (it.listener.name(), it.listener.wait()));
        let (name, wait) = heard.unwrap_or_default();
        if wait == Wait::Over {
            self.end(FaultKind::NoName, Evidence::new("it quit before the match"), true, sheet);
        }
        self.name_is_a_move = G::read_move(&name).is_ok();
        sheet.set_name(self.child.seat, text::bot_name(&name, &self.child.label));
    }

    fn tell(&mut self, view: &View<'_, G>, sheet: &Scoresheet) {
        if self.names.is_empty() {
            self.names.extend(sheet.cards().iter().map(|card| card.name.clone()));
            text::tell_apart(&mut self.names);
        }
        self.child.send(|dialogue, lines| dialogue.tell(view, &self.names, lines));
        self.child.listen();
    }

    fn ask(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        if let Err(answer) = self.hear(sheet) {
            return answer.into();
        }
        let seat = self.child.seat;
        let Some(hearing) = self.child.idle() else {
            return G::idle_move(view).map_or(Answer::Gone, Answer::Move).into();
        };
        if G::idle_move(view).is_none() && !hearing.watch.elapsed().is_zero() {
            sheet.times[seat].add(hearing.watch.elapsed());
        }
        let slow = hearing.was_slow();
        let (reply, wait) = (hearing.listener.reply(view, slow), hearing.listener.wait());
        self.blame_nonsense(sheet);
        if wait == Wait::Over {
            self.child.release();
        }
        reply
    }

    fn finish(&mut self, ending: Option<&View<'_, G>>, _: &Scoresheet) {
        self.child.send(|dialogue, lines| dialogue.part(ending, lines));
        self.child.release();
    }

    fn dismiss(&mut self) {
        self.child.dismiss();
    }
}
