//! The command line: one module for each command, and what they share.

mod bulk;
mod check;
mod example;
mod game_options;
mod generals;
mod guest;
mod interruption;
mod ladder;
mod lineup;
mod long_run;
mod manuals;
mod merge;
mod new;
mod play;
mod publication;
mod replay;
mod sequential;
mod settings;
mod spelling;
mod stats;
mod tournament;
mod ui;

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::entrant::human;
use crate::error::{Refusal, explain};
use crate::report::{self, style::BAD};
use crate::run::{Ending, Worker};
use crate::sandbox::Gate;
use crate::{cluster, sys, text};

pub use lineup::SEPARATOR;

pub const WORKER_COMMAND: &str = "__worker";
pub const PARCEL_COMMAND: &str = "__parcel";
pub const GATE_COMMAND: &str = "__gate";
pub const GUEST_COMMAND: &str = "__guest";
pub const KEEPER_COMMAND: &str = "__keeper";
pub const HUMAN_COMMAND: &str = "__human";

const EXAMPLES: &str = "\
A BOT is a command with its arguments, a plugin (.so, .dylib or plugin:PATH), builtin:NAME, or a
folder with a bot.toml. Options stand before the first bot; every later word belongs to a bot.

Examples:
  showdown builtin:randomizer -vs- builtin:copycat
  showdown ui python3 bots/python/duelist.py -vs- builtin:shuffler Tuco 3
  showdown bulk 1000000 target/release/librandomizer.so -vs- target/release/libcopycat.so
  showdown bulk 100 --seed 7 --record duels.jsonl bots/python/duelist.py -vs- builtin:randomizer
  showdown replay duels.jsonl --index 42
  showdown check python3 bots/python/duelist.py";

/// A referee for bot games. Without a command, it plays one match and tells it turn by turn.
#[derive(Parser)]
#[command(
    name = "showdown",
    version,
    override_usage = "showdown [OPTIONS] BOT -vs- BOT\n       showdown <COMMAND> ...",
    after_help = EXAMPLES,
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    max_term_width = 100
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    Ui(ui::Args),
    Bulk(bulk::Args),
    Tournament(tournament::Args),
    Merge(merge::Args),
    Check(check::Args),
    Replay(replay::Args),
    Stats(stats::Args),
    #[command(subcommand)]
    Ladder(ladder::Command),
    #[command(subcommand)]
    Generals(generals::Command),
    New(new::Args),
    Example(example::Args),
    #[command(name = "__manuals", hide = true)]
    Manuals(manuals::Args),
    #[command(name = WORKER_COMMAND, hide = true)]
    Worker,
    #[command(name = GATE_COMMAND, hide = true)]
    Gate(Gate),
    #[command(name = GUEST_COMMAND, hide = true)]
    Guest(guest::Args),
    #[command(name = PARCEL_COMMAND, hide = true)]
    Parcel {
        store: PathBuf,
    },
    #[command(name = HUMAN_COMMAND, hide = true)]
    Human {
        socket: PathBuf,
        name: String,
    },
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        let message = explain(&error);
        report::print_aside(&format!("{BAD}error:{BAD:#} {message}\n"));
        ExitCode::from(if error.is::<Refusal>() { 2 } else { 1 })
    })
}

fn run() -> Result<ExitCode> {
    let cli = parse()?;
    sys::survive_file_size_limit()?;
    dispatch(cli)
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    match cli.command {
        None => play::run(&cli.play, false),
        Some(Command::Ui(args)) => ui::run(&args),
        Some(Command::Bulk(args)) => bulk::run(&args),
        Some(Command::Tournament(args)) => tournament::run(args),
        Some(Command::Merge(args)) => merge::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Replay(args)) => replay::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::Stats(args)) => stats::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::Ladder(command)) => ladder::run(command),
        Some(Command::Generals(command)) => generals::run(command),
        Some(Command::Example(args)) => example::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::New(args)) => new::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::Manuals(args)) => manuals::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::Gate(gate)) => gate.pass().map(|()| ExitCode::SUCCESS),
        Some(Command::Guest(args)) => guest::run(&args).map(|()| ExitCode::SUCCESS),
        Some(Command::Parcel { store }) => cluster::play_parcel(&store).map(|()| ExitCode::SUCCESS),
        Some(Command::Human { socket, name }) => {
            human::relay(&socket, &name).map(|()| ExitCode::SUCCESS)
        }
        Some(Command::Worker) => Worker::main().map(|()| ExitCode::SUCCESS),
    }
}

fn parse() -> Result<Cli, Refusal> {
    Cli::try_parse().map_err(|error| {
        // clap takes a separator with no bot before it for the options -v, -s and so on.
        let unknown = error.get(ContextKind::InvalidArg);
        if error.kind() == ErrorKind::UnknownArgument
            && unknown == Some(&ContextValue::String("-v".into()))
            && std::env::args_os().any(|word| word == lineup::SEPARATOR)
        {
            // The bot may be there, and have been taken for a number that was left out.
            let before = std::env::args_os().take_while(|word| word != lineup::SEPARATOR);
            let earlier = Cli::try_parse_from(before).err();
            return earlier.as_ref().and_then(wrong_count).unwrap_or_else(|| lineup::empty_side(0));
        }
        wrong_count(&error).unwrap_or_else(|| error.exit())
    })
}

/// The refusal for an error in the N of `bulk N`.
fn wrong_count(error: &clap::Error) -> Option<Refusal> {
    let argument = error.get(ContextKind::InvalidArg)?.to_string();
    let word = error.get(ContextKind::InvalidValue).filter(|_| argument == "<N>")?;
    Some(Refusal::new(
        format!("{} is no number of matches", text::quote(&word.to_string())),
        "give it first, in digits, as in: showdown bulk 1000 python3 bot.py -vs- builtin:randomizer",
    ))
}

fn parse_jobs(word: &str) -> Result<NonZeroU16, String> {
    word.parse().map_err(|_| {
        format!("give a number from 1 to {}, or leave it out to use all cores", NonZeroU16::MAX)
    })
}

pub fn is_command(word: &str) -> bool {
    Cli::command().find_subcommand(word).is_some()
}

impl From<Ending> for ExitCode {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Done => Self::SUCCESS,
            Ending::Interrupted { signal } => Self::from(128 + signal as u8),
        }
    }
}
