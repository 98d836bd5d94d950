//! One match, told as it is played.

use std::cell::RefCell;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use super::settings::{self, Settings};
use super::{lineup, spelling};
use crate::record::{MatchResult, Playback, RecordFile, Replay};
use crate::report::single::{self, paragraphs};
use crate::report::style::DIM;
use crate::report::{self, Times};
use crate::run::{Block, Run};
use crate::text;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    /// Play match number I of the seed: the same match as in a bulk run
    #[arg(long, value_name = "I", default_value_t = 0, allow_negative_numbers = true)]
    index: u64,
    /// Append the match to FILE, for `showdown replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Accepted so that a script can pass the same options to one match as to many
    #[arg(long, hide = true, value_name = "N", value_parser = super::parse_jobs)]
    jobs: Option<NonZeroU16>,
    /// The bots, with -vs- between them
    #[arg(value_name = "BOT", trailing_var_arg = true)]
    bots: Vec<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    result: &'a MatchResult,
    #[serde(skip_serializing_if = "Times::is_empty")]
    answer_times: Times,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Args { settings, index, .. } = args;
    args.bots.first().map_or(Ok(()), |word| spelling::check(word))?;
    let game = settings.game()?;
    let plan = settings.plan(&lineup::split(&args.bots, game)?, *index)?;
    let indexes = settings::indexes(*index, 1)?;
    let mut record_file = args.record.as_deref().map(RecordFile::open).transpose()?;

    let narrator = RefCell::new(Narrator {
        playback: game.playback(&plan.options, plan.entrants.len(), plan.keys(*index))?,
        moves: String::new(),
        story: String::new(),
    });
    let follow = |names: &[String], moves: &str| narrator.borrow_mut().follow(names, moves);
    let mut played = Block::default();
    let run = Run {
        spectator: if settings.json { None } else { Some(&follow) },
        ..settings.run(&plan, indexes)
    };
    let ending = run.play(|block| {
        played = block;
        Ok(ControlFlow::Continue(()))
    })?;
    let Some(record) = played.records.first() else {
        report::print_aside(&format!("Interrupted, with no result; seed {}\n", plan.seed));
        return Ok(ending.into());
    };

    let stored = record_file.as_mut().map(|file| file.append(&played.records));
    text::tell_apart(played.tally.seats.iter_mut().map(|seat| &mut seat.name));
    let answer_times = Times::of(&played.tally);
    if settings.json {
        report::print_json(&Json { result: &record.result, answer_times })?;
    } else {
        let replay = Replay::of(record, None)?;
        let mut faults = single::faults(&replay);
        if !faults.is_empty() {
            let command = settings.rerun(&plan)?.command(plan.seed, *index, &[&args.bots]);
            faults += &format!("{DIM}Play it again:{DIM:#} {command}\n");
        }
        let report = paragraphs(&[
            &replay.story,
            &faults,
            &answer_times.to_string(),
            &single::verdict(&replay),
        ]);
        report::print(report.strip_prefix(&narrator.borrow().story).unwrap_or(&report))?;
    }
    stored.transpose()?;
    Ok(ending.into())
}

/// Tells the turns of a slow match as they come.
struct Narrator {
    playback: Box<dyn Playback>,
    /// The moves that have been told, and how.
    moves: String,
    story: String,
}

impl Narrator {
    fn follow(&mut self, names: &[String], moves: &str) {
        // A match that had to be begun again is told whole at its end.
        let Some(new) = moves.strip_prefix(&self.moves) else { return };
        let (mut names, mut lines) = (names.to_vec(), String::new());
        text::tell_apart(&mut names);
        let played = self.playback.play(new, None, &mut |turn| lines += &turn.narrate(&names));
        self.moves += new;
        // Either kind of error comes up again in the final report.
        if played.and_then(|()| report::print(&lines)).is_ok() {
            self.story += &lines;
        }
    }
}
