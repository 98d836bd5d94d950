//! The folder beside a ladder. It holds only copies, which are made again when they are missing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Standings;
use crate::entrant::Snapshot;

/// So much of a champion's digest is in the name of its folder.
const DIGITS: usize = 12;

pub struct Annex(PathBuf);

impl Annex {
    pub fn beside(ladder: &Path) -> Self {
        Self(ladder.with_added_extension("files"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where the bots of a challenge play.
    pub fn ring(&self) -> PathBuf {
        self.0.join("ring")
    }

    /// Lays out the champion's code and the records, and notes where they are. A reader who may
    /// not write beside the ladder gets them in a temporary folder.
    pub fn exhibit(&self, standings: &mut Standings) -> Result<()> {
        exhibit_in(&self.0, standings).or_else(|_| {
            let spare = TempDir::with_prefix("showdown-ladder-")
                .context("cannot copy the champion's code beside the ladder or to TMPDIR")?;
            exhibit_in(&std::path::absolute(spare.keep())?, standings)
        })
    }
}

fn exhibit_in(annex: &Path, standings: &mut Standings) -> Result<()> {
    if let Some(champion) = standings.champion.as_mut().filter(|it| !it.bot.archive.is_empty()) {
        let folder = annex.join(format!("champion-{}", &champion.digest[..DIGITS]));
        if !champion.bot.is_unpacked_in(&folder) {
            put_code(&champion.bot, &folder, annex)?;
        }
        champion.code = Some(folder.display().to_string());
    }
    for challenge in &mut standings.challenges {
        let file = annex.join(format!("challenge-{}.jsonl", challenge.number));
        if !fs::read(&file).is_ok_and(|content| content == challenge.line.as_bytes()) {
            let draft = drafts(annex)?;
            fs::write(draft.path().join("new"), &challenge.line)?;
            fs::rename(draft.path().join("new"), &file)?;
        }
        challenge.record = file.display().to_string();
    }
    Ok(())
}

/// Other commands may be doing the same, and none of them may find half a copy.
fn put_code(bot: &Snapshot, folder: &Path, annex: &Path) -> Result<()> {
    let draft = drafts(annex)?;
    let (new, old) = (draft.path().join("new"), draft.path().join("old"));
    bot.unpack(&new)?;
    if folder.exists() && !bot.is_unpacked_in(folder) {
        fs::rename(folder, old)?;
    }
    match fs::rename(new, folder) {
        Err(_) if bot.is_unpacked_in(folder) => Ok(()),
        renamed => Ok(renamed?),
    }
}

fn drafts(annex: &Path) -> Result<TempDir> {
    fs::create_dir_all(annex)?;
    Ok(TempDir::new_in(annex)?)
}
