//! What a ledger comes to: a ranking, the results of each pair, and the faults.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::schedule::Seating;
use super::{Charter, Ledger};
use crate::referee::Fault;
use crate::run::FaultCount;
use crate::stats::{Encounter, Ratings};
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

#[derive(Clone, Copy, Default)]
pub struct Pair {
    pub wins: [u64; 2],
    pub draws: u64,
}

/// A bot's faults of one kind.
#[derive(Serialize)]
pub struct Trouble {
    pub count: u64,
    #[serde(flatten)]
    pub example: Fault,
    /// The command that plays the example's match again.
    pub rerun: String,
}

/// A bot that the tournament went on without.
#[derive(Serialize)]
pub struct Absentee {
    pub bot: String,
    pub reason: String,
}

impl Standings {
    pub fn of(charter: &Charter, ledger: &Ledger, has_map: bool) -> Self {
        let mut rows = rows(charter, ledger, has_map);
        let attendance = ledger.attendance(rows.len());
        let is_absent = |bot: usize| {
            attendance[bot].starts == 0
                && (attendance[bot].matches > 0 || charter.members[bot].refusal.is_some())
        };
        let absentees = rows.iter().filter_map(|row| {
            let never_started =
                row.faults.last().filter(|_| is_absent(row.member)).map(|trouble| {
                    format!(
                        "it never started: {}\nplay it again: {}",
                        trouble.example.detail, trouble.rerun
                    )
                });
            let reason = charter.members[row.member].refusal.clone().or(never_started)?;
            Some(Absentee { bot: row.bot.clone(), reason: text::printable_lines(&reason) })
        });
        let absentees = absentees.collect();

        let mut encounters = encounters(ledger);
        encounters.retain(|bots, _| !bots.iter().any(|&bot| is_absent(bot)));
        let ratings = Ratings::fit(rows.len(), &Vec::from_iter(encounters.values().map(|it| it.0)));
        rows.retain(|row| !is_absent(row.member));
        rank(&mut rows, &ratings);

        let places: HashMap<_, _> =
            rows.iter().zip(0..).map(|(row, at)| (row.member, at)).collect();
        let mut pairs = BTreeMap::new();
        for (bots, (_, mut pair)) in encounters {
            let mut places = bots.map(|bot| places[&bot]);
            for side in 0..2 {
                let row = &mut rows[places[side]];
                row.wins += pair.wins[side];
                row.losses += pair.wins[1 - side];
                row.draws += pair.draws;
            }
            if !places.is_sorted() {
                places.reverse();
                pair.wins.reverse();
            }
            pairs.insert(places, pair);
        }

        let due = charter.fixed_pairings().into_iter().flat_map(|bots| Seating::both_ways(0, bots));
        let due = due.filter(|seating| seating.bots.iter().all(|bot| places.contains_key(bot)));
        let gaps = due.flat_map(|seating| ledger.unplayed(seating, charter.indexes_of(seating)));
        Self {
            games: pairs.values().map(|pair| pair.games()).sum(),
            unplayed: gaps.map(|gap| gap.end - gap.start).sum(),
            rows,
            pairs,
            absentees,
        }
    }

    /// The results of the row at `place` against another.
    pub fn between(&self, place: usize, other: usize) -> Option<Pair> {
        let mut pair = *self.pairs.get(&[place.min(other), place.max(other)])?;
        if place > other {
            pair.wins.reverse();
        }
        Some(pair)
    }
}

impl Pair {
    pub fn games(self) -> u64 {
        self.wins[0] + self.wins[1] + self.draws
    }

    /// The first bot's share of the points.
    pub fn score(self) -> Option<f64> {
        let points = self.wins[0] as f64 + self.draws as f64 / 2.0;
        (self.games() > 0).then(|| points / self.games() as f64)
    }
}

impl Row {
    pub fn totals(&self) -> Pair {
        Pair { wins: [self.wins, self.losses], draws: self.draws }
    }
}

/// A row for each member, with its name and its faults.
fn rows(charter: &Charter, ledger: &Ledger, has_map: bool) -> Vec<Row> {
    let row = |(member, it): (usize, &super::Member)| Row {
        name: it.name.clone().unwrap_or_default(),
        bot: text::printable(&it.key),
        member,
        ..Row::default()
    };
    let mut rows: Vec<_> = charter.members.iter().enumerate().map(row).collect();
    for (seating, _, stretch) in ledger.stretches() {
        for (seat, bot) in seating.bots.into_iter().enumerate() {
            let Row { name, faults, .. } = &mut rows[bot];
            if name.is_empty() {
                name.clone_from(&stretch.names[seat]);
            }
            for FaultCount { count, first_index, first } in stretch.faults[seat].values() {
                if let Some(known) = faults.iter_mut().find(|it| it.example.kind == first.kind) {
                    known.count += count;
                    continue;
                }
                let bots = seating.bots.map(|bot| &charter.members[bot].words[..]);
                let rerun =
                    charter.rerun.command(charter.seed_of(seating, has_map), *first_index, &bots);
                let (example, rerun) = (first.printable(), text::printable(&rerun));
                faults.push(Trouble { count: *count, example, rerun });
            }
        }
    }
    for row in &mut rows {
        row.name = text::bot_name(&row.name, &row.bot);
        row.faults.sort_by_key(|it| {
            (it.example.kind == crate::referee::FaultKind::NoName, it.example.kind)
        });
    }
    text::tell_apart(rows.iter_mut().map(|row| &mut row.name));
    rows
}

/// For each two members that have met, the first with the lower place: their matches as the
/// ratings count them, and as they are shown.
fn encounters(ledger: &Ledger) -> BTreeMap<[usize; 2], (Encounter, Pair)> {
    let mut all = BTreeMap::<_, (Encounter, Pair)>::new();
    for (seating, first, stretch) in ledger.stretches() {
        let seat = usize::from(!seating.bots.is_sorted());
        let bots = [seating.bots[seat], seating.bots[1 - seat]];
        let (encounter, pair) = all.entry(bots).or_default();
        encounter.bots = bots;
        pair.wins = [pair.wins[0] + stretch.wins[seat], pair.wins[1] + stretch.wins[1 - seat]];
        pair.draws += stretch.draws();
        if stretch.winners.is_empty() {
            encounter.singles = [pair.wins[1], pair.draws, pair.wins[0]];
        }
        let half_points = |winners: u8, seat: usize| {
            usize::from(1 + (winners >> seat & 1) - (winners >> (1 - seat) & 1))
        };
        for (index, &winners) in (first..).zip(&stretch.winners) {
            match ledger.winners(seating.swapped(), index) {
                None => encounter.singles[half_points(winners, seat)] += 1,
                Some(twin) if seat == 0 => {
                    encounter.pairs[half_points(winners, 0) + half_points(twin, 1)] += 1;
                }
                Some(_) => {}
            }
        }
    }
    all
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
