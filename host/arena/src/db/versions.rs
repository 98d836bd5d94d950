//! The versions of the entrants' bots, and which of them are in play.

use anyhow::{Context, Result};
use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};
use showdown_contest::columns::{Json, count, json, printable};
use showdown_contest::stats::Score;
use showdown_core::record::Record;

use super::connection::Db;
use super::entrants::{Entrant, EntrantId};
use crate::time::Time;

pub type VersionId = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Waiting,
    Building,
    Checking,
    /// It has passed its check, and is to play a ladder's champion.
    Challenging,
    Playing,
    Retired,
    Failed,
}

impl State {
    pub(crate) fn has_been_in_play(self) -> bool {
        matches!(self, Self::Playing | Self::Retired)
    }

    /// Whether it is on its way into play.
    pub fn is_pending(self) -> bool {
        !matches!(self, Self::Playing | Self::Retired | Self::Failed)
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone)]
pub struct Version {
    pub id: VersionId,
    pub entrant: Entrant,
    /// From 1, for each entrant.
    pub number: u32,
    pub time: Time,
    pub state: State,
    /// `None` for a bot that the organiser has added.
    pub upload: Option<Upload>,
    /// Of its snapshot, once it is built.
    pub digest: Option<String>,
    pub words: Vec<String>,
    /// Its number in a ladder's history.
    pub challenge: Option<u32>,
    pub score: Score,
}

#[derive(Clone)]
pub struct Upload {
    /// That of its file.
    pub name: String,
    pub digest: String,
}

impl Version {
    fn of(row: &Row) -> rusqlite::Result<Self> {
        // A digest becomes part of a path.
        let is_digest = |digest: &String| digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        let upload = row.get::<_, Option<String>>(13)?.map(|digest| {
            let name = printable(row, 6)?.replace('/', "_");
            Ok::<_, rusqlite::Error>(Upload {
                name,
                digest: Some(digest).filter(is_digest).unwrap_or_default(),
            })
        });
        Ok(Self {
            entrant: Entrant::of(row)?,
            id: row.get(2)?,
            number: row.get(3)?,
            time: row.get(4)?,
            state: json(row, 5)?,
            upload: upload.transpose()?,
            digest: row.get::<_, Option<String>>(7)?.filter(is_digest),
            words: json(row, 8)?,
            challenge: row.get(9)?,
            score: Score { wins: count(row, 10)?, losses: count(row, 11)?, draws: count(row, 12)? },
        })
    }

    /// Calls the players what the standings do, whatever names they gave.
    pub(crate) fn name_players(seats: [&Self; 2], record: &mut Record) {
        for (player, version) in record.result.players.iter_mut().zip(seats) {
            (player.name, player.bot) = (version.entrant.name.clone(), Some(version.label()));
        }
    }

    /// As in `ada v3`.
    pub fn label(&self) -> String {
        format!("{} v{}", self.entrant.name, self.number)
    }
}

impl Db<'_> {
    pub(super) fn versions(self, clauses: &str, values: impl Params) -> Result<Vec<Version>> {
        let sql = format!(
            "SELECT entrant, name, versions.id, number, time, json_quote(state), upload_name,
                digest, coalesce(words, '[]'), challenge, wins, losses, draws, upload_digest
            FROM versions JOIN entrants ON entrants.id = entrant {clauses}"
        );
        self.all(&sql, values, Version::of)
    }

    pub(crate) fn find_version(self, id: VersionId) -> Result<Option<Version>> {
        Ok(self.versions("WHERE versions.id = ?", [id])?.pop())
    }

    pub(crate) fn version(self, id: VersionId) -> Result<Version> {
        self.find_version(id)?.context("the arena's database lacks a version")
    }

    /// The newest first.
    pub(crate) fn versions_of(self, entrant: EntrantId) -> Result<Vec<Version>> {
        self.versions("WHERE entrant = ? ORDER BY number DESC", [entrant])
    }

    pub fn versions_in_play(self) -> Result<Vec<Version>> {
        self.versions("WHERE state = 'playing' ORDER BY versions.id", [])
    }

    pub(crate) fn version_in_play(self, entrant: EntrantId) -> Result<Option<Version>> {
        Ok(self.versions("WHERE entrant = ? AND state = 'playing'", [entrant])?.pop())
    }

    /// Of those that have played, the last to be retired first.
    pub(crate) fn retired_versions(self, most: u32) -> Result<Vec<Version>> {
        let clauses = "WHERE state = 'retired' AND wins + losses + draws > 0
            ORDER BY changed DESC, versions.id DESC LIMIT ?";
        self.versions(clauses, [most])
    }

    /// For each entrant with no version in play, the last that was.
    pub(crate) fn retired_bots(self) -> Result<Vec<Version>> {
        let clauses = "WHERE versions.id IN (
            SELECT (SELECT id FROM versions WHERE entrant = entrants.id AND +state = 'retired'
                ORDER BY changed DESC, id DESC LIMIT 1)
            FROM entrants WHERE id NOT IN (SELECT entrant FROM versions WHERE state = 'playing'))";
        self.versions(clauses, [])
    }

    /// A version that is waiting.
    pub(crate) fn add_version(self, entrant: EntrantId) -> Result<VersionId> {
        let sql = "INSERT INTO versions (entrant, number, time, state)
            SELECT ?1, coalesce(max(number), 0) + 1, ?2, 'waiting'
            FROM versions WHERE entrant = ?1";
        self.run(sql, (entrant, Time::now()))?;
        Ok(self.0.last_insert_rowid())
    }

    pub(crate) fn set_snapshot(self, id: VersionId, digest: &str, words: &[String]) -> Result<()> {
        self.run(
            "UPDATE versions SET digest = ?, words = ? WHERE id = ?",
            (digest, Json(words), id),
        )
    }

    /// Counts more of the disk against a version's entrant.
    pub(crate) fn add_bytes(self, id: VersionId, bytes: usize) -> Result<()> {
        self.run("UPDATE versions SET bytes = bytes + ? WHERE id = ?", (bytes as i64, id))
    }

    pub(crate) fn set_state(self, id: VersionId, state: State) -> Result<()> {
        let sql =
            "UPDATE versions SET state = ?, changed = (SELECT revision FROM arena) WHERE id = ?";
        self.run(sql, (state.to_string(), id))
    }

    /// It takes the place of its entrant's version in play.
    pub(crate) fn put_in_play(self, id: VersionId) -> Result<()> {
        self.take_out_of_play(self.version(id)?.entrant.id)?;
        self.set_state(id, State::Playing)
    }

    /// Gives the version that was in play.
    pub(crate) fn take_out_of_play(self, entrant: EntrantId) -> Result<Option<Version>> {
        let playing = self.version_in_play(entrant)?;
        playing.iter().try_for_each(|version| self.set_state(version.id, State::Retired))?;
        self.raise_revision().map(|()| playing)
    }
}
