//! What a ledger comes to: a ranking, the results of each pair, and the faults.

mod conduct;
mod meetings;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use conduct::Conduct;
pub use conduct::{Absentee, Trouble};
use meetings::{Meeting, Pair, meetings};

use super::schedule::Seating;
use super::{Charter, Ledger};
use crate::stats::Ratings;
use crate::text;

pub struct Standings {
    pub games: u64,
    /// The matches of the charter's shares that are still to be played. A Swiss does not know.
    pub unplayed: u64,
    /// Best first.
    pub rows: Vec<Row>,
    /// By the places of two rows, the better first.
    pub pairs: BTreeMap<[usize; 2], Pair>,
    pub absentees: Vec<Absentee>,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    /// Its key in the charter.
    pub bot: String,
    pub rating: Option<f64>,
    pub rating_error: Option<f64>,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Whether its lead over the next row is significant.
    pub ahead_of_next: Option<bool>,
    #[serde(skip)]
    pub member: usize,
    #[serde(skip)]
    pub faults: Vec<Trouble>,
}

impl Standings {
    pub fn of(charter: &Charter, ledger: &Ledger, has_map: bool) -> Self {
        let conducts = Conduct::of_all(charter, ledger, has_map);
        let absentees = conducts.iter().zip(&charter.members);
        let absentees = absentees.filter_map(|(conduct, member)| conduct.absence(member)).collect();
        let takes_part = |bots: [usize; 2]| bots.iter().all(|&bot| !conducts[bot].is_absent);

        let due = charter.fixed_pairings().into_iter().filter(|&bots| takes_part(bots));
        let gaps = (due.flat_map(|bots| Seating::both_ways(0, bots)))
            .flat_map(|seating| ledger.unplayed(seating, charter.indexes_of(seating)));
        let unplayed = gaps.map(|gap| gap.end - gap.start).sum();

        let mut meetings = meetings(ledger);
        meetings.retain(|meeting| takes_part(meeting.encounter.bots));
        let encounters: Vec<_> = meetings.iter().map(|meeting| meeting.encounter).collect();
        let mut rows = rows(charter, conducts);
        rank(&mut rows, &Ratings::fit(charter.members.len(), &encounters));
        let pairs = enter(&meetings, &mut rows);
        let games = pairs.values().map(|pair| pair.games()).sum();
        Self { games, unplayed, rows, pairs, absentees }
    }

    /// The results of the row at `place` against another.
    pub fn between(&self, place: usize, other: usize) -> Option<Pair> {
        let pair = *self.pairs.get(&[place.min(other), place.max(other)])?;
        Some(if place > other { pair.swapped() } else { pair })
    }
}

impl Row {
    pub fn totals(&self) -> Pair {
        Pair { wins: [self.wins, self.losses], draws: self.draws }
    }

    fn add(&mut self, pair: Pair) {
        self.wins += pair.wins[0];
        self.losses += pair.wins[1];
        self.draws += pair.draws;
    }
}

/// A row without results for each member that takes part.
fn rows(charter: &Charter, conducts: Vec<Conduct>) -> Vec<Row> {
    let present = conducts.into_iter().enumerate().filter(|(_, conduct)| !conduct.is_absent);
    let rows = present.map(|(member, Conduct { name, faults, .. })| {
        let bot = text::printable(&charter.members[member].key);
        let name = text::bot_name(charter.members[member].name.as_ref().unwrap_or(&name), &bot);
        Row { name, bot, member, faults, ..Row::default() }
    });
    let mut rows: Vec<_> = rows.collect();
    text::tell_apart(rows.iter_mut().map(|row| &mut row.name));
    rows
}

fn rank(rows: &mut [Row], ratings: &Ratings) {
    // Rounded, so that the last bits of a sum neither part equal bots nor differ between machines.
    let rounded = |elo: f64| (elo * 1e4).round() / 1e4 + 0.0;
    for row in rows.iter_mut() {
        row.rating = ratings.rating(row.member).map(rounded);
        row.rating_error = ratings.error(row.member).map(rounded);
    }
    let merit = |row: &Row| row.rating.unwrap_or(f64::NEG_INFINITY);
    rows.sort_by(|one, other| merit(other).total_cmp(&merit(one)).then(one.bot.cmp(&other.bot)));
    for next in 1..rows.len() {
        let differ = || ratings.differ(rows[next - 1].member, rows[next].member);
        rows[next - 1].ahead_of_next = rows[next].rating.map(|_| differ());
    }
}

/// Adds the results to the ranked rows, and gives them by the places of those.
fn enter(meetings: &[Meeting], rows: &mut [Row]) -> BTreeMap<[usize; 2], Pair> {
    let places: HashMap<_, _> = rows.iter().zip(0..).map(|(row, at)| (row.member, at)).collect();
    let entered = meetings.iter().map(|&Meeting { pair, encounter }| {
        let [one, other]: [usize; 2] = encounter.bots.map(|bot| places[&bot]);
        rows[one].add(pair);
        rows[other].add(pair.swapped());
        if one < other { ([one, other], pair) } else { ([other, one], pair.swapped()) }
    });
    entered.collect()
}
