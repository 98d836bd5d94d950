//! The files in which a game is kept outside this program.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::record::Record;

/// An error is a clause about the file.
pub trait ReplayFormat {
    /// Whether the file that begins with `head` is meant to be one, even if it is damaged.
    fn recognises(&self, path: &Path, head: &[u8]) -> bool;

    fn import(&self, file: &mut dyn Read) -> Result<Record>;

    /// The bytes for a file of this name.
    fn export(&self, record: &Record, path: &Path) -> Result<Vec<u8>>;
}
