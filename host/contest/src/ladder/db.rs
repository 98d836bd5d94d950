//! The ladder's tables: all of its SQL, and none of its rules.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::types::{FromSql, Type};
use rusqlite::{Connection, OptionalExtension, Row};
use showdown_core::record::Record;
use showdown_core::text;
use showdown_runner::snapshot::Snapshot;

use super::owner::Owner;
use super::standings::{CurrentChampion, Outcome, OwnedBot, PastChallenge, Standings};
use super::terms::{LadderTerms, MAX_GAMES, Rules};
use crate::columns::{json, printable};
use crate::stats::Score;
use crate::terms::Terms;

/// The statements that make the tables.
pub const SCHEMA: &str = include_str!("schema.sql");

/// The folded owner of each try against the present champion.
const TRIES: &str = "
    SELECT folded FROM challenges JOIN owners ON owners.id = owner
    WHERE champion = (SELECT max(id) FROM champions)
    UNION ALL
    SELECT owner FROM abandoned_tries WHERE champion = (SELECT max(id) FROM champions)";

/// It reads the tables of version 1 too.
pub struct LadderDb<'a>(pub &'a Connection);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OwnerId(i64);

pub struct Champion {
    pub id: i64,
    pub owner_id: OwnerId,
    pub owner: String,
    pub name: String,
    pub bot: Snapshot,
}

pub struct NewChallenge<'a> {
    pub owner: OwnerId,
    pub name: &'a str,
    pub champion: i64,
    pub score: Score,
    pub reason: &'a str,
    pub seed: u64,
    pub is_seed_chosen: bool,
    pub records: &'a [Record],
}

