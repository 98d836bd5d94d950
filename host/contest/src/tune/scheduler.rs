//! Hands out the probes of one generation, and moves the values when all are over.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use anyhow::{Context, Result, bail};
use showdown_core::error::UsageError;
use showdown_core::fault::FaultKind;
use showdown_core::text::{self, quote};
use showdown_runner::config::MatchConfig;
use showdown_runner::scheduler::{Scheduler, Series};
use showdown_runner::spec::BotSpec;
use showdown_runner::tally::{Block, TRIES_TO_START, Tally};

use super::results::TuneFaults;
use super::schedule::Player;
use super::{Params, Results, Schedule, Spsa, TuneFault};

/// Finds the tuned bot with these values.
type Resolver<'a> = &'a dyn Fn(&[f64]) -> Result<BotSpec, UsageError>;
/// Is shown the matches so far, the latest step, and the results if they are to be stored.
type Observer<'a> = &'a mut dyn FnMut(u64, &Step, Option<&Results>) -> ControlFlow<()>;

/// The values at the start, or after a generation.
pub struct Step {
    pub games: u64,
    /// Where the next probes are centred.
    pub values: Vec<f64>,
    /// The answer, if the run ended here.
    pub estimate: Vec<f64>,
}

pub struct TuneScheduler<'a> {
    pub results: Results,
    /// It is never empty.
    pub steps: Vec<Step>,
    /// Those of earlier runs included.
    pub games: u64,
    params: &'a Params,
    schedule: Schedule,
    /// It lists the start and the opponents.
    template: &'a MatchConfig,
    resolve: Resolver<'a>,
    observer: Observer<'a>,
    spsa: Spsa,
    /// The generation's series that have not been handed out.
    due: Range<u64>,
    under_way: BTreeMap<u64, UnderWay>,
    /// For each bot, in how many matches it has failed to start, or `None` once it has started.
    failed_starts: Vec<Option<u64>>,
}

#[derive(Default)]
struct UnderWay {
    words: [Vec<String>; 2],
    games: u64,
    margin: i64,
    faults: TuneFaults,
}

impl<'a> TuneScheduler<'a> {
    pub fn new(
        params: &'a Params,
        schedule: Schedule,
        template: &'a MatchConfig,
        results: Results,
        resolve: Resolver<'a>,
        observer: Observer<'a>,
    ) -> Self {
        let spsa = Spsa::new(params, &schedule, template.seed);
        let over = (0..).zip(&results.margins).filter(|(_, margin)| margin.is_some());
        let games = over.map(|(series, _)| length(schedule.indexes_of(series))).sum();
        let mut scheduler = Self {
            steps: vec![Step { games: 0, values: params.starts(), estimate: params.starts() }],
            due: schedule.series_of(spsa.generation()),
            under_way: BTreeMap::new(),
            failed_starts: vec![(games == 0).then_some(0); template.bots.len()],
            results,
            games,
            params,
            schedule,
            template,
            resolve,
            observer,
            spsa,
        };
        scheduler.advance();
        scheduler
    }

    /// Goes past each generation that is over.
    fn advance(&mut self) {
        while let Some(leads) =
            self.spsa.generation().map(|it| self.lead_in(it)).collect::<Option<Vec<_>>>()
            && !leads.is_empty()
        {
            let last_series = self.schedule.series_of(self.spsa.generation()).end - 1;
            self.spsa.update(&leads);
            self.due = self.schedule.series_of(self.spsa.generation());
            self.steps.push(Step {
                games: self.schedule.indexes_of(last_series).end * self.schedule.seatings(),
                values: self.params.values_at(&self.spsa.positions()),
                estimate: self.params.values_at(&self.spsa.estimate()),
            });
        }
    }

    /// By how much a probe's first point did better for each index, if the probe is over.
    fn lead_in(&self, probe: u64) -> Option<f64> {
        let lead = |series| {
            let margin = self.results.margins[series as usize]? as f64;
            Some(
                self.schedule.sign_of(series) * margin
                    / length(self.schedule.indexes_of(series)) as f64,
            )
        };
        self.schedule.series_of(probe..probe + 1).map(lead).sum()
    }

