//! All that decides a tournament's matches. A database keeps it as JSON.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use showdown_core::error::UsageError;
use showdown_core::text::{self, quote};

use super::{Absence, Received, Results, Shard};
use crate::terms::{Rerun, Terms, change};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Every bot meets every other
    RoundRobin,
    /// The first bot meets every other
    Gauntlet,
    /// In each round, bots with like scores meet
    Swiss,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TournamentConfig {
    pub terms: Terms,
    pub seed: u64,
    pub format: Format,
    /// For each pairing.
    pub games: u64,
    /// More than one only in a Swiss.
    pub rounds: u32,
    #[serde(rename = "members")]
    pub entrants: Vec<Entrant>,
    /// The shares that the results are of, or none if they are of the whole.
    pub shards: BTreeSet<Shard>,
    pub rerun: Rerun,
    /// The entrants too. Release 0.1.0 did not store them.
    #[serde(default)]
    pub received: Vec<Received>,
    /// Whether submissions are unpacked and built. Release 0.1.0 took only bots that were ready,
    /// and a tournament that it began goes on in that way.
    #[serde(default)]
    pub has_intake: bool,
    /// Whether it is a Swiss that has not been played to its end. The results alone show that for
    /// the other formats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_rounds_left: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entrant {
    /// Tells the bot from the others, wherever it stands among them. Its matches' seeds depend on it.
    #[serde(rename = "key")]
    pub id: String,
    /// Replaces the name that the bot gives.
    pub name: Option<String>,
    /// As they would be typed for a single match.
    pub words: Vec<String>,
    /// Of its words and files, if the tournament is stored.
    pub digest: String,
    /// Why it could not be loaded or started at all.
    #[serde(rename = "refusal")]
    pub load_error: Option<String>,
}

impl Entrant {
    /// The `bot` of reports and records.
    pub(super) fn shown_id(&self) -> String {
        text::printable(&self.id)
    }
}

