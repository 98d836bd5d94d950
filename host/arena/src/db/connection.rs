//! A view of the tables, and the one row that describes the arena.

use anyhow::{Context, Result};
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql};
use showdown_contest::columns::{Json, json};
use showdown_contest::store::Format;
use showdown_contest::terms::Terms;

use crate::settings::Settings;
use crate::time::Time;

pub const FORMAT: Format = Format {
    noun: "showdown arena",
    application_id: *b"SDar",
    version: 1,
    schema: include_str!("schema.sql"),
    remedy: Some(
        "name a folder that `showdown arena init` has made, on a local disk that you may write to",
    ),
};

/// The tables within one transaction.
#[derive(Clone, Copy)]
pub struct Db<'a>(pub(super) &'a Connection);

impl<'a> Db<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self(connection)
    }

    pub(crate) fn set_up(self, terms: &Terms, is_ladder: bool, settings: &Settings) -> Result<()> {
        let sql = "INSERT INTO arena (terms, is_ladder, settings) VALUES (?, ?, ?)";
        self.run(sql, (Json(terms), is_ladder, Json(settings)))
    }

    /// Also whether it is a ladder. `None` until it is set up.
    pub(crate) fn terms(self) -> Result<Option<(Terms, bool)>> {
        let sql = "SELECT terms, is_ladder FROM arena";
        self.first(sql, [], |row| Ok((json(row, 0)?, row.get(1)?)))
    }

    pub fn settings(self) -> Result<Settings> {
        self.value("SELECT settings FROM arena", []).map(|Json(settings)| settings)
    }

    pub fn change_settings(self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let mut settings = self.settings()?;
        change(&mut settings);
        self.run("UPDATE arena SET settings = ?", [Json(settings)])?;
        self.raise_revision()
    }

    /// It grows when the settings or the bots in play change, and not with results.
    pub(crate) fn revision(self) -> Result<i64> {
        self.value("SELECT revision FROM arena", [])
    }

    pub(crate) fn raise_revision(self) -> Result<()> {
        self.run("UPDATE arena SET revision = revision + 1", [])
    }

    pub(super) fn run(self, sql: &str, values: impl Params) -> Result<()> {
        self.0.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    pub(super) fn all<T>(
        self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }

    pub(super) fn first<T>(
        self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(values, read).optional()?)
    }

    /// For a query that always gives one value.
    pub(super) fn value<T: FromSql>(self, sql: &str, values: impl Params) -> Result<T> {
        self.first(sql, values, |row| row.get(0))?.context("the arena's database lacks a row")
    }
}

impl ToSql for Time {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(place)
    }
}

impl FromSql for Time {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}
