//! One of the `--jobs`: it keeps a worker, and learns how many matches make a block.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::prepared::PreparedSeries;
use super::worker_handle::{BlockEnd, Failure, Played, WorkerHandle};
use crate::config::MatchConfig;
use crate::spec::BotSpec;
use crate::tally::Tally;

/// Long enough that handing out a block costs little, and short enough that little is lost to a
/// crash or to Ctrl-C.
const BLOCK_TIME: Duration = Duration::from_millis(20);
/// Records take memory while they wait for their turn.
const MOST_RECORDS: u64 = 256;
const MOST_LISTED: u64 = 1 << 16;
/// A block is at most so many times as long as the last, since a few quick matches say little
/// about the next.
const GROWTH: u64 = 64;

#[derive(Default)]
pub struct Job<'run> {
    series: Option<Rc<PreparedSeries<'run>>>,
    worker: Option<Box<WorkerHandle<'run>>>,
    block_size: u64,
}

impl<'run> Job<'run> {
    pub fn is_at(&self, series: &PreparedSeries) -> bool {
        self.series.as_deref().is_some_and(|own| std::ptr::addr_eq(own, series))
    }

    pub fn move_to(&mut self, series: &Rc<PreparedSeries<'run>>) {
        if !self.is_at(series) {
            (self.series, self.block_size) = (Some(series.clone()), 1);
        }
    }

    /// How many matches the next block should have.
    pub fn block_size(&self) -> u64 {
        self.block_size
    }

    /// Plays the first of the matches, and as many more as there is time for.
    pub async fn play(
        &mut self,
        series: &Rc<PreparedSeries<'run>>,
        indexes: Range<u64>,
        may_batch: bool,
    ) -> Result<Result<Played, Failure>> {
        if let Some(worker) = &mut self.worker
            && !worker.try_move_to(series)?
        {
            self.retire().await?;
        }
        let worker = self.worker.take().map_or_else(|| WorkerHandle::spawn(series, false), Ok)?;
        Ok(match worker.play(indexes, may_batch).await? {
            BlockEnd::Answered(worker, played) => {
                self.worker = Some(worker);
                Ok(played)
            }
            BlockEnd::Failed(failure) => Err(failure),
        })
    }

    /// Lets the worker close its plugins.
    pub async fn retire(&mut self) -> Result<()> {
        match self.worker.take() {
            Some(worker) => worker.quit().await,
            None => Ok(()),
        }
    }

    /// Takes in that so many `matches` took so long, and what came of the `last` of them.
    pub fn adjust_block_size(
        &mut self,
        series: &PreparedSeries,
        last: &Tally,
        matches: u64,
        took: Duration,
    ) {
        let config = &series.config;
        let is_new_program = |bot: &BotSpec| bot.is_process() && config.policy.restarts(bot);
        let most = match config {
            // Alone in its block, a finished match is never lost with the next. Starting a
            // program costs far more than the block.
            _ if config.bots.iter().any(is_new_program) => 1,
            // One by one, so that a bot that never starts is given up after a few tries.
            _ if last.absentee().is_some() => 1,
            MatchConfig { recording: true, .. } => MOST_RECORDS,
            MatchConfig { listing: true, .. } => MOST_LISTED,
            _ => u64::MAX,
        };
        let fitting = matches as f64 * BLOCK_TIME.div_duration_f64(took);
        let least = if series.may_batch() { series.wanted_lanes.get() } else { 1 };
        self.block_size = (fitting as u64).min(GROWTH * self.block_size).max(least).clamp(1, most);
    }
}
