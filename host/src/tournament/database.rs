//! A tournament in a SQLite file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use rusqlite::{OptionalExtension, Transaction, params};

use super::ledger::Stretch;
use super::schedule::Seating;
use super::{Charter, Ledger};
use crate::error::Refusal;
use crate::store::{Access, Format, Store};
use crate::text;

pub const FORMAT: Format = Format {
    noun: "tournament",
    application_id: *b"SDtn",
    version: 1,
    schema: include_str!("schema.sql"),
};

pub struct Database(Store);

/// A stretch that takes the place of any within its indexes.
pub type Entry = (Seating, u64, Stretch);

impl Database {
    /// Opens or creates the file, and has it alone until it is dropped.
    pub fn hold(path: &Path) -> Result<Self> {
        let mut store = Store::open(path, &FORMAT, Access::WriteOrCreate)?;
        store.hold()?;
        Ok(Self(store))
    }

    pub fn look_into(path: &Path) -> Result<Self> {
        Store::open(path, &FORMAT, Access::Read).map(Self)
    }

    /// What the file holds, unless it is new.
    pub fn load(&mut self) -> Result<Option<(Charter, Ledger)>> {
        let shown = self.0.path().display().to_string();
        let damaged = |what: &str| {
            let cause = format!("cannot use the tournament {shown}: {}", text::shorten(what, 200));
            Refusal::new(cause, "the file is damaged; go back to a copy of it")
        };
        let transaction = self.0.read()?;
        let json =
            transaction.query_row("SELECT json FROM charter", [], |row| row.get::<_, String>(0));
        let Some(json) = json.optional()? else { return Ok(None) };
        let charter: Charter =
            serde_json::from_str(&json).map_err(|it| damaged(&it.to_string()))?;
        let places: HashMap<_, _> =
            charter.members.iter().zip(0..).map(|(it, at)| (&it.key, at)).collect();

        let mut ledger = Ledger::default();
        let mut query = transaction.prepare("SELECT * FROM stretches")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let number = |column| row.get(column).map(i64::cast_unsigned);
            let place = |column| row.get(column).map(|key: String| places.get(&key).copied());
            let name = |column| row.get(column).map(|name: String| text::bot_name(&name, ""));
            let stretch = Stretch {
                games: number("games")?,
                wins: [number("first_wins")?, number("second_wins")?],
                untried: [number("first_untried")?, number("second_untried")?],
                names: [name("first_name")?, name("second_name")?],
                faults: serde_json::from_str(&row.get::<_, String>("faults")?)
                    .map_err(|error| damaged(&error.to_string()))?,
                winners: row.get("winners")?,
            };
            let first = number("first_index")?;
            let is_sound = (1..=charter.games.saturating_sub(first)).contains(&stretch.games)
                && stretch.wins[0].saturating_add(stretch.wins[1]) <= stretch.games
                && stretch.untried.iter().all(|&untried| untried <= stretch.games);
            let bots = place("first_bot")?.zip(place("second_bot")?);
            let Some((one, other)) = bots.filter(|(one, other)| is_sound && one != other) else {
                bail!(damaged("a result does not fit the tournament"));
            };
            ledger.add(Seating { round: row.get("round")?, bots: [one, other] }, first, stretch);
        }
        Ok(Some((charter, ledger)))
    }

    /// Replaces all that the file holds.
    pub fn save(&mut self, charter: &Charter, ledger: &Ledger) -> Result<()> {
        let transaction = self.0.write()?;
        write_charter(&transaction, charter)?;
        transaction.execute("DELETE FROM stretches", [])?;
        for (seating, first, stretch) in ledger.stretches() {
            write_stretch(&transaction, charter, seating, first, stretch)?;
        }
        Ok(transaction.commit()?)
    }

    pub fn save_charter(&mut self, charter: &Charter) -> Result<()> {
        let transaction = self.0.write()?;
        write_charter(&transaction, charter)?;
        Ok(transaction.commit()?)
    }

    pub fn add(&mut self, charter: &Charter, entries: &[Entry]) -> Result<()> {
        let transaction = self.0.write()?;
        for (seating, first, stretch) in entries {
            let ([one, other], span) =
                (charter.keys(*seating), [*first, first + stretch.games - 1]);
            let [first_index, last_index] = span.map(u64::cast_signed);
            transaction
                .prepare_cached(
                    "DELETE FROM stretches WHERE round = ? AND first_bot = ? AND second_bot = ?
                     AND first_index BETWEEN ? AND ?",
                )?
                .execute(params![seating.round, one, other, first_index, last_index])?;
            write_stretch(&transaction, charter, *seating, *first, stretch)?;
        }
        Ok(transaction.commit()?)
    }
}

fn write_charter(transaction: &Transaction, charter: &Charter) -> Result<()> {
    let json = serde_json::to_string(charter)?;
    transaction.execute("REPLACE INTO charter (rowid, json) VALUES (1, ?)", [json])?;
    Ok(())
}

fn write_stretch(
    transaction: &Transaction,
    charter: &Charter,
    seating: Seating,
    first: u64,
    stretch: &Stretch,
) -> Result<()> {
    let Stretch { games, wins, untried, names, faults, winners } = stretch;
    let ([one, other], faults) = (charter.keys(seating), serde_json::to_string(faults)?);
    let [first, games, won, lost] = [first, *games, wins[0], wins[1]].map(u64::cast_signed);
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
    Ok(())
}
