//! A tournament under aliases.

use showdown_contest::tournament::{Row, Standings, Status, Submission};

use super::Summary;

const WITHHELD: &str = "The organiser has the reason.";

impl Summary<'_> {
    /// `aliases` has one for each submission. Everything is built anew from figures alone, so that
    /// no text of a student's can reach a page.
    pub fn under_aliases(&self, aliases: &[String]) -> Self {
        let Standings { games, unplayed, rows, pairs, submissions, .. } = &self.standings;
        let row = |&Row { rating, rating_error, score, ahead_of_next, entrant, .. }| Row {
            rating,
            rating_error,
            score,
            ahead_of_next,
            entrant,
            ..Row::default()
        };
        let mut rows: Vec<_> = rows.iter().map(row).collect();
        let submission = |(submission, alias): (&Submission, &String)| Submission {
            bot: alias.clone(),
            name: alias.clone(),
            files: Vec::new(),
            is_reference: submission.is_reference,
            details: Default::default(),
            status: match submission.status {
                Status::Ranked { place } => {
                    (rows[place].name, rows[place].bot) = (alias.clone(), alias.clone());
                    Status::Ranked { place }
                }
                Status::LeftOut { .. } => Status::LeftOut { reason: WITHHELD.into() },
                Status::Skipped { .. } => Status::Skipped { reason: WITHHELD.into() },
            },
        };
        let mut submissions: Vec<_> = submissions.iter().zip(aliases).map(submission).collect();
        // They came in the order of the real names.
        submissions.sort_by(|one, other| one.name.cmp(&other.name));
        let (games, unplayed, pairs) = (*games, *unplayed, pairs.clone());
        let standings =
            Standings { games, unplayed, rows, pairs, left_out: Vec::new(), submissions };
        Self { standings, is_anonymous: true, ..*self }
    }
}
