//! `showdown ladder`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::interruption::Interruption;
use super::jobs::IgnoredJobs;
use super::lineup::SEPARATOR;
use super::output::Output;
use super::settings::Settings;
use super::working_folder;
use crate::entrant::{Bounds, Entrant, Snapshot};
use crate::error::Refusal;
use crate::ladder::{self, Bout, Ladder, Owner, Standings};
use crate::record::{RecordFile, Replay};
use crate::report::{self, OutputFile, single};
use crate::run::{Block, Ending};
use crate::store::Access;

const EXAMPLES: &str = "\
Examples:
  showdown ladder challenge --db club.db --owner ann --game huaquan builtin:cycler
  showdown ladder challenge --db club.db --owner bob python3 bot.py
  showdown ladder show --db club.db";

/// Run a king-of-the-hill contest, in which bots challenge the champion
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    /// Enter a bot: the first is the champion, and each later one plays for the title
    Challenge(Box<Challenge>),
    /// Show the champion, where its code is, the points and the history
    Show(Common),
    /// Give an owner further points
    Award {
        #[command(flatten)]
        common: Common,
        /// Who gets them
        #[arg(long, value_name = "ID")]
        owner: Owner,
        /// How many; a negative number takes points away
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        points: i32,
    },
    /// End the contest, and give the last champion's owner 200 points
    Close(Common),
}

#[derive(clap::Args)]
pub struct Common {
    /// The ladder's file
    #[arg(long, value_name = "FILE")]
    db: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(after_help = "The first bot settles the game, its options, the limits and the sandbox.")]
pub struct Challenge {
    /// The ladder's file, which is created if need be
    #[arg(long, value_name = "FILE")]
    db: PathBuf,
    /// Whose bot it is; letter case makes no difference
    #[arg(long, value_name = "ID")]
    owner: Owner,
    #[command(flatten)]
    settings: Settings,
    /// Append the match to FILE too
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    jobs: IgnoredJobs,
    /// The bot, with its arguments
    #[arg(value_name = "BOT", trailing_var_arg = true, required = true)]
    bot: Vec<String>,
}

pub fn run(command: Command) -> Result<ExitCode> {
    let interruption = Interruption::watch()?;
    let db = match &command {
        Command::Challenge(args) => args.db.clone(),
        Command::Show(common) | Command::Award { common, .. } | Command::Close(common) => {
            common.db.clone()
        }
    };
    let done = |()| ExitCode::SUCCESS;
    let status = match command {
        Command::Challenge(args) => challenge(*args, &interruption).map(ExitCode::from),
        Command::Show(common) => show(&common).map(done),
        Command::Award { common, owner, points } => award(&common, &owner, points).map(done),
        Command::Close(common) => close(&common).map(done),
    };
    status.map_err(|error| ladder::FORMAT.explain(&db, error))
}

fn show(args: &Common) -> Result<()> {
    let standings = Ladder::open(&args.db, Access::Read)?.standings()?;
    print(args.output.json, "", &standings, &report::ladder::history(&standings))
}

fn award(args: &Common, owner: &Owner, points: i32) -> Result<()> {
    let is_new = !args.db.exists();
    let mut ladder = Ladder::open(&args.db, Access::WriteOrCreate)?;
    if is_new {
        report::warn(&format!("there was no {}, so this begins a new ladder", args.db.display()));
    }
    ladder.award(owner, points)?;
    let standings = ladder.standings()?;
    print(
        args.output.json,
        &report::ladder::award(&standings.spelling(owner), points),
        &standings,
        "",
    )
}

fn close(args: &Common) -> Result<()> {
    let mut ladder = Ladder::open(&args.db, Access::Write)?;
    let was_open = ladder.close()?;
    let standings = ladder.standings()?;
    print(args.output.json, &report::ladder::closing(&standings, was_open), &standings, "")
}

fn challenge(mut args: Challenge, interruption: &Interruption) -> Result<Ending> {
    let (mut ladder, bot) = args.sign_up()?;
    let Challenge { owner, mut settings, .. } = args;
    let mut record_file = args.record.map(|path| open_record(&path, &ladder)).transpose()?;

    let turn = ladder.await_turn(&owner)?;
    interruption.defer();
    // The first bot may have come while this one waited.
    let terms = settings.agree_on(turn.terms()?)?;
    let play = |entrants| play(&settings, entrants, interruption);
    let bout = match turn.ring()?.hold(settings.game()?, &bot, turn.champion(), &play)? {
        ControlFlow::Continue(bout) => bout,
        ControlFlow::Break(ending) => {
            report::print_aside("Interrupted, and the ladder stays as it is\n");
            drop(turn);
            return print(settings.output.json, "", &ladder.standings()?, "").map(|()| ending);
        }
    };
    turn.settle(&terms, &bot, &bout)?;

    let stored = record_file.as_mut().map(|file| file.append(bout.record.as_slice()));
    let standings = ladder.standings()?;
    print(settings.output.json, &tell(&bout, &standings.spelling(&owner))?, &standings, "")?;
    stored.transpose()?;
    Ok(Ending::Done)
}

impl Challenge {
    /// Copies the bot as it is now, before any wait. A bot that is not found creates no ladder.
    fn sign_up(&mut self) -> Result<(Ladder, Snapshot)> {
        if self.bot.iter().any(|word| word == SEPARATOR) {
            let remedy = "leave out -vs- and the opponent, which is always the champion";
            bail!(Refusal::new("a challenge takes one bot", remedy));
        }
        let terms = match self.db.exists() {
            true => Ladder::open(&self.db, Access::Read)?.terms()?,
            false => None,
        };
        self.settings.agree_on(terms)?;
        let folder = working_folder()?;
        let entrant = Entrant::resolve(&self.bot, &folder, self.settings.game()?)?;
        let ladder = Ladder::open(&self.db, Access::WriteOrCreate)?;
        let bounds = Bounds { left_out: ladder.files(), sandboxed: self.settings.sandbox };
        Ok((ladder, Snapshot::take(&entrant.origin, &bounds)?))
    }
}

fn open_record(path: &Path, ladder: &Ladder) -> Result<RecordFile> {
    OutputFile(path).check(ladder.files())?;
    Ok(RecordFile::open(path)?)
}

fn play(
    settings: &Settings,
    entrants: Vec<Entrant>,
    interruption: &Interruption,
) -> Result<ControlFlow<Ending, Block>> {
    let (plan, mut played) = (settings.plan_between(entrants, 0)?, Block::default());
    let ending = match interruption.ending() {
        Ending::Done => settings.run(&plan, 0..1).play(|block| {
            played = block;
            Ok(ControlFlow::Continue(()))
        })?,
        interrupted => interrupted,
    };
    Ok(match ending {
        Ending::Done => ControlFlow::Continue(played),
        interrupted => ControlFlow::Break(interrupted),
    })
}

fn tell(bout: &Bout, owner: &str) -> Result<String> {
    let entry = report::ladder::entry(&bout.name, owner, bout.outcome());
    let Some(record) = &bout.record else { return Ok(entry) };
    let replay = Replay::of(record, None)?;
    let review = replay.playback.review(&replay.result.names());
    Ok(single::paragraphs(&[&review, &single::faults(&replay), &single::verdict(&replay), &entry]))
}

fn print(json: bool, before: &str, standings: &Standings, after: &str) -> Result<()> {
    if json {
        return report::print_json(standings);
    }
    report::print(&single::paragraphs(&[before, &report::ladder::summary(standings), after]))
}
