//! `showdown tune`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use showdown_contest::bulk::{BulkScheduler, Plan, Totals, Window};
use showdown_contest::checkpoint::Checkpoint;
use showdown_contest::db_writer::DbWriter;
use showdown_contest::tune::{
    Check, FORMAT, Param, Params, Results, Schedule, Step, TuneScheduler,
};
use showdown_core::error::UsageError;
use showdown_core::game::GameInfo;
use showdown_core::record::Record;
use showdown_core::text::quote;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::RunEnd;
use showdown_runner::scheduler::Scheduler;
use showdown_runner::spec::BotSpec;
use showdown_runner::supervisor::Supervisor;

use super::files::{self, Files, OutputKind};
use super::options::Jobs;
use super::resume::StoredRun;
use super::settings::Settings;
use super::{bots, rerun};
use crate::app::{App, fail_after_matches};
use crate::report::strength::Strength;
use crate::report::tune::Summary;
use crate::report::{self, progress_bar_with_message};

const MOST_GAMES: u64 = 1_000_000_000_000;

/// Find the best values of numbers in a bot's command line
#[derive(clap::Args)]
#[command(
    override_usage = "showdown tune --games N --param NAME=START:MIN..MAX ... [OPTIONS] BOT \
                      [-vs- OPPONENT ...]",
    after_help = "Example:\n  showdown tune --games 20000 --param dodges=6:0..9 builtin:shuffler Tuco {dodges}"
)]
pub struct Args {
    /// How many matches to tune with
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(4..=MOST_GAMES))]
    games: u64,
    /// A number to tune, for {NAME} in the bot's command line; it is whole unless one of the three has a point
    #[arg(long = "param", value_name = "NAME=START:MIN..MAX", required = true)]
    params: Vec<Param>,
    /// How many more matches test the result [default: a quarter of --games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=MOST_GAMES))]
    check_games: Option<u64>,
    /// Keep the results in FILE, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Draw the run in FILE, as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    settings: Settings,
    /// The bot, and after each -vs- an opponent; without one it plays itself
    #[arg(value_name = "BOT", trailing_var_arg = true, required = true)]
    bots: Vec<String>,
}

/// What the tuning and the check share.
struct Run<'a> {
    app: App,
    game: &'static GameInfo,
    /// It lists the start and the opponents.
    template: &'a MatchConfig,
    jobs: usize,
    bar: ProgressBar,
    db_writer: Option<DbWriter<Checkpoint, Results>>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    tune(args).map_err(|error| FORMAT.explain_if_stored(args.db.as_deref(), error))
}

fn tune(args: &Args) -> Result<ExitCode> {
    let (settings, game, sides) = (&args.settings, args.settings.game()?, args.sides()?);
    let params = Params::new(args.params.clone(), sides[0])?;
    for placeholder in params.unknown_placeholders(&args.bots) {
        let placeholder = quote(placeholder);
        report::warn(&format!("no --param is for {placeholder}, so the bot gets it as it stands"));
    }
    let mut template = args.template(&params, &sides)?;
    args.files().check(&template.bots)?;
    let schedule = Schedule::new(args.games, args.params.len(), sides.len() - 1);
    let mut results = Results::new(&schedule);
    let stored = || args.stored(sides[0]);
    let db_writer = (args.db.as_ref())
        .map(|path| stored().open(path, &mut template, &mut results, Results::fits))
        .transpose()?;
    let seated = |opponent| template.between(&[0, opponent]).processes();
    let processes = (1..sides.len()).map(seated).max().unwrap_or(seated(0));
    let start = Instant::now();
    let resolve =
        |values: &[f64]| template.bots[0].with_words(&params.fill(sides[0], values), game.choice());
    let checks_of = |tuned: &BotSpec| Check::all(tuned, &template.bots, args.check_games());
    let check_games: u64 = checks_of(&template.bots[0]).iter().map(|it| 2 * it.pairs).sum();
    let run = Run {
        jobs: args.jobs.choose(processes),
        app: App::start()?,
        game: game.info,
        template: &template,
        bar: progress_bar_with_message(schedule.games() + check_games, &template)?,
        db_writer,
    };

    let mut observer = |games, step: &Step, results: Option<&Results>| {
        run.bar.set_position(games);
        run.bar.set_message(params.describe(&step.estimate));
        results.map_or(ControlFlow::Continue(()), |results| run.store(results))
    };
    let mut tuner =
        TuneScheduler::new(&params, schedule, &template, results, &resolve, &mut observer);
    let earlier_games = tuner.games;
    run.bar.set_position(earlier_games);
    run.bar.reset_eta();
    let mut end = run.play(&mut tuner);
    let TuneScheduler { mut results, steps, games, .. } = tuner;
    let found = &steps[steps.len() - 1].estimate;
    let mut checks = Vec::new();
    if matches!(end, Ok(RunEnd::Done)) && games == schedule.games() {
        end = resolve(found).map_err(Into::into).and_then(|tuned| {
            run.check(checks_of(&tuned), &params.describe(found), &mut results, &mut checks)
        });
    }
    run.bar.finish_and_clear();
    let end = run.db_writer.map_or(Ok(()), |writer| writer.finish().map(drop)).and(end);
    if games == 0 && end.is_err() {
        return end.map(|end| run.app.exit_code(end));
    }

    let rerun = settings.rerun(&template)?;
    let checks = checks.iter().zip(&results.checks).map(|((config, seconds), totals)| {
        report::bulk::Summary {
            game: game.info,
            config,
            first_index: 0,
            totals,
            tally: totals.by_bot(&config.bots),
            earlier_games: 0,
            seconds: *seconds,
            interrupted: false,
            sprt: None,
            rerun: rerun::of_bulk(rerun.clone(), config),
        }
    });
    let summary = Summary {
        game: game.info,
        seed: template.seed,
        params: &params,
        words: params.fill(sides[0], found),
        opponents: &sides[1..],
        steps: &steps,
        games,
        seconds: start.elapsed().as_secs_f64(),
        checks: matches!(end, Ok(RunEnd::Done)).then(|| checks.collect()),
        results: &results,
        rerun: &|index, bots| rerun::command(&rerun, template.seed, index, bots),
    };
    if settings.output.json {
        report::print_json(&summary.json())?;
    } else {
        report::print(&summary.text())?;
    }
    args.html.iter().try_for_each(|path| files::write(path, summary.page()?))?;
    end.map(|end| run.app.exit_code(end)).map_err(fail_after_matches)
}

