//! What the jobs that play one stint share.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::venue::Venue;
use crate::entrant::{Code, InProcess, Transport};
use crate::error::Refusal;
use crate::games::{self, AnyGame};
use crate::run::Plan;
use crate::run::plan::{Briefing, Order};
use crate::{sys, text};

pub struct Site<'run> {
    pub venue: &'run Venue<'run>,
    pub game: &'static dyn AnyGame,
    pub plan: Plan,
    /// The line that tells a worker the plan.
    pub briefing: String,
    pub log_folder: Option<PathBuf>,
}

impl<'run> Site<'run> {
    pub fn prepare(venue: &'run Venue, plan: Plan, log_folder: Option<PathBuf>) -> Result<Self> {
        let mut told = plan.clone();
        copy_libraries(venue, &mut told)?;
        let scratch = &mut venue.scratch.borrow_mut();
        told.confinement.prepare(&plan.entrants, log_folder.as_deref(), scratch)?;
        let scratch = scratch.as_ref().map(|folder| folder.path().into());
        let order = Order::Brief(Box::new(Briefing { plan: told, scratch }));
        let briefing = serde_json::to_string(&order).context("cannot use this folder")? + "\n";
        Ok(Self { venue, game: games::find(&plan.game)?, plan, briefing, log_folder })
    }

    /// Whether a worker is as good as new after these matches. A library is never unloaded, and
    /// what it has left running must not harm other bots.
    pub fn leaves_no_trace(&self) -> bool {
        let has_library = self.plan.entrants.iter().any(|entrant| entrant.library().is_some());
        !has_library && !self.plan.confinement.is_on()
    }
}

fn copy_libraries(venue: &Venue, plan: &mut Plan) -> Result<(), Refusal> {
    for (seat, entrant) in plan.entrants.iter_mut().enumerate() {
        let Transport::InProcess(InProcess { code: Code::Library(path), word, .. }) =
            &mut entrant.transport
        else {
            continue;
        };
        *path = venue.copy_library(path, seat).map_err(|error| {
            let cause = format!("cannot copy {} to TMPDIR: {error}", text::quote(word));
            let usual = "check that it can be read, and that TMPDIR names a folder with room";
            let refusal = Refusal::new(cause, sys::remedy_for_shortage(&error).unwrap_or(usual));
            if std::fs::File::open(&*path).is_err() { refusal.of_seat(seat) } else { refusal }
        })?;
    }
    Ok(())
}
