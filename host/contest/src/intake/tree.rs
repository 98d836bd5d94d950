//! A submission's files, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use showdown_core::limited;
use showdown_core::text::{self, quote};
use showdown_runner::snapshot::{self, MAX_BYTES, MAX_ENTRIES, is_clutter};

use super::refusal::Refusal;
use super::{kinds, paths};

pub const LONGEST_PATH: usize = 1024;
/// What cargo keeps in `target/release` beside the program.
pub const CARGO_LEFTOVERS: [&str; 5] = [".fingerprint", "build", "deps", "examples", "incremental"];
/// They work only on the machine where they were made.
const PYTHON_ENVIRONMENTS: [&str; 2] = [".venv", "venv"];
/// The age that compiled files get, so that `make` never takes one for newer than its source.
const AGE_OF_COMPILED: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub struct Tree {
    pub files: BTreeMap<String, Vec<u8>>,
    /// A build may count on an empty one.
    folders: BTreeSet<String>,
}

/// What one submission has unpacked to so far, with all its archives.
#[derive(Default)]
pub struct Budget {
    bytes: u64,
    entries: u64,
}

pub enum Entry<R> {
    Folder,
    /// Its target, from the link's own folder.
    Link(String),
    File {
        size: u64,
        content: R,
    },
}

/// Collects the entries of one folder or archive.
pub struct TreeBuilder<'a> {
    tree: Tree,
    links: BTreeMap<String, String>,
    budget: &'a mut Budget,
}

impl Budget {
    fn spend(&mut self, path: &str, bytes: u64) -> Result<(), Refusal> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes <= MAX_BYTES && self.entries <= MAX_ENTRIES {
            return Ok(());
        }
        let (size, files) = (MAX_BYTES >> 20, text::count(MAX_ENTRIES, "file"));
        Err(Refusal::new(
            format!("with {} it is over the limit of {size} MiB in {files}", quote(path)),
            "hand in only what the bot needs",
        ))
    }
}

impl<'a> TreeBuilder<'a> {
    pub fn new(budget: &'a mut Budget) -> Self {
        Self { tree: Tree::default(), links: BTreeMap::new(), budget }
    }

    /// `given` is the entry's path as the submission spells it. Nothing is read past the limit.
    pub fn add(&mut self, given: &str, entry: Entry<impl Read>) -> Result<(), Refusal> {
        let refuse = |what| {
            Refusal::new(
                format!("{} {what}", quote(given)),
                "pack only the bot's own files, by their paths within its folder",
            )
        };
        if given.len() > LONGEST_PATH || given.contains('\0') {
            return Err(refuse("is no path that a file can have"));
        }
        let path = paths::resolve("", given).ok_or_else(|| refuse("climbs out of its folder"))?;
        if is_ignored(&path) {
            return Ok(());
        }
        let size = if let Entry::File { size, .. } = entry { size } else { 0 };
        self.budget.spend(&path, size)?;
        match entry {
            Entry::Folder => drop(self.tree.folders.insert(path)),
            Entry::Link(target) => {
                let target = paths::resolve(paths::parent(&path), &target);
                let target =
                    target.ok_or_else(|| refuse("is a link that leads out of its folder"))?;
                self.links.insert(path, target);
            }
            Entry::File { .. } if path.is_empty() => {
                return Err(refuse("is a file without a name"));
            }
            Entry::File { content, .. } => {
                // Reading on to the end is what checks a checksum.
                let content =
                    limited::head(content, size + 1).map_err(|why| unreadable(&path, why))?;
                if content.len() as u64 != size {
                    return Err(unreadable(&path, "it has another size than it says"));
                }
                self.tree.files.insert(path, content);
            }
        }
        Ok(())
    }

