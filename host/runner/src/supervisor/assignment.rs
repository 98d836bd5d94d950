//! The matches that a job has taken: it gets them played, however many workers that takes.

use std::ops::Range;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::batch_failure::BatchFailure;
use super::crash::{self, Attempt, Next};
use super::job::Job;
use super::prepared::PreparedSeries;
use super::worker_handle::{BlockEnd, Failure, Played, WorkerHandle};
use crate::tally::Block;

pub struct Assignment<'run> {
    job: Job<'run>,
    series: Rc<PreparedSeries<'run>>,
    indexes: Range<u64>,
    /// The first match that has been in no block yet.
    due: u64,
    /// What is left to do, with the earliest matches on top.
    steps: Vec<Step>,
    /// While there is one, the matches are played one at a time.
    batch_failure: Option<BatchFailure>,
    start: Instant,
}

enum Step {
    Play(Range<u64>, Attempt),
    Done(Block),
}

impl<'run> Assignment<'run> {
    pub fn new(job: Job<'run>, series: Rc<PreparedSeries<'run>>, indexes: Range<u64>) -> Self {
        let steps = vec![Step::Play(indexes.clone(), Attempt::default())];
        Self {
            job,
            series,
            due: indexes.start,
            indexes,
            steps,
            batch_failure: None,
            start: Instant::now(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.due >= self.indexes.end
    }

    pub fn into_job(self) -> Job<'run> {
        self.job
    }

    /// Gives the next results as soon as there are any, with the index of the first. An error
    /// ends the assignment.
    pub async fn next_block(&mut self) -> (u64, Result<Block>) {
        let (first, played) = (self.due, self.take_steps().await);
        let played = self.series.add_backtraces(self.series.check_copies(played));
        self.due = played.as_ref().map_or(self.indexes.end, |block| first + block.tally.games);
        played.iter().for_each(|block| self.series.learn_from(&block.tally));
        if let (Ok(block), Some(failure)) = (&played, &mut self.batch_failure) {
            failure.compare(&block.tally);
        }
        if let Ok(last) = &played
            && self.is_done()
        {
            if let Some(failure) = self.batch_failure.take() {
                failure.conclude(&self.series);
            }
            let matches = self.indexes.end - self.indexes.start;
            self.job.adjust_block_size(&self.series, &last.tally, matches, self.start.elapsed());
        }
        (first, played)
    }

    async fn take_steps(&mut self) -> Result<Block> {
        loop {
            let (indexes, attempt) = match self.steps.pop().context("no match is due")? {
                Step::Play(indexes, attempt) => (indexes, attempt),
                Step::Done(block) => return Ok(block),
            };
            // A single match is never a batch, whatever a plugin has written to the shared state.
            let may_batch = indexes.end - indexes.start > 1
                && self.batch_failure.is_none()
                && self.series.may_batch();
            let failure =
                match self.play(indexes.clone(), attempt.separates_all(), may_batch).await? {
                    Ok(Ok(block)) => {
                        self.push_step(indexes.start + block.tally.games..indexes.end);
                        self.follow(attempt.conclude(&self.series, block), indexes.start);
                        continue;
                    }
                    Ok(Err(fault)) => {
                        // Bots that are not trusted must not remember each other's moves in them.
                        if self.series.config.policy.is_on() {
                            self.job.retire().await?;
                        }
                        self.play_singly(indexes, fault.into());
                        continue;
                    }
                    Err(Failure::Died(dead)) if may_batch && dead.position.in_batch => {
                        self.play_singly(indexes, BatchFailure::of_death(&self.series, dead));
                        continue;
                    }
                    Err(failure) => failure,
                };
            let fatal = match &failure {
                Failure::Died(dead) => dead.position.index.clamp(indexes.start, indexes.end - 1),
                Failure::Refused(_) => indexes.start,
            };
            self.push_step(fatal + 1..indexes.end);
            self.follow(crash::judge(&self.series, failure, fatal, attempt)?, fatal);
            // The results before the fatal match died with the worker.
            self.push_step(indexes.start..fatal);
        }
    }

    async fn play(
        &mut self,
        indexes: Range<u64>,
        separates_all: bool,
        may_batch: bool,
    ) -> Result<Result<Played, Failure>> {
        if !separates_all {
            return self.job.play(&self.series, indexes, may_batch).await;
        }
        // The job's own worker may have played the matches before this one again.
        self.job.retire().await?;
        match WorkerHandle::spawn(&self.series, true)?.play(indexes, false).await? {
            BlockEnd::Answered(worker, played) => {
                worker.quit().await?;
                Ok(Ok(played))
            }
            BlockEnd::Failed(failure) => Ok(Err(failure)),
        }
    }

    fn follow(&mut self, next: Next, index: u64) {
        self.steps.push(match next {
            Next::Done(block) => Step::Done(block),
            Next::Again(attempt) => Step::Play(index..index + 1, attempt),
        });
    }

    fn play_singly(&mut self, indexes: Range<u64>, failure: BatchFailure) {
        self.batch_failure = Some(failure);
        self.push_step(indexes);
    }

    fn push_step(&mut self, indexes: Range<u64>) {
        if !indexes.is_empty() {
            self.steps.push(Step::Play(indexes, Attempt::default()));
        }
    }
}