impl Run<'_> {
    fn play(&self, scheduler: &mut impl Scheduler) -> Result<RunEnd> {
        let (context, bots) = (&self.app.context, &self.template.bots);
        Supervisor { context, game: self.game, jobs: self.jobs, spectator: None, bots }
            .play(scheduler)
    }

    /// Breaks if the database has failed. Its writer says why when it is finished.
    fn store(&self, results: &Results) -> ControlFlow<()> {
        self.db_writer.iter().try_for_each(|writer| writer.write(results.clone()))
    }

    /// Plays the checks, and adds the config and the seconds of each to `played`.
    fn check(
        &self,
        checks: Vec<Check>,
        values: &str,
        results: &mut Results,
        played: &mut Vec<(MatchConfig, f64)>,
    ) -> Result<RunEnd> {
        for (number, Check { bots, pairs }) in checks.into_iter().enumerate() {
            let (seed, start) = (Check::seed(self.template.seed), Instant::now());
            let config = MatchConfig { seed, bots, ..self.template.between(&[]) };
            let (totals, before) = (results.checks[number].clone(), self.bar.position());
            let mut observer = |totals: &Totals, _: &[Record]| {
                self.bar.set_position(before + totals.games());
                let brief =
                    totals.outcomes().map(|outcomes| Strength { outcomes, sprt: None }.brief());
                self.bar.set_message(format!("{values}\nchecking: {}", brief.unwrap_or_default()));
                results.checks[number] = totals.clone();
                Ok(totals
                    .absentee()
                    .map_or_else(|| self.store(results), |_| ControlFlow::Continue(())))
            };
            let window = Window::Local { jobs: self.jobs };
            let plan = Plan {
                config: config.clone(),
                indexes: 0..pairs,
                sprt: None,
                log_folder: None,
                window,
            };
            if self.play(&mut BulkScheduler::new(plan, totals, &mut observer))? != RunEnd::Done {
                return Ok(RunEnd::Cancelled);
            }
            played.push((config, start.elapsed().as_secs_f64()));
        }
        Ok(RunEnd::Done)
    }
}

impl Args {
    /// The words of the tuned bot, and of each opponent.
    fn sides(&self) -> Result<Vec<&[String]>, UsageError> {
        let has_opponents = self.bots.iter().any(|word| word == bots::SEPARATOR);
        if has_opponents { bots::sides(&self.bots) } else { Ok(vec![&self.bots]) }
    }

    /// It lists the start and the opponents, in whose words a parameter keeps its starting value.
    fn template(&self, params: &Params, sides: &[&[String]]) -> Result<MatchConfig> {
        if self.settings.log.is_some() {
            let remedy =
                "leave it out; the report has a command that plays each kind of fault again";
            bail!(UsageError::new("tune has no --log", remedy));
        }
        let (game, starts) = (self.settings.game()?, params.starts());
        let builds = self.settings.builds(&self.files())?;
        let bots =
            sides.iter().map(|words| bots::resolve(&params.fill(words, &starts), game, &builds));
        let bots = bots.collect::<Result<Vec<_>>>()?;
        let duel = self.settings.config_for(vec![bots[0].clone(); 2], 0)?;
        Ok(MatchConfig { bots, recording: false, ..duel })
    }

    fn check_games(&self) -> u64 {
        self.check_games.unwrap_or(Check::usual_games(self.games))
    }

    fn files(&self) -> Files {
        let files = self.settings.files().writes(OutputKind::Database, &self.db);
        files.writes(OutputKind::Html, &self.html)
    }

    fn stored(&self, words: &[String]) -> StoredRun<'_> {
        let options = vec![
            ("--games", self.games.to_string()),
            ("--check-games", self.check_games().to_string()),
            ("--param", Vec::from_iter(self.params.iter().map(Param::to_string)).join(" ")),
            ("the bot", words.join(" ")),
        ];
        let exclusions = self.files().exclusions(self.settings.sandbox);
        StoredRun { format: &FORMAT, settings: &self.settings, options, exclusions, records: None }
    }
}
