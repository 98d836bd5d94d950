//! `--sandbox` and `--memory`.
//!
//! A worker keeps each bot in a [`Cell`]. The cell starts this binary's [`Gate`], which confines
//! itself and then becomes the bot, and a warden watches what the kernel does not count.

mod cell;
mod gate;
mod native;
mod readable;
mod runtimes;
mod scratch;
mod size;
mod warden;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub use cell::Cell;
pub use gate::Gate;
pub use native::check_native;
pub use size::Size;

use crate::entrant::Entrant;
use crate::error::Refusal;
use crate::{sys, text};

/// How the bots of a run are confined.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Confinement {
    pub sandbox: bool,
    pub memory: Option<Size>,
    /// Where the scratch folders go, once the run has begun.
    grounds: PathBuf,
    /// What no bot may read, such as all that the run writes to.
    secrets: Vec<PathBuf>,
}

impl Confinement {
    /// Refuses what this system cannot enforce.
    pub fn new(sandbox: bool, memory: Option<Size>) -> Result<Self, Refusal> {
        if sandbox {
            sys::try_confinement().map_err(|error| {
                Refusal::new(
                    format!("this system cannot enforce --sandbox: {error:#}"),
                    "it takes Linux 5.13 or later with Landlock and seccomp enabled",
                )
            })?;
        }
        if memory.is_some() && sys::footprints(rustix::process::getpid()).is_empty() {
            let cause = "this system cannot enforce --memory";
            return Err(Refusal::new(cause, "it takes Linux with /proc mounted"));
        }
        Ok(Self { sandbox, memory, ..Self::default() })
    }

    /// Whether `entrant` is a plugin that gets a process of its own. Built-ins are trusted.
    pub fn isolates(&self, entrant: &Entrant) -> bool {
        self.is_on() && entrant.library().is_some()
    }

    /// Readies a run of `entrants`, and makes its temporary folder if it has none yet.
    pub fn prepare(
        &mut self,
        entrants: &[Entrant],
        log_folder: Option<&Path>,
        temporary: &mut Option<TempDir>,
    ) -> Result<(), Refusal> {
        for (seat, entrant) in entrants.iter().enumerate().filter(|_| self.is_on()) {
            let is_own = || if self.sandbox { check_library_is_own(entrant) } else { Ok(()) };
            check_native(entrant).and_then(|()| is_own()).map_err(|why| why.of_seat(seat))?;
        }
        if !self.sandbox {
            return Ok(());
        }
        let cannot_make = |error| {
            let cause = format!("cannot make the bots' scratch folders: {error}");
            Refusal::new(cause, "check that TMPDIR names a folder with room")
        };
        let folder = temporary.take().map_or_else(|| TempDir::with_prefix("showdown-"), Ok);
        let folder = temporary.insert(folder.map_err(cannot_make)?);
        self.grounds = folder.path().canonicalize().map_err(cannot_make)?;
        // A record, a store or a redirected stdout: whatever the command, it is open by now.
        self.secrets.extend(sys::open_files());
        self.secrets.extend(log_folder.and_then(|folder| folder.canonicalize().ok()));
        self.secrets.retain(|path| path.to_str().is_some());
        Ok(())
    }

    /// Keeps a file or folder from every bot but those whose own files lie in it.
    pub fn hide(&mut self, path: &Path) {
        self.secrets.extend(path.canonicalize().ok().filter(|_| self.sandbox));
    }

    /// The options that ask for this.
    pub fn words(&self) -> Vec<String> {
        let memory = self.memory.into_iter().flat_map(|size| ["--memory".into(), size.to_string()]);
        self.sandbox.then(|| "--sandbox".into()).into_iter().chain(memory).collect()
    }

    pub fn is_on(&self) -> bool {
        self.sandbox || self.memory.is_some()
    }
}

/// The referee copies a library for its bot, so a `bot.toml` must not name another's.
fn check_library_is_own(entrant: &Entrant) -> Result<(), Refusal> {
    let Some(library) = entrant.library().and_then(|path| path.canonicalize().ok()) else {
        return Ok(());
    };
    if readable::files_of(entrant).any(|own| library.starts_with(own)) {
        return Ok(());
    }
    Err(Refusal::new(
        format!("{} names a plugin outside its folder", text::quote(&entrant.label)),
        "under --sandbox a bot has only its own files, so move the plugin into the folder",
    ))
}
