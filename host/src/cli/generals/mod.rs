//! `showdown generals`

mod connect;
mod keeper;
mod serve;

use std::process::ExitCode;

use anyhow::Result;

/// Play generals.io over socket.io
#[derive(clap::Subcommand)]
pub enum Command {
    Connect(connect::Args),
    Serve(Box<serve::Args>),
    #[command(name = super::KEEPER_COMMAND, hide = true)]
    Keeper(keeper::Args),
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Connect(args) => connect::run(&args),
        Command::Serve(args) => serve::run(*args),
        Command::Keeper(args) => keeper::run(&args).map(|()| ExitCode::SUCCESS),
    }
}
