//! A bot's files as they were at one moment, which can be unpacked and played anywhere.

mod clutter;
mod copy;
mod layout;
mod packer;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use showdown_core::error::UsageError;
use showdown_core::game::GameInfo;
use tar::Archive;

pub use clutter::{is_clutter, is_clutter_at};
pub use copy::is_compiled;
use layout::Layout;
pub use packer::{Exclusions, MAX_BYTES, MAX_ENTRIES};
use packer::{Packer, Skips};

use crate::run_dir::RunDir;
use crate::spec::{BotSpec, Origin};

#[derive(Clone)]
pub struct Snapshot {
    /// They name the bot when they are typed in the folder that `archive` is unpacked in.
    pub words: Vec<String>,
    /// A tar file without times or owners. It is empty if the bot has no files.
    pub archive: Vec<u8>,
}

impl Snapshot {
    pub fn take(origin: &Origin, exclusions: &Exclusions) -> Result<Self, UsageError> {
        Self::take_except(origin, exclusions, |_| false)
    }

    /// For telling whether a bot has changed: a new `.DS_Store` or a commit is no change.
    pub fn take_without_clutter(
        origin: &Origin,
        exclusions: &Exclusions,
    ) -> Result<Self, UsageError> {
        Self::take_except(origin, exclusions, is_clutter_at)
    }

    pub fn take_except(
        origin: &Origin,
        exclusions: &Exclusions,
        skips: Skips,
    ) -> Result<Self, UsageError> {
        let (layout, mut packer) = (Layout::of(origin)?, Packer::new(exclusions, skips));
        for (place, source) in &layout.sources {
            packer.add(source, place)?;
        }
        let archive = if layout.sources.is_empty() { Vec::new() } else { packer.finish()? };
        Ok(Self { words: layout.words, archive })
    }

    /// The SHA-256 of the words and files, in hexadecimal.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        hash.update((self.words.len() as u64).to_le_bytes());
        for word in &self.words {
            hash.update(word);
            hash.update([0]);
        }
        hash.update(&self.archive);
        hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Whether the two are one bot, whatever their files are called and however they were saved.
    pub fn is_copy_of(&self, other: &Self) -> io::Result<bool> {
        Ok(copy::is_copy([(&self.words, &self.files()?), (&other.words, &other.files()?)]))
    }

    /// The path and content of each file. A link's content is its target's path.
    pub fn files(&self) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
        let mut files = Vec::new();
        for entry in Archive::new(self.archive.as_slice()).entries()? {
            let mut entry = entry?;
            if !entry.header().entry_type().is_dir() {
                let mut content = entry.link_name_bytes().unwrap_or_default().into_owned();
                entry.read_to_end(&mut content)?;
                files.push((entry.path()?.into_owned(), content));
            }
        }
        Ok(files)
    }

    /// Writes the files into `folder`, and nothing outside it, whatever the archive holds.
    ///
    /// Another process may be doing the same, so the folder appears whole or not at all. One that
    /// is there already is kept.
    pub fn unpack(&self, folder: &Path) -> Result<()> {
        let unpack = || {
            let draft = RunDir::new_in(folder.parent().unwrap_or(folder))?;
            let whole = draft.path().join("bot");
            Archive::new(self.archive.as_slice()).unpack(&whole)?;
            fs::rename(whole, folder).or_else(|error| folder.exists().then_some(()).ok_or(error))
        };
        unpack().with_context(|| format!("cannot unpack a bot in {}", folder.display()))
    }

    /// Finds the bot in `folder`, an absolute path, where it has been unpacked.
    pub fn resolve(&self, folder: &Path, game: &GameInfo) -> Result<BotSpec, UsageError> {
        BotSpec::resolve(&self.words, folder, game.into())
    }

    /// Whether `folder` has every file, unchanged.
    pub fn is_unpacked_in(&self, folder: &Path) -> bool {
        let is_there = |mut entry: tar::Entry<&[u8]>| {
            let mut content = Vec::new();
            entry.read_to_end(&mut content)?;
            let is_file = entry.header().entry_type().is_file();
            io::Result::Ok(!is_file || fs::read(folder.join(entry.path()?))? == content)
        };
        let mut archive = Archive::new(self.archive.as_slice());
        archive
            .entries()
            .is_ok_and(|mut entries| entries.all(|entry| entry.and_then(is_there).unwrap_or(false)))
    }
}

#[cfg(test)]
mod tests;
