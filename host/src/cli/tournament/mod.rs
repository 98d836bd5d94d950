//! `showdown tournament`

mod field;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};

use field::Field;

use super::jobs::Jobs;
use super::long_run::{fail_after_matches, progress_bar};
use super::publication::Publication;
use super::settings::Settings;
use crate::cluster::Cluster;
use crate::entrant::{Bounds, Snapshot};
use crate::error::Refusal;
use crate::record::RecordFile;
use crate::report::OutputFile;
use crate::report::tournament::{Sitting, Summary};
use crate::run::{Ending, Plan, Supervisor};
use crate::store;
use crate::tournament::roster::Entry;
use crate::tournament::{
    Charter, Database, Director, FORMAT, Format, Ledger, Member, Outputs, Scribe, Shard, Standings,
};

const MOST_GAMES: u64 = 1_000_000_000_000;
const MOST_ROUNDS: i64 = 100;

/// Rank many bots
#[derive(clap::Args)]
#[command(
    override_usage = "showdown tournament [OPTIONS] DIR\n       \
                      showdown tournament [OPTIONS] FILE.toml\n       \
                      showdown tournament [OPTIONS] BOT -vs- BOT -vs- ...",
    after_help = "Example:\n  showdown tournament --games 100 builtin:randomizer -vs- builtin:copycat \
                  -vs- builtin:shuffler",
    args_override_self = true
)]
pub struct Args {
    /// How many matches each pairing plays
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: u64,
    /// Who meets whom: round-robin, gauntlet (the first bot against each other) or swiss
    #[arg(long, default_value_t = Format::RoundRobin, hide_possible_values = true)]
    format: Format,
    /// The rounds of a Swiss [default: enough to find a winner, and two more]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_ROUNDS))]
    rounds: Option<u32>,
    /// Keep the results in FILE, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Play only share I of N, for `showdown merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play on the Dask cluster whose scheduler is at ADDRESS
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["log", "stderr"])]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    dask: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    /// Append every match to FILE, for `showdown replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    publication: Publication,
    #[command(flatten)]
    settings: Settings,
    /// A folder of bots, a TOML file, or bots with -vs- between them
    #[arg(value_name = "BOT", trailing_var_arg = true, required = true)]
    bots: Vec<String>,
}

pub fn run(typed: Args) -> Result<ExitCode> {
    let (args, field) = Field::find(typed)?;
    args.check()?;
    args.publication.check([&args.db, &args.record, &field.secret].into_iter().flatten())?;
    play(&args, &field).map_err(|error| match &args.db {
        Some(path) => FORMAT.explain(path, error),
        None => error,
    })
}