impl TournamentConfig {
    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.id == id)
    }

    pub(super) fn is_reference(&self, entrant: &Entrant) -> bool {
        self.received.iter().any(|received| received.id == entrant.id && received.is_reference)
    }

    /// The first line of the reason why this submission is no entrant.
    fn absence_of(&self, id: &str) -> Option<&str> {
        let received = self.received.iter().find(|received| received.id == id)?;
        let (Absence::LeftOut(reason) | Absence::Skipped(reason)) = received.absence.as_ref()?;
        reason.lines().next()
    }

    /// For each entrant, whether it was tried and never started.
    pub(super) fn never_started_entrants(&self, results: &Results) -> Vec<bool> {
        let entrants = self.entrants.iter().zip(results.start_counts(self.entrants.len()));
        entrants
            .map(|(it, seen)| seen.starts == 0 && (seen.matches > 0 || it.load_error.is_some()))
            .collect()
    }

    /// Takes over the results of `stored`. A bot that never started gets new tries, but not in a
    /// Swiss, whose later pairings rest on its absence.
    pub fn continue_from(&self, stored: &Self, results: Results) -> Result<Results, UsageError> {
        let is_swiss = self.format == Format::Swiss;
        let never_started = stored.never_started_entrants(&results).into_iter();
        let must_stay: Vec<_> = never_started.map(|never| !never || is_swiss).collect();
        self.check_continues(stored, &must_stay)?;
        let entrants = stored.entrants.iter().zip(must_stay);
        let places = entrants.map(|(old, stays)| self.index_of(&old.id).filter(|_| stays));
        Ok(results.renumber(&places.collect::<Vec<_>>()))
    }

    /// Adds the shards and load errors of `other`, and gives the index here of each of its entrants.
    pub fn merge(&mut self, other: Self) -> Vec<Option<usize>> {
        if self.shards.is_empty() || other.shards.is_empty() {
            self.shards.clear();
        } else {
            self.shards.extend(&other.shards);
        }
        // The one that has come further says whether the last round is over.
        let progress = |it: &Self| (it.rounds, !it.has_rounds_left);
        if progress(&other) > progress(self) {
            (self.rounds, self.has_rounds_left) = (other.rounds, other.has_rounds_left);
        }
        let place = |entrant: Entrant| {
            let place = self.index_of(&entrant.id)?;
            let load_error = &mut self.entrants[place].load_error;
            *load_error = load_error.take().or(entrant.load_error);
            Some(place)
        };
        other.entrants.into_iter().map(place).collect()
    }

    /// Refuses to go on from `stored` if a match of an entrant that must stay would change.
    fn check_continues(&self, stored: &Self, must_stay: &[bool]) -> Result<(), UsageError> {
        self.check_options(stored)?;
        let is_swiss = self.format == Format::Swiss;
        let changed = |what: String| {
            let remedy =
                "add --update to play again what that voids, or begin anew with a new --db";
            Err(UsageError::new(format!("since the tournament began, {what}"), remedy))
        };
        if let Some(difference) = self.difference_in_challenger(stored) {
            return changed(difference);
        }
        if is_swiss && let Some(difference) = change("--games", stored.games, self.games) {
            return changed(difference);
        }
        for (old, _) in stored.entrants.iter().zip(must_stay).filter(|&(_, &stays)| stays) {
            match self.index_of(&old.id).map(|place| &self.entrants[place]) {
                None if let Some(why) = self.absence_of(&old.id) => {
                    return changed(format!(
                        "the bot {} can no longer play: {why}",
                        quote(&old.id)
                    ));
                }
                None => return changed(format!("the bot {} has gone", quote(&old.id))),
                Some(new) if new.digest != old.digest => {
                    return changed(format!("the bot {} has changed", quote(&old.id)));
                }
                Some(_) => {}
            }
        }
        match self.entrants.iter().find(|new| is_swiss && stored.index_of(&new.id).is_none()) {
            Some(new) => changed(format!("{} has come, and a Swiss cannot grow", quote(&new.id))),
            None if self.rounds < stored.rounds => {
                changed(format!("--rounds has changed from {} to {}", stored.rounds, self.rounds))
            }
            None => Ok(()),
        }
    }

    /// Refuses the changes since `stored` that not even an update takes.
    pub(super) fn check_options(&self, stored: &Self) -> Result<(), UsageError> {
        let games =
            || change("--games", stored.games, self.games).filter(|_| self.games < stored.games);
        let shards = || {
            let old: Vec<_> = stored.shards.iter().map(Shard::to_string).collect();
            let old = if old.is_empty() { "none".into() } else { old.join(" and ") };
            let differ = !self.shards.is_empty() && self.shards != stored.shards;
            differ.then(|| format!("--shard has changed from {old}"))
        };
        match self.difference_in_terms(stored).or_else(games).or_else(shards) {
            None => Ok(()),
            Some(what) => Err(UsageError::new(
                format!("since the tournament began, {what}"),
                "undo that, or begin another tournament with a new --db",
            )),
        }
    }

    /// The first thing that shows `other` to be no share of this same tournament.
    pub fn difference_from(&self, other: &Self) -> Option<String> {
        let lacking = |one: &Self, other: &Self| {
            let is_in_other = |entrant: &&Entrant| {
                other
                    .index_of(&entrant.id)
                    .is_some_and(|at| other.entrants[at].digest == entrant.digest)
            };
            let odd = one.entrants.iter().find(|entrant| !is_in_other(entrant));
            odd.map(|entrant| format!("the bot {} is not the same in both", quote(&entrant.id)))
        };
        let count = |tournament: &Self| tournament.shards.first().map(|shard| shard.count);
        let counts = count(self).zip(count(other)).filter(|(one, other)| one != other);
        (self.difference_in_terms(other))
            .or_else(|| self.difference_in_challenger(other))
            .or_else(|| change("--games", other.games, self.games))
            .or_else(|| counts.and_then(|(new, old)| change("the number of shards", old, new)))
            .or_else(|| lacking(self, other).or_else(|| lacking(other, self)))
    }

    /// The shares that a merge still lacks.
    pub fn missing_shards(&self) -> Vec<Shard> {
        let all = self.shards.first().into_iter().flat_map(|shard| shard.all());
        all.filter(|shard| !self.shards.contains(shard)).collect()
    }

    fn difference_in_terms(&self, old: &Self) -> Option<String> {
        (self.terms.difference_from(&old.terms))
            .or_else(|| change("--seed", old.seed, self.seed))
            .or_else(|| change("--format", old.format, self.format))
    }

    fn difference_in_challenger(&self, old: &Self) -> Option<String> {
        let challenger = |tournament: &Self| match tournament.format {
            Format::Gauntlet => tournament.entrants.first().map(|first| quote(&first.id)),
            _ => None,
        };
        change("the first bot", challenger(old)?, challenger(self)?)
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}
