//! The names in an arena.

use anyhow::{Result, ensure};
use rusqlite::Row;
use showdown_contest::columns::printable;
use showdown_contest::ladder::Owner;
use showdown_core::error::UsageError;
use showdown_core::text;

use super::connection::Db;
use crate::refusal::Refusal;

/// The time that ratings take grows with the cube of this.
const MOST_ENTRANTS: i64 = 1000;

pub type EntrantId = i64;

#[derive(Clone)]
pub struct Entrant {
    pub id: EntrantId,
    pub name: String,
}

impl Entrant {
    /// From the first two columns.
    pub(super) fn of(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { id: row.get(0)?, name: printable(row, 1)? })
    }

    /// Its name, as a ladder knows it.
    pub(crate) fn owner(&self) -> Result<Owner> {
        self.name.parse().map_err(anyhow::Error::msg)
    }
}

impl Db<'_> {
    /// The entrant that a user has named.
    pub fn entrant_named(self, name: &Owner) -> Result<Entrant> {
        if let Some(entrant) = self.find_entrant(name)? {
            return Ok(entrant);
        }
        let (name, all) = (name.to_string(), self.entrants()?);
        let nearest = all.iter().map(|it| (text::typos(&name, &it.name), &it.name)).min();
        let remedy = match nearest.filter(|(typos, near)| *typos <= near.len().div_ceil(3)) {
            Some((_, near)) => format!("did you mean {}?", text::quote(near)),
            None => "`showdown arena show` lists the bots".into(),
        };
        Err(UsageError::new(format!("the arena has no {}", text::quote(&name)), remedy).into())
    }

    /// By name.
    pub(crate) fn entrants(self) -> Result<Vec<Entrant>> {
        self.all("SELECT id, name FROM entrants ORDER BY folded", [], Entrant::of)
    }

    pub(crate) fn entrant(self, id: EntrantId) -> Result<Option<Entrant>> {
        self.first("SELECT id, name FROM entrants WHERE id = ?", [id], Entrant::of)
    }

    pub(crate) fn find_entrant(self, name: &Owner) -> Result<Option<Entrant>> {
        self.first("SELECT id, name FROM entrants WHERE folded = ?", [name.folded()], Entrant::of)
    }

    pub(crate) fn find_or_add_entrant(self, name: &Owner) -> Result<Entrant> {
        if let Some(entrant) = self.find_entrant(name)? {
            return Ok(entrant);
        }
        ensure!(
            self.value::<i64>("SELECT count(*) FROM entrants", [])? < MOST_ENTRANTS,
            Refusal::new(
                format!("an arena has room for {MOST_ENTRANTS} names"),
                "use a name again, or make another arena"
            )
        );
        let sql = "INSERT INTO entrants (folded, name) VALUES (?, ?)";
        self.run(sql, [name.folded(), name.to_string()])?;
        Ok(Entrant { id: self.0.last_insert_rowid(), name: name.to_string() })
    }
}
