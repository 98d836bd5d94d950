//! The matches that are kept to be watched.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use showdown_contest::columns::{count, json};
use showdown_core::record::Record;

use super::connection::Db;
use super::versions::{Version, VersionId};
use crate::time::Time;

/// For each version and kind.
const MOST_KEPT: i64 = 5;
/// Quick bots would otherwise replace a replay before anybody could follow the link to it.
const REPLACEMENT_GAP: Duration = Duration::from_secs(600);
const MOST_BYTES: usize = 4 << 20;

/// Why a match is of interest to one of its bots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplayKind {
    Fault,
    Lost,
    Drew,
    Won,
}

impl ReplayKind {
    pub(crate) fn of(record: &Record, seat: usize) -> Self {
        match [seat, 1 - seat].map(|seat| record.result.winners.contains(seat)) {
            _ if !record.result.players[seat].faults.is_empty() => Self::Fault,
            [true, false] => Self::Won,
            [false, true] => Self::Lost,
            _ => Self::Drew,
        }
    }
}

impl std::fmt::Display for ReplayKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// A match that may be kept for the version in `seat`.
pub struct NewReplay {
    pub versions: [VersionId; 2],
    pub seat: usize,
    pub record: Arc<Record>,
}

pub struct KeptReplay {
    pub id: i64,
    pub kind: ReplayKind,
    pub seat: usize,
    pub opponent: Version,
    pub turns: u32,
}

impl Db<'_> {
    /// Says whether it was kept.
    pub(crate) fn offer_replay(self, replay: &NewReplay) -> Result<bool> {
        let NewReplay { versions, seat, ref record } = *replay;
        let (version, kind) = (versions[seat], ReplayKind::of(record, seat).to_string());
        let is_wanted =
            "SELECT count(*) < ? OR max(time) <= ? FROM replays WHERE version = ? AND kind = ?";
        let now = Time::now();
        if !self.value(is_wanted, (MOST_KEPT, now.minus(REPLACEMENT_GAP), version, &kind))? {
            return Ok(false);
        }
        let line = serde_json::to_string(&**record)?;
        if line.len() > MOST_BYTES {
            return Ok(false);
        }
        let (opponent, turns, bytes) = (versions[1 - seat], record.result.turns, line.len() as i64);
        self.run(
            "INSERT INTO replays (version, kind, time, seat, opponent, turns, bytes, record)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (version, &kind, now, seat as i64, opponent, turns, bytes, line),
        )?;
        self.run(
            "DELETE FROM replays WHERE id IN (SELECT id FROM replays WHERE version = ? AND kind = ?
                ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (version, kind, MOST_KEPT),
        )?;
        Ok(true)
    }

    /// Drops replays until they are within their limit: those of retired versions first, and the
    /// oldest first.
    pub fn limit_replays(self) -> Result<()> {
        let total: i64 = self.value("SELECT coalesce(sum(bytes), 0) FROM replays", [])?;
        let limit = self.settings()?.limits.replay_disk.bytes;
        let Some(mut excess @ 1..) = total.unsigned_abs().checked_sub(limit) else { return Ok(()) };
        let sql =
            "SELECT replays.id, replays.bytes FROM replays JOIN versions ON versions.id = version
            ORDER BY state = 'playing', replays.id";
        for (id, bytes) in self.all(sql, [], |row| Ok((row.get::<_, i64>(0)?, count(row, 1)?)))? {
            self.run("DELETE FROM replays WHERE id = ?", [id])?;
            excess = excess.saturating_sub(bytes);
            if excess == 0 {
                break;
            }
        }
        Ok(())
    }

    /// With the versions in the order of their seats.
    pub(crate) fn replay(self, id: i64) -> Result<Option<([Version; 2], Record)>> {
        let sql = "SELECT iif(seat, opponent, version), iif(seat, version, opponent), record
            FROM replays WHERE id = ?";
        let stored = self.first(sql, [id], |row| Ok((row.get(0)?, row.get(1)?, json(row, 2)?)))?;
        let Some((first, second, record)) = stored else { return Ok(None) };
        Ok(Some(([self.version(first)?, self.version(second)?], record)))
    }

    /// Faults and losses first, and then the newest first.
    pub(crate) fn replays_of(self, version: VersionId) -> Result<Vec<KeptReplay>> {
        let sql = "SELECT id, json_quote(kind), seat, opponent, turns FROM replays
            WHERE version = ? ORDER BY id DESC";
        let rows = self.all(sql, [version], |row| {
            Ok((row.get(0)?, json(row, 1)?, row.get::<_, u8>(2)?, row.get(3)?, row.get(4)?))
        })?;
        let replays = rows.into_iter().map(|(id, kind, seat, opponent, turns)| {
            Ok(KeptReplay { id, kind, seat: seat.into(), opponent: self.version(opponent)?, turns })
        });
        let mut replays = replays.collect::<Result<Vec<_>>>()?;
        replays.sort_by_key(|replay| replay.kind);
        Ok(replays)
    }
}
