//! A tournament for a terminal.

use std::borrow::Borrow;

pub use showdown_contest::stats::elo;
use showdown_contest::tournament::{FaultSummary, LeftOut, Row, Status, Submission};
use showdown_core::style::{DIM, NOTABLE};
use showdown_core::table::Table;
use showdown_core::text::{self, count, paragraphs, thousands};

use super::Summary;
use crate::report::submissions;

/// The crosstable is split into bands of this many columns.
const BAND: usize = 14;
const MOST_IN_CROSSTABLE: usize = 3 * BAND;
const LONGEST_CELL: usize = 28;

/// What became of a submission that has a reason for not playing.
pub fn absence(submission: &Submission) -> &'static str {
    match submission.status {
        Status::Ranked { .. } => "Left out midway",
        Status::LeftOut { .. } => "Left out",
        Status::Skipped { .. } => "Skipped as no bot",
    }
}

pub fn how_often(summary: &FaultSummary) -> String {
    in_matches(summary.count)
}

/// It stands between a kind of fault and an example.
pub fn in_matches(matches: u64) -> String {
    match matches {
        1 => " in 1 match,".into(),
        many => format!(" in {}, for example", count(many, "match")),
    }
}

pub fn left_out(bots: &[LeftOut]) -> String {
    bots.iter().map(submissions::left_out).collect()
}

/// Which neighbours in a table may be in the wrong order.
pub fn gaps(rows: &[impl Borrow<Row>]) -> String {
    let (mut lines, mut rank) = (String::new(), 1);
    for close in rows.split_inclusive(|row| row.borrow().ahead_of_next != Some(false)) {
        let last = rank + close.len() - 1;
        lines += &match close {
            [_] => String::new(),
            [one, other] => {
                let (one, other) = (&one.borrow().name, &other.borrow().name);
                format!("The gap between {one} and {other} is not significant.\n")
            }
            _ => format!(
                "In places {rank} to {last}, the gaps between neighbours are not significant.\n"
            ),
        };
        rank = last + 1;
    }
    match lines.is_empty() {
        _ if rows.iter().all(|row| row.borrow().ahead_of_next.is_none()) => lines,
        true => "Each gap is significant.\n".into(),
        false => lines + &format!("{DIM}More --games may tell them apart.{DIM:#}\n"),
    }
}

impl Summary<'_> {
    pub fn text(&self) -> String {
        let parts = [
            self.taken_as(),
            self.faults(),
            self.counts(),
            left_out(&self.standings.left_out),
            self.crosstable(),
            self.table(),
            self.gaps(),
            self.totals(),
        ];
        paragraphs(&parts.each_ref().map(String::as_str))
    }

    fn taken_as(&self) -> String {
        let all = self.standings.submissions.iter();
        submissions::taken_as(all.map(|submission| (submission.bot.as_str(), &submission.details)))
    }

    fn faults(&self) -> String {
        let mut lines = String::new();
        for row in &self.standings.rows {
            for summary in &row.faults {
                let how_often = how_often(summary);
                lines += &summary.example.describe(&row.name, &how_often, self.game.turn_noun);
                lines += &format!("  {DIM}play it again:{DIM:#} {}\n", summary.rerun);
            }
        }
        lines
    }

    /// A line for each bot with a counter that is not 0.
    pub(super) fn counts(&self) -> String {
        let rows = self.standings.rows.iter();
        rows.map(|row| row.counts.describe(self.game.counters, &row.name)).collect()
    }

    fn crosstable(&self) -> String {
        let rows = &self.standings.rows;
        if self.standings.games == 0 {
            return String::new();
        }
        if rows.len() > MOST_IN_CROSSTABLE {
            return format!(
                "{DIM}The crosstable is too large for a terminal; --json has it.{DIM:#}\n"
            );
        }
        let places: Vec<_> = (0..rows.len()).collect();
        let bands = places.chunks(BAND).map(|band| {
            let numbers = band.iter().map(|place| (place + 1).to_string());
            let mut table = Table::new(
                [String::new(), "% of points against".into()].into_iter().chain(numbers),
                2,
            );
            for (place, row) in rows.iter().enumerate() {
                let scores = band.iter().map(|&other| {
                    let score =
                        self.standings.between(place, other).and_then(|score| score.share());
                    score.map_or("·".into(), |score| format!("{:.0}", 100.0 * score))
                });
                let heading = [(place + 1).to_string(), text::shorten(&row.name, LONGEST_CELL)];
                table.add(heading.into_iter().chain(scores));
            }
            table.to_string()
        });
        bands.collect::<Vec<_>>().join("\n")
    }

    fn table(&self) -> String {
        let heading = ["", "name", "bot", "rating", "±", "wins", "losses", "draws", "points"];
        let mut table = Table::new(heading, 3);
        for (rank, row) in (1..).zip(&self.standings.rows) {
            let words =
                [format!("{rank}"), row.name.clone(), text::shorten(&row.bot, LONGEST_CELL)];
            let cells = words.into_iter().chain([row.rating, row.rating_error].map(elo));
            table.add(
                cells
                    .chain([row.score.wins, row.score.losses, row.score.draws].map(thousands))
                    .chain([row.score.percent()]),
            );
        }
        format!(
            "{table}{DIM}Ratings are on the Elo scale, with a mean of 0 and 95% intervals.{DIM:#}\n"
        )
    }

    pub(super) fn gaps(&self) -> String {
        gaps(&self.standings.rows)
    }

    pub(super) fn totals(&self) -> String {
        let mut line =
            format!("{}, {}", count(self.standings.games, "match"), self.tournament.format);
        if let Some(run) = &self.run {
            line.extend(self.tournament.shards.first().map(|shard| format!(", shard {shard}")));
            let stop = if run.interrupted { "stopped after " } else { "" };
            line +=
                &format!("; {stop}{} played now, in {:.2} s", thousands(run.played), run.seconds);
        }
        if self.standings.unplayed > 0 {
            line +=
                &format!("; {NOTABLE}{} not played{NOTABLE:#}", thousands(self.standings.unplayed));
        }
        let byes = self.byes();
        let byes =
            if byes.is_empty() { String::new() } else { format!("Byes: {}\n", byes.join(", ")) };
        let changes = self.run.iter().filter_map(|run| run.update);
        let changes = changes.flat_map(|it| {
            [("Added", &it.added), ("Changed", &it.changed), ("Withdrawn", &it.withdrawn)]
        });
        let changes = changes.filter(|(_, bots)| !bots.is_empty());
        let changes: String =
            changes.map(|(how, bots)| format!("{how}: {}\n", bots.join(", "))).collect();
        format!("{changes}{byes}{line}; seed {}\n", self.tournament.seed)
    }
}