    /// Adds a file or folder from the disk at `place`, but for what is `left_out`. A link is
    /// followed only if it is `source` itself.
    pub fn add_from_disk(
        &mut self,
        source: &Path,
        place: &str,
        left_out: &[PathBuf],
    ) -> Result<(), Refusal> {
        let source = source.canonicalize().map_err(|why| unreadable(place, why))?;
        let mut waiting = vec![(source.clone(), place.to_owned())];
        while let Some((file, path)) = waiting.pop() {
            let fail = |why| unreadable(&path, why);
            let metadata = file.symlink_metadata().map_err(fail)?;
            if metadata.is_symlink() {
                let target = decode(fs::read_link(&file).map_err(fail)?.as_os_str());
                self.add(&path, Entry::<File>::Link(target))?;
            } else if metadata.is_file() {
                let content = File::open(&file).map_err(fail)?;
                self.add(&path, Entry::File { size: metadata.len(), content })?;
            } else if metadata.is_dir() {
                self.add(&path, Entry::<File>::Folder)?;
                for entry in fs::read_dir(&file).map_err(fail)? {
                    let entry = entry.map_err(fail)?;
                    let inner = paths::join(&path, &decode(&entry.file_name()));
                    if !is_ignored(&inner) && !left_out.contains(&entry.path()) {
                        waiting.push((entry.path(), inner));
                    }
                }
            }
        }
        Ok(())
    }

    /// Each link gives way to a copy of the files that it leads to, so none reaches the disk.
    pub fn finish(mut self) -> Result<Tree, Refusal> {
        let mut copies = Vec::new();
        for (link, target) in &self.links {
            let chain = std::iter::successors(Some(target), |&target| self.links.get(target));
            let target = chain.take(8).last().unwrap_or(target);
            let file = self.tree.files.get(target).map(|content| ("", content));
            for (inner, content) in file.into_iter().chain(self.tree.below(target)) {
                self.budget.spend(link, content.len() as u64)?;
                copies.push((paths::join(link, inner), content.clone()));
            }
        }
        self.tree.files.extend(copies);
        Ok(self.tree)
    }
}

impl Tree {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// The files in `folder` at any depth, by their paths from there.
    pub fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a Vec<u8>)> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from = self.files.range(start..);
        from.map_while(move |(path, content)| Some((paths::below(folder, path)?, content)))
    }

    /// Takes in the files of `other`, in `folder`. They replace any of the same path.
    pub fn merge(&mut self, folder: &str, other: Self) {
        self.folders.extend(other.folders.iter().map(|path| paths::join(folder, path)));
        let files = other.files.into_iter();
        self.files.extend(files.map(|(path, content)| (paths::join(folder, &path), content)));
    }

    /// Does nothing if `new` is taken, and says whether it has renamed the file.
    pub fn rename(&mut self, old: &str, new: &str) -> bool {
        let content = if self.files.contains_key(new) { None } else { self.files.remove(old) };
        content.map(|content| self.files.insert(new.into(), content)).is_some()
    }

    /// The SHA-256 of the paths and contents, in hexadecimal. Dates and modes do not count, since
    /// each way of downloading gives others.
    pub fn digest(&self) -> String {
        digest_of(self.files.iter().flat_map(|(path, content)| [path.as_bytes(), content]))
    }

    /// `folder` must be new. What looks like a program gets the run bit.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let parents = self.paths().map(paths::parent);
        for inner in parents.chain(self.folders.iter().map(String::as_str)) {
            fs::create_dir_all(folder.join(inner))?;
        }
        for (path, content) in &self.files {
            let is_compiled = snapshot::is_compiled(content);
            let may_run = is_compiled || kinds::has_shebang(content) || path.ends_with(".sh");
            let mode = if may_run { 0o755 } else { 0o644 };
            let mut file =
                File::options().write(true).create_new(true).mode(mode).open(folder.join(path))?;
            file.write_all(content)?;
            if is_compiled || ["a", "jar", "o"].contains(&&*paths::extension(path)) {
                file.set_modified(SystemTime::now() - AGE_OF_COMPILED)?;
            }
        }
        Ok(())
    }
}

pub fn digest_of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn decode(name: &std::ffi::OsStr) -> String {
    text::decode(name.as_bytes()).into_owned()
}

pub fn unreadable(path: &str, why: impl std::fmt::Display) -> Refusal {
    let what = if path.is_empty() { "it".into() } else { quote(path) };
    let cause = format!("cannot read {what}: {}", text::shorten(&why.to_string(), 200));
    Refusal::new(cause, "hand it in again, as plain files or as a zip without a password")
}

fn is_ignored(path: &str) -> bool {
    let parts: Vec<_> = path.split('/').collect();
    let is_leftover = |parts: &[&str]| matches!(parts, ["target", "debug" | "release", inner] if CARGO_LEFTOVERS.contains(inner));
    parts.iter().any(|part| is_clutter(part) || PYTHON_ENVIRONMENTS.contains(part))
        || parts.windows(3).any(is_leftover)
}