impl LadderDb<'_> {
    pub fn terms(&self) -> Result<Option<LadderTerms>> {
        let query = "SELECT game, options, start_time, move_time, memory, sandbox, * FROM terms";
        let terms = self.0.query_row(query, [], |row| {
            let matches = Terms {
                game: printable(row, 0)?,
                options: json(row, 1)?,
                start_time: printable(row, 2)?,
                move_time: printable(row, 3)?,
                memory: row.get::<_, Option<String>>(4)?.as_deref().map(text::printable),
                sandbox: row.get(5)?,
                restart: added(row, "restart")?,
            };
            let rules = Rules {
                locked: added(row, "locked")?.unwrap_or(false),
                games: added(row, "games")?.unwrap_or(1),
                tries: added(row, "tries")?,
            };
            if !(1..=MAX_GAMES).contains(&rules.games) {
                return Err(damaged(0, "the number of matches in a challenge is out of range"));
            }
            Ok(LadderTerms { matches, rules })
        });
        Ok(terms.optional()?)
    }

    pub fn set_terms(&self, LadderTerms { matches, rules }: &LadderTerms) -> Result<()> {
        let Terms { game, options, start_time, move_time, memory, sandbox, restart } = matches;
        let (options, Rules { locked, games, tries }) = (options.to_string(), rules);
        self.insert(
            "terms (game, options, start_time, move_time, memory, sandbox, restart,
                locked, games, tries) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (game, options, start_time, move_time, memory, sandbox, restart, locked, games, tries),
        )
    }

    pub fn is_closed(&self) -> Result<bool> {
        Ok(self.0.query_row("SELECT count(*) > 0 FROM closing", [], |row| row.get(0))?)
    }

    pub fn close(&self) -> Result<()> {
        self.insert("closing DEFAULT VALUES", [])
    }

    pub fn find(&self, owner: &Owner) -> Result<Option<OwnerId>> {
        let query = "SELECT id FROM owners WHERE folded = ?";
        Ok(self.0.query_row(query, [owner.folded()], |row| row.get(0).map(OwnerId)).optional()?)
    }

    pub fn find_or_add_owner(&self, owner: &Owner) -> Result<OwnerId> {
        if let Some(id) = self.find(owner)? {
            return Ok(id);
        }
        self.insert("owners (folded, name) VALUES (?, ?)", [owner.folded(), owner.to_string()])?;
        Ok(OwnerId(self.0.last_insert_rowid()))
    }

    /// The owner's id as it was first written.
    pub fn name_of(&self, owner: OwnerId) -> Result<String> {
        let query = "SELECT name FROM owners WHERE id = ?";
        Ok(self.0.query_row(query, [owner.0], |row| printable(row, 0))?)
    }

    pub fn add_points(&self, owner: OwnerId, points: i32, reason: &str) -> Result<()> {
        self.insert("payments (owner, points, reason) VALUES (?, ?, ?)", (owner.0, points, reason))
    }

    pub fn champion(&self) -> Result<Option<Champion>> {
        let query =
            "SELECT champions.id, owner, owners.name, champions.name, words, archive, digest
            FROM champions JOIN owners ON owners.id = owner ORDER BY champions.id DESC LIMIT 1";
        let champion = self.0.query_row(query, [], |row| {
            let bot = Snapshot { words: json(row, 4)?, archive: row.get(5)? };
            if bot.digest() != row.get::<_, String>(6)? {
                return Err(damaged(6, "the champion's files do not match their digest"));
            }
            let (id, owner_id) = (row.get(0)?, OwnerId(row.get(1)?));
            Ok(Champion { id, owner_id, owner: printable(row, 2)?, name: printable(row, 3)?, bot })
        });
        Ok(champion.optional()?)
    }

    pub fn champion_id(&self) -> Result<Option<i64>> {
        Ok(self.0.query_row("SELECT max(id) FROM champions", [], |row| row.get(0))?)
    }

    pub fn add_champion(&self, owner: OwnerId, name: &str, bot: &Snapshot) -> Result<()> {
        self.insert(
            "champions (owner, name, digest, words, archive) VALUES (?, ?, ?, ?, ?)",
            (owner.0, name, bot.digest(), serde_json::to_string(&bot.words)?, &bot.archive),
        )
    }

    /// Gives its number.
    pub fn add_challenge(&self, new: &NewChallenge) -> Result<u32> {
        let lines = new.records.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        let Score { wins, losses, draws } = new.score;
        self.insert(
            "challenges (owner, name, champion, outcome, reason, seed, record, seed_chosen,
                wins, losses, draws) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                new.owner.0,
                new.name,
                new.champion,
                Outcome::of(new.score).to_string(),
                new.reason,
                new.seed.to_string(),
                lines.join("\n"),
                new.is_seed_chosen,
                u32::try_from(wins)?,
                u32::try_from(losses)?,
                u32::try_from(draws)?,
            ),
        )?;
        Ok(self.0.last_insert_rowid().try_into()?)
    }

    /// Of `tries` against the present champion.
    pub fn tries_left(&self, owner: &Owner, tries: u32) -> Result<u32> {
        let query = format!("SELECT count(*) FROM ({TRIES}) WHERE folded = ?");
        Ok(tries.saturating_sub(self.0.query_row(&query, [owner.folded()], |row| row.get(0))?))
    }

    /// Gives its id.
    pub fn add_abandoned_try(&self, owner: &Owner) -> Result<i64> {
        let row = "abandoned_tries (owner, champion) SELECT ?, max(id) FROM champions";
        self.insert(row, [owner.folded()]).map(|()| self.0.last_insert_rowid())
    }

    pub fn remove_abandoned_try(&self, id: i64) -> Result<()> {
        self.0.execute("DELETE FROM abandoned_tries WHERE id = ?", [id])?;
        Ok(())
    }

    pub fn standings(&self) -> Result<Standings> {
        let champion = self.champion()?.map(|Champion { owner, name, bot, .. }| {
            CurrentChampion::new(OwnedBot { owner, name }, bot)
        });
        let terms = self.terms()?;
        let tries = terms.as_ref().and_then(|terms| terms.rules.tries);
        Ok(Standings {
            champion,
            points: self.points()?,
            tries_left: tries.map(|tries| self.tries_left_by_owner(tries)).transpose()?,
            closed: self.is_closed()?,
            challenges: self.challenges()?,
            terms,
        })
    }

    pub fn record(&self, number: u32) -> Result<String> {
        let mut query = self.0.prepare_cached("SELECT record FROM challenges WHERE id = ?")?;
        Ok(query.query_row([number], |row| row.get::<_, String>(0))? + "\n")
    }

    fn points(&self) -> Result<Vec<(String, i64)>> {
        let mut query = self.0.prepare(
            "SELECT name, coalesce(sum(points), 0) AS total
            FROM owners LEFT JOIN payments ON owners.id = owner
            GROUP BY owners.id ORDER BY total DESC, owners.id",
        )?;
        let rows = query.query_map([], |row| Ok((printable(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The champion's own owner has none.
    fn tries_left_by_owner(&self, tries: u32) -> Result<BTreeMap<String, u32>> {
        let mut query = self.0.prepare(&format!(
            "SELECT name, iif(id = (SELECT owner FROM champions ORDER BY id DESC LIMIT 1), 0,
                max(0, ? - coalesce(used, 0)))
            FROM owners
            LEFT JOIN (SELECT folded, count(*) AS used FROM ({TRIES}) GROUP BY folded) USING (folded)"
        ))?;
        let rows = query.query_map([tries], |row| Ok((printable(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn challenges(&self) -> Result<Vec<PastChallenge>> {
        let is_version_2 = self.0.column_exists(None, "challenges", "seed_chosen")?;
        let added_columns = if is_version_2 { ", seed_chosen, wins, losses, draws" } else { "" };
        let mut query = self.0.prepare(&format!(
            "SELECT challenges.id, challenges.time, challenger.name, challenges.name,
                defender.name, champions.name, json_quote(outcome), reason, seed {added_columns}
            FROM challenges
            JOIN owners AS challenger ON challenger.id = challenges.owner
            JOIN champions ON champions.id = champion
            JOIN owners AS defender ON defender.id = champions.owner
            ORDER BY challenges.id",
        ))?;
        let rows = query.query_map([], |row| {
            let outcome = json(row, 6)?;
            // A challenge of version 1 was one match.
            let count = |column, of_one| -> rusqlite::Result<u64> {
                Ok(added::<u32>(row, column)?.unwrap_or((outcome == of_one).into()).into())
            };
            Ok(PastChallenge {
                number: row.get(0)?,
                time: printable(row, 1)?,
                challenger: OwnedBot { owner: printable(row, 2)?, name: printable(row, 3)? },
                champion: OwnedBot { owner: printable(row, 4)?, name: printable(row, 5)? },
                outcome,
                score: Score {
                    wins: count("wins", Outcome::Won)?,
                    losses: count("losses", Outcome::Lost)?,
                    draws: count("draws", Outcome::Drew)?,
                },
                reason: printable(row, 7)?,
                seed: json(row, 8)?,
                seed_chosen: added(row, "seed_chosen")?,
                record: String::new(),
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn insert(&self, row: &str, values: impl rusqlite::Params) -> Result<()> {
        self.0.execute(&format!("INSERT INTO {row}"), values)?;
        Ok(())
    }
}

/// A column that version 1 lacks.
fn added<T: FromSql>(row: &Row, column: &str) -> rusqlite::Result<Option<T>> {
    row.as_ref().column_index(column).map_or(Ok(None), |index| row.get(index))
}

fn damaged(column: usize, why: impl ToString) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, why.to_string().into())
}
