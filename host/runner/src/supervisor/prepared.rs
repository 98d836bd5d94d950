//! What the jobs that play one series share.

use std::cell::{Cell, RefMut};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use showdown_core::error::{UsageError, remedy_for_shortage};
use showdown_core::text;

use super::backtraces;
use super::shared::{BotHistory, Shared};
use crate::capture::CaptureTarget;
use crate::config::MatchConfig;
use crate::linkage;
use crate::messages::{Request, Setup};
use crate::spec::{Code, InProcess, Transport};
use crate::sys::{self, IsolationReason, Tool};
use crate::tally::{Block, Tally};
use showdown_core::fault::FaultKind;
use showdown_core::rules::Seats;

pub struct PreparedSeries<'run> {
    pub shared: &'run Shared<'run>,
    pub config: MatchConfig,
    /// With the copies of the libraries.
    setup: Setup,
    pub capture: Rc<CaptureTarget>,
    /// The least size of a block that the bots have asked for, for their batches.
    pub wanted_lanes: Cell<u64>,
    /// How many workers seem to have been killed from outside during a batch.
    pub batch_kills: Cell<u32>,
}

impl<'run> PreparedSeries<'run> {
    pub fn new(shared: &'run Shared, config: MatchConfig, folder: Option<PathBuf>) -> Result<Self> {
        let mut for_worker = config.clone();
        copy_libraries(shared, &mut for_worker)?;
        backtraces::prepare(shared, &mut for_worker);
        let scratch = &mut shared.scratch.borrow_mut();
        for_worker.policy.prepare(&config.bots, folder.as_deref(), scratch)?;
        let scratch = scratch.as_ref().map(|folder| folder.path().into());
        let setup =
            Setup { config: for_worker, scratch, isolated: Seats::default(), watches_bots: false };
        let capture = Rc::new(CaptureTarget {
            config: config.capture,
            folder,
            seed: config.seed,
            labels: config.bots.iter().map(|bot| text::printable(&bot.label)).collect(),
            reporter: shared.context.reporter.clone(),
        });
        let (wanted_lanes, batch_kills) = Default::default();
        Ok(Self { shared, config, setup, capture, wanted_lanes, batch_kills })
    }

    /// The line that sets a worker up. With `separates_all`, no bot can harm it or another bot.
    pub fn setup_line(&self, separates_all: bool) -> Result<String> {
        let is_isolated = |&seat: &usize| {
            self.config.bots[seat].library().is_some()
                && (separates_all || self.history(seat).isolation.is_some())
        };
        let isolated = (0..self.config.bots.len()).filter(is_isolated).collect();
        let setup = Setup { isolated, watches_bots: separates_all, ..self.setup.clone() };
        Ok(serde_json::to_string(&Request::Setup(setup.into()))
            .context("cannot use this folder")?
            + "\n")
    }

    /// A plugin that cannot be loaded because the run's copy of it is gone has not lost a match.
    pub fn check_copies(&self, played: Result<Block>) -> Result<Block> {
        for (seat, bot) in self.setup.config.bots.iter().enumerate() {
            let has_faults =
                |block: &Block| block.tally.seats[seat].faults.values().next().is_some();
            if played.as_ref().map_or(true, has_faults)
                && bot.library().is_some_and(|it| !it.exists())
            {
                bail!(
                    "the referee's copy of {} has been deleted\n\
                     help: set TMPDIR to a folder that nothing cleans during the run",
                    text::quote(bot.word())
                );
            }
        }
        played
    }

    pub fn add_backtraces(&self, played: Result<Block>) -> Result<Block> {
        backtraces::add(&self.setup.config, played)
    }

    pub fn history(&self, seat: usize) -> RefMut<'_, BotHistory> {
        self.shared.history(&self.config.bots[seat])
    }

    pub fn may_batch(&self) -> bool {
        (0..self.config.bots.len()).all(|seat| !self.history(seat).fails_in_batches)
    }

    /// Notes which bots have started in these matches. Warns once of each bot that does not play as
    /// the user would expect.
    pub fn learn_from(&self, tally: &Tally) {
        for (seat, seat_tally) in tally.seats.iter().enumerate() {
            let mut history = self.history(seat);
            history.has_started |= seat_tally.faults.matches_with(FaultKind::NoName)
                + seat_tally.untried
                < tally.games;
            let isolated = history.isolation.map(|reason| {
                format!("{reason}, so it plays in a process of its own, which is slower")
            });
            // `check` has a finding for it.
            let failure =
                seat_tally.start_ups.failure_to_resume.as_ref().filter(|_| !self.config.is_check);
            let restarted = failure.map(|why| {
                format!("says `persistent = true`, but {why}, so it was started afresh; `showdown check` says more")
            });
            let is_misled =
                seat_tally.start_ups.is_overruled && self.config.bots[seat].is_process();
            let misled = is_misled.then(|| {
                "would have moved otherwise before the position. A process is not told its own moves, \
                 so it plays on believing that it made those that it printed".into()
            });
            if let Some(what) = isolated.or(restarted).or(misled)
                && !std::mem::replace(&mut history.is_reported, true)
            {
                let word = text::quote(self.config.bots[seat].word());
                self.shared.context.reporter.warn(&format!("{word} {what}"));
            }
        }
    }

    /// Whether a worker is as good as new after these matches. A library is never unloaded.
    pub fn leaves_worker_clean(&self) -> bool {
        let has_library = self.config.bots.iter().any(|spec| spec.library().is_some());
        !has_library && !self.config.policy.is_on()
    }
}

fn copy_libraries(shared: &Shared, config: &mut MatchConfig) -> Result<(), UsageError> {
    for (seat, spec) in config.bots.iter_mut().enumerate() {
        let Some(library) = spec.library() else { continue };
        if linkage::sanitizer_runtime(library).is_some() {
            shared.history(spec).isolation = Some(IsolationReason::Sanitizer);
        }
        shared.warn_of_blind_tool();
        // perf reads a library's symbols after the run, when a copy is gone.
        if Tool::find() == Some(Tool::Perf) && !config.policy.sandbox {
            continue;
        }
        let Transport::InProcess(InProcess { code: Code::Library(path), word, .. }) =
            &mut spec.transport
        else {
            continue;
        };
        *path = shared.copy_library(path).map_err(|error| {
            let cause = format!("cannot copy {} to TMPDIR: {error}", text::quote(word));
            let usual = "check that it can be read, and that TMPDIR names a folder with room";
            let error = UsageError::new(cause, remedy_for_shortage(&error).unwrap_or(usual));
            if std::fs::File::open(&*path).is_err() { error.of_seat(seat) } else { error }
        })?;
        if sys::is_noexec(path) {
            return Err(UsageError::new(
                "cannot load a plugin from TMPDIR, which is mounted noexec",
                "set TMPDIR to a folder that allows running code",
            ));
        }
    }
    Ok(())
}
