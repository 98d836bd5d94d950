//! The transport for bots that are called in process: plugins and built-ins.
//!
//! Nothing on the path of a move reads a clock or allocates. The supervisor does the timing, from
//! the marks that [`Page`] gets round each call.

mod instance;
mod library;
mod logged;

use anyhow::Result;
use showdown_plugin_api::abi::TableOf;

pub use instance::Instance;
pub use logged::Logged;

use super::Bot;
use crate::entrant::{Code, InProcess};
use crate::error::Refusal;
use crate::games::{self, Game, RawMove, View};
use crate::referee::{Answer, Evidence, FaultKind, Keys, Reply, Scoresheet};
use crate::run::{Call, Marker, Page, Phase};
use crate::text;

pub struct PluginBot<'page, G: Game> {
    instance: Instance<G::Abi>,
    marker: Marker<'page>,
    seat: usize,
    gone: bool,
}

pub fn find_table<G: Game>(bot: &InProcess) -> Result<TableOf<G::Abi>, Refusal> {
    match &bot.code {
        Code::Library(path) => library::load::<G>(path, &bot.word),
        Code::Builtin(name) => games::builtin::<G>(name).ok_or_else(|| {
            let cause = format!("{} has no built-in bot {}", G::NAME, text::quote(name));
            Refusal::new(cause, "`showdown example -l` lists them")
        }),
    }
}

impl<'page, G: Game> PluginBot<'page, G> {
    /// Loads and creates the bot, and gives the name that it chose.
    pub fn open(bot: &InProcess, seat: usize, page: &'page Page) -> Result<(Self, String)> {
        let (marker, call) = (page.marker(), |phase| Call::new(phase, seat, 0));
        let table = marker.during(call(Phase::Load), || find_table::<G>(bot))?;
        let (instance, name) = marker.during(call(Phase::Open), || Instance::open(table, bot))?;
        let bot = Self { instance, marker, seat, gone: false };
        Ok((bot, name))
    }

    #[cold]
    fn blame_failure(&mut self, kind: FaultKind, sheet: &mut Scoresheet) {
        let message = self.instance.take_message();
        sheet.blame(self.seat, kind, || Evidence::new(message));
    }

    /// Deals with a call that gave no move, or gave `raw`, which is none.
    #[cold]
    #[inline(never)]
    fn blame_answer(
        &mut self,
        view: &View<'_, G>,
        raw: Option<RawMove<G>>,
        sheet: &mut Scoresheet,
    ) -> Answer<G::Move> {
        let Some(raw) = raw else {
            self.gone = !G::SURVIVES_PANIC;
            self.blame_failure(FaultKind::Crash, sheet);
            return Answer::Panic;
        };
        sheet.blame(self.seat, FaultKind::Invalid, || {
            Evidence::new(format!("its move is {}", G::refuse_move(view, raw)))
        });
        Answer::Invalid
    }
}

impl<G: Game> Bot<G> for PluginBot<'_, G> {
    #[inline]
    fn is_in_process(&self) -> bool {
        true
    }

    #[inline]
    fn start(&mut self, keys: Keys) -> Result<()> {
        let (call, key) = (Call::new(Phase::Start, self.seat, 0), keys.seat(self.seat));
        self.gone = !self.marker.during(call, || self.instance.start(key));
        Ok(())
    }

    #[inline]
    fn ready(&mut self, sheet: &mut Scoresheet) {
        if self.gone {
            self.blame_failure(FaultKind::NoName, sheet);
        }
    }

    #[inline(always)]
    fn ask(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        if let Some(idle) = G::idle_move(view) {
            return Answer::Move(idle).into();
        }
        if self.gone {
            return Answer::Gone.into();
        }
        let call = Call::new(Phase::Move, self.seat, sheet.turn);
        let raw = self.marker.during(call, || self.instance.play(view));
        let slow = G::HAS_SOFT_LIMIT && self.marker.was_slow(call);
        let answer = match raw.and_then(|raw| G::accept_move(view, raw)) {
            Some(chosen) => Answer::Move(chosen),
            None => self.blame_answer(view, raw, sheet),
        };
        Reply { answer, slow }
    }

    #[inline]
    fn finish(&mut self, ending: Option<&View<'_, G>>, sheet: &Scoresheet) {
        if let Some(view) = ending.filter(|_| !self.gone) {
            let call = Call::new(Phase::Finish, self.seat, sheet.turn);
            self.marker.during(call, || self.instance.finish(view));
        }
    }
}
