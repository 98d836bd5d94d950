//! One of the `--jobs`: it gets a block of matches played, however many workers that takes.

use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::child::{Child, Outcome};
use super::post_mortem::{self, Finding};
use super::site::Site;
use crate::referee::FaultKind;
use crate::run::{Block, Plan, SeatTally, Tally};

/// Long enough that handing out a block costs little, and short enough that little is lost to a
/// crash or to Ctrl-C.
const BLOCK_TIME: Duration = Duration::from_millis(20);
/// A block that proves slower than the last is cut short, so as not to hold back its results.
const LONGEST_BLOCK: Duration = Duration::from_millis(50);
/// Records take memory while they wait for their turn.
const MOST_RECORDS: u64 = 256;
const MOST_LISTED: u64 = 1 << 16;
/// A block is at most so many times as long as the last, since a few quick matches say little
/// about the next.
const GROWTH: u64 = 64;

#[derive(Default)]
pub struct Job<'run> {
    site: Option<Rc<Site<'run>>>,
    worker: Option<Box<Child<'run>>>,
    appetite: u64,
}

enum Step {
    Play { indexes: Range<u64>, earlier_deaths: u32 },
    Add(Block),
}

impl<'run> Job<'run> {
    pub fn is_at(&self, site: &Site) -> bool {
        self.site.as_deref().is_some_and(|own| std::ptr::addr_eq(own, site))
    }

    pub fn move_to(&mut self, site: &Rc<Site<'run>>) {
        if !self.is_at(site) {
            (self.site, self.appetite) = (Some(site.clone()), 1);
        }
    }

    /// How many matches the next block should have.
    pub fn appetite(&self) -> u64 {
        self.appetite
    }

    /// Plays the first of the matches at least. It stops early when they take long, or after one
    /// that kills the worker.
    pub async fn play(&mut self, site: &Rc<Site<'run>>, indexes: Range<u64>) -> Result<Block> {
        if self.worker.as_mut().is_some_and(|worker| !worker.try_move_to(site)) {
            self.retire().await?;
        }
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
            let worker = self.worker.take().map_or_else(|| Child::spawn(site), Ok)?;
            // The rest is left for another block, unless this one has a later match already.
            let must_finish = !steps.is_empty();
            let rest = |first| must_finish.then(|| fresh(first..indexes.end));
            match worker.play(indexes.clone(), Instant::now() + LONGEST_BLOCK).await? {
                Outcome::Played(worker, part) => {
                    self.worker = Some(worker);
                    steps.extend(rest(indexes.start + part.tally.games));
                    block.absorb(part);
                }
                // The results before the fatal match died with the worker, and are played again.
                Outcome::Died(death) => {
                    let fatal = death.position.index.clamp(indexes.start, indexes.end - 1);
                    let step = match post_mortem::examine(site, death, fatal, earlier_deaths)? {
                        Finding::Culprit(cut_match) => Step::Add(cut_match),
                        Finding::TryAgain => Step::Play {
                            indexes: fatal..fatal + 1,
                            earlier_deaths: earlier_deaths + 1,
                        },
                    };
                    steps.extend(rest(fatal + 1));
                    steps.extend([step, fresh(indexes.start..fatal)]);
                }
            }
        }
        self.adjust_appetite(&site.plan, &block.tally, start.elapsed());
        Ok(block)
    }

    /// Lets the worker close its plugins.
    pub async fn retire(&mut self) -> Result<()> {
        match self.worker.take() {
            Some(worker) => worker.quit().await,
            None => Ok(()),
        }
    }

    fn adjust_appetite(&mut self, plan: &Plan, tally: &Tally, took: Duration) {
        let is_absent =
            |seat: &SeatTally| seat.faults.matches_with(FaultKind::NoName) == tally.games;
        let most = match plan {
            // Alone in its block, a finished match is never lost with the next. Starting a
            // process costs far more than the block.
            _ if plan.processes() > 0 => 1,
            // One by one, so that a bot that never starts is given up after a few tries.
            _ if tally.seats.iter().any(is_absent) => 1,
            Plan { recording: true, .. } => MOST_RECORDS,
            Plan { listing: true, .. } => MOST_LISTED,
            _ => u64::MAX,
        };
        let fitting = tally.games as f64 * BLOCK_TIME.div_duration_f64(took);
        self.appetite = (fitting as u64).clamp(1, most.min(GROWTH * self.appetite));
    }
}
