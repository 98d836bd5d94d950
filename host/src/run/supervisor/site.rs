//! What the jobs of a run share, and what must be cleared away after it.

use std::cell::RefCell;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Run, Spectator};
use crate::entrant::{Code, InProcess, Transport};
use crate::error::Refusal;
use crate::games::{self, AnyGame};
use crate::run::Plan;
use crate::run::plan::Briefing;
use crate::sys::{self, Pid};
use crate::text;

pub struct Site<'run> {
    pub game: &'static dyn AnyGame,
    pub plan: &'run Plan,
    /// The first line to every worker.
    pub briefing: String,
    pub log_folder: Option<&'run Path>,
    pub spectator: Option<Spectator<'run>>,
    /// The living workers, and any children that this process had before the run.
    spared: RefCell<Vec<Pid>>,
    _scratch: Option<TempDir>,
}

impl<'run> Site<'run> {
    pub fn prepare(run: &'run Run) -> Result<Self> {
        sys::adopt_orphans()?;
        let mut plan = run.plan.clone();
        let mut scratch = copy_libraries(&mut plan)?;
        plan.confinement.prepare(&run.plan.entrants, run.log_folder.as_deref(), &mut scratch)?;
        let scratch_path = scratch.as_ref().map(|folder| folder.path().into());
        let briefing = Briefing { plan, scratch: scratch_path };
        Ok(Self {
            game: games::find(&run.plan.game)?,
            plan: run.plan,
            briefing: serde_json::to_string(&briefing).context("cannot use this folder")? + "\n",
            log_folder: run.log_folder.as_deref(),
            spectator: run.spectator,
            spared: sys::own_children().into(),
            _scratch: scratch,
        })
    }

    pub fn enlist(&self, worker: Pid) {
        self.spared.borrow_mut().push(worker);
    }

    /// Ends a worker and whatever its bots left running.
    pub fn bury(&self, worker: Pid) {
        sys::kill_group(worker);
        let mut spared = self.spared.borrow_mut();
        spared.retain(|&pid| pid != worker);
        sys::kill_children(&spared);
    }
}

/// Gives each seat a library file of its own. Seats then share no statics, and a library that is
/// rebuilt during the run does not change under the loader.
fn copy_libraries(plan: &mut Plan) -> Result<Option<TempDir>> {
    let mut scratch = None;
    for (seat, entrant) in plan.entrants.iter_mut().enumerate() {
        let Transport::InProcess(InProcess { code: Code::Library(path), word, .. }) =
            &mut entrant.transport
        else {
            continue;
        };
        let cannot_copy = |error| {
            let usual = "check that it can be read, and that TMPDIR names a folder with room";
            Refusal::new(
                format!("cannot copy {} to TMPDIR: {error}", text::quote(word)),
                sys::remedy_for_shortage(&error).unwrap_or(usual),
            )
        };
        let folder = match scratch.take() {
            Some(folder) => folder,
            None => TempDir::with_prefix("showdown-").map_err(cannot_copy)?,
        };
        let copy = std::path::absolute(folder.path().join(format!("seat{seat}.so")))?;
        std::fs::copy(&*path, &copy).map_err(cannot_copy)?;
        (*path, scratch) = (copy, Some(folder));
    }
    Ok(scratch)
}
