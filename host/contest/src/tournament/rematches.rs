//! Plays the first matches of each seating that has no sample again, only to have one. They count
//! for nothing, and a bot that is not deterministic may play them differently.

use std::ops::ControlFlow;

use anyhow::Result;
use showdown_core::error::seat_to_blame;
use showdown_core::game::GameInfo;
use showdown_runner::capture::CaptureConfig;
use showdown_runner::config::MatchConfig;
use showdown_runner::scheduler::{Scheduler, Series};
use showdown_runner::tally::Block;

use super::results::Seating;
use super::sampler::{self, SAMPLED_INDEXES, Sampler, Sampling};
use super::totals::RangeTotals;
use super::{Results, TournamentConfig};

/// So many matches of a seating with a process are played again.
const MOST_WITH_PROCESS: u64 = 10;

pub struct Rematches<'a> {
    pub results: Results,
    tournament: &'a TournamentConfig,
    counted: &'a Results,
    template: MatchConfig,
    has_map: bool,
    sampler: Sampler,
    /// The next is last.
    seatings: Vec<Seating>,
}

impl<'a> Rematches<'a> {
    /// `template` has a bot for each entrant.
    pub fn new(
        tournament: &'a TournamentConfig,
        counted: &'a Results,
        template: &MatchConfig,
        game: &GameInfo,
    ) -> Self {
        let entrants = &tournament.entrants;
        let sampler = Sampler::new(Sampling::All, game, entrants.len(), counted);
        let never_started = tournament.never_started_entrants(counted);
        let can_play = |&bot: &usize| !never_started[bot] && entrants[bot].load_error.is_none();
        let lacks_sample = |&seating: &Seating| {
            let ranges = counted.ranges_of(seating);
            ranges.keys().any(|&first| first < SAMPLED_INDEXES)
                && ranges.values().all(|totals| totals.sample.is_none())
        };
        let mut seatings: Vec<_> = (counted.seatings())
            .filter(|seating| {
                seating.bots.iter().all(can_play) && sampler.wants(*seating, template)
            })
            .filter(lacks_sample)
            .collect();
        // As in a round robin, so that a large field's first rematches are spread over all bots.
        seatings
            .sort_by_key(|seating| std::cmp::Reverse(seating.bots[0].abs_diff(seating.bots[1])));
        let template =
            MatchConfig { recording: true, capture: CaptureConfig::default(), ..template.clone() };
        let (results, has_map) = (Results::default(), game.has_map);
        Self { results, tournament, counted, template, has_map, sampler, seatings }
    }

    pub fn is_done(&self) -> bool {
        self.seatings.is_empty()
    }
}

impl Scheduler for Rematches<'_> {
    type Tag = Seating;

    fn next(&mut self) -> Result<Option<Series<Seating>>> {
        while let Some(seating) = self.seatings.pop() {
            let seed = self.tournament.seed_of(seating, self.has_map);
            let config = MatchConfig { seed, ..self.template.between(&seating.bots) };
            let ranges = self.counted.ranges_of(seating);
            let mut indexes: Vec<_> = ranges.iter().map(|(&at, it)| at..at + it.games()).collect();
            let most = if config.processes() > 0 { MOST_WITH_PROCESS } else { SAMPLED_INDEXES };
            let end = SAMPLED_INDEXES.min(indexes[0].start + most);
            sampler::split_off(&mut indexes, end);
            if self.sampler.wants(seating, &config) {
                return Ok(Some(Series { tag: seating, config, indexes, log_folder: None }));
            }
        }
        Ok(None)
    }

    fn wants(&self, _: Seating) -> bool {
        true
    }

    fn receive(
        &mut self,
        seating: Seating,
        first: u64,
        played: Result<Block>,
    ) -> Result<ControlFlow<()>> {
        match played {
            Ok(mut block) => {
                let records = std::mem::take(&mut block.records);
                let sample = self.sampler.sample(seating, first, &records, &self.results);
                self.results.add(seating, first, RangeTotals { sample, ..RangeTotals::of(block) });
            }
            // A bot that can no longer be started only has nothing to watch.
            Err(error) if seat_to_blame(&error).is_some() => {}
            Err(error) => return Err(error),
        }
        Ok(ControlFlow::Continue(()))
    }
}
