//! Makes parcels of a programme's stints, and accounts for each match when they come back.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::cargo::Manifest;
use super::link::Outcome;
use super::parcel::{Item, Parcel, Receipt};
use crate::run::{Plan, Programme, Stint};
use crate::text;

/// Long beside what Dask takes for a task, and short beside what anybody minds losing.
const PARCEL_TIME: Duration = Duration::from_secs(1);
/// On a large cluster parcels last longer, so that at most one comes back in this time.
const RETURN_GAP: Duration = Duration::from_millis(20);
const FEWEST_ITEMS: usize = 32;
const MOST_ITEMS: usize = 4096;
/// Matches that are lost so often in a row are taken for the cause.
const MOST_LOSSES: u32 = 10;

/// Each match that is not played yet is in exactly one of these.
struct Lot<Tag> {
    tag: Tag,
    item: Item,
    losses: u32,
}

pub struct Depot<'a, P: Programme> {
    programme: &'a mut P,
    manifest: Manifest,
    /// That of any stint, without its bots.
    plan: Option<Plan>,
    waiting: VecDeque<Lot<P::Tag>>,
    away: HashMap<u64, Vec<Lot<P::Tag>>>,
    sent: u64,
    /// How many items a parcel should have.
    appetite: usize,
}

impl<'a, P: Programme> Depot<'a, P> {
    pub fn new(programme: &'a mut P, manifest: Manifest) -> Self {
        let (waiting, away) = Default::default();
        Self { programme, manifest, plan: None, waiting, away, sent: 0, appetite: FEWEST_ITEMS }
    }

    pub fn is_done(&mut self) -> Result<bool> {
        if self.away.is_empty() {
            self.stock(1)?;
        }
        Ok(self.away.is_empty() && self.waiting.is_empty())
    }

    /// A numbered parcel for each idle one of `slots`, as far as the matches go.
    pub fn send(&mut self, slots: usize) -> Result<Vec<(u64, Parcel)>> {
        let idle = slots.saturating_sub(self.away.len());
        if idle == 0 {
            return Ok(Vec::new());
        }
        self.stock(idle * self.appetite)?;
        self.split_into(idle);
        let time = PARCEL_TIME.max(RETURN_GAP * u32::try_from(slots)?);
        let mut parcels = Vec::new();
        for sharers in (1..=idle.min(self.waiting.len())).rev() {
            let share = self.waiting.len().div_ceil(sharers).min(self.appetite);
            let lots: Vec<_> = self.waiting.drain(..share).collect();
            let items: Vec<_> = lots.iter().map(|lot| lot.item.clone()).collect();
            let bots = items.iter().flat_map(|item| &item.bots);
            let bots = bots.map(|&bot| (bot, self.manifest.bots[bot].clone())).collect();
            let plan = self.plan.clone().context("a stint came without a plan")?;
            self.sent += 1;
            self.away.insert(self.sent, lots);
            parcels.push((self.sent, Parcel { plan, bots, items, time }));
        }
        Ok(parcels)
    }

    /// Hands the programme what was played, and keeps the rest for another parcel.
    pub fn take_back(&mut self, parcel: u64, outcome: Outcome) -> Result<ControlFlow<()>> {
        let mut lots = self.away.remove(&parcel).context("a parcel came back twice")?;
        match outcome {
            Outcome::Printed(lines) => {
                for line in lines.lines() {
                    if self.account(&mut lots, serde_json::from_str(line)?)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                let finished = lots.iter().filter(|lot| lot.item.indexes.is_empty()).count();
                let growth = if finished == lots.len() { 4 } else { 2 };
                self.appetite = (growth * finished).clamp(FEWEST_ITEMS, MOST_ITEMS);
            }
            Outcome::Lost(cause) => {
                lots.iter_mut().for_each(|lot| lot.losses += 1);
                ensure!(
                    lots.iter().all(|lot| lot.losses < MOST_LOSSES),
                    "the same matches were lost {MOST_LOSSES} times: {}\n\
                     help: see the worker's log; if a bot is the cause, use --sandbox or --memory",
                    text::printable(cause.trim()),
                );
            }
        }
        for lot in lots.into_iter().rev().filter(|lot| !lot.item.indexes.is_empty()) {
            self.waiting.push_front(lot);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn account(&mut self, lots: &mut [Lot<P::Tag>], receipt: Receipt) -> Result<ControlFlow<()>> {
        let (item, first, played) = match receipt {
            Receipt::Played { item, first, block } => (item, first, Ok(block)),
            Receipt::Refused { item, first, refusal } => (item, first, Err(refusal.into())),
            Receipt::Failed(error) => bail!(text::printable_lines(&error)),
        };
        let is_due =
            |lot: &&mut Lot<_>| lot.item.indexes.first().is_some_and(|it| it.start == first);
        let lot = lots.get_mut(item).filter(is_due).context("results came that were not due")?;
        let settled = played.as_ref().map_or(u64::MAX, |block| block.tally.games);
        (lot.item, lot.losses) = (lot.item.split_off(settled), 0);
        // The worker could not know that the programme has given up a bot meanwhile.
        if !self.programme.wants(lot.tag) {
            return Ok(ControlFlow::Continue(()));
        }
        self.programme.receive(lot.tag, first, played)
    }

    fn stock(&mut self, lots: usize) -> Result<()> {
        self.waiting.retain(|lot| self.programme.wants(lot.tag));
        while self.waiting.len() < lots
            && let Some(Stint { tag, plan, indexes, .. }) = self.programme.next()?
        {
            let bots = plan.entrants.iter().map(|entrant| self.manifest.place_of(entrant));
            let item = Item { seed: plan.seed, bots: bots.collect::<Result<_>>()?, indexes };
            self.plan.get_or_insert_with(|| plan.between(&[]));
            self.waiting.push_back(Lot { tag, item, losses: 0 });
        }
        Ok(())
    }

    /// Halves the largest lots until there are enough to go round.
    fn split_into(&mut self, lots: usize) {
        while self.waiting.len() < lots
            && let Some(largest) = self.waiting.iter_mut().max_by_key(|lot| lot.item.matches())
            && let half @ 1.. = largest.item.matches() / 2
        {
            let later = Lot { item: largest.item.split_off(half), ..*largest };
            self.waiting.push_back(later);
        }
    }
}
