//! A file that a report is written to.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use rustix::fs::Access;

use crate::error::Refusal;

pub struct OutputFile<'a>(pub &'a Path);

impl OutputFile<'_> {
    /// Refuses a path that cannot be written to, or that is one of the command's other files.
    pub fn check(&self, others: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        let refuse = |why: &dyn std::fmt::Display| {
            let cause = format!("cannot write {}: {why}", self.0.display());
            Refusal::new(cause, "name another file, in a folder that exists and can be written to")
        };
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
        let path = real(self.0).map_err(|error| refuse(&error))?;
        let inode = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
        let is_same = |other: &Path| {
            real(other).is_ok_and(|other| other == path)
                || inode(other).is_some_and(|other| Some(other) == inode(&path))
        };
        if others.into_iter().any(|other| is_same(other.as_ref())) {
            bail!(refuse(&"the command needs that file for something else"));
        }
        if path.is_dir() {
            bail!(refuse(&"it is a folder"));
        }
        let decisive = path.parent().filter(|_| !path.exists()).unwrap_or(&path);
        Ok(rustix::fs::access(decisive, Access::WRITE_OK).map_err(|error| refuse(&error))?)
    }

    pub fn write(&self, content: &[u8]) -> Result<()> {
        std::fs::write(self.0, content)
            .with_context(|| format!("cannot write {}", self.0.display()))
    }
}
