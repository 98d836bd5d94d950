//! Ends a worker and all its bots when the supervisor has gone, even by SIGKILL and even while a
//! plugin holds the main thread.

use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};

use crate::run::Plan;
use crate::run::plan::Order;
use crate::sys;

/// The run's temporary folder. Whoever gives up keeps the lock, so that no bot starts afterwards.
static SCRATCH: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Reads the plan, and then orders on a thread that notices the end of the socket.
pub fn hold(socket: UnixStream) -> Result<(Plan, Receiver<Order>)> {
    let mut lines = BufReader::new(socket).lines().map_while(Result::ok);
    let Some(Order::Brief(briefing)) =
        lines.next().map(|it| serde_json::from_str(&it)).transpose()?
    else {
        bail!("no plan came");
    };
    *SCRATCH.lock().unwrap_or_else(PoisonError::into_inner) = briefing.scratch;
    let (sender, orders) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        for order in lines.map_while(|line| serde_json::from_str(&line).ok()) {
            // After a failure nobody takes orders, but the end must still be noticed.
            let _ = sender.send(order);
        }
        abandon()
    })?;
    Ok((briefing.plan, orders))
}

/// Runs `spawn`, unless the worker is being ended.
pub fn unless_abandoned<T>(spawn: impl FnOnce() -> T) -> T {
    let _alive = SCRATCH.lock();
    spawn()
}

pub fn abandon() -> ! {
    let scratch = SCRATCH.lock().unwrap_or_else(PoisonError::into_inner);
    sys::kill_children(&[]);
    if let Some(folder) = &*scratch {
        let _ = std::fs::remove_dir_all(folder);
    }
    // `exit` would run a plugin's exit handlers, which might hang.
    sys::kill_group(rustix::process::getpid());
    std::process::abort()
}

/// Leaves it to the supervisor, or to its death, to end this worker and the bots still running.
pub fn wait_for_the_end() -> ! {
    loop {
        std::thread::park();
    }
}
