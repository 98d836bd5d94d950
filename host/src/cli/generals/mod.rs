//! `showdown generals`

mod serve;

use std::process::ExitCode;

use anyhow::Result;

/// Play generals.io over socket.io
#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Args),
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Serve(args) => serve::run(args),
    }
}
