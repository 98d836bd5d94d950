//! `showdown merge`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use showdown_contest::store;
use showdown_contest::tournament::{
    Database, FORMAT, Feedback, Results, Shard, Standings, TournamentConfig,
};
use showdown_core::error::UsageError;
use showdown_core::text;

use super::files::Files;
use super::options::Output;
use super::rerun;
use super::result_files::ResultFiles;
use crate::registry;
use crate::report;
use crate::report::tournament::Summary;

/// Join the shards of a tournament, and print the standings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  showdown merge --db all.db shard1.db shard2.db")]
pub struct Args {
    /// The tournament to add the shards to, which may be a new file
    #[arg(long, value_name = "FILE")]
    db: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    result_files: ResultFiles,
    /// What `tournament --shard` stored
    #[arg(value_name = "SHARD")]
    shards: Vec<PathBuf>,
}

/// The results of one or more files, and the name of the first.
struct Part<'a> {
    path: &'a Path,
    tournament: TournamentConfig,
    results: Results,
}

pub fn run(args: &Args) -> Result<()> {
    // `--db` may be one of the shards, since it keeps what it holds.
    let databases = args.shards.iter().chain([&args.db]);
    let files =
        Files::default().reads(databases.flat_map(|it| [it.clone(), store::journal_of(it)]));
    args.result_files.add_to(files).check([])?;
    args.result_files.check()?;
    // All shards are read first, so that a wrong one leaves no trace.
    let (mut merged, mut is_running) = (None, false);
    let only_db = args.shards.is_empty().then_some(&args.db);
    for path in args.shards.iter().chain(only_db) {
        let part = Database::open_to_read(path, report::reporter())
            .inspect(|shard| is_running |= shard.is_in_use())
            .and_then(|mut shard| load(&mut shard, path));
        match part.map_err(|error| FORMAT.explain(path, error))? {
            Some(part) => merged = Some(join(merged, part)?),
            None => report::warn(&format!("{} holds nothing yet", path.display())),
        }
    }
    let remedy = "name the files that `tournament --shard I/N --db FILE` wrote";
    let mut merged = merged.ok_or(UsageError::new("there is no tournament to merge", remedy))?;
    if only_db.is_none() {
        merged = store(merged, &args.db).map_err(|error| FORMAT.explain(&args.db, error))?;
    }

    let Part { tournament, results, .. } = &merged;
    let game = registry::find(&tournament.terms.game)
        .context("the tournament is from a newer release")?
        .info;
    let standings = Standings::of(tournament, results, game.has_map, rerun::command);
    args.result_files.check_site_is_apart(&standings.submissions)?;
    let summary =
        Summary { game, tournament, standings, run: None, is_running, is_anonymous: false };
    let feedback = || Feedback::of(&summary.standings, results, &Results::default());
    args.result_files.publish(&summary, args.output.json, feedback)?;
    let missing: Vec<_> = summary.missing_shards().iter().map(Shard::to_string).collect();
    if !missing.is_empty() {
        report::warn(&format!(
            "the standings are not final; missing shards: {}",
            missing.join(", ")
        ));
    }
    if is_running {
        report::warn("the standings are not final; the tournament is still being played");
    } else if tournament.has_rounds_left {
        report::warn("the standings are not final; run the tournament again to finish its rounds");
    } else if summary.standings.unplayed > 0 {
        let matches = text::count(summary.standings.unplayed, "match");
        report::warn(&format!("the standings lack {matches}; run the unfinished shards again"));
    }
    Ok(())
}

fn load<'a>(database: &mut Database, path: &'a Path) -> Result<Option<Part<'a>>> {
    Ok(database.load()?.map(|(tournament, results)| Part { path, tournament, results }))
}

fn store<'a>(shards: Part<'a>, path: &'a Path) -> Result<Part<'a>> {
    let mut database = Database::lock(path, report::reporter())?;
    let merged = join(load(&mut database, path)?, shards)?;
    database.save(&merged.tournament, &merged.results)?;
    Ok(merged)
}

fn join<'a>(so_far: Option<Part<'a>>, part: Part<'a>) -> Result<Part<'a>> {
    let Some(mut merged) = so_far else { return Ok(part) };
    if let Some(difference) = part.tournament.difference_from(&merged.tournament) {
        let (one, other) = (part.path.display(), merged.path.display());
        bail!(UsageError::new(
            format!("{one} is of another tournament than {other}: {difference}"),
            "run every shard with the same bots and options; nothing was merged",
        ));
    }
    let places = merged.tournament.merge(part.tournament);
    merged.results.merge(part.results.renumber(&places));
    Ok(merged)
}
