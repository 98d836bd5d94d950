//! Has a programme played by a number of jobs, each with a worker process.

mod assignment;
mod child;
mod dispatch;
mod job;
mod logbook;
mod post_mortem;
mod seat_log;
mod site;
mod venue;
mod watchdog;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};

use venue::Venue;

use super::Programme;
use crate::entrant::Entrant;
use crate::referee::Card;
use crate::sys;

/// What the supervisor holds open for a job, and apart from its jobs.
const DESCRIPTORS_A_JOB: u64 = 5;
const OWN_DESCRIPTORS: u64 = 16;

/// Is shown the cards and the moves so far of a match in progress, again and again. Its error ends
/// the run.
pub type Spectator<'a> = &'a dyn Fn(&[Card], &str) -> Result<()>;

pub struct Supervisor<'a> {
    pub jobs: usize,
    pub spectator: Option<Spectator<'a>>,
    /// Bots that may play only later, and whose libraries are to be kept as they are now.
    pub cast: &'a [Entrant],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Every match was played, or the programme had seen enough.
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

impl Supervisor<'_> {
    /// However this ends, no worker or bot is left.
    pub fn play(self, programme: &mut impl Programme) -> Result<Ending> {
        until_interrupted(async {
            let venue = Venue::open(self.spectator, self.cast)?;
            dispatch::play(&venue, self.jobs, programme).await
        })
    }
}

/// Does `work` on a runtime of its own, and drops it at Ctrl-C or SIGTERM.
pub fn until_interrupted(work: impl Future<Output = Result<()>>) -> Result<Ending> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("cannot set up the run")?.block_on(async {
        tokio::select! {
            biased;
            signal = interruption()? => Ok(Ending::Interrupted { signal }),
            done = work => done.map(|()| Ending::Done),
        }
    })
}

/// Catches Ctrl-C and SIGTERM from now on. The future gives the first that comes.
pub fn interruption() -> std::io::Result<impl Future<Output = i32>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            biased;
            _ = interrupt.recv() => libc::SIGINT,
            _ = terminate.recv() => libc::SIGTERM,
        }
    })
}
