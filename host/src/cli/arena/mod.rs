//! `showdown arena`

mod bots;
mod common;
mod init;
mod people;
mod run;
mod serve;
mod set;
mod show;
mod submit;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use showdown_arena::Arena;

use crate::report;
use common::Common;

const EXAMPLES: &str = "\
Examples:
  showdown arena init league
  showdown arena add league --name nash builtin:nash
  showdown arena add league --name mine python3 bot.py
  showdown arena run league --games 200
  showdown arena invite league Ada
  showdown arena serve league";

/// Keep an ongoing league or ladder, with or without a website
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    Init(Box<init::Args>),
    Add(bots::Add),
    Retire(bots::Retire),
    Run(run::Args),
    Show(show::Args),
    Set(set::Args),
    Serve(serve::Args),
    Invite(people::Invite),
    Revoke(people::Revoke),
    Award(people::Award),
    Submit(submit::Args),
    /// Copy an arena, even while it plays
    Backup {
        #[command(flatten)]
        common: Common,
        /// A new folder for the copy
        copy: PathBuf,
    },
}

pub fn run(command: Command) -> Result<ExitCode> {
    let done = |()| ExitCode::SUCCESS;
    let (dir, status) = match command {
        Command::Init(args) => (args.dir.clone(), init::run(*args).map(done)),
        Command::Add(args) => (args.common.dir.clone(), bots::add(&args)),
        Command::Retire(args) => (args.common.dir.clone(), bots::retire(&args).map(done)),
        Command::Run(args) => (args.common.dir.clone(), run::run(&args)),
        Command::Show(args) => (args.common.dir.clone(), show::run(&args).map(done)),
        Command::Set(args) => (args.common.dir.clone(), set::run(&args).map(done)),
        Command::Serve(args) => (args.common.dir.clone(), serve::run(&args)),
        Command::Invite(args) => (args.common.dir.clone(), people::invite(&args).map(done)),
        Command::Revoke(args) => (args.common.dir.clone(), people::revoke(&args).map(done)),
        Command::Award(args) => (args.common.dir.clone(), people::award(&args).map(done)),
        Command::Submit(args) => return submit::run(&args),
        Command::Backup { common, copy } => (common.dir.clone(), back_up(&common, &copy).map(done)),
    };
    status.map_err(|error| Arena::explain(&dir, error))
}

fn back_up(common: &Common, copy: &std::path::Path) -> Result<()> {
    common.open()?.back_up(copy)?;
    let line = format!("{} is now an arena of its own.\n", copy.display());
    report::print_either(common.output.json, &serde_json::json!({ "backup": copy }), &line)
}
