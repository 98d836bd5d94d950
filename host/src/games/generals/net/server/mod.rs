//! A generals.io server. `docs/generals-server.md` says what it answers, and states its limits.
//!
//! One thread runs it all and never waits for a client: an event is dealt with as it is read, and
//! a client that does not take what it is sent is dropped. What can block, which is house bots
//! and output, has threads of its own.

mod conduit;
mod door;
mod game;
mod house;
mod hub;
mod journal;
mod limits;
mod names;
mod peer;
pub(in crate::games::generals) mod request;
mod room;
mod socket;
mod venue;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::entrant::Entrant;
use crate::games::generals::Options;
use crate::record::RecordFile;
use crate::run::{Ending, interruption};
use crate::sys;
use hub::Hub;
use venue::Venue;

/// The time that games have to be recorded after Ctrl-C.
const CLOSING_TIME: Duration = Duration::from_secs(15);
/// The time that house bots then have to leave by themselves.
const LEAVING_TIME: Duration = Duration::from_secs(2);
/// The time that the last events and lines then have to get out.
const FAREWELL: Duration = Duration::from_millis(100);

pub struct Setup {
    pub options: Options,
    pub seed: u64,
    pub house: Vec<Entrant>,
    pub record: Option<RecordFile>,
}

/// Serves until a signal comes.
pub fn serve(listener: std::net::TcpListener, setup: Setup) -> Result<Ending> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ending = runtime.block_on(async {
        let interruption = interruption()?;
        let venue = Arc::new(Venue::new(setup));
        house::try_out(&venue).await?;

        let hub = Arc::new(Mutex::new(Hub::new(venue.clone())));
        let (service, io) = socket::build(hub.clone());
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        venue.journal.say(format!("Listening on http://{}\n", listener.local_addr()?));
        let signal = tokio::select! {
            signal = interruption => signal,
            never = door::admit(listener, service, io.clone()) => match never {},
            never = hub::keep_house(&hub, venue.tick) => match never {},
        };

        lock(&hub).close();
        let _ = timeout(CLOSING_TIME, venue.close()).await;
        let _ = timeout(LEAVING_TIME, venue.emptied()).await;
        sleep(FAREWELL).await;
        let _ = timeout(FAREWELL, io.close()).await;
        Ok(Ending::Interrupted { signal })
    });
    runtime.shutdown_background();
    // A house bot's thread may still be waiting for it, and so never get to end it.
    sys::adopt_orphans()?;
    sys::kill_children(&[]);
    ending
}

/// A panic over one client must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
