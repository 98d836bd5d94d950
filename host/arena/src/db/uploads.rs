//! Versions on their way into play, and what counts against the limits.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use showdown_contest::columns::{Json, json};
use showdown_contest::intake::Details;

use super::connection::Db;
use super::entrants::EntrantId;
use super::versions::{State, Version, VersionId};
use crate::time::Time;

const PENDING: &str = "state IN ('waiting', 'building', 'checking', 'challenging')";

/// What an entrant is told of an upload. Only they and the organiser may read it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    #[serde(flatten)]
    pub details: Details,
    /// What `showdown check` printed.
    pub check: String,
    pub passed_check: bool,
    /// Why it did not get into play.
    pub error: Option<String>,
}

impl Db<'_> {
    pub(crate) fn set_upload(self, id: VersionId, name: &str, digest: &str) -> Result<()> {
        let sql = "UPDATE versions SET upload_name = ?, upload_digest = ? WHERE id = ?";
        self.run(sql, (name, digest, id))
    }

    /// The oldest first.
    pub(crate) fn pending_versions(self) -> Result<Vec<Version>> {
        self.versions(&format!("WHERE {PENDING} ORDER BY versions.id"), [])
    }

    /// One for each entrant that has any.
    pub(crate) fn newest_versions(self) -> Result<Vec<Version>> {
        self.versions("WHERE versions.id IN (SELECT max(id) FROM versions GROUP BY entrant)", [])
    }

    /// How many uploads came before this one and are not yet dealt with.
    pub(crate) fn pending_before(self, id: VersionId) -> Result<u32> {
        self.value(&format!("SELECT count(*) FROM versions WHERE {PENDING} AND id < ?"), [id])
    }

    /// Of one entrant, or of all.
    pub(crate) fn bytes_used(self, entrant: Option<EntrantId>) -> Result<u64> {
        let all = "SELECT coalesce(sum(bytes), 0) FROM versions";
        let bytes = match entrant {
            Some(entrant) => self.value(&format!("{all} WHERE entrant = ?"), [entrant]),
            None => self.value(all, []),
        };
        bytes.map(i64::unsigned_abs)
    }

    /// The times of the entrant's uploads after `since`, the oldest first.
    pub(crate) fn upload_times(self, entrant: EntrantId, since: Time) -> Result<Vec<Time>> {
        let sql = "SELECT time FROM versions
            WHERE entrant = ? AND upload_name IS NOT NULL AND time > ? ORDER BY time";
        self.all(sql, (entrant, since), |row| row.get(0))
    }

    pub(crate) fn report(self, id: VersionId) -> Result<Report> {
        let stored =
            self.first("SELECT json FROM reports WHERE version = ?", [id], |row| json(row, 0));
        Ok(stored?.unwrap_or_default())
    }

    pub(crate) fn change_report(
        self,
        id: VersionId,
        change: impl FnOnce(&mut Report),
    ) -> Result<()> {
        let mut report = self.report(id)?;
        change(&mut report);
        self.run("INSERT OR REPLACE INTO reports VALUES (?, ?)", (id, Json(report)))
    }

    /// It leaves the entrant's version in play as it is.
    pub(crate) fn fail(self, id: VersionId, error: &str) -> Result<()> {
        self.change_report(id, |report| report.error = Some(error.into()))?;
        self.set_state(id, State::Failed)
    }
}
