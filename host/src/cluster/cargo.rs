//! The files that every Dask worker gets: this program, and each bot's snapshot.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::entrant::{Bounds, Entrant, Origin, Snapshot, Transport};
use crate::error::Refusal;
use crate::games::AnyGame;
use crate::{sys, text};

/// The scheduler and every worker hold the bots' files in memory.
const MOST_BYTES: usize = 1 << 30;
/// The driver knows the program by this name.
const PROGRAM: &str = "showdown";

/// How to find a bot among the files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shipped {
    digest: String,
    words: Vec<String>,
    has_files: bool,
    /// What results and messages call the bot, which must not depend on where it plays.
    label: String,
    first_word: Option<String>,
    paths: Vec<String>,
}

/// The bots that have been packed.
#[derive(Default)]
pub struct Manifest {
    pub bots: Vec<Shipped>,
    places: HashMap<(PathBuf, Vec<String>), usize>,
}

impl Manifest {
    /// Gives the files too, by name.
    pub fn pack(
        cast: &[(&Entrant, &Origin)],
        bounds: &Bounds,
    ) -> Result<(Self, BTreeMap<String, Vec<u8>>)> {
        let (mut manifest, mut files) = (Self::default(), BTreeMap::new());
        for &(entrant, portable) in cast {
            let snapshot = Snapshot::take(portable, bounds)?;
            let bot = Shipped {
                digest: snapshot.digest(),
                words: snapshot.words,
                has_files: !snapshot.archive.is_empty(),
                label: entrant.label.clone(),
                paths: paths_in_json(entrant),
                first_word: match &entrant.transport {
                    Transport::InProcess(code) => Some(code.word.clone()),
                    Transport::Process(_) => None,
                },
            };
            files.extend(bot.has_files.then(|| (bot.archive_name(), snapshot.archive)));
            if files.values().map(Vec::len).sum::<usize>() > MOST_BYTES {
                bail!(Refusal::new(
                    format!("the bots are over the limit of {} GiB for --dask", MOST_BYTES >> 30),
                    "move out what they do not need, or use --shard with a shared disk",
                ));
            }
            manifest.places.insert(identity(entrant), manifest.bots.len());
            manifest.bots.push(bot);
        }
        let program = sys::own_program().and_then(fs::read).context("cannot read this program")?;
        files.insert(PROGRAM.into(), program);
        Ok((manifest, files))
    }

    pub fn place_of(&self, entrant: &Entrant) -> Result<usize> {
        self.places.get(&identity(entrant)).copied().context("a bot is missing from the cast")
    }
}

fn identity(Entrant { origin, .. }: &Entrant) -> (PathBuf, Vec<String>) {
    (origin.folder.clone(), origin.words.clone())
}

/// The paths of a bot's files as the bot itself sees them, escaped for a JSON string.
fn paths_in_json(entrant: &Entrant) -> Vec<String> {
    let paths = entrant.origin.files.iter().map(|file| {
        let folder = file.path.canonicalize().ok().filter(|path| path.is_dir());
        let quoted = json!(folder.as_ref().unwrap_or(&file.path).to_string_lossy()).to_string();
        quoted[1..quoted.len() - 1].into()
    });
    paths.collect()
}

impl Shipped {
    /// Makes a traceback in `json` name the user's files, not those of the short-lived `copy`.
    pub fn restore_paths(&self, copy: &Entrant, json: String) -> String {
        let pairs = paths_in_json(copy).into_iter().zip(&self.paths);
        pairs.fold(json, |json, (here, at_home)| json.replace(&here, at_home))
    }

    /// Finds the bot on a worker that keeps the files in `store`, an absolute path.
    pub fn enter(&self, store: &Path, game: &dyn AnyGame) -> Result<Entrant> {
        let folder = store.join(&self.digest);
        let found = self
            .unpack(store, &folder)
            .and_then(|()| Ok(Entrant::resolve(&self.words, &folder, game)?));
        let mut entrant =
            found.with_context(|| format!("cannot start {}", text::quote(&self.label)))?;
        if let (Transport::InProcess(code), Some(word)) = (&mut entrant.transport, &self.first_word)
        {
            code.word.clone_from(word);
        }
        Ok(Entrant { label: self.label.clone(), ..entrant })
    }

    /// Other parcels may be doing the same, so the folder appears whole or not at all.
    fn unpack(&self, store: &Path, folder: &Path) -> Result<()> {
        if folder.exists() {
            return Ok(());
        }
        let draft = tempfile::tempdir_in(store)?;
        if self.has_files {
            let archive = fs::read(store.join(self.archive_name()))?;
            Snapshot { words: Vec::new(), archive }.unpack(draft.path())?;
        }
        match fs::rename(&draft, folder) {
            Err(_) if folder.exists() => Ok(()),
            renamed => Ok(renamed?),
        }
    }

    fn archive_name(&self) -> String {
        format!("{}.tar", self.digest)
    }
}
