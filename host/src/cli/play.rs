//! One match, told as it is played.

use std::cell::RefCell;
use std::io;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde::Serialize;

use super::jobs::IgnoredJobs;
use super::settings::{self, Settings};
use super::{lineup, spelling};
use crate::entrant::human::{self, Human};
use crate::error::Refusal;
use crate::games::AnyGame;
use crate::record::{MatchResult, Playback, Record, RecordFile, Replay};
use crate::referee::{Card, Keys};
use crate::report::single::{self, paragraphs};
use crate::report::style::DIM;
use crate::report::{self, Times};
use crate::run::{Block, Ending, Plan, Run, Spectator};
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
    #[command(flatten)]
    jobs: IgnoredJobs,
    /// The bots, with -vs- between them
    #[arg(value_name = "BOT", trailing_var_arg = true)]
    pub bots: Vec<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    result: &'a MatchResult,
    #[serde(skip_serializing_if = "Times::is_empty")]
    answer_times: Times,
}

/// Plays the match in the terminal view if that is wanted and possible, and else as text.
pub fn run(args: &Args, wants_view: bool) -> Result<ExitCode> {
    let mut game = Match::new(args)?;
    if (wants_view || game.human.is_some())
        && !args.settings.output.json
        && crate::ui::is_available()
    {
        return super::ui::watch(game);
    }
    if let Some(human) = &game.human {
        human.play(io::stdin())?;
    }
    let narrator = RefCell::new(Narrator {
        playback: game.game.playback(&game.plan.options, game.plan.entrants.len(), game.keys())?,
        moves: String::new(),
        story: String::new(),
    });
    let follow = |cards: &[Card], moves: &str| {
        narrator.borrow_mut().follow(cards, moves);
        Ok(())
    };
    let played = game.play(if args.settings.output.json { None } else { Some(&follow) })?;
    Ok(game.report(played, Some(&narrator.borrow().story))?.into())
}

/// Whether a bot's words name the person at the keyboard.
pub fn is_human(words: &[String]) -> bool {
    words.first().is_some_and(|word| human::is_named(word, Path::new(".")))
}

/// A match that is ready to be played.
pub struct Match<'a> {
    args: &'a Args,
    pub game: &'static dyn AnyGame,
    pub plan: Plan,
    pub human: Option<Human>,
    indexes: Range<u64>,
    record_file: Option<RecordFile>,
}

pub struct Played {
    block: Block,
    ending: Ending,
    /// A failure to record is told after the result.
    stored: Result<()>,
}

impl Played {
    pub fn record(&self) -> Option<&Record> {
        self.block.records.first()
    }
}

impl<'a> Match<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        let Args { settings, index, .. } = args;
        args.bots.first().map_or(Ok(()), |word| spelling::check(word))?;
        let game = settings.game()?;
        let bots = lineup::split(&args.bots, game)?;
        let human = match bots.iter().filter(|words| is_human(words)).count() {
            0 => None,
            1 => Some(Human::new(game)?),
            _ => bail!(Refusal::new(
                "only one seat can be `human`, since two would see each other's keys",
                "put a bot in the other, such as builtin:randomizer",
            )),
        };
        Ok(Self {
            args,
            game,
            plan: settings.plan_with(&bots, *index, human.as_ref())?,
            human,
            indexes: settings::indexes(*index, 1)?,
            record_file: args.record.as_deref().map(RecordFile::open).transpose()?,
        })
    }

    pub fn keys(&self) -> Keys {
        self.plan.keys(self.args.index)
    }

    /// Plays and records it.
    pub fn play(&mut self, spectator: Option<Spectator>) -> Result<Played> {
        let mut block = Block::default();
        let run = Run { spectator, ..self.args.settings.run(&self.plan, self.indexes.clone()) };
        let ending = run.play(|played| {
            block = played;
            Ok(ControlFlow::Continue(()))
        })?;
        let stored = self.record_file.as_mut().map_or(Ok(()), |file| file.append(&block.records));
        Ok(Played { block, ending, stored })
    }

    /// Prints the result. `told` is the start of the story that is out already, or `None` if the
    /// user has watched it instead.
    pub fn report(&self, played: Played, told: Option<&str>) -> Result<Ending> {
        let (Played { mut block, ending, stored }, plan) = (played, &self.plan);
        let Args { settings, index, bots, .. } = self.args;
        let Some(record) = block.records.first() else {
            self.report_no_result();
            return Ok(ending);
        };
        text::tell_apart(block.tally.seats.iter_mut().map(|seat| &mut seat.name));
        let answer_times = Times::of(&block.tally);
        if settings.output.json {
            report::print_json(&Json { result: &record.result, answer_times })?;
        } else {
            let replay = Replay::of(record, None)?;
            let mut faults = single::faults(&replay);
            if !faults.is_empty() {
                let command = settings.rerun(plan)?.command(plan.seed, *index, &[bots]);
                faults += &format!("{DIM}Play it again:{DIM:#} {command}\n");
            }
            let report = paragraphs(&[
                told.map_or("", |_| &replay.story),
                &faults,
                &answer_times.to_string(),
                &single::verdict(&replay),
            ]);
            report::print(told.and_then(|told| report.strip_prefix(told)).unwrap_or(&report))?;
        }
        stored.map(|()| ending)
    }

    pub fn report_no_result(&self) {
        report::print_aside(&format!("Interrupted, with no result; seed {}\n", self.plan.seed));
    }
}

/// Tells the turns of a slow match as they come.
struct Narrator {
    playback: Box<dyn Playback>,
    /// The moves that have been told, and how.
    moves: String,
    story: String,
}

impl Narrator {
    fn follow(&mut self, cards: &[Card], moves: &str) {
        // A match that had to be begun again is told whole at its end.
        let Some(new) = moves.strip_prefix(&self.moves) else { return };
        let mut names: Vec<_> = cards.iter().map(|card| card.name.clone()).collect();
        if names.is_empty() || names.contains(&String::new()) {
            return;
        }
        let mut lines = String::new();
        text::tell_apart(&mut names);
        let played = self.playback.play(new, None, &mut |turn| lines += &turn.narrate(&names));
        self.moves += new;
        // Either kind of error comes up again in the final report.
        if played.and_then(|()| report::print(&lines)).is_ok() {
            self.story += &lines;
        }
    }
}