    fn values_at(&self, series: u64, point: usize) -> Vec<f64> {
        self.params.values_at(&self.spsa.points(self.schedule.probe_of(series))[point])
    }

    /// Adds the values to an error of the tuned bot.
    fn blame(&self, series: u64, seat: Option<usize>, error: UsageError) -> UsageError {
        match seat.and_then(|seat| self.schedule.players_of(series).get(seat).copied()) {
            Some(Player::Point(point)) => error.within(&format!(
                "a match with {}",
                self.params.describe(&self.values_at(series, point))
            )),
            _ => error,
        }
    }

    fn give_up_non_starters(&mut self, series: u64, tally: &Tally) -> Result<()> {
        for (number, (player, seat)) in
            self.schedule.players_of(series).into_iter().zip(&tally.seats).enumerate()
        {
            let failures = seat.faults.matches_with(FaultKind::NoName);
            let so_far = &mut self.failed_starts[player.bot()];
            *so_far =
                so_far.filter(|_| failures + seat.untried >= tally.games).map(|it| it + failures);
            if let Some(tries @ TRIES_TO_START..) = *so_far {
                bail!(
                    "gave up, because {} did not start in any of {tries} tries\n\
                     help: `showdown check {}` says what to mend",
                    quote(&self.template.bots[player.bot()].label),
                    text::printable_command(&self.under_way[&series].words[number]),
                );
            }
        }
        Ok(())
    }

    fn finish_series(&mut self, series: u64) {
        let UnderWay { margin, faults, .. } = self.under_way.remove(&series).unwrap_or_default();
        self.results.margins[series as usize] = Some(margin);
        self.results.faults.absorb(faults);
        self.advance();
    }
}

impl Scheduler for TuneScheduler<'_> {
    /// The number of the series.
    type Tag = u64;

    fn next(&mut self) -> Result<Option<Series<u64>>> {
        let Some(series) = self.due.find(|&it| self.results.margins[it as usize].is_none()) else {
            return Ok(None);
        };
        let find = |seat: usize| match self.schedule.players_of(series)[seat] {
            Player::Point(point) => (self.resolve)(&self.values_at(series, point))
                .map_err(|error| self.blame(series, Some(seat), error)),
            opponent => Ok(self.template.bots[opponent.bot()].clone()),
        };
        let bots = [find(0)?, find(1)?];
        let words = bots.each_ref().map(|bot| bot.origin.words.clone());
        self.under_way.insert(series, UnderWay { words, ..UnderWay::default() });
        Ok(Some(Series {
            tag: series,
            config: MatchConfig { bots: bots.into(), ..self.template.between(&[]) },
            indexes: vec![self.schedule.indexes_of(series)],
            log_folder: None,
        }))
    }

    fn wants(&self, _: u64) -> bool {
        true
    }

    fn receive(&mut self, series: u64, _: u64, played: Result<Block>) -> Result<ControlFlow<()>> {
        let tally = match played.map_err(anyhow::Error::downcast::<UsageError>) {
            Ok(block) => block.tally,
            Err(Ok(error)) => bail!(self.blame(series, error.seat, error)),
            Err(Err(error)) => return Err(error),
        };
        let so_far = self.under_way.get_mut(&series).context("results came that were not due")?;
        so_far.games += tally.games;
        so_far.margin += tally.seats[0].wins.cast_signed() - tally.seats[1].wins.cast_signed();
        for (seat, tally) in tally.seats.iter().enumerate() {
            let bot = self.schedule.players_of(series)[seat].bot();
            for fault in tally.faults.values().cloned() {
                so_far.faults.add(TuneFault {
                    bot,
                    fault,
                    series,
                    seat,
                    words: so_far.words.clone(),
                });
            }
        }
        let is_over = so_far.games == length(self.schedule.indexes_of(series));
        self.games += tally.games;
        self.give_up_non_starters(series, &tally)?;
        if is_over {
            self.finish_series(series);
        }
        // A bot that has never started gets new tries in the next run.
        let all_start = self.failed_starts.iter().flatten().all(|&failures| failures == 0);
        let results = (is_over && all_start).then_some(&self.results);
        Ok((self.observer)(self.games, &self.steps[self.steps.len() - 1], results))
    }
}

fn length(range: Range<u64>) -> u64 {
    range.end - range.start
}
