//! The page of one match.

use anyhow::{Result, ensure};
use askama::Template;
use serde::Serialize;

use super::film::Film;
use super::{Frame, Shell, Topic, unstyled};
use crate::error::Refusal;
use crate::games::{Commentary, Facts, Rules};
use crate::record::{MatchResult, Playback, Record, Replay};
use crate::referee::{Reply, Seats};
use crate::report::single;
use crate::text::{count, thousands};

/// More would not fit the memory of a browser on a phone.
const MOST_CHANGES: usize = 10_000_000;

/// How a game is shown on a page.
pub struct Illustration<G: Rules> {
    pub stage: Stage,
    /// Fills a frame for the stage. There are no replies before the first turn, or in one in which
    /// the match was cut short.
    pub pose: fn(&G, &[Reply<G::Move>], &mut Frame),
}

/// A game's own part of the page. The script calls `play` of `assets/player.js`.
pub struct Stage {
    pub script: &'static str,
    pub style: &'static str,
}

impl<G: Commentary> Illustration<G> {
    /// Shows the commentary.
    pub const PLAIN: Self = Self {
        stage: Stage { script: include_str!("assets/plain.js"), style: "" },
        pose: |game, replies, frame| {
            if !replies.is_empty() && game.is_notable(frame.turn, replies) {
                let told = game.narrate(frame.turn, replies, frame.names);
                frame.note(Topic::Story, None, &unstyled(&told));
            }
        },
    };
}

#[derive(Template)]
#[template(path = "match.html")]
struct Page<'a> {
    shell: Shell,
    result: &'a MatchResult,
    noun: &'a str,
    verdict: &'a str,
    particulars: &'a str,
}

impl Page<'_> {
    fn has_faults(&self) -> bool {
        self.result.players.iter().any(|player| !player.faults.is_empty())
    }
}

#[derive(Serialize)]
struct Data<'a> {
    names: Vec<String>,
    noun: &'a str,
    winners: Seats,
    reason: Option<&'a str>,
    film: Film,
    analysis: Option<serde_json::Value>,
}

/// The page of as much of `record` as `replay` has played.
pub fn of_match(record: &Record, replay: &Replay) -> Result<String> {
    let Facts { turn_noun: noun, stage, analyst, .. } = replay.game.facts();
    let result = &replay.result;
    let analysis = analyst.map(|it| it.turns(record, result)).transpose()?;
    let data = Data {
        names: result.names(),
        noun,
        winners: result.winners,
        reason: result.reason.as_deref(),
        film: shoot(record, replay)?,
        analysis: analysis.map(|analysis| analysis.json),
    };
    let modules = [
        include_str!("assets/film.js"),
        include_str!("assets/chart.js"),
        include_str!("assets/log.js"),
        include_str!("assets/player.js"),
        stage.script,
    ];
    let shell = Shell::new(&modules, &[include_str!("assets/player.css"), stage.style], &data)?;
    let ending = unstyled(&single::verdict(replay));
    let (verdict, particulars) = ending.split_once('\n').unwrap_or_default();
    Ok(Page { shell, result, noun, verdict, particulars }.render()?)
}

fn shoot(record: &Record, replay: &Replay) -> Result<Film> {
    let (result, names) = (&replay.result, replay.result.names());
    let (mut film, mut first_left_out) = (Film::default(), None);
    let mut take = |turn: u32, playback: &dyn Playback| {
        if film.changes() > MOST_CHANGES {
            first_left_out.get_or_insert(turn);
            return;
        }
        let mut frame = film.frame(turn, &names);
        playback.pose(&mut frame);
        for (seat, player) in result.players.iter().enumerate() {
            for fault in player.faults.iter().filter(|fault| fault.turn == turn) {
                let told = format!("{}: {}: {}", player.name, fault.kind, fault.what_and_help().0);
                frame.note(Topic::Fault, Some(seat), &told);
            }
        }
    };
    let played = replay.playback.turns();
    record.watch(Some(played), &mut |playback| take(playback.turns(), playback))?;
    if result.turns > played {
        take(result.turns, &*replay.playback);
    }
    let fitting = first_left_out.map_or(result.turns, |turn| turn - 1);
    ensure!(
        fitting == result.turns,
        Refusal::new(
            format!(
                "the match has over {} changes, too many for a page",
                thousands(MOST_CHANGES as u64)
            ),
            format!(
                "add --at {fitting} for its first {}",
                count(fitting, replay.game.facts().turn_noun)
            ),
        )
    );
    Ok(film)
}
