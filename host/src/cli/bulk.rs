//! `showdown bulk`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use showdown_contest::bulk::{BulkScheduler, FORMAT, Plan, Totals};
use showdown_contest::stats::Sprt;
use showdown_core::error::UsageError;
use showdown_core::record::{Record, RecordFile};
use showdown_core::style::HELP;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::RunEnd;
use showdown_runner::unsupervised;

use super::debug::DebugOption;
use super::files::{Files, OutputKind};
use super::machines::{Chosen, Machines};
use super::options::ErrorRates;
use super::resume::StoredRun;
use super::settings::{self, Settings};
use super::{bots, rerun};
use crate::app::{App, fail_after_matches};
use crate::report::bulk::Summary;
use crate::report::strength::Strength;
use crate::report::{self, progress_bar_with_message};

/// Play many matches between the same bots, on all cores
#[derive(clap::Args)]
#[command(
    mut_arg("debug", |debug| debug.conflicts_with("dask")),
    override_usage = "showdown bulk N [OPTIONS] BOT -vs- BOT",
    after_help = "Example:\n  showdown bulk 1000 --seed 7 python3 bot.py -vs- builtin:randomizer"
)]
pub struct Args {
    /// How many matches
    #[arg(value_name = "N", allow_negative_numbers = true)]
    games: u64,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    machines: Machines,
    /// Begin with match number I of the seed
    #[arg(long, value_name = "I", default_value_t = 0, allow_negative_numbers = true)]
    index: u64,
    #[command(flatten)]
    position: super::position::Args,
    /// Play N/2 pairs: each index once more with the seats swapped
    #[arg(long)]
    paired: bool,
    /// Stop once it is clear whether the first bot leads by ELO1 or by ELO0; N is then a cap
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    error_rates: ErrorRates,
    /// Keep the results in FILE, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Append every match to FILE, for `showdown replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    debug: DebugOption,
    /// The bots, with -vs- between them
    #[arg(value_name = "BOT", trailing_var_arg = true)]
    bots: Vec<String>,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    args.settings.open_position(&args.position)?;
    play(&args).map_err(|error| FORMAT.explain_if_stored(args.db.as_deref(), error))
}

fn play(args: &Args) -> Result<ExitCode> {
    let (settings, sprt) = (&args.settings, args.sprt());
    let game = settings.game()?.info;
    let sides = bots::split(&args.bots, game)?;
    let config = settings.config(&sides, &args.files(), args.index)?;
    let mut config = MatchConfig { recording: args.record.is_some(), ..config };
    args.check(config.bots.len())?;
    let indexes = settings::indexes(args.index, args.games / args.seatings())?;
    let machines = args.machines.choose(config.processes());
    args.files().check(&config.bots)?;
    let mut records = args.record.as_deref().map(RecordFile::open).transpose()?;
    let mut totals = Totals::new(config.bots.len(), args.paired);
    let db_writer = (args.db.as_ref())
        .map(|path| {
            args.stored(records.as_ref()).open(path, &mut config, &mut totals, Totals::fits)
        })
        .transpose()?;
    args.check_covers(&totals)?;
    if sprt.is_some() && game.has_map && !args.paired {
        report::print_stderr(&format!(
            "{HELP}help:{HELP:#} with --paired, the luck of the map cancels and the test needs \
             fewer matches\n"
        ));
    }

    let (app, bar) = (App::start()?, progress_bar_with_message(args.games, &config)?);
    let (start, earlier_games) = (Instant::now(), totals.games());
    show_progress(&bar, &totals, sprt);
    // What earlier runs played took no time, and says nothing of the pace.
    bar.reset_eta();
    let mut observer = |totals: &Totals, due: &[Record]| {
        show_progress(&bar, totals, sprt);
        records.iter_mut().try_for_each(|file| file.append(due))?;
        // A bot that has never started gets new tries in the next run.
        let mut writer = db_writer.iter().filter(|_| totals.absentee().is_none());
        Ok(writer.try_for_each(|writer| writer.write(totals.clone())))
    };
    let (log_folder, window) = (settings.log.clone(), machines.window());
    let plan = Plan { config: config.clone(), indexes, sprt, log_folder, window };
    let mut scheduler = BulkScheduler::new(plan, totals, &mut observer);
    let bots = config.bots.iter().map(|spec| (spec, &spec.origin)).collect();
    let exclusions = args.files().exclusions(settings.sandbox);
    let mut end = if matches!(machines, Chosen::Local { .. }) && args.debug.applies_to(&config)? {
        unsupervised::play_all(&app.context, game, settings.game()?.serve, &mut scheduler)
    } else {
        machines.play(&app, game, bots, exclusions, &bar, &mut scheduler)
    };
    if matches!(end, Ok(RunEnd::Cancelled)) && args.db.is_none() {
        end = scheduler.keep_leftovers().and(end);
    }
    let totals = scheduler.into_totals();
    let stored = db_writer.map_or(Ok(()), |writer| writer.finish().map(drop));
    let end = records.iter().try_for_each(RecordFile::sync).and(stored).and(end);
    bar.finish_and_clear();
    if totals.games() == earlier_games && end.is_err() {
        return end.map(|end| app.exit_code(end));
    }

    let summary = Summary {
        game,
        config: &config,
        first_index: args.index,
        totals: &totals,
        tally: totals.by_bot(&config.bots),
        earlier_games,
        seconds: start.elapsed().as_secs_f64(),
        interrupted: !matches!(end, Ok(RunEnd::Done)),
        sprt,
        rerun: rerun::of_bulk(settings.rerun(&config)?, &config),
    };
    if settings.output.json {
        report::print_json(&summary.json())?;
    } else {
        report::print(&summary.text())?;
    }
    if let (Chosen::Local { jobs }, 0) = (machines, earlier_games) {
        report::note_slow_start_ups(&config, &summary.tally, start.elapsed(), jobs);
    }
    end.map(|end| app.exit_code(end)).map_err(fail_after_matches)
}

