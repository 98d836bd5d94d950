//! `showdown replay`

use std::path::PathBuf;

use anyhow::Result;

use crate::error::Refusal;
use crate::record::{MatchResult, Replay, find_record};
use crate::report::{self, single};
use crate::text;

/// Show a recorded match again, without its bots
#[derive(clap::Args)]
#[command(after_help = "Example:\n  showdown replay duels.jsonl --index 42")]
pub struct Args {
    /// A file that --record wrote
    file: PathBuf,
    /// The match with this index [default: the first in the file]
    #[arg(long, value_name = "I")]
    index: Option<u64>,
    /// The match with this seed, in a file of several runs
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this turn
    #[arg(long, value_name = "TURN")]
    at: Option<u32>,
    /// Print one JSON object and nothing else on stdout
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    result: &'a MatchResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<serde_json::Value>,
}

pub fn run(args: &Args) -> Result<()> {
    let record = find_record(&args.file, args.index, args.seed)?;
    let replay = Replay::of(&record, args.at).map_err(|error| {
        let (file, index) = (args.file.display(), record.result.index);
        let error = text::printable(&format!("{error:#}"));
        Refusal::new(
            format!("cannot replay match {index} of {file}: {error}"),
            "its line has been changed or is from a newer release; record the match again",
        )
    })?;
    if args.json {
        return report::print_json(&Json {
            result: &replay.result,
            board: replay.playback.board(),
        });
    }
    report::print(&single::paragraphs(&[
        &replay.story,
        &single::faults(&replay),
        &single::verdict(&replay),
    ]))
}
