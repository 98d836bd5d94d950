//! What the commands of an arena share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use showdown_arena::Arena;
use showdown_core::error::UsageError;
use showdown_core::text;

use crate::cli::options::Output;
use crate::registry::{self, RegisteredGame};
use crate::report;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";

#[derive(clap::Args)]
#[group(skip)]
pub struct Common {
    /// The arena's folder
    pub dir: PathBuf,
    #[command(flatten)]
    pub output: Output,
}

impl Common {
    pub fn open(&self) -> Result<Arena> {
        Arena::open(&self.dir, report::reporter())
    }

    pub fn for_shell(&self) -> String {
        for_shell(&self.dir)
    }
}

/// A folder, as a command in a hint names it.
pub fn for_shell(dir: &Path) -> String {
    text::printable_command(&[dir.to_string_lossy()])
}

pub fn game_of(arena: &Arena) -> Result<&'static RegisteredGame, UsageError> {
    registry::find(&arena.terms().game)
}

/// Refuses to write among the arena's own files.
pub fn check_output(arena: &Arena, files: &crate::cli::files::Files) -> Result<(), UsageError> {
    match files.real_outputs().iter().rfind(|path| path.starts_with(arena.path())) {
        None => files.check([]),
        Some(path) => Err(UsageError::new(
            format!("cannot write {}: the folder is the arena's", path.display()),
            "name a file outside it",
        )),
    }
}
