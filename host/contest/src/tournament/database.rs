//! A tournament in a SQLite file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use rusqlite::{OptionalExtension, Transaction, params};
use showdown_core::counters::Counts;
use showdown_core::record::RecordFile;
use showdown_core::reporter::Reporter;
use showdown_core::text;

use super::results::Seating;
use super::sample::{PackedRecord, Sample};
use super::totals::RangeTotals;
use super::{Results, TournamentConfig};
use crate::db_writer::{DbWriter, Pace};
use crate::stats::Score;
use crate::store::{Access, Format, Store};

pub const FORMAT: Format = Format {
    noun: "tournament",
    application_id: *b"SDtn",
    version: 1,
    schema: include_str!("schema.sql"),
    remedy: None,
};

/// Matches that come in such numbers are cheaper to play again than to commit without a break.
const MANY_GAMES: u64 = 50_000;

pub struct Database(Store);

/// A range with its first index. It replaces any stored ranges that it covers.
pub type RangeRow = (Seating, u64, RangeTotals);

impl Database {
    /// Opens or creates the file, and keeps other writers out until it is dropped.
    pub fn lock(path: &Path, reporter: Reporter) -> Result<Self> {
        let mut store = Store::open(path, &FORMAT, Access::WriteOrCreate, reporter)?;
        store.lock()?;
        Ok(Self(store))
    }

    pub fn open_to_read(path: &Path, reporter: Reporter) -> Result<Self> {
        Store::open(path, &FORMAT, Access::Read, reporter).map(Self)
    }

    /// `None` if the file is new.
    pub fn load_config(&mut self) -> Result<Option<TournamentConfig>> {
        let path = self.0.path().to_owned();
        read_config(&self.0.read()?, &path)
    }

    /// Whether a run is adding to the file now.
    pub fn is_in_use(&self) -> bool {
        self.0.is_locked()
    }

    /// What the file holds, unless it is new.
    pub fn load(&mut self) -> Result<Option<(TournamentConfig, Results)>> {
        let path = self.0.path().to_owned();
        let damaged = |what: &str| FORMAT.damaged(&path, what);
        let transaction = self.0.read()?;
        let Some(tournament) = read_config(&transaction, &path)? else { return Ok(None) };
        let places: HashMap<_, _> =
            tournament.entrants.iter().zip(0..).map(|(it, at)| (&it.id, at)).collect();

        let mut results = Results::default();
        let (mut columns, mut tables) = (String::from("*"), String::from("stretches"));
        for (table, column) in [("counts", "counts"), ("samples", "habits")] {
            if transaction.table_exists(None, table)? {
                tables += &format!(" NATURAL LEFT JOIN {table}");
            } else {
                columns += &format!(", NULL AS {column}");
            }
        }
        let mut query = transaction.prepare(&format!("SELECT {columns} FROM {tables}"))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let number = |column| row.get(column).map(i64::cast_unsigned);
            let place = |column| row.get(column).map(|id: String| places.get(&id).copied());
            let name = |column| row.get(column).map(|name: String| text::bot_name(&name, ""));
            let (games, wins, losses) =
                (number("games")?, number("first_wins")?, number("second_wins")?);
            let draws = games.saturating_sub(wins).saturating_sub(losses);
            let counts = row.get::<_, Option<String>>("counts")?;
            let counts = counts.map(|json| serde_json::from_str(&json)).transpose();
            let totals = RangeTotals {
                score: Score { wins, losses, draws },
                untried: [number("first_untried")?, number("second_untried")?],
                names: [name("first_name")?, name("second_name")?],
                faults: serde_json::from_str(&row.get::<_, String>("faults")?)
                    .map_err(|error| damaged(&error.to_string()))?,
                counts: counts.map_err(|error| damaged(&error.to_string()))?.unwrap_or_default(),
                winners: row.get("winners")?,
                sample: read_sample(row).map_err(|error| damaged(&error.to_string()))?,
            };
            let first = number("first_index")?;
            let is_sound = (1..=tournament.games.saturating_sub(first)).contains(&games)
                && wins.saturating_add(losses) <= games
                && totals.untried.iter().all(|&untried| untried <= games);
            let bots = place("first_bot")?.zip(place("second_bot")?);
            let Some((one, other)) = bots.filter(|(one, other)| is_sound && one != other) else {
                bail!(damaged("a result does not fit the tournament"));
            };
            results.add(Seating { round: row.get("round")?, bots: [one, other] }, first, totals);
        }
        Ok(Some((tournament, results)))
    }

    /// Replaces all that the file holds.
    pub fn save(&mut self, tournament: &TournamentConfig, results: &Results) -> Result<()> {
        let transaction = self.0.write()?;
        write_config(&transaction, tournament)?;
        transaction.execute_batch(include_str!("counts.sql"))?;
        transaction.execute_batch(include_str!("samples.sql"))?;
        transaction
            .execute_batch("DELETE FROM stretches; DELETE FROM counts; DELETE FROM samples")?;
        for (seating, first, totals) in results.ranges() {
            write_range(&transaction, tournament, seating, first, &totals)?;
        }
        Ok(transaction.commit()?)
    }

    pub(crate) fn save_config(&mut self, tournament: &TournamentConfig) -> Result<()> {
        let transaction = self.0.write()?;
        write_config(&transaction, tournament)?;
        Ok(transaction.commit()?)
    }

    pub fn into_writer(
        self,
        tournament: TournamentConfig,
        records: Option<&RecordFile>,
    ) -> Result<DbWriter<Self, RangeRow>> {
        DbWriter::start(self, records, move |database, rows| {
            database.add(&tournament, rows)?;
            let is_quick = rows.iter().any(|(_, _, totals)| totals.games() >= MANY_GAMES);
            Ok(if is_quick { Pace::Pause } else { Pace::GoOn })
        })
    }

    fn add(&mut self, tournament: &TournamentConfig, rows: &[RangeRow]) -> Result<()> {
        let transaction = self.0.write()?;
        for (seating, first, totals) in rows {
            let ([one, other], span) =
                (tournament.ids(*seating), [*first, first + totals.games() - 1]);
            let [first_index, last_index] = span.map(u64::cast_signed);
            let tables = [
                ("stretches", true),
                ("counts", has_counts(totals)),
                ("samples", totals.sample.is_some()),
            ];
            for (table, _) in tables.into_iter().filter(|&(_, has_rows)| has_rows) {
                transaction
                    .prepare_cached(&format!(
                        "DELETE FROM {table} WHERE round = ? AND first_bot = ? AND second_bot = ?
                         AND first_index BETWEEN ? AND ?"
                    ))?
                    .execute(params![seating.round, one, other, first_index, last_index])?;
            }
            write_range(&transaction, tournament, *seating, *first, totals)?;
        }
        Ok(transaction.commit()?)
    }
}

