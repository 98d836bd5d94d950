//! `showdown tournament`

mod entrants;
mod toml_options;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::ArgMatches;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use showdown_contest::tournament::roster::{Entry, Roster};
use showdown_contest::tournament::{
    Database, Entrant, FORMAT, Feedback, Format, Outputs, Progress, Rematches, Results, Sampling,
    Shard, Standings, TournamentConfig, TournamentScheduler, Update,
};
use showdown_core::error::UsageError;
use showdown_core::record::RecordFile;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::RunEnd;
use showdown_runner::snapshot::{Exclusions, Snapshot};

use super::files::{Files, OutputKind};
use super::machines::Machines;
use super::rerun;
use super::result_files::ResultFiles;
use super::settings::Settings;
use crate::app::{App, ExitOnSignal, fail_after_matches};
use crate::report::tournament::{RunSummary, Summary};
use crate::report::{self, progress_bar};
use entrants::Source;

const MOST_GAMES: u64 = 1_000_000_000_000;
const MOST_ROUNDS: i64 = 100;

/// Rank many bots
#[derive(clap::Args)]
#[command(
    override_usage = "showdown tournament [OPTIONS] DIR|FILE.zip\n       \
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
    #[arg(value_parser = format_parser())]
    format: Format,
    /// The rounds of a Swiss [default: enough to find a winner, and two more]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_ROUNDS))]
    rounds: Option<u32>,
    /// Keep the results in FILE, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// With --db: accept changed and withdrawn bots, and keep the matches between the others
    #[arg(long)]
    update: bool,
    /// Add a reference bot, such as builtin:nash or 'python3 mine.py'. May be repeated
    #[arg(long, value_name = "BOT", value_parser = entrants::parse_bot)]
    with: Vec<BotWords>,
    /// Play only share I of N, for `showdown merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    machines: Machines,
    /// Append every match to FILE, for `showdown replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    result_files: ResultFiles,
    #[command(flatten)]
    settings: Settings,
    /// A folder or zip of submissions, a TOML file, or bots with -vs- between them
    #[arg(value_name = "BOT", trailing_var_arg = true, required = true)]
    bots: Vec<String>,
}

/// An alias, since clap would take a list of lists for options with several values.
type BotWords = Vec<String>;

struct Entrants {
    roster: Roster,
    source: Source,
    /// See [`TournamentConfig::has_intake`].
    has_intake: bool,
}

pub fn run(mut args: Args, typed: &ArgMatches) -> Result<ExitCode> {
    // A TOML file also adds its options.
    let source = Source::of(&args.bots.clone(), |path| toml_options::read(path, &mut args, typed))?;
    args.check()?;
    let files = args.files().reads(source.file());
    if let Source::Class(folder) = &source {
        files.check_folder_of_bots(folder)?;
        // A wrong option is refused before anything is built.
        args.settings.terms()?;
    }
    let has_intake = args.update || args.stored_config().is_none_or(|stored| stored.has_intake);
    let (game, mut builds) = (args.settings.game()?.choice(), args.settings.builds(&files)?);
    source.hide(&mut builds.policy, has_intake);
    let app = App::start()?;
    let roster = builds.roster(
        &app.context,
        game,
        (args.machines.build_jobs(), has_intake),
        |roster, finder| source.fill(roster, &args.with, finder),
    );
    let Some(roster) = roster? else { return Ok(app.exit_code(RunEnd::Cancelled)) };
    entrants::review(&roster)?;
    if args.format == Format::Gauntlet {
        source.check_first_bot(&roster)?;
    }
    files.check(roster.entries.iter().map(|entry| &entry.spec))?;
    play(&app, &args, &Entrants { roster, source, has_intake })
        .map_err(|error| FORMAT.explain_if_stored(args.db.as_deref(), error))
}

