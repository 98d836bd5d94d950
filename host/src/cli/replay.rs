//! `showdown replay`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use showdown_core::analysis::{Analysis, Analyst};
use showdown_core::error::{self, UsageError};
use showdown_core::game::GameInfo;
use showdown_core::notes::Notes;
use showdown_core::record::{MatchResult, Record, Records, Selection};
use showdown_core::replay::{self, Replay};
use showdown_core::text;
use showdown_view::web::PageOptions;

use super::files::{self, Files, OutputKind};
use super::options::Output;
use crate::registry::{self, RegisteredGame};
use crate::report;

const EXAMPLES: &str = "\
Examples:
  showdown replay duels.jsonl --index 42
  showdown replay duels.jsonl --list
  showdown replay duels.jsonl --line 2";

/// Show a recorded match again, without its bots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// List the matches instead of opening one
    #[arg(long, conflicts_with_all = ["at", "export", "analyze", "html"])]
    list: bool,
    /// Stop after this turn
    #[arg(long, value_name = "TURN")]
    at: Option<u32>,
    /// Write a match of generals as an official replay: OUT.gior or OUT.gioreplay
    #[arg(long, value_name = "OUT", conflicts_with = "at")]
    export: Option<PathBuf>,
    /// Judge each move of a duel against best play and, without --index or --line, list each bot's habits
    #[arg(long, conflicts_with = "export")]
    analyze: bool,
    /// Write the match as a web page that works offline
    #[arg(long, value_name = "OUT", conflicts_with = "export")]
    html: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

/// A file, and which of its matches to open.
#[derive(clap::Args)]
#[group(skip)]
pub struct Source {
    /// A file that --record wrote, or a .gior or .gioreplay of generals.io
    file: PathBuf,
    /// The match on this line, from 1 [default: the first in the file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with_all = ["index", "seed", "bot", "lost"])]
    line: Option<u64>,
    /// The first match of the bot with this name, or of this entrant
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Only a match that the bot lost
    #[arg(long, requires = "bot")]
    lost: bool,
    /// The match with this index
    #[arg(long, value_name = "I")]
    index: Option<u64>,
    /// The match with this seed, in a file of several runs
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    result: &'a MatchResult,
    #[serde(skip_serializing_if = "Notes::is_empty")]
    notes: &'a Notes,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysis: Option<Analysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    habits: Option<Analysis>,
}

pub fn run(args: &Args) -> Result<()> {
    let files = Files::default().reads([&args.source.file]);
    files.writes(OutputKind::Export, &args.export).writes(OutputKind::Html, &args.html).check([])?;
    let mut records = args.source.open()?;
    if args.list {
        return list(records, args.output.json);
    }
    let record = records.expect_one()?;
    let (game, replay) = play_back(&record, &records, args.at)?;
    let analyst = args.analyze.then(|| analyst(replay.game)).transpose()?;
    let analysis = analyst.map(|it| it.turns(&record, &replay.result)).transpose()?;
    let habits = analyst.filter(|_| args.source.index.or(args.source.line).is_none());
    let habits = habits.map(|it| it.habits(&record, &mut records)).transpose()?;
    args.source.warn_if_ambiguous(records);
    if let Some(out) = &args.export {
        export(&record, &replay, out)?;
    }
    if let Some(out) = &args.html {
        files::write(out, (game.page)(&record, &replay, &PageOptions::default())?)?;
    }
    if args.output.json {
        return report::print_json(&Json {
            result: &replay.result,
            notes: &replay.notes,
            board: replay.replayer.board(),
            analysis,
            habits,
        });
    }
    let written = args.export.as_ref().or(args.html.as_ref());
    let written = written.map_or(String::new(), |out| format!("Wrote {}\n", out.display()));
    if !written.is_empty() && !args.analyze {
        return report::print(&(replay.describe_verdict() + &written));
    }
    report::print(&text::paragraphs(&[
        analysis.as_ref().map_or(&replay.commentary, |analysis| &analysis.text),
        &replay.describe_entrants(),
        &replay.describe_faults(),
        &replay.describe_verdict(),
        &habits.map(|habits| habits.text).unwrap_or_default(),
        &written,
    ]))
}

impl Args {
    /// With no option but those that choose the match.
    pub fn plain(source: Source, output: Output) -> Self {
        Self { source, list: false, at: None, export: None, analyze: false, html: None, output }
    }
}

impl Source {
    pub fn open(&self) -> Result<Records> {
        let Self { ref file, line, index, seed, ref bot, lost } = *self;
        let selection = Selection { line, index, seed, bot: bot.clone(), lost };
        replay::open(file, registry::infos().iter().copied(), selection)
    }

    /// Every pairing of a tournament has the same indexes. Scripts rely on getting the first match
    /// that fits, so this is no error.
    pub fn warn_if_ambiguous(&self, records: Records) {
        // The rest of a pipe may never come.
        let Some(index) = self.index.filter(|_| self.file.is_file()) else { return };
        let shown = records.line();
        if let Some(other) = records.next_line() {
            report::warn(&format!(
                "several matches have index {index}; this is the first, on line {shown}\n\
                 help: --line {other} opens the next, and `showdown replay --list` shows them all"
            ));
        }
    }
}

/// Plays the match that was read last from `records` back to its end, or to turn `last`.
pub fn play_back(
    record: &Record,
    records: &Records,
    last: Option<u32>,
) -> Result<(&'static RegisteredGame, Replay), UsageError> {
    let game =
        registry::find(&record.result.game).ok().context("this release does not have its game");
    game.and_then(|game| Ok((game, Replay::of(game.info, record, last)?))).map_err(|error| {
        let error = text::printable(&format!("{error:#}"));
        UsageError::new(
            format!("cannot replay {}: {error}", records.place()),
            "it has been changed or is from a newer release; record the match again",
        )
    })
}

fn list(mut records: Records, json: bool) -> Result<()> {
    let mut first = records.first_of_list()?;
    // An official replay does not say how it ends.
    if let Some(record) = first.as_mut().filter(|record| record.is_imported) {
        record.result = play_back(record, &records, None)?.1.result;
    }
    // What was listed before a line that cannot be read is still printed whole.
    let mut error = None;
    let matches = std::iter::from_fn(|| {
        let record =
            first.take().or_else(|| records.read().map_err(|it| error = Some(it)).ok()?)?;
        Some((records.line(), record.result))
    });
    if json { report::matches::print_json(matches) } else { report::matches::print(matches) }?;
    if let Some(line) = records.first_damaged_line() {
        let lines = text::count(records.damaged(), "damaged line");
        report::warn(&format!("skipped {lines}; the first is line {line}"));
    }
    error.map_or(Ok(()), Err)
}

fn analyst(game: &GameInfo) -> Result<&'static dyn Analyst, UsageError> {
    game.analyst.ok_or_else(|| {
        let solved = registry::names(|game| game.info.analyst.is_some());
        UsageError::new(
            format!("cannot analyze a match of {}: its best play is not known", game.name),
            format!("leave out --analyze, which is for {}", solved.join(" and ")),
        )
    })
}

fn export(record: &Record, replay: &Replay, out: &Path) -> Result<()> {
    let error_for = |cause: &str, remedy: &str| {
        UsageError::new(format!("cannot export to {}: {cause}", out.display()), remedy)
    };
    let format = replay.game.replay_format.ok_or_else(|| {
        let cause = format!("{} has no official replays", replay.game.name);
        error_for(&cause, "pass on the record itself")
    })?;
    let bytes = (format.export(record, out))
        .map_err(|error| error_for(&error::in_brief(&error), "name another file"))?;
    files::write(out, bytes)
}
