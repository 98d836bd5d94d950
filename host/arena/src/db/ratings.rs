//! Each version's rating over time.

use anyhow::Result;
use rusqlite::Row;
use serde::Serialize;
use showdown_contest::columns::count;

use super::connection::Db;
use super::entrants::EntrantId;
use super::versions::VersionId;
use crate::time::Time;

#[derive(Clone, Copy, Serialize)]
pub struct RatingPoint {
    #[serde(skip)]
    pub version: VersionId,
    /// Those that the version had played by then.
    pub games: u64,
    pub time: Time,
    pub rating: f64,
    pub rating_error: f64,
}

impl RatingPoint {
    fn of(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            version: row.get(0)?,
            games: count(row, 1)?,
            time: row.get(2)?,
            rating: row.get(3)?,
            rating_error: row.get(4)?,
        })
    }
}

impl Db<'_> {
    pub(crate) fn add_rating(self, point: &RatingPoint) -> Result<()> {
        let RatingPoint { version, games, time, rating, rating_error } = *point;
        let sql = "INSERT OR IGNORE INTO ratings VALUES (?, ?, ?, ?, ?)";
        self.run(sql, (version, games.cast_signed(), time, rating, rating_error))
    }

    pub(crate) fn last_rating(self, version: VersionId) -> Result<Option<RatingPoint>> {
        let sql = "SELECT * FROM ratings WHERE version = ? ORDER BY games DESC LIMIT 1";
        self.first(sql, [version], RatingPoint::of)
    }

    /// Of all the entrant's versions, the oldest first.
    pub(crate) fn ratings_of(self, entrant: EntrantId) -> Result<Vec<RatingPoint>> {
        let sql = "SELECT ratings.* FROM ratings JOIN versions ON versions.id = version
            WHERE entrant = ? ORDER BY ratings.time, version, games";
        self.all(sql, [entrant], RatingPoint::of)
    }
}
