//! One of the `--jobs`: it gets a block of matches played, however many workers that takes.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::child::{Child, Outcome};
use super::post_mortem::{self, Finding};
use super::site::Site;
use crate::run::Block;

/// Long enough that handing out a block costs little, and short enough that little is lost to a
/// crash or to Ctrl-C.
const BLOCK_TIME: Duration = Duration::from_millis(20);
/// Records take memory while they wait for their turn.
const MOST_RECORDS: u64 = 256;
/// Matches go one by one at first, so that a bot that never starts is noticed early.
const SINGLE_BLOCKS: u64 = 5;

pub struct Job<'site> {
    site: &'site Site<'site>,
    worker: Option<Box<Child<'site>>>,
    appetite: u64,
    blocks_played: u64,
}

enum Step {
    Play { indexes: Range<u64>, earlier_deaths: u32 },
    Add(Block),
}

impl<'site> Job<'site> {
    pub fn new(site: &'site Site) -> Self {
        Self { site, worker: None, appetite: 1, blocks_played: 0 }
    }

    /// How many matches the next block should have.
    pub fn appetite(&self) -> u64 {
        self.appetite
    }

    pub async fn play(&mut self, indexes: Range<u64>) -> Result<Block> {
        let start = Instant::now();
        let fresh = |indexes| Step::Play { indexes, earlier_deaths: 0 };
        let (mut block, mut steps) = (Block::default(), vec![fresh(indexes)]);
        while let Some(step) = steps.pop() {
            let (indexes, earlier_deaths) = match step {
                Step::Add(part) => {
                    block.absorb(part);
                    continue;
                }
                Step::Play { indexes, .. } if indexes.is_empty() => continue,
                Step::Play { indexes, earlier_deaths } => (indexes, earlier_deaths),
            };
            let worker = self.worker.take().map_or_else(|| Child::spawn(self.site), Ok)?;
            match worker.play(indexes.clone()).await? {
                Outcome::Played(worker, part) => {
                    self.worker = Some(worker);
                    block.absorb(part);
                }
                // The results before the fatal match died with the worker, and are played again.
                Outcome::Died(death) => {
                    let fatal = death.position.index.clamp(indexes.start, indexes.end - 1);
                    let rest = fatal + 1..indexes.end;
                    let step = match post_mortem::examine(self.site, death, fatal, earlier_deaths)?
                    {
                        Finding::Culprit(cut_match) => Step::Add(cut_match),
                        Finding::TryAgain => Step::Play {
                            indexes: fatal..fatal + 1,
                            earlier_deaths: earlier_deaths + 1,
                        },
                    };
                    steps.extend([fresh(rest), step, fresh(indexes.start..fatal)]);
                }
            }
        }
        self.adjust_appetite(block.tally.games, start.elapsed());
        Ok(block)
    }

    /// Lets the worker close its plugins.
    pub async fn retire(self) -> Result<()> {
        match self.worker {
            Some(worker) => worker.quit().await,
            None => Ok(()),
        }
    }

    fn adjust_appetite(&mut self, games: u64, took: Duration) {
        self.blocks_played += 1;
        if self.blocks_played >= SINGLE_BLOCKS {
            let fitting = games as f64 * BLOCK_TIME.div_duration_f64(took);
            let most = if self.site.plan.recording { MOST_RECORDS } else { u64::MAX };
            self.appetite = (fitting as u64).clamp(1, most.min(4 * self.appetite));
        }
    }
}
