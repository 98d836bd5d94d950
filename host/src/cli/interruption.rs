//! Ctrl-C outside a run, which looks after its own.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::flag;

use crate::run::Ending;

pub struct Interruption {
    exits_at_once: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Interruption {
    /// From now on a signal ends the process at once, even in a wait, with the usual status.
    pub fn watch() -> io::Result<Self> {
        Self::watch_with(&[])
    }

    /// The same, with signals beside SIGINT and SIGTERM.
    pub fn watch_with(others: &[i32]) -> io::Result<Self> {
        let watch = Self { exits_at_once: Arc::new(true.into()), signal: Arc::default() };
        for &signal in [libc::SIGINT, libc::SIGTERM].iter().chain(others) {
            flag::register_conditional_shutdown(signal, 128 + signal, watch.exits_at_once.clone())?;
            flag::register_usize(signal, watch.signal.clone(), signal as usize)?;
        }
        Ok(watch)
    }

    /// From now on it is only noted, because there is something to clear away first.
    pub fn defer(&self) {
        self.exits_at_once.store(false, Ordering::SeqCst);
    }

    pub fn ending(&self) -> Ending {
        match self.signal.load(Ordering::SeqCst) {
            0 => Ending::Done,
            signal => Ending::Interrupted { signal: signal as i32 },
        }
    }
}
