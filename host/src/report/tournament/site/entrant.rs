//! The page of one submission.

use anyhow::Result;
use askama::Template;
use showdown_contest::stats::Score;
use showdown_contest::tournament::{Row, Status, Submission};
use showdown_core::analysis::HabitReport;
use showdown_core::text::{count, thousands};
use showdown_view::web::Assets;

use super::Site;
use super::matches::{FEATURED, Watchable};
use crate::report::tournament::text;

/// The entrants share so many lines in their tables of opponents.
const MOST_OPPONENT_LINES: usize = 200_000;

#[derive(Template)]
#[template(path = "entrant.html")]
struct Page<'a> {
    assets: Assets,
    site: &'a Site<'a>,
    submission: &'a Submission,
    ranked: Option<Ranked<'a>>,
}

struct Ranked<'a> {
    rank: usize,
    row: &'a Row,
    featured: &'a [Watchable],
    habits: Option<HabitReport>,
    are_habits_from_rematches: bool,
    opponents: Vec<Opponent<'a>>,
    unlisted_opponents: u64,
    /// Such as missed ticks.
    counts: String,
}

struct Opponent<'a> {
    row: &'a Row,
    score: Score,
    watchable: Option<&'a Watchable>,
}

impl Site<'_> {
    /// `watchable` has the matches of each place.
    pub(super) fn entrant_page(
        &self,
        submission: &Submission,
        watchable: &[Vec<Watchable>],
    ) -> Result<String> {
        let ranked = match submission.status {
            Status::Ranked { place } => Some(self.ranked(place, &watchable[place])),
            Status::LeftOut { .. } | Status::Skipped { .. } => None,
        };
        let assets = Assets::unscripted(&[include_str!("entrant.css")]);
        Ok(Page { assets, site: self, submission, ranked }.render()?)
    }

    fn ranked<'a>(&'a self, place: usize, watchable: &'a [Watchable]) -> Ranked<'a> {
        let (rows, game) = (&self.summary.standings.rows, self.summary.game);
        let (row, habits, met) =
            (&rows[place], &self.feedback.habits[place], self.opponents(place));
        let listed = met.len().min(MOST_OPPONENT_LINES / rows.len());
        let opponent = |&(other, score): &(usize, Score)| Opponent {
            row: &rows[other],
            score,
            watchable: watchable.iter().find(|it| it.opponent == other),
        };
        let report = game.analyst.map(|analyst| analyst.describe_habits(&habits.counts));
        Ranked {
            rank: place + 1,
            row,
            featured: &watchable[..watchable.len().min(FEATURED)],
            habits: report.filter(|report| report.games > 0),
            are_habits_from_rematches: habits.has_rematches,
            opponents: met[..listed].iter().map(opponent).collect(),
            unlisted_opponents: (met.len() - listed) as u64,
            counts: row.counts.describe(game.counters, "It"),
        }
    }
}

impl Page<'_> {
    fn has_details(&self) -> bool {
        let Submission { files, details, .. } = self.submission;
        !(files.is_empty()
            && details.taken_as.is_empty()
            && details.notes.is_empty()
            && details.build_log.is_empty())
    }
}

impl Ranked<'_> {
    fn heading_of_matches(&self) -> &'static str {
        match [true, false].map(|lost| self.featured.iter().any(|it| it.is_loss == lost)) {
            [true, true] => "Lost and drawn matches",
            [false, true] => "Drawn matches",
            [_, false] => "Lost matches",
        }
    }
}
