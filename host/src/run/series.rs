//! The simplest programme: one plan, whose results come in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use anyhow::Result;

use super::{Block, Ending, Plan, Programme, Spectator, Stint, Supervisor};

/// No more matches begin while so many bytes of results for each job wait for earlier ones.
const BYTES_AHEAD: usize = 4 << 20;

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
    finished_bytes: usize,
    most_bytes: usize,
    receiver: Receiver,
}

impl Run<'_> {
    /// Plays the matches, and gives `receiver` their results in the order of their indexes.
    pub fn play(self, receiver: impl FnMut(Block) -> Result<ControlFlow<()>>) -> Result<Ending> {
        let Self { plan, indexes, jobs, log_folder, spectator } = self;
        let due = indexes.start;
        let indexes = (!indexes.is_empty()).then_some(indexes).into_iter().collect();
        let mut series = InOrder {
            stint: Some(Stint { tag: (), plan: plan.clone(), indexes, log_folder }),
            due,
            finished: BTreeMap::new(),
            finished_bytes: 0,
            most_bytes: BYTES_AHEAD * jobs,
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
        self.finished_bytes < self.most_bytes
    }

    fn receive(&mut self, (): (), first: u64, played: Result<Block>) -> Result<ControlFlow<()>> {
        let block = played?;
        self.finished_bytes += block.bytes();
        self.finished.insert(first, block);
        while let Some(block) = self.finished.remove(&self.due) {
            self.finished_bytes -= block.bytes();
            self.due += block.tally.games;
            if (self.receiver)(block)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
