//! Has a programme played on a Dask cluster.
//!
//! The [`depot`] makes parcels of stints and sends them down the [`link`] to `driver.py`, which
//! has each run as an [`errand`] on a Dask worker that has got the [`cargo`].

mod cargo;
mod depot;
mod errand;
mod link;
mod parcel;

use std::num::NonZeroU16;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;

use cargo::Manifest;
use depot::Depot;
pub use errand::play_parcel;
use link::{Link, News, Settings};

use crate::entrant::{Bounds, Entrant, Origin};
use crate::error::Refusal;
use crate::run::{Ending, Programme, until_interrupted};
use crate::{report, text};

/// How long the cluster may be without a worker: at first, and once it has had one.
const FIRST_PATIENCE: Duration = Duration::from_secs(30);
const LATER_PATIENCE: Duration = Duration::from_secs(600);

pub struct Cluster<'a> {
    pub address: &'a str,
    /// How many matches at once on each worker, if not as many as suit its threads.
    pub jobs: Option<NonZeroU16>,
    /// How many a match has.
    pub processes: usize,
    /// Every bot that may play, and the form in which it travels.
    pub cast: Vec<(&'a Entrant, &'a Origin)>,
    pub bounds: Bounds,
    /// It is hidden while a warning is printed.
    pub progress: ProgressBar,
}

impl Cluster<'_> {
    /// The stints may differ only in their bots and seeds. However this ends, the work stops.
    pub fn play(self, programme: &mut impl Programme) -> Result<Ending> {
        let (manifest, files) = Manifest::pack(&self.cast, &self.bounds)?;
        let mut depot = Depot::new(programme, manifest);
        if depot.is_done()? {
            return Ok(Ending::Done);
        }
        let settings = Settings {
            address: self.address,
            command: crate::cli::PARCEL_COMMAND,
            jobs: self.jobs.map(NonZeroU16::get),
            threads_a_match: self.processes.max(1),
        };
        until_interrupted(async { self.direct(Link::open(settings, files).await?, depot).await })
    }

    async fn direct(&self, mut link: Link, mut depot: Depot<'_, impl Programme>) -> Result<()> {
        let (mut slots, mut patience, mut empty_since) = (0, FIRST_PATIENCE, None);
        while !depot.is_done()? {
            for (number, parcel) in depot.send(slots)? {
                link.send(number, &parcel).await?;
            }
            match link.news().await? {
                News::Workers(0) => self.wait_for_workers(&mut empty_since, patience)?,
                News::Workers(_) => (patience, empty_since) = (LATER_PATIENCE, None),
                News::Joined(more) => slots += more,
                News::Left(fewer) => slots -= fewer,
                News::Unfit { worker, cause } => {
                    self.warn(&format!("the worker {worker} cannot run this program: {cause}"));
                }
                News::Returned { parcel, worker, outcome } => {
                    let place = || format!("on the worker {}", text::printable(&worker));
                    if depot.take_back(parcel, outcome).with_context(place)?.is_break() {
                        break;
                    }
                }
                News::Failed(refusal) => bail!(refusal.printable()),
            }
        }
        Ok(())
    }

    fn wait_for_workers(&self, since: &mut Option<Instant>, patience: Duration) -> Result<()> {
        let limit = humantime::format_duration(patience);
        let since = since.get_or_insert_with(|| {
            self.warn(&format!("the cluster has no workers; waiting {limit} for one"));
            Instant::now()
        });
        if since.elapsed() > patience {
            bail!(Refusal::new(
                format!("the cluster has had no workers for {limit}"),
                format!("start some, as with: dask worker {}", text::printable(self.address)),
            ));
        }
        Ok(())
    }

    fn warn(&self, warning: &str) {
        self.progress.suspend(|| report::warn(&text::printable(warning)));
    }
}
