//! The hidden command with which the referee runs a plugin in a process of its own.

use std::env;

use anyhow::Result;

use crate::{games, sys};

#[derive(clap::Args)]
pub struct Args {
    /// The plugin, as JSON
    bot: String,
}

pub fn run(args: &Args) -> Result<()> {
    sys::name_process();
    let game = games::find(&env::var("SHOWDOWN_GAME")?)?;
    game.play_as_guest(&serde_json::from_str(&args.bot)?, env::var("SHOWDOWN_SEED")?.parse()?)
}
