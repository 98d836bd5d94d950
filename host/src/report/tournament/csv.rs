//! The standings and the grade sheet, for a spreadsheet.

use anyhow::Result;
use showdown_contest::tournament::{LeftOut, Row, Status, Submission};
use showdown_view::spreadsheet::{Spreadsheet, as_text};

use super::Summary;
use super::site::Paths;

const STANDINGS: &str = "rank,name,bot,rating,rating_error,wins,losses,draws,faults";
const GRADES: &str = "name,bot,status,rank,points,rating,rating_error,wins,losses,draws,faults,\
                      files,taken_as,reason,alias,page";

impl Summary<'_> {
    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut sheet = Spreadsheet::new(STANDINGS)?;
        for (rank, row) in (1..).zip(&self.standings.rows) {
            sheet.add((rank, as_text(&row.name), as_text(&row.bot), figures(row)))?;
        }
        sheet.finish()
    }

    /// `aliases` has one for each submission.
    pub fn grade_sheet(&self, aliases: Option<&[String]>, has_site: bool) -> Result<Vec<u8>> {
        let anonymous = aliases.map(|aliases| self.under_aliases(aliases));
        let paths = has_site.then(|| Paths::of(&anonymous.as_ref().unwrap_or(self).standings));
        let mut sheet = Spreadsheet::new(GRADES)?;
        for (at, submission) in self.standings.submissions.iter().enumerate() {
            let Submission { name, bot, files, details, status, .. } = submission;
            let (status, place) = match *status {
                Status::Ranked { place } => ("ranked", Some(place)),
                Status::LeftOut { .. } => ("left out", None),
                Status::Skipped { .. } => ("skipped", None),
            };
            let reason = LeftOut::without_rerun(self.reason_of(submission).unwrap_or_default());
            let status = if submission.is_reference { "reference" } else { status };
            let row = place.map(|place| &self.standings.rows[place]);
            let share = row.and_then(|row| row.score.share());
            let alias = aliases.map(|aliases| aliases[at].as_str());
            let page = paths.as_ref().map(|paths| paths.entrant(alias.unwrap_or(bot)));
            // A spreadsheet that splits at semicolons would begin a row at a line's end.
            let reason = reason.lines().map(str::trim).collect::<Vec<_>>().join(" ");
            sheet.add((
                [name, bot].map(|it| as_text(it)),
                status,
                place.filter(|_| share.is_some()).map(|place| place + 1),
                share.map(|share| format!("{:.1}", 100.0 * share)),
                row.map(figures).unwrap_or_default(),
                [&files.join(", "), &details.taken_as, &reason].map(|it| as_text(it)),
                alias.map(as_text),
                page,
            ))?;
        }
        sheet.finish()
    }
}

/// From the rating to the faults.
fn figures(row: &Row) -> ([Option<String>; 2], [Option<u64>; 4]) {
    let ratings = [row.rating, row.rating_error].map(|elo| elo.map(|elo| format!("{elo:.1}")));
    let faults = row.faults.iter().map(|summary| summary.count).sum();
    (ratings, [row.score.wins, row.score.losses, row.score.draws, faults].map(Some))
}
