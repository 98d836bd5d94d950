//! The simplest programme: one plan, whose results come in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use anyhow::Result;

use super::{Block, Ending, Plan, Programme, Spectator, Stint, Supervisor};

/// How many finished blocks a job may have waiting for an earlier one. It bounds the memory.
const BLOCKS_AHEAD: usize = 32;
/// The same for blocks that hold only totals, which are small.
const TALLIES_AHEAD: usize = 256;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub indexes: Range<u64>,
    pub jobs: usize,
    pub log_folder: Option<PathBuf>,
    pub spectator: Option<Spectator<'a>>,
}

struct InOrder<Receiver> {
    stint: Option<Stint<()>>,
    due: u64,
    finished: BTreeMap<u64, Block>,
    most_finished: usize,
    receiver: Receiver,
}

impl Run<'_> {
    /// Plays the matches, and gives `receiver` their results in the order of their indexes.
    pub fn play(self, receiver: impl FnMut(Block) -> Result<ControlFlow<()>>) -> Result<Ending> {
        let Self { plan, indexes, jobs, log_folder, spectator } = self;
        let due = indexes.start;
        let indexes = (!indexes.is_empty()).then_some(indexes).into_iter().collect();
        let ahead = if plan.recording || plan.listing { BLOCKS_AHEAD } else { TALLIES_AHEAD };
        let mut series = InOrder {
            stint: Some(Stint { tag: (), plan: plan.clone(), indexes, log_folder }),
            due,
            finished: BTreeMap::new(),
            most_finished: ahead * jobs,
            receiver,
        };
        let ending = Supervisor { jobs, spectator, cast: &[] }.play(&mut series)?;
        if ending != Ending::Done {
            // The blocks before these will never come.
            for block in series.finished.into_values() {
                if (series.receiver)(block)?.is_break() {
                    break;
                }
            }
        }
        Ok(ending)
    }
}

impl<Receiver: FnMut(Block) -> Result<ControlFlow<()>>> Programme for InOrder<Receiver> {
    type Tag = ();

    fn next(&mut self) -> Result<Option<Stint<()>>> {
        Ok(self.stint.take())
    }

    fn wants(&self, (): ()) -> bool {
        self.finished.len() < self.most_finished
    }

    fn receive(&mut self, (): (), first: u64, played: Result<Block>) -> Result<ControlFlow<()>> {
        self.finished.insert(first, played?);
        while let Some(block) = self.finished.remove(&self.due) {
            self.due += block.tally.games;
            if (self.receiver)(block)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
