//! Goes on from a stored tournament whose bots have changed.
//!
//! A match depends only on its round and its two bots, so one between unchanged bots still stands.

use serde::Serialize;
use showdown_core::error::UsageError;

use super::{Entrant, Format, Results, TournamentConfig};

pub struct Update {
    pub results: Results,
    /// The matches of a Swiss that count only if their bots are paired in that round again.
    pub spare: Results,
    pub changes: Changes,
}

/// The ids of entrants.
#[derive(Serialize)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub withdrawn: Vec<String>,
}

impl TournamentConfig {
    /// Takes over the results of `stored` that a fresh run would have too.
    pub fn update_from(&self, stored: &Self, results: Results) -> Result<Update, UsageError> {
        self.check_options(stored)?;
        let new_of = |old: &Entrant| self.index_of(&old.id).map(|place| &self.entrants[place]);
        let is_changed = |old: &Entrant| new_of(old).is_some_and(|new| new.digest != old.digest);
        let ids = |of: &Self, is_listed: &dyn Fn(&Entrant) -> bool| {
            of.entrants.iter().filter(|it| is_listed(it)).map(Entrant::shown_id).collect::<Vec<_>>()
        };
        let changes = Changes {
            added: ids(self, &|new| stored.index_of(&new.id).is_none()),
            changed: ids(stored, &is_changed),
            withdrawn: ids(stored, &|old| new_of(old).is_none()),
        };
        // The same --with beside a wrong path must not pass for the same tournament.
        let has_submissions = stored.entrants.iter().any(|old| !stored.is_reference(old));
        let counts = |old: &&Entrant| !has_submissions || !stored.is_reference(old);
        if stored.entrants.iter().filter(counts).all(|old| new_of(old).is_none()) {
            return Err(UsageError::new(
                "none of the stored tournament's bots is here, so --update would void every match",
                "check the bots' path, or begin another tournament with a new --db",
            ));
        }

        // As in any resumed run, a bot that never started gets new tries.
        let never_started = stored.never_started_entrants(&results);
        let keeps_pairings = self.format != Format::Swiss
            || [&changes.added, &changes.changed, &changes.withdrawn]
                .iter()
                .all(|it| it.is_empty())
                && self.games == stored.games
                && self.rounds >= stored.rounds;
        let place = |(old, never_started): (&Entrant, bool)| {
            let is_retried = never_started && !(self.format == Format::Swiss && keeps_pairings);
            self.index_of(&old.id).filter(|_| !is_changed(old) && !is_retried)
        };
        let places: Vec<_> = stored.entrants.iter().zip(never_started).map(place).collect();
        let (mut results, mut spare) = (results.renumber(&places), Results::default());
        if self.format == Format::Gauntlet {
            results.retain(|seating| seating.bots.contains(&0));
        }
        if !keeps_pairings {
            std::mem::swap(&mut results, &mut spare);
        }
        Ok(Update { results, spare, changes })
    }
}
