//! Hands out the matches that the config asks for and the results lack.

use std::ops::{ControlFlow, Range};

use anyhow::Result;
use showdown_core::error::seat_to_blame;
use showdown_core::game::GameInfo;
use showdown_runner::config::MatchConfig;
use showdown_runner::scheduler::{Scheduler, Series};
use showdown_runner::tally::{Block, TRIES_TO_START};

use super::database::RangeRow;
use super::record_queue::{Nameless, Played, RecordQueue};
use super::results::{Seating, StartCounts};
use super::sampler::{self, SAMPLED_INDEXES, Sampler};
use super::swiss::Swiss;
use super::totals::RangeTotals;
use super::{Format, Outputs, Progress, Results, TournamentConfig};

pub struct TournamentScheduler {
    pub tournament: TournamentConfig,
    pub results: Results,
    pub outputs: Outputs,
    /// The matches that this run has played.
    pub played: u64,
    /// The bots that sat out each round of a Swiss so far.
    pub byes: Vec<usize>,
    /// It lists the bots of all entrants.
    pub template: MatchConfig,
    has_map: bool,
    /// The matches that earlier runs played.
    played_before: u64,
    /// In the rounds that have begun, so that a resumed Swiss gives a bot up when an unbroken one does.
    start_counts: Vec<StartCounts>,
    is_given_up: Vec<bool>,
    /// `None` unless the matches are recorded.
    record_queue: Option<RecordQueue>,
    sampler: Sampler,
    /// What is left of the last seating, after the matches that are sampled.
    unsampled: Option<Series<Seating>>,
    /// See [`Update::spare`](super::Update::spare).
    spare: Results,
    swiss: Swiss,
    next_round: u32,
    /// Those of the round under way, and how many of them have been handed out.
    seatings: Vec<Seating>,
    handed_out: usize,
}

impl TournamentScheduler {
    /// `template` has a bot for each entrant.
    pub fn new(
        tournament: TournamentConfig,
        results: Results,
        template: MatchConfig,
        game: &GameInfo,
        outputs: Outputs,
    ) -> Self {
        let bots = tournament.entrants.len();
        Self {
            has_map: game.has_map,
            played_before: results.games(),
            start_counts: vec![StartCounts::default(); bots],
            is_given_up: tournament
                .entrants
                .iter()
                .map(|entrant| entrant.load_error.is_some())
                .collect(),
            record_queue: outputs.records.is_some().then(|| RecordQueue::new(bots, &results)),
            sampler: Sampler::new(outputs.sampling, game, bots, &results),
            unsampled: None,
            spare: Results::default(),
            swiss: Swiss::new(bots),
            played: 0,
            byes: Vec::new(),
            next_round: 0,
            seatings: Vec::new(),
            handed_out: 0,
            tournament,
            results,
            template,
            outputs,
        }
    }

    /// Those of these matches that come to be due are not played again.
    pub fn with_spare(self, spare: Results) -> Self {
        Self { spare, ..self }
    }

    pub fn usual_rounds(format: Format, bots: usize) -> u32 {
        if format == Format::Swiss { Swiss::usual_rounds(bots) } else { 1 }
    }

    /// Stores the matches that still wait for a name. It must be called however the run ends.
    pub fn flush(&mut self) -> Result<()> {
        self.store_named(true).map(drop)
    }

