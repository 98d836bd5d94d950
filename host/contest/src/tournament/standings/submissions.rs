//! What became of everything that was handed in.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use showdown_core::text;

use super::faults::LeftOut;
use crate::intake::Details;
use crate::tournament::{Absence, Received, TournamentConfig};

#[derive(Serialize)]
pub struct Submission {
    /// As in its row, or among those left out or skipped.
    pub bot: String,
    pub name: String,
    /// The entries of the folder or zip that it came from.
    pub files: Vec<String>,
    /// Whether `--with` has added it.
    #[serde(rename = "reference")]
    pub is_reference: bool,
    #[serde(flatten)]
    pub details: Details,
    #[serde(flatten)]
    pub status: Status,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Status {
    Ranked {
        /// The index of its row.
        #[serde(skip)]
        place: usize,
    },
    LeftOut {
        reason: String,
    },
    Skipped {
        reason: String,
    },
}

impl Submission {
    /// `ranked` has the `bot` and `name` of each row, and `left_out` the entrants without one.
    pub(super) fn of_all<'a>(
        tournament: &TournamentConfig,
        ranked: impl Iterator<Item = (&'a str, &'a str)>,
        left_out: &[LeftOut],
    ) -> Vec<Self> {
        let rows: HashMap<_, _> =
            ranked.zip(0..).map(|((bot, name), at)| (bot, (at, name))).collect();
        let reasons: HashMap<_, _> = left_out.iter().map(|it| (&it.bot, &it.reason)).collect();
        let known: HashSet<_> = tournament.received.iter().map(|it| &it.id).collect();
        let others = tournament.entrants.iter().filter(|entrant| !known.contains(&entrant.id));
        let others = others.map(|it| Received {
            id: it.id.clone(),
            name: it.name.clone(),
            ..Received::default()
        });
        let submission = |received: Received| {
            let mut submission = Self::of(received);
            let row = rows.get(submission.bot.as_str());
            row.inspect(|(_, name)| submission.name = (*name).into());
            // One that could no longer be started midway has a row too, but not all its matches.
            match (reasons.get(&submission.bot), row) {
                (_, Some(&(place, _))) => submission.status = Status::Ranked { place },
                (Some(&reason), None) => {
                    submission.status = Status::LeftOut { reason: reason.clone() }
                }
                (None, None) => {}
            }
            submission
        };
        tournament.received.iter().cloned().chain(others).map(submission).collect()
    }

    /// A stored file may be anybody's, so its text is made printable again.
    fn of(Received { id, name, files, is_reference, details, absence }: Received) -> Self {
        let bot = text::printable(&id);
        let status = match absence {
            Some(Absence::Skipped(reason)) => Status::Skipped { reason: text::printable(&reason) },
            Some(Absence::LeftOut(reason)) => {
                Status::LeftOut { reason: text::printable_lines(&reason) }
            }
            None => Status::LeftOut { reason: String::new() },
        };
        Self {
            name: text::bot_name(&name.unwrap_or_default(), &bot),
            bot,
            files: files.iter().map(|file| text::printable(file)).collect(),
            is_reference,
            details: details.printable(),
            status,
        }
    }
}
