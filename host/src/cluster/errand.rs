//! Plays one parcel on a Dask worker.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use rustix::process::{Signal, getpid, kill_process};

use super::parcel::{Parcel, Receipt};
use crate::entrant::Entrant;
use crate::error::{Refusal, explain};
use crate::games;
use crate::run::{Block, Ending, Plan, Programme, Stint, Supervisor};
use crate::sandbox::Confinement;

/// Records pass through the memory of the scheduler, so many of them end a parcel early.
const MOST_BYTES: usize = 8 << 20;
/// A plugin is loaded anew for each parcel, which then lasts so many times as long as that took.
const LOADING_FACTOR: u32 = 5;

struct Errand<'a> {
    parcel: Parcel,
    store: &'a Path,
    entered: BTreeMap<usize, Entrant>,
    next_item: usize,
    start: Instant,
    printed: usize,
}

/// Reads a parcel from stdin, and prints a line of JSON for each [`Receipt`].
pub fn play_parcel(store: &Path) -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let parcel = serde_json::from_str(&line)?;
    std::thread::Builder::new().spawn(|| {
        // Dask would leave this process running when its worker is killed, but stdin ends then.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        kill_process(getpid(), Signal::TERM)
    })?;
    let (entered, start) = (BTreeMap::new(), Instant::now());
    let mut errand = Errand { parcel, store, entered, next_item: 0, start, printed: 0 };
    match errand.play() {
        Ok(Ending::Done) => Ok(()),
        Ok(Ending::Interrupted { signal }) => bail!("interrupted by signal {signal}"),
        Err(error) => errand.print(&serde_json::to_string(&Receipt::Failed(explain(&error)))?),
    }
}

impl Errand<'_> {
    fn play(&mut self) -> Result<Ending> {
        // What this machine can enforce, and what is to be hidden here, are its own.
        let confinement = &mut self.parcel.plan.confinement;
        *confinement = Confinement::new(confinement.sandbox, confinement.memory)?;
        confinement.hide(self.store);
        Supervisor { jobs: 1, spectator: None, cast: &[] }.play(self)
    }

    /// However slow the start was, a parcel gets something done.
    fn has_room(&self) -> bool {
        self.printed == 0 || self.printed < MOST_BYTES && self.start.elapsed() < self.parcel.time
    }

    fn print(&mut self, line: &str) -> Result<()> {
        self.printed += line.len();
        Ok(writeln!(io::stdout(), "{line}")?)
    }
}

impl Programme for Errand<'_> {
    type Tag = usize;

    fn next(&mut self) -> Result<Option<Stint<usize>>> {
        let (tag, Parcel { plan, bots, items, .. }) = (self.next_item, &self.parcel);
        let Some(item) = items.get(tag).filter(|_| self.has_room()) else { return Ok(None) };
        self.next_item += 1;
        let mut plan = Plan { seed: item.seed, ..plan.clone() };
        for bot in &item.bots {
            let entrant = match self.entered.entry(*bot) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(bots[bot].enter(self.store, games::find(&plan.game)?)?)
                }
            };
            plan.entrants.push(entrant.clone());
        }
        Ok(Some(Stint { tag, plan, indexes: item.indexes.clone(), log_folder: None }))
    }

    /// An item that was refused has no indexes left.
    fn wants(&self, item: usize) -> bool {
        self.has_room() && !self.parcel.items[item].indexes.is_empty()
    }

    fn receive(
        &mut self,
        item: usize,
        first: u64,
        played: Result<Block>,
    ) -> Result<ControlFlow<()>> {
        let is_plugin = |bot| self.entered[bot].library().is_some();
        if self.printed == 0 && self.parcel.items[item].bots.iter().any(is_plugin) {
            self.parcel.time = self.parcel.time.max(LOADING_FACTOR * self.start.elapsed());
        }
        let receipt = match played.map_err(anyhow::Error::downcast::<Refusal>) {
            Ok(block) => Receipt::Played { item, first, block },
            Err(Ok(refusal)) if refusal.seat.is_some() => {
                self.parcel.items[item].indexes.clear();
                Receipt::Refused { item, first, refusal }
            }
            Err(Ok(refusal)) => bail!(refusal),
            Err(Err(error)) => return Err(error),
        };
        let mut line = serde_json::to_string(&receipt)?;
        for bot in &self.parcel.items[item].bots {
            line = self.parcel.bots[bot].restore_paths(&self.entered[bot], line);
        }
        self.print(&line).map(ControlFlow::Continue)
    }
}