fn read_config(transaction: &Transaction, path: &Path) -> Result<Option<TournamentConfig>> {
    let json = transaction.query_row("SELECT json FROM charter", [], |row| row.get::<_, String>(0));
    let config = json.optional()?.map(|json| serde_json::from_str(&json)).transpose();
    Ok(config.map_err(|error| FORMAT.damaged(path, &error.to_string()))?)
}

fn write_config(transaction: &Transaction, tournament: &TournamentConfig) -> Result<()> {
    let json = serde_json::to_string(tournament)?;
    transaction.execute("REPLACE INTO charter (rowid, json) VALUES (1, ?)", [json])?;
    Ok(())
}

fn write_range(
    transaction: &Transaction,
    tournament: &TournamentConfig,
    seating: Seating,
    first: u64,
    totals: &RangeTotals,
) -> Result<()> {
    let RangeTotals { score, untried, names, faults, counts, winners, sample } = totals;
    let ([one, other], faults) = (tournament.ids(seating), serde_json::to_string(faults)?);
    let [first, games, won, lost] =
        [first, score.games(), score.wins, score.losses].map(u64::cast_signed);
    transaction
        .prepare_cached("INSERT INTO stretches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            seating.round,
            one,
            other,
            first,
            games,
            won,
            lost,
            untried[0].cast_signed(),
            untried[1].cast_signed(),
            names[0],
            names[1],
            faults,
            winners
        ])?;
    if has_counts(totals) {
        let counts = serde_json::to_string(counts)?;
        transaction
            .prepare_cached("INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(params![seating.round, one, other, first, games, counts])?;
    }
    if let Some(sample) = sample {
        let [a, b, drawn] = sample.matches.each_ref().map(|it| it.as_ref().map(|it| &it.0));
        let habits = serde_json::to_string(&sample.habits)?;
        transaction
            .prepare_cached("INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![seating.round, one, other, first, games, a, b, drawn, habits])?;
    }
    Ok(())
}

fn read_sample(row: &rusqlite::Row) -> Result<Option<Box<Sample>>> {
    let Some(habits) = row.get::<_, Option<String>>("habits")? else { return Ok(None) };
    let packed = |column| row.get(column).map(|blob: Option<_>| blob.map(PackedRecord));
    let matches = [packed("first_lost")?, packed("second_lost")?, packed("drawn")?];
    Ok(Some(Box::new(Sample { matches, habits: serde_json::from_str(&habits)? })))
}

fn has_counts(totals: &RangeTotals) -> bool {
    !totals.counts.iter().all(Counts::is_empty)
}
