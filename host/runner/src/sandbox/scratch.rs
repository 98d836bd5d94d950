//! The one folder that a bot in the sandbox can write to, for as long as its process lasts.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use showdown_core::fault::Fault;

use super::quota::Quota;
use crate::{run_dir, sys};

/// Tells the launcher where the folder is.
pub const VARIABLE: &str = "SHOWDOWN_SCRATCH";
/// The unit of `st_blocks`.
const BLOCK: u64 = 512;
/// A disk that does not take this much is full.
const PROBE_SIZE: u64 = 16 << 10;

pub struct ScratchDir {
    path: PathBuf,
    quota: Quota,
    stamp: Option<Stamp>,
}

/// What changes when anything is done in or to a folder: its mode, and the times of the last
/// changes to its entries and to itself.
type Stamp = (u32, [i64; 4]);

#[derive(Default)]
struct Contents {
    files: usize,
    bytes: u64,
    has_program: bool,
}

impl ScratchDir {
    pub fn new(scratch_root: &Path, quota: Quota) -> Result<Self> {
        let folder = run_dir::private_folder(scratch_root, "scratch-");
        let path = folder.context("cannot make a bot's scratch folder in TMPDIR")?.keep();
        Ok(Self { stamp: stamp(&path), path, quota })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file system's times may be coarse, so it is listed too.
    pub fn is_untouched(&self) -> bool {
        stamp(&self.path) == self.stamp
            && fs::read_dir(&self.path).is_ok_and(|mut it| it.next().is_none())
    }

    /// After a match: fails if the disk has denied the bot what the sandbox allows. What the bot
    /// has printed only says what to test.
    pub fn check_disk(&self, faults: &[Fault]) -> Result<()> {
        let (contents, disk) = (measure(&self.path, self.quota), self.quota.disk);
        let Some(contents) = contents.filter(|it| it.files > 0 || !faults.is_empty()) else {
            return Ok(());
        };
        let said = |phrase| {
            let mut texts = faults.iter().flat_map(|fault| [&fault.detail, &fault.stderr]);
            texts.any(|text| text.to_lowercase().contains(phrase))
        };
        // A bot that found no room may have removed what it had written.
        let left = disk.bytes - contents.bytes;
        let found_no_room = said("no space left") || said("quota exceeded");
        let size = if found_no_room { left } else { left.min(PROBE_SIZE) };
        let mut zeros = io::repeat(0).take(size);
        tempfile::tempfile_in(self.path.parent().unwrap_or(&self.path))
            .and_then(|mut probe| io::copy(&mut zeros, &mut probe))
            .with_context(|| format!("TMPDIR has no room for a scratch folder of {disk}"))?;

        let needs_exec = !faults.is_empty() && (contents.has_program || said("failed to map"));
        ensure!(
            !(needs_exec && sys::is_noexec(&self.path)),
            "a bot cannot run the program in its scratch folder, because TMPDIR is mounted noexec\n\
             help: set TMPDIR to a folder that allows running code"
        );
        Ok(())
    }
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        // What is still left goes with the run's temporary folder.
        run_dir::remove_by_force(&self.path);
    }
}

/// Whether the folder holds too much, or holds a folder that cannot be measured.
pub fn is_overfull(scratch: &Path, quota: Quota) -> bool {
    measure(scratch, quota).is_none()
}

fn stamp(folder: &Path) -> Option<Stamp> {
    let it = fs::metadata(folder).ok()?;
    Some((it.mode(), [it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()]))
}

/// `None` if the folder is overfull.
fn measure(scratch: &Path, quota: Quota) -> Option<Contents> {
    let mut contents = Contents::default();
    let mut folders = vec![scratch.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if hides_files(&error) => return None,
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            contents.files += 1;
            contents.bytes += metadata.blocks() * BLOCK;
            contents.has_program |= metadata.is_file() && metadata.mode() & 0o111 != 0;
            if contents.files > quota.files || contents.bytes > quota.disk.bytes {
                return None;
            }
            folders.extend(metadata.is_dir().then(|| entry.path()));
        }
    }
    Some(contents)
}

fn hides_files(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename)
}