fn play(app: &App, args: &Args, entrants: &Entrants) -> Result<ExitCode> {
    // The wait for the database cannot be cancelled.
    let exit_on_signal = ExitOnSignal::new()?;
    let (settings, game, entries) =
        (&args.settings, args.settings.game()?.info, &entrants.roster.entries);
    let specs: Vec<_> = entries.iter().map(|entry| entry.spec.clone()).collect();
    let first_pair = settings.config_for(specs[..2].into(), 0)?;
    let mut template =
        MatchConfig { bots: specs.clone(), recording: args.record.is_some(), ..first_pair };
    entrants.source.hide(&mut template.policy, entrants.has_intake);

    let records = args.record.as_deref().map(RecordFile::open).transpose()?;
    let mut database =
        args.db.as_deref().map(|path| Database::lock(path, report::reporter())).transpose()?;
    let mut tournament = args.tournament_config(entrants, &template)?;
    let (mut results, mut spare, mut changes) = (Results::default(), Results::default(), None);
    if let Some(database) = &mut database {
        if let Some((mut stored, played)) = database.load()? {
            tournament.seed = settings.seed.unwrap_or(stored.seed);
            args.forgive_clutter(&mut stored, &tournament, entries);
            if args.update {
                let update: Update = tournament.update_from(&stored, played)?;
                (results, spare, changes) = (update.results, update.spare, Some(update.changes));
            } else {
                results = tournament.continue_from(&stored, played)?;
            }
        }
        database.save(&tournament, &results)?;
    }
    drop(exit_on_signal);
    let has_voided = changes.iter().any(|it| !it.changed.is_empty() || !it.withdrawn.is_empty());
    if has_voided && args.record.iter().any(|path| path.metadata().is_ok_and(|it| it.len() > 0)) {
        report::warn("the --record file still holds the matches that this update has dropped");
    }

    let machines = args.machines.choose(template.processes().min(2));
    let bar = progress_bar(0, &template)?;
    let outputs = Outputs {
        db_writer: database
            .map(|database| database.into_writer(tournament.clone(), records.as_ref()))
            .transpose()?,
        records,
        log_folder: settings.log.clone(),
        sampling: args.sampling(),
        progress: (!bar.is_hidden()).then(|| show_progress(bar.clone())),
    };
    let (start, mut scheduler) = (
        Instant::now(),
        TournamentScheduler::new(tournament, results, template, game, outputs).with_spare(spare),
    );
    let bots = || entries.iter().map(|entry| (&entry.spec, &entry.portable)).collect();
    let played = machines.play(app, game, bots(), args.exclusions(), &bar, &mut scheduler);

    let flushed = scheduler.flush();
    let TournamentScheduler {
        mut tournament,
        results,
        outputs,
        template,
        played: matches,
        byes,
        ..
    } = scheduler;
    tournament.has_rounds_left &= !(matches!(played, Ok(RunEnd::Done)) && flushed.is_ok());
    bar.finish_and_clear();
    let mut end = outputs.finish(&tournament).and(flushed).and(played);
    if matches == 0 && end.is_err() {
        return end.map(|end| app.exit_code(end));
    }
    let run = RunSummary {
        played: matches,
        seconds: start.elapsed().as_secs_f64(),
        interrupted: !matches!(end, Ok(RunEnd::Done)),
        skipped: &entrants.roster.skipped(),
        update: changes.as_ref(),
        byes: &byes,
    };
    let standings = Standings::of(&tournament, &results, game.has_map, rerun::command);
    let summary = Summary {
        game,
        tournament: &tournament,
        standings,
        run: Some(run),
        is_running: false,
        is_anonymous: false,
    };
    args.result_files.publish(&summary, settings.output.json, || {
        let mut rematches = Rematches::new(&tournament, &results, &template, game);
        if matches!(end, Ok(RunEnd::Done)) && !rematches.is_done() {
            report::print_stderr("Playing rematches for the site, since no matches were kept\n");
            end = machines.play(app, game, bots(), args.exclusions(), &bar, &mut rematches);
        }
        Feedback::of(&summary.standings, &results, &rematches.results)
    })?;
    let end = end.map_err(fail_after_matches)?;
    if summary.standings.games == 0 && end == RunEnd::Done && args.shard.is_none() {
        bail!("no two bots could play\nhelp: `showdown check` with a bot says what to mend");
    }
    Ok(app.exit_code(end))
}

fn show_progress(bar: ProgressBar) -> Box<dyn Fn(Progress)> {
    Box::new(move |progress| match progress {
        Progress::Total(matches) => bar.set_length(matches),
        Progress::Done(matches) => bar.set_position(matches),
        Progress::Begun { done } => {
            bar.set_position(done);
            // What earlier runs played took no time, and says nothing of the pace.
            bar.reset_eta();
        }
    })
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(["round-robin", "gauntlet", "swiss"]);
    names.try_map(|name| serde_json::from_value(name.into()))
}

