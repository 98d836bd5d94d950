//! What all the jobs of a run share, and what must be cleared away after it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use super::Spectator;
use crate::entrant::Entrant;
use crate::sys::{self, Pid};

pub struct Venue<'run> {
    pub spectator: Option<Spectator<'run>>,
    /// Made when it is first needed.
    pub scratch: RefCell<Option<TempDir>>,
    /// Each library's copy for each seat.
    copies: RefCell<HashMap<(PathBuf, usize), PathBuf>>,
    /// The living workers, and any children that this process had before the run.
    spared: RefCell<Vec<Pid>>,
}

impl<'run> Venue<'run> {
    pub fn open(spectator: Option<Spectator<'run>>, cast: &[Entrant]) -> Result<Self> {
        sys::adopt_orphans()?;
        let (scratch, copies) = Default::default();
        let venue = Self { spectator, scratch, copies, spared: sys::own_children().into() };
        for library in cast.iter().filter_map(Entrant::library) {
            // It is tried again, and reported, when the bot is to play.
            let _ = venue.copy_library(library, 0);
        }
        Ok(venue)
    }

    /// Gives each seat a library file of its own. Seats then share no statics, and a library that
    /// is rebuilt during the run does not change under the loader.
    pub fn copy_library(&self, library: &Path, seat: usize) -> io::Result<PathBuf> {
        let mut copies = self.copies.borrow_mut();
        if let Some(copy) = copies.get(&(library.into(), seat)) {
            return Ok(copy.clone());
        }
        let mut scratch = self.scratch.borrow_mut();
        let folder = scratch.take().map_or_else(|| TempDir::with_prefix("showdown-"), Ok)?;
        let name = format!("plugin{}.so", copies.len());
        let copy = std::path::absolute(scratch.insert(folder).path().join(name))?;
        std::fs::copy(copies.get(&(library.into(), 0)).map_or(library, PathBuf::as_path), &copy)?;
        copies.insert((library.into(), seat), copy.clone());
        Ok(copy)
    }

    pub fn enlist(&self, worker: Pid) {
        self.spared.borrow_mut().push(worker);
    }

    /// Ends a worker and whatever its bots left running.
    pub fn bury(&self, worker: Pid) {
        sys::kill_group(worker);
        let mut spared = self.spared.borrow_mut();
        spared.retain(|&pid| pid != worker);
        sys::kill_children(&spared);
    }
}
