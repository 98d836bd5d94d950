//! The report of a tournament.

mod anonymous;
mod csv;
mod page;
pub mod site;
pub mod text;

use serde::Serialize;
use showdown_contest::tournament::roster::Skipped;
use showdown_contest::tournament::{
    Changes, FaultSummary, Format, LeftOut, Row, Shard, Standings, Status, Submission,
    TournamentConfig,
};
use showdown_core::game::GameInfo;
use showdown_core::rules::PlayerStats;

pub struct Summary<'a> {
    pub game: &'static GameInfo,
    pub tournament: &'a TournamentConfig,
    pub standings: Standings,
    /// `None` for a merge.
    pub run: Option<RunSummary<'a>>,
    /// Whether another command is still playing it.
    pub is_running: bool,
    /// Whether the standings are under aliases. Then the pages show nothing else that has a name,
    /// nor the seed, from which one could be worked out.
    pub is_anonymous: bool,
}

/// What one run of the command added.
#[derive(Clone, Copy, Serialize)]
pub struct RunSummary<'a> {
    pub played: u64,
    pub seconds: f64,
    pub interrupted: bool,
    pub skipped: &'a [Skipped],
    /// What `--update` found.
    pub update: Option<&'a Changes>,
    /// The entrants that sat out a round.
    #[serde(skip)]
    pub byes: &'a [usize],
}

#[derive(Serialize)]
struct Json<'a> {
    game: &'a str,
    seed: u64,
    format: Format,
    games: u64,
    standings: Vec<RowJson<'a>>,
    pairs: Vec<PairJson<'a>>,
    faults: Vec<FaultJson<'a>>,
    left_out: &'a [LeftOut],
    submissions: &'a [Submission],
    byes: Vec<&'a str>,
    unplayed: u64,
    finished: bool,
    missing_shards: Vec<Shard>,
    #[serde(flatten)]
    run: &'a Option<RunSummary<'a>>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    #[serde(flatten)]
    row: &'a Row,
    #[serde(flatten)]
    counts: PlayerStats,
}

#[derive(Serialize)]
struct PairJson<'a> {
    names: [&'a str; 2],
    wins: [u64; 2],
    draws: u64,
}

#[derive(Serialize)]
struct FaultJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    summary: &'a FaultSummary,
}

impl Summary<'_> {
    pub fn json(&self) -> impl Serialize {
        let Standings { games, unplayed, rows, pairs, left_out, submissions } = &self.standings;
        let pairs = pairs.iter().map(|(places, pair)| PairJson {
            names: places.map(|place| rows[place].name.as_str()),
            wins: [pair.wins, pair.losses],
            draws: pair.draws,
        });
        let faults = rows.iter().flat_map(|row| {
            row.faults.iter().map(|summary| FaultJson { name: &row.name, summary })
        });
        Json {
            game: self.game.name,
            seed: self.tournament.seed,
            format: self.tournament.format,
            games: *games,
            standings: rows
                .iter()
                .map(|row| RowJson { row, counts: row.counts.fields(self.game.counters) })
                .collect(),
            pairs: pairs.collect(),
            faults: faults.collect(),
            left_out,
            submissions,
            byes: self.byes(),
            unplayed: *unplayed,
            finished: !self.is_unfinished(),
            missing_shards: self.missing_shards(),
            run: &self.run,
        }
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_running
            || self.standings.unplayed > 0
            || self.tournament.has_rounds_left
            || self.run.is_some_and(|run| run.interrupted)
            || !self.tournament.missing_shards().is_empty()
    }

    /// Why it did not play. A bot that could no longer be started midway has a rank too.
    fn reason_of<'a>(&'a self, submission: &'a Submission) -> Option<&'a str> {
        match &submission.status {
            Status::LeftOut { reason } | Status::Skipped { reason } => Some(reason),
            Status::Ranked { .. } => {
                let mut left_out = self.standings.left_out.iter();
                left_out.find(|it| it.bot == submission.bot).map(|it| it.reason.as_str())
            }
        }
    }

    /// A shard by itself misses nothing.
    pub fn missing_shards(&self) -> Vec<Shard> {
        if self.run.is_some() { Vec::new() } else { self.tournament.missing_shards() }
    }

    fn byes(&self) -> Vec<&str> {
        let row_of =
            |&entrant: &usize| self.standings.rows.iter().find(|row| row.entrant == entrant);
        let byes = self.run.iter().flat_map(|run| run.byes);
        byes.filter_map(row_of).map(|row| row.name.as_str()).collect()
    }
}
