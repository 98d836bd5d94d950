//! The hidden command with which the bridge and the server run a bot.

use std::env;

use anyhow::Result;

use crate::games::generals::net::Keeper;

#[derive(clap::Args)]
pub struct Args {
    /// The keeper, as JSON
    keeper: String,
}

pub fn run(args: &Args) -> Result<()> {
    serde_json::from_str::<Keeper>(&args.keeper)?.keep(env::var("SHOWDOWN_SEED")?.parse()?)
}
