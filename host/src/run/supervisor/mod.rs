//! Hands out blocks of matches to jobs, and puts the results back in order.

mod child;
mod job;
mod logbook;
mod post_mortem;
mod seat_log;
mod site;
mod watchdog;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use anyhow::{Context, Result};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::signal::unix::{SignalKind, signal};

use job::Job;
use site::Site;

use super::{Block, Plan};
use crate::sys;

/// How many finished blocks a job may have waiting for an earlier one. It bounds the memory.
const BLOCKS_AHEAD: usize = 32;
/// What the supervisor holds open for a job, and apart from its jobs.
const DESCRIPTORS_A_JOB: u64 = 5;
const OWN_DESCRIPTORS: u64 = 16;

/// Is shown the names and the moves so far of a match in progress, again and again.
pub type Spectator<'a> = &'a dyn Fn(&[String], &str);

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub indexes: Range<u64>,
    pub jobs: usize,
    pub log_folder: Option<PathBuf>,
    pub spectator: Option<Spectator<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Every match was played, or the receiver had seen enough.
    Done,
    Interrupted {
        signal: i32,
    },
}

/// How many jobs the limit on open files leaves room for.
pub fn most_jobs() -> usize {
    let room = sys::descriptor_limit().saturating_sub(OWN_DESCRIPTORS) / DESCRIPTORS_A_JOB;
    usize::try_from(room).unwrap_or(usize::MAX).max(1)
}

impl Run<'_> {
    /// Plays the matches, and gives `receive` their results in the order of their indexes.
    /// However this ends, no worker or bot is left.
    pub fn play(self, mut receive: impl FnMut(Block) -> Result<ControlFlow<()>>) -> Result<Ending> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.context("cannot set up the run")?;
        runtime.block_on(async {
            let mut interrupt = signal(SignalKind::interrupt())?;
            let mut terminate = signal(SignalKind::terminate())?;
            let site = Site::prepare(&self)?;
            let mut finished = BTreeMap::new();
            let signal = tokio::select! {
                biased;
                _ = interrupt.recv() => libc::SIGINT,
                _ = terminate.recv() => libc::SIGTERM,
                done = self.dispatch(&site, &mut finished, &mut receive) => {
                    return done.map(|()| Ending::Done);
                }
            };
            // The blocks before these will never come.
            for block in finished.into_values() {
                if receive(block)?.is_break() {
                    break;
                }
            }
            Ok(Ending::Interrupted { signal })
        })
    }

    async fn dispatch(
        &self,
        site: &Site<'_>,
        finished: &mut BTreeMap<u64, Block>,
        receive: &mut impl FnMut(Block) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut idle: Vec<_> = (0..self.jobs).map(|_| Job::new(site)).collect();
        let mut busy = FuturesUnordered::new();
        let mut unassigned = self.indexes.clone();
        let mut due = self.indexes.start;
        loop {
            while !unassigned.is_empty()
                && finished.len() < BLOCKS_AHEAD * self.jobs
                && let Some(mut job) = idle.pop()
            {
                let fair_share = (unassigned.end - unassigned.start).div_ceil(self.jobs as u64);
                let indexes = unassigned.start..unassigned.start + job.appetite().min(fair_share);
                unassigned.start = indexes.end;
                busy.push(async move { (indexes.start, job.play(indexes).await, job) });
            }
            let Some((first, block, job)) = busy.next().await else {
                futures_util::future::try_join_all(idle.into_iter().map(Job::retire)).await?;
                return Ok(());
            };
            idle.push(job);
            finished.insert(first, block?);
            while let Some(block) = finished.remove(&due) {
                due += block.tally.games;
                if receive(block)?.is_break() {
                    return Ok(());
                }
            }
        }
    }
}
