//! Makes tasks of a scheduler's series, and accounts for each match when they come back.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use showdown_core::text;
use showdown_runner::config::MatchConfig;
use showdown_runner::scheduler::{Scheduler, Series};

use super::bundle::Bundle;
use super::driver::TaskOutput;
use super::task::{Part, Task, TaskResult};

/// Long beside what Dask takes for a task, and short beside what anybody minds losing.
const TASK_TIME: Duration = Duration::from_secs(1);
/// On a large cluster tasks last longer, so that at most one comes back in this time.
const RETURN_GAP: Duration = Duration::from_millis(20);
const FEWEST_PARTS: usize = 32;
const MOST_PARTS: usize = 4096;
/// Matches that are lost so often in a row are taken for the cause.
const MOST_LOSSES: u32 = 10;

/// Each match that is not played yet is in exactly one of these.
struct Pending<Tag> {
    tag: Tag,
    part: Part,
    losses: u32,
}

pub struct TaskQueue<'a, P: Scheduler> {
    scheduler: &'a mut P,
    bundle: Bundle,
    /// That of any series, without its bots.
    config: Option<MatchConfig>,
    waiting: VecDeque<Pending<P::Tag>>,
    in_flight: HashMap<u64, Vec<Pending<P::Tag>>>,
    last_number: u64,
    /// How many parts a task should have.
    task_size: usize,
    /// A moving average of the matches that a task plays, once one has come back.
    matches_a_task: Option<u64>,
}

impl<'a, P: Scheduler> TaskQueue<'a, P> {
    pub fn new(scheduler: &'a mut P, bundle: Bundle) -> Self {
        let (waiting, in_flight) = Default::default();
        Self {
            scheduler,
            bundle,
            config: None,
            waiting,
            in_flight,
            last_number: 0,
            task_size: FEWEST_PARTS,
            matches_a_task: None,
        }
    }

    pub fn is_done(&mut self) -> Result<bool> {
        if self.in_flight.is_empty() {
            self.refill(1)?;
        }
        Ok(self.in_flight.is_empty() && self.waiting.is_empty())
    }

    /// Numbered tasks, until `capacity` are in flight or no match is left.
    pub fn send(&mut self, capacity: usize) -> Result<Vec<(u64, Task)>> {
        self.scheduler.note_capacity(capacity);
        let idle = capacity.saturating_sub(self.in_flight.len());
        if idle == 0 {
            return Ok(Vec::new());
        }
        self.refill(idle * self.task_size)?;
        self.split_into(idle);
        let time = TASK_TIME.max(RETURN_GAP * u32::try_from(capacity)?);
        let mut tasks = Vec::new();
        for tasks_left in (1..=idle.min(self.waiting.len())).rev() {
            let share = self.waiting.len().div_ceil(tasks_left).min(self.task_size);
            let sent: Vec<_> = self.waiting.drain(..share).collect();
            let parts: Vec<_> = sent.iter().map(|pending| pending.part.clone()).collect();
            let bots = parts.iter().flat_map(|part| &part.bots);
            let bots = bots.map(|&bot| (bot, self.bundle.bots[bot].clone())).collect();
            let config = self.config.clone().context("a series came without a config")?;
            self.last_number += 1;
            self.in_flight.insert(self.last_number, sent);
            tasks.push((self.last_number, Task { config, bots, parts, time }));
        }
        Ok(tasks)
    }

    /// Roughly how many more tasks there is work for, beside those in flight.
    pub fn backlog(&self) -> u64 {
        let Some(matches_a_task) = self.matches_a_task else { return 0 };
        let queued = matches_in(self.in_flight.values().flatten().chain(&self.waiting));
        let matches = queued.saturating_add(self.scheduler.backlog());
        (matches / matches_a_task.max(1)).saturating_sub(self.in_flight.len() as u64)
    }

    /// Hands the scheduler what was played, and keeps the rest for another task.
    pub fn receive(&mut self, task: u64, outcome: TaskOutput) -> Result<ControlFlow<()>> {
        let mut sent = self.in_flight.remove(&task).context("a task came back twice")?;
        match outcome {
            TaskOutput::Printed(lines) => {
                let before = matches_in(&sent);
                for line in lines.lines() {
                    if self.receive_result(&mut sent, serde_json::from_str(line)?)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                let played = before - matches_in(&sent);
                self.matches_a_task = Some(self.matches_a_task.unwrap_or(played).midpoint(played));
                let finished =
                    sent.iter().filter(|pending| pending.part.indexes.is_empty()).count();
                let growth = if finished == sent.len() { 4 } else { 2 };
                self.task_size = (growth * finished).clamp(FEWEST_PARTS, MOST_PARTS);
            }
            TaskOutput::Lost(cause) => {
                sent.iter_mut().for_each(|pending| pending.losses += 1);
                ensure!(
                    sent.iter().all(|pending| pending.losses < MOST_LOSSES),
                    "the same matches were lost {MOST_LOSSES} times: {}\n\
                     help: see the worker's log; if a bot is the cause, use --sandbox or --memory",
                    text::printable(cause.trim()),
                );
            }
        }
        for pending in sent.into_iter().rev().filter(|pending| !pending.part.indexes.is_empty()) {
            self.waiting.push_front(pending);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn receive_result(
        &mut self,
        sent: &mut [Pending<P::Tag>],
        result: TaskResult,
    ) -> Result<ControlFlow<()>> {
        let (part, first, played) = match result {
            TaskResult::Played { part, first, block } => (part, first, Ok(block)),
            TaskResult::BotError { part, first, error } => (part, first, Err(error.into())),
            TaskResult::Failed(error) => bail!(text::printable_lines(&error)),
        };
        let is_due = |pending: &&mut Pending<_>| {
            pending.part.indexes.first().is_some_and(|it| it.start == first)
        };
        let pending =
            sent.get_mut(part).filter(is_due).context("results came that were not due")?;
        let settled = played.as_ref().map_or(u64::MAX, |block| block.tally.games);
        (pending.part, pending.losses) = (pending.part.split_off(settled), 0);
        // The worker could not know that the scheduler has given up a bot meanwhile.
        if !self.scheduler.wants(pending.tag) {
            return Ok(ControlFlow::Continue(()));
        }
        self.scheduler.receive(pending.tag, first, played)
    }

    fn refill(&mut self, count: usize) -> Result<()> {
        self.waiting.retain(|pending| self.scheduler.wants(pending.tag));
        while self.waiting.len() < count
            && let Some(Series { tag, config, indexes, .. }) = self.scheduler.next()?
        {
            let bots = config.bots.iter().map(|spec| self.bundle.index_of(spec));
            let MatchConfig { seed, recording, .. } = config;
            let part = Part { seed, bots: bots.collect::<Result<_>>()?, recording, indexes };
            self.config.get_or_insert_with(|| config.between(&[]));
            self.waiting.push_back(Pending { tag, part, losses: 0 });
        }
        Ok(())
    }

    /// Halves the largest parts until there are enough to go round.
    fn split_into(&mut self, count: usize) {
        while self.waiting.len() < count
            && let Some(largest) =
                self.waiting.iter_mut().max_by_key(|pending| pending.part.matches())
            && let half @ 1.. = largest.part.matches() / 2
        {
            let later = Pending { part: largest.part.split_off(half), ..*largest };
            self.waiting.push_back(later);
        }
    }
}

fn matches_in<'a, Tag: 'a>(parts: impl IntoIterator<Item = &'a Pending<Tag>>) -> u64 {
    parts.into_iter().map(|pending| pending.part.matches()).fold(0, u64::saturating_add)
}
