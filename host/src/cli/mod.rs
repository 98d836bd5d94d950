//! The command line: one module for each command, and what they share.

mod bulk;
mod check;
mod example;
mod game_options;
mod generals;
mod guest;
mod interruption;
mod jobs;
mod ladder;
mod lineup;
mod long_run;
mod manuals;
mod merge;
mod new;
mod output;
mod parse;
mod play;
mod publication;
mod replay;
mod sequential;
mod settings;
mod spelling;
mod stats;
mod tournament;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use crate::entrant::human;
use crate::error::{Refusal, explain};
use crate::report::{self, style::BAD};
use crate::run::{Ending, Worker};
use crate::sandbox::Gate;
use crate::{cluster, sys};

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
    sys::survive_file_size_limit()?;
    sys::make_memory_faults_fatal();
    // A tournament starts many workers, and building the parser would slow each by a fifth.
    if std::env::args_os().nth(1).is_some_and(|word| word == WORKER_COMMAND) {
        return Worker::main().map(|()| ExitCode::SUCCESS);
    }
    dispatch(parse::command_line()?)
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    match cli.command {
        None => return play::run(&cli.play, false),
        Some(Command::Ui(args)) => return ui::run(&args),
        Some(Command::Bulk(args)) => return bulk::run(&args),
        Some(Command::Tournament(args)) => return tournament::run(args),
        Some(Command::Merge(args)) => merge::run(&args)?,
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Replay(args)) => replay::run(&args)?,
        Some(Command::Stats(args)) => stats::run(&args)?,
        Some(Command::Ladder(command)) => return ladder::run(command),
        Some(Command::Generals(command)) => return generals::run(command),
        Some(Command::Example(args)) => example::run(&args)?,
        Some(Command::New(args)) => new::run(&args)?,
        Some(Command::Manuals(args)) => manuals::run(&args)?,
        Some(Command::Gate(gate)) => gate.pass()?,
        Some(Command::Guest(args)) => guest::run(&args)?,
        Some(Command::Parcel { store }) => cluster::play_parcel(&store)?,
        Some(Command::Human { socket, name }) => human::relay(&socket, &name)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().context("cannot find the working folder")
}

pub fn is_command(word: &str) -> bool {
    word == WORKER_COMMAND || Cli::command().find_subcommand(word).is_some()
}

impl From<Ending> for ExitCode {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Done => Self::SUCCESS,
            Ending::Interrupted { signal } => Self::from(128 + signal as u8),
        }
    }
}
