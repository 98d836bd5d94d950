//! The database of a run whose results are a few totals: each commit replaces the last.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rusqlite::OptionalExtension;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use showdown_core::error::UsageError;
use showdown_core::record::RecordFile;
use showdown_core::reporter::Reporter;
use showdown_core::text::{self, quote};
use showdown_runner::snapshot::{Exclusions, Snapshot};
use showdown_runner::spec::BotSpec;

use crate::db_writer::{DbWriter, Pace};
use crate::store::{Access, Format, Store};
use crate::terms::{Terms, change};

pub(crate) const SCHEMA: &str = include_str!("checkpoint.sql");

/// All that decides a run's matches, and so must be the same when it goes on.
#[derive(Serialize, Deserialize)]
pub struct RunConfig {
    pub terms: Terms,
    /// The recorded moves with which each match begins.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub position: String,
    pub seed: u64,
    /// The command's own, by name, as they would be typed. One that is not given is absent.
    pub options: BTreeMap<String, String>,
    pub bots: Vec<BotDigest>,
}

#[derive(Serialize, Deserialize)]
pub struct BotDigest {
    words: Vec<String>,
    /// Of its words and files.
    digest: String,
}

pub struct Checkpoint {
    store: Store,
    format: &'static Format,
}

impl BotDigest {
    pub fn of(bot: &BotSpec, exclusions: &Exclusions) -> Result<Self, UsageError> {
        let digest = Snapshot::take_without_clutter(&bot.origin, exclusions)?.digest();
        Ok(Self { words: bot.origin.words.clone(), digest })
    }
}

impl RunConfig {
    /// Names the first thing that has changed since `old`.
    fn difference_from(&self, old: &Self) -> Option<String> {
        let option = |name: &String| {
            let [old, new] = [old, self].map(|it| it.options.get(name).map_or("none", |it| it));
            change(name, old, new).map(|difference| text::printable(&difference))
        };
        let mut bots = self.bots.iter().zip(&old.bots);
        (self.terms.difference_from(&old.terms))
            .or_else(|| (self.position != old.position).then(|| "the position has changed".into()))
            .or_else(|| change("--seed", old.seed, self.seed))
            .or_else(|| old.options.keys().chain(self.options.keys()).find_map(option))
            .or_else(|| change("the number of bots", old.bots.len(), self.bots.len()))
            .or_else(|| {
                let (_, old) = bots.find(|(new, old)| new.digest != old.digest)?;
                Some(format!("the bot {} has changed", quote(&old.words.join(" "))))
            })
    }
}

impl Checkpoint {
    /// Opens or creates the file, and has it alone until it is dropped.
    pub fn lock(path: &Path, format: &'static Format, reporter: Reporter) -> Result<Self> {
        let mut store = Store::open(path, format, Access::WriteOrCreate, reporter)?;
        store.lock()?;
        Ok(Self { store, format })
    }

    /// The state that the file holds, unless it is new. `config` takes over the stored seed unless
    /// one was `typed`, and is refused if it then differs from the stored one.
    pub fn resume<State: DeserializeOwned>(
        &mut self,
        config: &mut RunConfig,
        typed_seed: Option<u64>,
        is_sound: impl Fn(&State) -> bool,
    ) -> Result<Option<State>> {
        let (noun, path) = (self.format.noun, self.store.path().to_owned());
        let damaged = |what: &str| self.format.damaged(&path, what);
        let query = "SELECT config, state FROM checkpoint";
        let row = self.store.read()?.query_row(query, [], |row| <(String, String)>::try_from(row));
        let Some((stored, state)) = row.optional()? else { return Ok(None) };
        let stored: RunConfig =
            serde_json::from_str(&stored).map_err(|error| damaged(&error.to_string()))?;
        config.seed = typed_seed.unwrap_or(stored.seed);
        if let Some(difference) = config.difference_from(&stored) {
            let remedy = "undo that, or begin another run with a new --db";
            Err(UsageError::new(format!("since the {noun} began, {difference}"), remedy))?;
        }
        let state = serde_json::from_str(&state).map_err(|error| damaged(&error.to_string()))?;
        if !is_sound(&state) {
            Err(damaged("its results do not fit the run"))?;
        }
        Ok(Some(state))
    }

    pub fn into_writer<State: Serialize + Send + 'static>(
        self,
        config: &RunConfig,
        records: Option<&RecordFile>,
    ) -> Result<DbWriter<Self, State>> {
        let config = serde_json::to_string(config)?;
        DbWriter::start(self, records, move |checkpoint, states| {
            let (state, transaction) =
                (serde_json::to_string(&states.last())?, checkpoint.store.write()?);
            let statement = "REPLACE INTO checkpoint (rowid, config, state) VALUES (1, ?, ?)";
            transaction.execute(statement, [&config, &state])?;
            transaction.commit()?;
            // Results that come sooner than the disk takes them are cheap to play again.
            Ok(if states.len() > 1 { Pace::Pause } else { Pace::GoOn })
        })
    }
}
