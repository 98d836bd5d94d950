//! A match that can be wound to any turn quickly, in bounded memory.

use anyhow::Result;

use super::scene::{News, Scene};
use super::{Camera, Canvas, PLAIN};
use crate::games::Screen;
use crate::record::{AFTER_TURN, read_turn};
use crate::referee::Reply;

/// With more than this, every second one is dropped.
const MOST_KEYFRAMES: usize = 64;
/// A step back from a distant keyframe leaves a bookmark so many turns earlier, for the next steps.
const BOOKMARK_LEAD: u32 = 64;

/// The moves of a game of any kind, and its state at one turn.
pub trait Reel: Send {
    /// Takes in all the moves so far, and says whether they are other than the last time.
    fn load(&mut self, moves: String) -> bool;
    fn turns(&self) -> u32;
    fn wind_to(&mut self, turn: u32, names: &[String]) -> Result<()>;
    /// The news up to this turn, which the reel has been wound to before.
    fn news(&self, turn: u32) -> &[News];
    fn draw(&self, scene: &Scene, camera: &mut Camera, canvas: &mut Canvas);
}

#[derive(Clone)]
struct State<G> {
    turn: u32,
    game: G,
}

pub struct ReelOf<G> {
    seats: usize,
    moves: String,
    /// Where each turn begins in `moves`, and where the next will.
    starts: Vec<usize>,
    /// The state at each multiple of `spacing`, up to `furthest`.
    keyframes: Vec<State<G>>,
    spacing: u32,
    bookmark: State<G>,
    current: State<G>,
    furthest: u32,
    news: Vec<News>,
}

impl<G: Screen> ReelOf<G> {
    pub fn new(game: G, seats: usize) -> Self {
        let start = State { turn: 0, game };
        Self {
            seats,
            moves: String::new(),
            starts: vec![0],
            keyframes: vec![start.clone()],
            spacing: BOOKMARK_LEAD,
            bookmark: start.clone(),
            current: start,
            furthest: 0,
            news: Vec::new(),
        }
    }

    fn replies(&self, turn: u32) -> Result<Vec<Reply<G::Move>>> {
        let (start, next) = (self.starts[turn as usize - 1], self.starts[turn as usize]);
        read_turn(&self.moves[start..next - AFTER_TURN.len_utf8()], turn, self.seats)
    }

    fn step(&mut self, names: &[String]) -> Result<()> {
        let turn = self.current.turn + 1;
        let replies = self.replies(turn)?;
        self.current.game.step(&replies);
        self.current.turn = turn;
        if turn > self.furthest {
            self.furthest = turn;
            let news = self.current.game.headlines(turn, &replies, names);
            self.news.extend(news.into_iter().map(|text| News {
                turn,
                text: anstream::adapter::strip_str(&text).to_string(),
                style: PLAIN,
            }));
            self.keep_keyframe();
        }
        Ok(())
    }

    fn keep_keyframe(&mut self) {
        if self.current.turn.is_multiple_of(self.spacing) {
            self.keyframes.push(self.current.clone());
        }
        if self.keyframes.len() > MOST_KEYFRAMES {
            self.spacing *= 2;
            self.keyframes.retain(|state| state.turn.is_multiple_of(self.spacing));
        }
    }
}

impl<G: Screen> Reel for ReelOf<G> {
    fn load(&mut self, moves: String) -> bool {
        if moves == self.moves {
            return false;
        }
        // A match whose worker has died may be begun again, and go otherwise.
        if !moves.starts_with(&self.moves) {
            *self = Self::new(self.keyframes.swap_remove(0).game, self.seats);
        }
        let known = self.moves.len();
        let ends = moves[known..].match_indices(AFTER_TURN);
        self.starts.extend(ends.map(|(at, mark)| known + at + mark.len()));
        self.moves = moves;
        true
    }

    fn turns(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    fn wind_to(&mut self, turn: u32, names: &[String]) -> Result<()> {
        let turn = turn.min(self.turns());
        let keyframe = &self.keyframes[(turn.min(self.furthest) / self.spacing) as usize];
        let is_nearer = |state: &State<G>, than: &State<G>| {
            state.turn <= turn && (than.turn > turn || than.turn < state.turn)
        };
        let nearest = if is_nearer(&self.bookmark, keyframe) { &self.bookmark } else { keyframe };
        if is_nearer(nearest, &self.current) {
            self.current = nearest.clone();
        }
        while self.current.turn < turn {
            self.step(names)?;
            if self.current.turn + BOOKMARK_LEAD == turn {
                self.bookmark = self.current.clone();
            }
        }
        Ok(())
    }

    fn news(&self, turn: u32) -> &[News] {
        &self.news[..self.news.partition_point(|news| news.turn <= turn)]
    }

    fn draw(&self, scene: &Scene, camera: &mut Camera, canvas: &mut Canvas) {
        let State { turn, game } = &self.current;
        let replies = (*turn > 0).then(|| self.replies(*turn).ok()).flatten();
        game.draw(&replies.unwrap_or_default(), scene, camera, canvas);
    }
}

#[cfg(test)]
mod tests;
