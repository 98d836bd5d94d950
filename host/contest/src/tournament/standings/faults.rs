//! What each bot called itself and what it did wrong.

use serde::Serialize;
use showdown_core::counters::Counts;
use showdown_core::fault::{Fault, FaultKind};
use showdown_core::text;
use showdown_runner::tally::FaultCount;

use crate::terms::Rerun;
use crate::tournament::{Absence, Entrant, Received, Results, TournamentConfig};

const PLAY_AGAIN: &str = "\nplay it again: ";

/// Spells the command that plays the match with this seed and index between these bots again.
pub type RerunCommand = fn(&Rerun, seed: u64, index: u64, bots: &[&[String]]) -> String;

#[derive(Default)]
pub struct BotFaults {
    /// Empty if it never gave one.
    pub name: String,
    pub faults: Vec<FaultSummary>,
    pub counts: Counts,
    /// It was tried and never started, so none of its matches count.
    pub never_started: bool,
}

/// A bot's faults of one kind.
#[derive(Serialize)]
pub struct FaultSummary {
    pub count: u64,
    #[serde(flatten)]
    pub example: Fault,
    /// The command that plays the example's match again.
    pub rerun: String,
}

/// A bot that the tournament went on without.
#[derive(Serialize)]
pub struct LeftOut {
    pub bot: String,
    pub reason: String,
}

impl LeftOut {
    /// A `reason` without the command that plays the match again, which names the opponent.
    pub fn without_rerun(reason: &str) -> &str {
        reason.rsplit_once(PLAY_AGAIN).map_or(reason, |(cause, _)| cause)
    }

    /// `None` unless it is a bot that could not even enter.
    pub fn of(received: &Received) -> Option<Self> {
        let Some(Absence::LeftOut(reason)) = &received.absence else { return None };
        Some(Self { bot: text::printable(&received.id), reason: text::printable_lines(reason) })
    }
}

impl BotFaults {
    /// One for each entrant.
    pub fn of_all(
        tournament: &TournamentConfig,
        results: &Results,
        has_map: bool,
        command: RerunCommand,
    ) -> Vec<Self> {
        let unwritten = |never_started| Self { never_started, ..Self::default() };
        let mut all: Vec<_> =
            tournament.never_started_entrants(results).into_iter().map(unwritten).collect();
        for (seating, _, totals) in results.ranges() {
            let rerun = |index| {
                let bots = seating.bots.map(|bot| &tournament.entrants[bot].words[..]);
                command(&tournament.rerun, tournament.seed_of(seating, has_map), index, &bots)
            };
            let is_void = seating.bots.iter().any(|&bot| all[bot].never_started);
            for (seat, bot) in seating.bots.into_iter().enumerate() {
                let bot_faults = &mut all[bot];
                // Whom a bot meets before it is given up depends on the jobs and the shards.
                if is_void && !bot_faults.never_started {
                    continue;
                }
                if bot_faults.name.is_empty() {
                    bot_faults.name.clone_from(&totals.names[seat]);
                }
                bot_faults.counts.absorb(&totals.counts[seat]);
                totals.faults[seat].values().for_each(|faults| bot_faults.count(faults, rerun));
            }
        }
        all.iter_mut().for_each(|it| it.faults.sort_by_key(|summary| summary.example.kind));
        all
    }

    /// Why the tournament went on without this entrant, from the start or midway, if it did.
    pub fn left_out(&self, entrant: &Entrant) -> Option<LeftOut> {
        let never_started = || {
            let FaultSummary { example, rerun, .. } = (self.faults.iter())
                .find(|summary| self.never_started && summary.example.kind == FaultKind::NoName)?;
            Some(format!("it never started: {}{PLAY_AGAIN}{rerun}", example.detail))
        };
        let reason = text::printable_lines(&entrant.load_error.clone().or_else(never_started)?);
        Some(LeftOut { bot: entrant.shown_id(), reason })
    }

    fn count(&mut self, faults: &FaultCount, rerun: impl Fn(u64) -> String) {
        match self.faults.iter_mut().find(|known| known.example.kind == faults.first.kind) {
            Some(known) => known.count += faults.count,
            None => self.faults.push(FaultSummary {
                count: faults.count,
                example: faults.first.printable(),
                rerun: text::printable(&rerun(faults.first_index)),
            }),
        }
    }
}
