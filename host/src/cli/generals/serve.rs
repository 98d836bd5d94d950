//! `showdown generals serve`

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Be a generals.io server for bots that speak socket.io
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode> {
    bail!("this build has no server")
}
