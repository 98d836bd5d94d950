//! A batch that was given up. Its matches are played again one at a time, and judged there.
//!
//! If that shows no such fault, the batch alone was to blame. The user is told, and the bot is
//! batched no more.

use showdown_core::batch::BatchFault;
use showdown_core::fault::FaultKind;
use showdown_core::text;

use super::crash;
use super::prepared::PreparedSeries;
use super::worker_handle::DeadWorker;
use crate::plugin::death::{Cause, Death};
use crate::shared_state::{Call, Phase};
use crate::tally::Tally;

/// So many workers of a series may be killed in a batch before a bot is taken to have done it.
const EXTERNAL_KILLS: u32 = 2;

pub struct BatchFailure {
    /// `None` if the worker died between two calls.
    seat: Option<usize>,
    kind: FaultKind,
    detail: String,
    /// Whether it needs no warning.
    is_explained: bool,
}

impl From<BatchFault> for BatchFailure {
    fn from(BatchFault { seat, kind, detail }: BatchFault) -> Self {
        Self { seat: Some(seat), kind, detail, is_explained: false }
    }
}

impl BatchFailure {
    pub fn of_death(series: &PreparedSeries, dead: DeadWorker) -> Self {
        let call = dead.position.call.filter(|call| call.seat() < series.config.bots.len());
        // The matches are then played again in the plugin's own process, with a warning of its own.
        let is_isolated = crash::isolate_if_needed(series, call, &dead);
        let looks_external = dead.looks_killed_from_outside();
        series.batch_kills.update(|kills| kills + u32::from(looks_external));
        let is_excused = looks_external && series.batch_kills.get() <= EXTERNAL_KILLS;

        let cause = dead.status.map_or(Cause::TimedOut, Cause::Exited);
        let death = Death { seat: 0, phase: Phase::Move, cause, stderr: dead.stderr };
        let BatchFault { kind, detail, .. } = death.into_batch_fault();
        Self { seat: call.map(Call::seat), kind, detail, is_explained: is_isolated || is_excused }
    }

    /// Takes in some of the matches, as they went one at a time.
    pub fn compare(&mut self, tally: &Tally) {
        let mut seats = self.suspects(tally.seats.len());
        self.is_explained |= seats.any(|seat| tally.seats[seat].faults.matches_with(self.kind) > 0);
    }

    /// Call this when all the matches have been compared.
    pub fn conclude(self, series: &PreparedSeries) {
        let bots = &series.config.bots;
        // One that is not trusted could give up each batch that goes badly, and so play it twice.
        if self.is_explained && !series.config.policy.is_on() {
            return;
        }
        let mut words = Vec::new();
        for seat in self.suspects(bots.len()) {
            if !std::mem::replace(&mut series.history(seat).fails_in_batches, true) {
                words.push(text::quote(bots[seat].word()));
            }
        }
        if !words.is_empty() && !self.is_explained {
            series.shared.context.reporter.warn(&format!(
                "{} failed in a batch: {}; those matches were played again one at a time with no \
                 such fault, and so are the rest, which is slower",
                words.join(" or "),
                self.detail,
            ));
        }
    }

    fn suspects(&self, seats: usize) -> impl Iterator<Item = usize> + use<> {
        self.seat.map_or(0..seats, |seat| seat..seat + 1)
    }
}