fn play(args: &Args, field: &Field) -> Result<ExitCode> {
    let (settings, game, entries) = (&args.settings, args.settings.game()?, &field.roster.entries);
    let cast: Vec<_> = entries.iter().map(|entry| entry.entrant.clone()).collect();
    let duel = settings.plan_between(cast[..2].into(), 0)?;
    let mut template = Plan { entrants: cast.clone(), recording: args.record.is_some(), ..duel };
    field.secret.iter().for_each(|path| template.confinement.hide(path));

    if let Some(record) = &args.record {
        OutputFile(record).check([&args.db, &field.secret].into_iter().flatten())?;
    }
    let records = args.record.as_deref().map(RecordFile::open).transpose()?;
    let mut database = args.db.as_deref().map(Database::hold).transpose()?;
    let mut charter = args.charter(field, &template)?;
    let mut ledger = Ledger::default();
    if let Some(database) = &mut database {
        if let Some((stored, results)) = database.load()? {
            charter.seed = settings.seed.unwrap_or(stored.seed);
            ledger = charter.continue_from(&stored, results)?;
        }
        database.save(&charter, &ledger)?;
    }

    let (processes, bounds) = (template.processes().min(2), args.bounds());
    // On a cluster, the cores here do not matter.
    let local_jobs = if args.dask.is_some() { Jobs::default() } else { args.jobs };
    let jobs = local_jobs.choose(processes);
    let outputs = Outputs {
        scribe: database.map(|database| Scribe::start(database, charter.clone())).transpose()?,
        records,
        log_folder: settings.log.clone(),
        progress: progress_bar(0, &template)?,
    };
    let (start, mut director) =
        (Instant::now(), Director::new(charter, ledger, template, outputs)?);
    let played = match &args.dask {
        None => Supervisor { jobs, spectator: None, cast: &cast }.play(&mut director),
        Some(address) => {
            let cast = entries.iter().map(|entry| (&entry.entrant, &entry.portable)).collect();
            let progress = director.outputs.progress.clone();
            Cluster { address, jobs: args.jobs.asked, processes, cast, bounds, progress }
                .play(&mut director)
        }
    };

    let Director { charter, ledger, outputs, played: matches, byes, .. } = director;
    outputs.progress.finish_and_clear();
    let stored = outputs.scribe.map_or(Ok(()), |scribe| scribe.finish()?.save_charter(&charter));
    let ending = stored.and(played);
    if matches == 0 && ending.is_err() {
        return ending.map(ExitCode::from);
    }
    let sitting = Sitting {
        played: matches,
        seconds: start.elapsed().as_secs_f64(),
        interrupted: !matches!(ending, Ok(Ending::Done)),
        skipped: &field.roster.skipped,
        byes: &byes,
    };
    let standings = Standings::of(&charter, &ledger, game.facts().has_map);
    let summary = Summary { game, charter: &charter, standings, sitting: Some(sitting) };
    args.publication.publish(&summary, settings.output.json)?;
    let ending = ending.map_err(fail_after_matches)?;
    if summary.standings.games == 0 && ending == Ending::Done && args.shard.is_none() {
        bail!("no two bots could play\nhelp: `showdown check` with a bot says what to mend");
    }
    Ok(ending.into())
}

impl Args {
    fn check(&self) -> Result<()> {
        let is_swiss = self.format == Format::Swiss;
        if self.rounds.is_some() && !is_swiss {
            bail!(Refusal::new(
                "only a Swiss has --rounds",
                "add --format swiss, or raise --games"
            ));
        }
        if self.shard.is_some() && is_swiss {
            let cause = "a Swiss cannot be split, since each round depends on the last";
            bail!(Refusal::new(cause, "leave out --shard, or play a round robin"));
        }
        if self.shard.is_some() && self.db.is_none() {
            bail!(Refusal::new(
                "a shard has nowhere to keep its results",
                "add --db FILE, with a file for each"
            ));
        }
        Ok(())
    }

    fn charter(&self, field: &Field, template: &Plan) -> Result<Charter> {
        let entries = &field.roster.entries;
        let bounds = self.db.is_some().then(|| self.bounds());
        let member = |entry: &Entry| {
            let snapshot = bounds.as_ref().map(|bounds| Snapshot::take(&entry.portable, bounds));
            let digest = snapshot.transpose().map(|taken| taken.as_ref().map(Snapshot::digest));
            Member {
                key: entry.key.clone(),
                name: entry.name.clone(),
                words: entry.entrant.origin.words.clone(),
                refusal: digest.as_ref().err().map(Refusal::to_string),
                digest: digest.ok().flatten().unwrap_or_default(),
            }
        };
        Ok(Charter {
            terms: self.settings.terms()?,
            // Shards must agree without hearing from each other.
            seed: self.settings.seed.or(self.shard.map(|_| 0)).unwrap_or(template.seed),
            format: self.format,
            games: self.games,
            rounds: self.rounds.unwrap_or(Director::usual_rounds(self.format, entries.len())),
            members: entries.iter().map(member).collect(),
            shards: self.shard.into_iter().collect(),
            rerun: self.settings.rerun(template)?.within(field.elsewhere.clone()),
        })
    }

    /// What the run writes, as far as it exists. It is no bot, and no part of one in whose folder it lies.
    fn outputs(&self) -> Vec<PathBuf> {
        let named = [&self.db, &self.record, &self.settings.log].into_iter().flatten();
        let named = named.chain(self.publication.files());
        let real = named.filter_map(|path| path.canonicalize().ok());
        real.flat_map(|path| [store::journal_of(&path), path]).collect()
    }

    fn bounds(&self) -> Bounds {
        Bounds { left_out: self.outputs(), sandboxed: self.settings.sandbox }
    }
}
