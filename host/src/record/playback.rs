//! Works a match out again from its moves.

use anyhow::{Context, Result, ensure};

use super::{AFTER_TURN, MatchResult, Record, read_turn};
use crate::games::{self, AnyGame, Game, Standing};
use crate::page::Frame;
use crate::referee::{Cut, Keys, Reply, Verdict};

/// A game in progress, of any kind, that is fed recorded moves.
pub trait Playback {
    /// Plays the turns in `moves`, but none after turn `last`, and calls `each` after each one.
    fn play(
        &mut self,
        moves: &str,
        last: Option<u32>,
        each: &mut dyn FnMut(&dyn Playback),
    ) -> Result<()>;
    fn turns(&self) -> u32;
    /// The number of the turn that is to be played next.
    fn next_turn(&self) -> u32;
    fn board(&self) -> Option<serde_json::Value>;
    /// Fills a frame of a page with the match as it stands.
    fn pose(&self, frame: &mut Frame);
    fn advice(&self) -> Vec<String>;
    fn verdict(&self) -> Option<Verdict>;
    /// The verdict if the match is cut short.
    fn cut(&self, cut: Cut) -> Verdict;
    fn standing(&self, seat: usize) -> Standing;
    /// What a process in `seat` is sent before the next turn.
    fn message_to(&self, seat: usize) -> String;
    /// Tells the last turn, if it is notable or the playback stops there.
    fn narrate(&self, names: &[String]) -> String;
    /// Sums up the match so far.
    fn review(&self, names: &[String]) -> String;
    /// Says why the rules ended the match, if they have.
    fn explain(&self, names: &[String]) -> Option<String>;
}

pub struct PlaybackOf<G: Game> {
    game: G,
    seats: usize,
    turns: u32,
    last: Option<u32>,
    replies: Vec<Reply<G::Move>>,
    verdict: Option<Verdict>,
}

impl<G: Game> PlaybackOf<G> {
    pub fn new(game: G, seats: usize) -> Self {
        Self { game, seats, turns: 0, last: None, replies: Vec::new(), verdict: None }
    }
}

impl<G: Game> Playback for PlaybackOf<G> {
    fn play(
        &mut self,
        moves: &str,
        last: Option<u32>,
        each: &mut dyn FnMut(&dyn Playback),
    ) -> Result<()> {
        self.last = last;
        for turn in moves.split_terminator(AFTER_TURN) {
            if last == Some(self.turns) {
                break;
            }
            ensure!(self.verdict.is_none(), "it has moves after the end, at turn {}", self.turns);
            self.turns += 1;
            self.replies = read_turn(turn, self.turns, self.seats)?;
            self.verdict = self.game.step(&self.replies);
            each(self);
        }
        Ok(())
    }

    fn turns(&self) -> u32 {
        self.turns
    }

    fn next_turn(&self) -> u32 {
        self.turns + G::FIRST_TURN
    }

    fn board(&self) -> Option<serde_json::Value> {
        self.game.board()
    }

    fn pose(&self, frame: &mut Frame) {
        let replies = if frame.turn == self.turns { &self.replies[..] } else { &[] };
        (G::ILLUSTRATION.pose)(&self.game, replies, frame);
    }

    fn advice(&self) -> Vec<String> {
        self.game.advice()
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    fn cut(&self, cut: Cut) -> Verdict {
        cut.verdict(&self.game, self.seats)
    }

    fn standing(&self, seat: usize) -> Standing {
        self.game.standing(seat)
    }

    fn message_to(&self, seat: usize) -> String {
        let mut lines = String::new();
        G::write_view(&self.game.view(seat), &mut lines);
        lines
    }

    fn narrate(&self, names: &[String]) -> String {
        let stops_here = self.verdict.is_some() || self.last == Some(self.turns);
        if stops_here || self.game.is_notable(self.turns, &self.replies) {
            self.game.narrate(self.turns, &self.replies, names)
        } else {
            String::new()
        }
    }

    fn review(&self, names: &[String]) -> String {
        self.game.review(names)
    }

    fn explain(&self, names: &[String]) -> Option<String> {
        Some(self.game.explain(self.verdict.as_ref()?, names))
    }
}

impl Record {
    /// Calls `each` at the start, and after each turn up to `last`.
    pub fn watch(&self, last: Option<u32>, each: &mut dyn FnMut(&dyn Playback)) -> Result<()> {
        let (game, seats) = (games::find(&self.result.game)?, self.result.players.len());
        let mut playback = game.playback(&self.options, seats, self.result.keys())?;
        each(&*playback);
        playback.play(&self.moves, last, each)
    }
}

/// A record that has been played back. Only its names and faults are taken on trust.
pub struct Replay {
    pub game: &'static dyn AnyGame,
    pub result: MatchResult,
    /// The turns in words, and their review.
    pub story: String,
    pub playback: Box<dyn Playback>,
    /// How the match was cut short, if the replay got that far.
    pub cut: Option<Cut>,
    /// What plays the match again, unless it was played elsewhere.
    pub keys: Option<Keys>,
}

impl Replay {
    /// Plays `record` to its end, or to the end of turn `last`.
    pub fn of(record: &Record, last: Option<u32>) -> Result<Self> {
        let mut result = record.result.clone();
        let game = games::find(&result.game).ok().context("this release does not have its game")?;
        let mut playback = game.playback(&record.options, result.players.len(), result.keys())?;
        let (names, mut story) = (result.names(), String::new());
        playback.play(&record.moves, last, &mut |turn| story += &turn.narrate(&names))?;

        let review = playback.review(&names);
        if !story.is_empty() && !review.is_empty() {
            story += &format!("\n{review}");
        } else if last == Some(0) {
            story = review;
        }

        let stops_early = last.is_some_and(|last| last < result.turns);
        let cut = record.cut.filter(|_| playback.verdict().is_none() && !stops_early);
        if let Some(cut) = cut {
            ensure!(cut.losers.iter().all(|seat| seat < names.len()), "it blames an empty seat");
        }
        let verdict = playback.verdict().or(cut.map(|cut| playback.cut(cut)));
        ensure!(
            verdict.is_some() || last == Some(playback.turns()),
            "its moves stop before the end"
        );
        // The turn in which a match was cut counts, though it has no moves. Start-up is no turn.
        let has_fatal_turn = cut.is_some() && result.turns > 0;
        result.turns = if has_fatal_turn { playback.next_turn() } else { playback.turns() };
        result.winners = verdict.map(|verdict| verdict.winners).unwrap_or_default();
        result.reason = verdict.map(|verdict| verdict.reason.into());
        for (seat, player) in result.players.iter_mut().enumerate() {
            player.standing = playback.standing(seat);
            player.faults.retain(|fault| fault.turn <= result.turns);
        }
        let keys = (!record.is_imported).then(|| result.keys());
        Ok(Self { game, result, story, playback, cut, keys })
    }
}