fn show_progress(bar: &ProgressBar, totals: &Totals, sprt: Option<Sprt>) {
    bar.set_position(totals.games());
    if let Some(outcomes) = totals.outcomes().filter(|_| !bar.is_hidden()) {
        bar.set_message(Strength { outcomes, sprt }.brief());
    }
}

impl Args {
    fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|sprt| self.error_rates.apply(sprt))
    }

    fn seatings(&self) -> u64 {
        1 + u64::from(self.paired)
    }

    fn check(&self, bots: usize) -> Result<()> {
        if self.sprt.is_some() && bots != 2 {
            let cause = format!("the SPRT compares two bots, not {bots}");
            bail!(UsageError::new(cause, "give two, or leave out --sprt"));
        }
        if self.paired && bots != 2 {
            let cause = format!("a pair swaps the seats of two bots, not {bots}");
            bail!(UsageError::new(cause, "give two, or leave out --paired"));
        }
        if !self.games.is_multiple_of(self.seatings()) {
            let cause = format!("--paired plays two matches at a time, and {} is odd", self.games);
            bail!(UsageError::new(cause, "give an even number"));
        }
        Ok(())
    }

    /// Refuses to play fewer matches than are stored.
    fn check_covers(&self, stored: &Totals) -> Result<()> {
        let begun = stored.begun_trials() * self.seatings();
        if self.games < begun {
            bail!(UsageError::new(
                format!("the stored run has already gone past {} matches", self.games),
                format!("ask for {begun} or more, or begin another run with a new --db"),
            ));
        }
        Ok(())
    }

    fn files(&self) -> Files {
        let files = self.settings.files().writes(OutputKind::Database, &self.db);
        files.writes(OutputKind::Record, &self.record)
    }

    fn stored<'a>(&'a self, records: Option<&'a RecordFile>) -> StoredRun<'a> {
        let paired = if self.paired { "on" } else { "off" };
        let mut options = vec![("--index", self.index.to_string()), ("--paired", paired.into())];
        if let Some(Sprt { elo0, elo1, alpha, beta }) = self.sprt() {
            let test = format!("{elo0},{elo1} with --alpha {} --beta {}", alpha.0, beta.0);
            options.push(("--sprt", test));
        }
        let exclusions = self.files().exclusions(self.settings.sandbox);
        StoredRun { format: &FORMAT, settings: &self.settings, options, exclusions, records }
    }
}