    /// Stores the recorded matches whose players' names are final, or `all`.
    fn store_named(&mut self, all: bool) -> Result<ControlFlow<()>> {
        let Some(queue) = &mut self.record_queue else { return Ok(ControlFlow::Continue(())) };
        let nameless = |bot: usize| match self.start_counts[bot].matches {
            _ if self.is_given_up[bot] => Nameless::GivenUp,
            0 => Nameless::Untried,
            _ => Nameless::FailedSoFar,
        };
        for Played { row, records, .. } in queue.take(&self.tournament.entrants, nameless, all) {
            let appended = self.outputs.records.iter_mut().try_for_each(|it| it.append(&records));
            // A later row may cover these matches, so none is stored without them.
            appended.inspect_err(|_| self.record_queue = None)?;
            if self.store_row(row).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn store_row(&self, row: RangeRow) -> ControlFlow<()> {
        let Some(writer) = &self.outputs.db_writer else { return ControlFlow::Continue(()) };
        writer.write(row)
    }

    fn unplayed(&self, seating: Seating) -> Vec<Range<u64>> {
        let due =
            if self.wants(seating) { self.tournament.indexes_of(seating) } else { Vec::new() };
        self.results.unplayed(seating, due)
    }

    /// Has the first matches of a series recorded for a sample, and leaves the others for later.
    fn record_start_of(&mut self, mut series: Series<Seating>) -> Series<Seating> {
        let Series { tag, config, indexes, log_folder } = &mut series;
        if !config.recording
            && indexes[0].start < SAMPLED_INDEXES
            && self.sampler.wants(*tag, config)
        {
            let indexes = sampler::split_off(indexes, SAMPLED_INDEXES);
            let rest = |indexes| Series {
                tag: *tag,
                config: config.clone(),
                indexes,
                log_folder: log_folder.clone(),
            };
            self.unsampled = Some(indexes).filter(|it| !it.is_empty()).map(rest);
            config.recording = true;
        }
        series
    }

    /// Begins the next round, if there is one and the last is over. Says whether it has.
    fn begin_round(&mut self) -> bool {
        let is_over = |&seating: &Seating| self.unplayed(seating).is_empty();
        if self.next_round == self.tournament.rounds || !self.seatings.iter().all(is_over) {
            return false;
        }
        let pairings = match self.tournament.format {
            Format::Swiss => self.pair_by_score(),
            _ => self.tournament.fixed_pairings(),
        };
        let both_ways = |bots| Seating::both_ways(self.next_round, bots);
        self.seatings = pairings.into_iter().flat_map(both_ways).collect();
        self.handed_out = 0;
        self.next_round += 1;
        for index in 0..self.seatings.len() {
            let seating = self.seatings[index];
            self.take_spare(seating);
            self.count_starts(seating, &self.results.total(seating));
        }
        self.give_up_non_starters(0..self.start_counts.len());
        self.report_remaining();
        true
    }

    fn take_spare(&mut self, seating: Seating) {
        for (first, totals) in self.spare.ranges_of(seating).into_owned() {
            self.played_before += totals.games();
            self.record_queue.iter_mut().for_each(|queue| queue.note_names(seating, &totals));
            let (first, joined) = self.results.add(seating, first, totals);
            let row = (seating, first, joined.clone());
            // If the database has failed, the next row or the end of the run says so.
            let _ = self.store_row(row);
        }
    }

    /// A bye, or an opponent that is given up, is worth winning every game.
    fn pair_by_score(&mut self) -> Vec<[usize; 2]> {
        let games = self.tournament.games;
        for &seating in &self.seatings {
            let total = self.results.total(seating).score;
            for seat in 0..2 {
                let is_alone = self.is_given_up[seating.bots[1 - seat]];
                let half_points =
                    if is_alone { games } else { 2 * total.for_seat(seat).wins + total.draws };
                self.swiss.award(seating.bots[seat], half_points);
            }
        }
        let mut field: Vec<_> =
            (0..self.is_given_up.len()).filter(|&bot| !self.is_given_up[bot]).collect();
        field.sort_by_cached_key(|&bot| self.tournament.tie_break_of(bot));
        let round = self.swiss.pair(field);
        round.bye.inspect(|&bot| self.swiss.award(bot, 2 * games));
        self.byes.extend(round.bye);
        round.pairings
    }

    fn report_remaining(&self) {
        let Some(progress) = &self.outputs.progress else { return };
        let gaps = self.seatings.iter().flat_map(|&seating| self.unplayed(seating));
        let rounds_left = u64::from(self.tournament.rounds - self.next_round);
        let later = rounds_left * self.tournament.games * self.seatings.len() as u64 / 2;
        let left: u64 = gaps.map(|gap| gap.end - gap.start).sum();
        let done = self.played_before + self.played;
        progress(Progress::Total(done + left + later));
        progress(if self.played == 0 { Progress::Begun { done } } else { Progress::Done(done) });
    }

    fn count_starts(&mut self, seating: Seating, totals: &RangeTotals) {
        (0..2).for_each(|seat| self.start_counts[seating.bots[seat]].count(totals, seat));
    }

    fn give_up_non_starters(&mut self, bots: impl IntoIterator<Item = usize>) {
        for bot in bots {
            if matches!(
                self.start_counts[bot],
                StartCounts { starts: 0, matches: TRIES_TO_START.. }
            ) {
                self.give_up(bot);
            }
        }
    }

    fn give_up(&mut self, bot: usize) {
        if !std::mem::replace(&mut self.is_given_up[bot], true) {
            self.report_remaining();
        }
    }
}

impl Scheduler for TournamentScheduler {
    type Tag = Seating;

    fn next(&mut self) -> Result<Option<Series<Seating>>> {
        if let Some(series) = self.unsampled.take().filter(|series| self.wants(series.tag)) {
            return Ok(Some(series));
        }
        while self.handed_out < self.seatings.len() || self.begin_round() {
            let Some(&seating) = self.seatings.get(self.handed_out) else { continue };
            self.handed_out += 1;
            let indexes = self.unplayed(seating);
            if indexes.is_empty() {
                continue;
            }
            let config = MatchConfig {
                seed: self.tournament.seed_of(seating, self.has_map),
                listing: self.has_map,
                ..self.template.between(&seating.bots)
            };
            let log_folder = self.outputs.log_folder_for(seating, &self.template.bots)?;
            let series = Series { tag: seating, config, indexes, log_folder };
            return Ok(Some(self.record_start_of(series)));
        }
        Ok(None)
    }

    fn wants(&self, seating: Seating) -> bool {
        seating.bots.iter().all(|&bot| !self.is_given_up[bot])
    }

    fn backlog(&self) -> u64 {
        let seatings = (self.seatings.len() - self.handed_out) as u64;
        let shards = self.tournament.shards.first().map_or(1, |shard| shard.count);
        seatings.saturating_mul(self.tournament.games) / 2 / u64::from(shards)
    }

    fn receive(
        &mut self,
        seating: Seating,
        first: u64,
        played: Result<Block>,
    ) -> Result<ControlFlow<()>> {
        let mut block = match played {
            Ok(block) => block,
            Err(error) => {
                let Some(&bot) = seat_to_blame(&error).and_then(|seat| seating.bots.get(seat))
                else {
                    return Err(error);
                };
                self.tournament.entrants[bot].load_error.get_or_insert(error.to_string());
                self.give_up(bot);
                return self.store_named(false);
            }
        };
        let (bytes, records) = (block.bytes(), std::mem::take(&mut block.records));
        let sample = self.sampler.sample(seating, first, &records, &self.results);
        let totals = RangeTotals { sample, ..RangeTotals::of(block) };
        self.played += totals.games();
        if let Some(progress) = &self.outputs.progress {
            progress(Progress::Done(self.played_before + self.played));
        }
        self.count_starts(seating, &totals);
        let (first, joined) = self.results.add(seating, first, totals);
        let row = (seating, first, joined.clone());
        self.give_up_non_starters(seating.bots);
        let Some(queue) = &mut self.record_queue else { return Ok(self.store_row(row)) };
        queue.push(Played { row, records, bytes });
        self.store_named(false)
    }
}
