//! What the results add up to: a ranking, the results of each pair, and the faults.

mod faults;
mod pairs;
mod submissions;

use std::borrow::BorrowMut;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use showdown_core::counters::Counts;

use faults::BotFaults;
pub use faults::{FaultSummary, LeftOut, RerunCommand};
use pairs::pair_totals;
pub use submissions::{Status, Submission};

use super::results::Seating;
use super::{Results, TournamentConfig, names};
use crate::stats::{Ratings, Score};

pub struct Standings {
    pub games: u64,
    /// The matches of the config's shares that are still to be played. A Swiss does not know.
    pub unplayed: u64,
    /// Best first.
    pub rows: Vec<Row>,
    /// By the places of two rows, the better first.
    pub pairs: BTreeMap<[usize; 2], Score>,
    pub left_out: Vec<LeftOut>,
    /// Each entrant, each submission that could not enter and each skipped file, once.
    pub submissions: Vec<Submission>,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    /// The entrant's id.
    pub bot: String,
    pub rating: Option<f64>,
    pub rating_error: Option<f64>,
    #[serde(flatten)]
    pub score: Score,
    /// Whether its lead over the next row is significant.
    pub ahead_of_next: Option<bool>,
    #[serde(skip)]
    pub entrant: usize,
    #[serde(skip)]
    pub faults: Vec<FaultSummary>,
    #[serde(skip)]
    pub counts: Counts,
}

impl Standings {
    pub fn of(
        tournament: &TournamentConfig,
        results: &Results,
        has_map: bool,
        rerun: RerunCommand,
    ) -> Self {
        let all_faults = BotFaults::of_all(tournament, results, has_map, rerun);
        let left_out = all_faults.iter().zip(&tournament.entrants);
        let mut left_out: Vec<_> =
            left_out.filter_map(|(bot_faults, entrant)| bot_faults.left_out(entrant)).collect();
        left_out.extend(tournament.received.iter().filter_map(LeftOut::of));
        let takes_part = |bots: [usize; 2]| bots.iter().all(|&bot| !all_faults[bot].never_started);

        let due = tournament.fixed_pairings().into_iter().filter(|&bots| takes_part(bots));
        let gaps = (due.flat_map(|bots| Seating::both_ways(0, bots)))
            .flat_map(|seating| results.unplayed(seating, tournament.indexes_of(seating)));
        let unplayed = gaps.map(|gap| gap.end - gap.start).sum();

        let (head_to_heads, scores) = pair_totals(results, takes_part);
        let mut rows = rows(tournament, all_faults);
        Row::rank(&mut rows, &Ratings::fit(tournament.entrants.len(), &head_to_heads));
        let pairs = add_scores(head_to_heads.into_iter().map(|it| it.bots).zip(scores), &mut rows);
        let games = pairs.values().map(|pair| pair.games()).sum();
        let ranked = rows.iter().map(|row| (row.bot.as_str(), row.name.as_str()));
        let submissions = Submission::of_all(tournament, ranked, &left_out);
        let order: HashMap<_, usize> = submissions.iter().map(|it| &it.bot).zip(0..).collect();
        left_out.sort_by_key(|it| order.get(&it.bot).copied());
        Self { games, unplayed, rows, pairs, left_out, submissions }
    }

    /// The results of the row at `place` against another.
    pub fn between(&self, place: usize, other: usize) -> Option<Score> {
        let score = self.pairs.get(&[place.min(other), place.max(other)])?;
        Some(score.for_seat(usize::from(place > other)))
    }
}

/// A row without results for each entrant that takes part.
fn rows(tournament: &TournamentConfig, all_faults: Vec<BotFaults>) -> Vec<Row> {
    let given = all_faults.iter().map(|it| (!it.never_started).then_some(it.name.as_str()));
    let names = names::of_entrants(&tournament.entrants, given);
    let present =
        all_faults.into_iter().zip(names).zip(0..).filter(|((it, _), _)| !it.never_started);
    let rows = present.map(|((BotFaults { faults, counts, .. }, name), entrant)| {
        let bot = tournament.entrants[entrant].shown_id();
        Row { name, bot, entrant, faults, counts, ..Row::default() }
    });
    rows.collect()
}

impl Row {
    /// Rates each row as the bot `entrant` of `ratings`, and puts the best first.
    pub fn rank(rows: &mut [impl BorrowMut<Self>], ratings: &Ratings) {
        // Rounded, so that the last bits of a sum neither part equal bots nor differ between machines.
        let rounded = |elo: f64| (elo * 1e4).round() / 1e4 + 0.0;
        for row in rows.iter_mut().map(BorrowMut::borrow_mut) {
            row.rating = ratings.rating(row.entrant).map(rounded);
            row.rating_error = ratings.error(row.entrant).map(rounded);
        }
        let rating = |row: &Self| row.rating.unwrap_or(f64::NEG_INFINITY);
        rows.sort_by(|one, other| {
            let (one, other) = (one.borrow(), other.borrow());
            rating(other).total_cmp(&rating(one)).then(one.bot.cmp(&other.bot))
        });
        for next in 1..rows.len() {
            let Self { entrant, rating, .. } = *rows[next].borrow();
            let row = rows[next - 1].borrow_mut();
            row.ahead_of_next = rating.map(|_| ratings.differ(row.entrant, entrant));
        }
    }
}

/// Adds the results to the ranked rows, and gives them by the places of those.
fn add_scores(
    scores: impl Iterator<Item = ([usize; 2], Score)>,
    rows: &mut [Row],
) -> BTreeMap<[usize; 2], Score> {
    let places: HashMap<_, _> = rows.iter().zip(0..).map(|(row, at)| (row.entrant, at)).collect();
    let by_places = scores.map(|(bots, score)| {
        let [one, other]: [usize; 2] = bots.map(|bot| places[&bot]);
        rows[one].score += score;
        rows[other].score += score.for_seat(1);
        ([one.min(other), one.max(other)], score.for_seat(usize::from(one > other)))
    });
    by_places.collect()
}