impl Args {
    fn check(&self) -> Result<()> {
        self.result_files.check()?;
        let is_swiss = self.format == Format::Swiss;
        if self.rounds.is_some() && !is_swiss {
            bail!(UsageError::new(
                "only a Swiss has --rounds",
                "add --format swiss, or raise --games"
            ));
        }
        if self.shard.is_some() && is_swiss {
            let cause = "a Swiss cannot be split, since each round depends on the last";
            bail!(UsageError::new(cause, "leave out --shard, or play a round robin"));
        }
        if self.shard.is_some() && self.db.is_none() {
            bail!(UsageError::new(
                "a shard has nowhere to keep its results",
                "add --db FILE, with a file for each"
            ));
        }
        if self.update && self.db.is_none() {
            bail!(UsageError::new("--update has no stored tournament to update", "add --db FILE"));
        }
        Ok(())
    }

    /// If the file cannot be used, the run says so when it opens it.
    fn stored_config(&self) -> Option<TournamentConfig> {
        Database::open_to_read(self.db.as_ref()?, report::reporter()).ok()?.load_config().ok()?
    }

    /// Release 0.1.0 counted files such as `.DS_Store` in a bot's digest.
    fn forgive_clutter(
        &self,
        stored: &mut TournamentConfig,
        new: &TournamentConfig,
        entries: &[Entry],
    ) {
        for old in &mut stored.entrants {
            let found = new.entrants.iter().zip(entries).find(|(new, _)| new.id == old.id);
            if let Some((new, entry)) = found.filter(|(new, _)| new.digest != old.digest)
                && Snapshot::take(&entry.portable, &self.exclusions())
                    .is_ok_and(|it| it.digest() == old.digest)
            {
                old.digest.clone_from(&new.digest);
            }
        }
    }

    fn tournament_config(
        &self,
        entrants: &Entrants,
        template: &MatchConfig,
    ) -> Result<TournamentConfig> {
        let entries = &entrants.roster.entries;
        let exclusions = self.db.is_some().then(|| self.exclusions());
        let entrant = |entry: &Entry| {
            let digest_of = |exclusions| match &entry.digest {
                Some(digest) => Ok(digest.clone()),
                None => Snapshot::take_without_clutter(&entry.portable, exclusions)
                    .map(|it| it.digest()),
            };
            let digest = exclusions.as_ref().map(digest_of).transpose();
            Entrant {
                id: entry.id.clone(),
                name: entry.name.clone(),
                words: entry.spec.origin.words.clone(),
                load_error: digest.as_ref().err().map(UsageError::to_string),
                digest: digest.ok().flatten().unwrap_or_default(),
            }
        };
        Ok(TournamentConfig {
            terms: self.settings.terms()?,
            // Shards must choose the same seed.
            seed: self.settings.seed.or(self.shard.map(|_| 0)).unwrap_or(template.seed),
            format: self.format,
            games: self.games,
            rounds: self
                .rounds
                .unwrap_or(TournamentScheduler::usual_rounds(self.format, entries.len())),
            entrants: entries.iter().map(entrant).collect(),
            shards: self.shard.into_iter().collect(),
            rerun: rerun::within(self.settings.rerun(template)?, entrants.source.base_folder()?),
            received: entrants.roster.received.clone(),
            has_intake: entrants.has_intake,
            has_rounds_left: self.format == Format::Swiss,
        })
    }

    /// A database keeps matches even without `--site`, so that a site can be made from it later.
    fn sampling(&self) -> Sampling {
        match self.db {
            _ if self.result_files.has_site() => Sampling::All,
            Some(_) => Sampling::WhereCheap,
            None => Sampling::Off,
        }
    }

    fn files(&self) -> Files {
        let files = self.settings.files().writes(OutputKind::Database, &self.db);
        self.result_files.add_to(files.writes(OutputKind::Record, &self.record))
    }

    fn exclusions(&self) -> Exclusions {
        self.files().exclusions(self.settings.sandbox)
    }
}
