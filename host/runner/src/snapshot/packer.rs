//! Packs files so that the same content always gives the same bytes.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use showdown_core::error::UsageError;
use showdown_core::{limited, text};
use tar::{Builder, EntryType, Header};

pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_ENTRIES: u64 = 20_000;
/// Python writes this whenever a bot runs, and makes it again when it is missing.
const CACHE: &str = "__pycache__";
const RUNNABLE: u32 = 0o755;
const PLAIN: u32 = 0o644;

/// What a snapshot must not take in.
#[derive(Default)]
pub struct Exclusions {
    /// What may lie in the bot's folder without being the bot's, such as the store that the
    /// snapshot goes into. The paths are absolute and without links.
    pub left_out: Vec<PathBuf>,
    /// A link must not get a bot in the sandbox a copy of what it may not read.
    pub sandboxed: bool,
}

/// Says of an entry of a folder, by its own path even if it is a link, whether to pass it over.
pub type Skips = fn(&Path) -> bool;

pub struct Packer<'a> {
    builder: Builder<Vec<u8>>,
    exclusions: &'a Exclusions,
    /// The folders that are being packed, outermost first: where each is, and where it goes.
    open: Vec<(PathBuf, PathBuf)>,
    skips: Skips,
    bytes: u64,
    entries: u64,
}

impl<'a> Packer<'a> {
    pub fn new(exclusions: &'a Exclusions, skips: Skips) -> Self {
        let builder = Builder::new(Vec::new());
        Self { builder, exclusions, open: Vec::new(), skips, bytes: 0, entries: 0 }
    }

    /// Adds a file, or a folder with all that it holds. Pipes, sockets and devices are passed over.
    pub fn add(&mut self, source: &Path, place: &Path) -> Result<(), UsageError> {
        let fail = |why| unreadable(source, &why);
        let metadata = source.metadata().map_err(fail)?;
        if metadata.is_dir() {
            self.count(source, 0)?;
            let mut header = header(EntryType::Directory, RUNNABLE, 0);
            self.builder.append_data(&mut header, place, io::empty()).map_err(fail)?;
            self.add_contents(source, place)?;
        } else if metadata.is_file() {
            self.count(source, metadata.len())?;
            // The file may be written to meanwhile, and the header must give what was read.
            let content = limited::head_of_file(source, metadata.len()).map_err(fail)?;
            let mode = if metadata.permissions().mode() & 0o111 == 0 { PLAIN } else { RUNNABLE };
            let mut header = header(EntryType::Regular, mode, content.len());
            self.builder.append_data(&mut header, place, content.as_slice()).map_err(fail)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>, UsageError> {
        self.builder.into_inner().map_err(|why| unreadable(Path::new("the bot"), &why))
    }

    fn add_contents(&mut self, folder: &Path, place: &Path) -> Result<(), UsageError> {
        let names = fs::read_dir(folder).and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()
        });
        let mut names = names.map_err(|why| unreadable(folder, &why))?;
        names.retain(|name| !(self.skips)(&folder.join(name)));
        names.sort();
        self.open.push((folder.into(), place.into()));
        for name in names.iter().filter(|&name| name != CACHE) {
            let (source, place) = (folder.join(name), place.join(name));
            if source.is_symlink() {
                self.add_link(&source, &place)?;
            } else if !self.is_left_out(&source) {
                self.add(&source, &place)?;
            }
        }
        self.open.pop();
        Ok(())
    }

    /// A link stays one if it leads to something in the snapshot, or to an installed program, as
    /// in a Python environment. Any other gives way to a copy, since its target may change.
    fn add_link(&mut self, link: &Path, place: &Path) -> Result<(), UsageError> {
        let Some(target) = link.canonicalize().ok().filter(|path| !self.is_left_out(path)) else {
            return Ok(());
        };
        let inner = self.open.iter().find_map(|(folder, folder_place)| {
            let to_top: PathBuf = place.iter().skip(1).map(|_| "..").collect();
            Some(to_top.join(folder_place).join(target.strip_prefix(folder).ok()?))
        });
        let stays_outside = || self.exclusions.sandboxed || is_runtime(&target);
        let Some(kept) = inner.or_else(|| stays_outside().then(|| target.clone())) else {
            return self.add(&target, place);
        };
        self.count(link, 0)?;
        let mut header = header(EntryType::Symlink, RUNNABLE, 0);
        self.builder.append_link(&mut header, place, kept).map_err(|why| unreadable(link, &why))
    }

    fn is_left_out(&self, path: &Path) -> bool {
        self.exclusions.left_out.iter().any(|left_out| path.starts_with(left_out))
    }

    fn count(&mut self, source: &Path, bytes: u64) -> Result<(), UsageError> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes <= MAX_BYTES && self.entries <= MAX_ENTRIES {
            return Ok(());
        }
        Err(UsageError::new(
            format!(
                "with {}, the bot is over the limit of {} MiB in {}",
                text::quote(&source.to_string_lossy()),
                MAX_BYTES >> 20,
                text::count(MAX_ENTRIES, "file"),
            ),
            "move out what it does not need, such as build output, or name its program itself",
        ))
    }
}

/// An interpreter finds its library by its own place, so a copy of it would not work.
fn is_runtime(program: &Path) -> bool {
    let beside_a_library = |bin: &Path| bin.ends_with("bin") && bin.with_file_name("lib").is_dir();
    program.is_file() && program.parent().is_some_and(beside_a_library)
}

fn header(kind: EntryType, mode: u32, size: usize) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size as u64);
    header.set_uid(0);
    header.set_gid(0);
    header
}

pub fn unreadable(path: &Path, why: &io::Error) -> UsageError {
    UsageError::new(
        format!("cannot copy {}: {why}", text::quote(&path.to_string_lossy())),
        "all of a bot's files must be readable; check its permissions, or move it out",
    )
}
