//! The state of the view. It has no terminal and no clock.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use ratatui::Frame;
use serde_json::Value;

use super::playhead::Playhead;
use super::scene::{News, Scene, TELLING_POINT};
use super::{ALARM, Camera, Canvas, Reel, STRONG, terminal};
use crate::games::{AnyGame, Staging};
use crate::record::{Record, Replay};
use crate::referee::{Card, Keys, Seats};
use crate::report::single;
use crate::text;

/// No screen has room for more.
const MOST_NEWS: usize = 100;

/// All that is known of a match so far.
pub struct Update {
    cards: Vec<Card>,
    moves: String,
    result: Option<Decision>,
}

pub(super) struct Decision {
    pub winners: Seats,
    /// Who won, and why.
    pub sentence: String,
}

impl Update {
    pub fn so_far(cards: &[Card], moves: &str) -> Self {
        Self { cards: cards.into(), moves: moves.into(), result: None }
    }

    pub fn last(record: &Record, replay: &Replay) -> Self {
        let players = replay.result.players.iter();
        let cards = players.map(|it| Card { name: it.name.clone(), faults: it.faults.clone() });
        let verdict = anstream::adapter::strip_str(&single::verdict(replay)).to_string();
        let sentence = verdict.lines().next().unwrap_or_default().into();
        Self {
            cards: cards.collect(),
            moves: record.moves().into(),
            result: Some(Decision { winners: replay.result.winners, sentence }),
        }
    }
}

/// A person's seat.
pub(super) struct Seat {
    /// Takes a line a move.
    pub moves: Box<dyn Write + Send>,
    pub moves_made: u32,
    /// The keys of the next move so far.
    pub typed: Vec<char>,
}

pub struct Viewer {
    pub(super) game: &'static dyn AnyGame,
    pub(super) staging: Staging,
    pub(super) keys: Keys,
    pub(super) reel: Box<dyn Reel>,
    pub(super) playhead: Playhead,
    pub(super) camera: Camera,
    pub(super) names: Vec<String>,
    pub(super) faults: Vec<News>,
    pub(super) result: Option<Decision>,
    pub(super) person: Option<Seat>,
    pub(super) shows_help: bool,
    pub(super) has_colour: bool,
}

impl Viewer {
    /// `labels` stand for the names until the bots have given theirs.
    pub fn new(
        game: &'static dyn AnyGame,
        options: &Value,
        keys: Keys,
        labels: Vec<String>,
    ) -> Result<Self> {
        let staging = game.staging();
        Ok(Self {
            game,
            keys,
            reel: game.reel(options, labels.len(), keys)?,
            playhead: Playhead::new(staging.speed),
            staging,
            camera: Camera::default(),
            names: labels.iter().map(|label| text::printable(label)).collect(),
            faults: Vec::new(),
            result: None,
            person: None,
            shows_help: false,
            has_colour: terminal::has_colour(),
        })
    }

    /// Lets the keyboard play, by writing its moves to `moves`.
    pub fn seat_person(&mut self, moves: impl Write + Send + 'static) {
        self.person = Some(Seat { moves: Box::new(moves), moves_made: 0, typed: Vec::new() });
    }

    pub(super) fn has_result(&self) -> bool {
        self.result.is_some()
    }

    /// Says whether there was anything new in it.
    pub(super) fn take_in(&mut self, Update { cards, moves, result }: Update) -> bool {
        let mut names = self.names.clone();
        for (name, card) in names.iter_mut().zip(&cards).filter(|(_, card)| !card.name.is_empty()) {
            *name = text::printable(&card.name);
        }
        text::tell_apart(&mut names);
        self.faults.clear();
        for (name, card) in names.iter().zip(&cards) {
            self.faults.extend(card.faults.iter().map(|fault| News {
                turn: fault.turn.saturating_add(1 - self.staging.first_turn),
                text: text::printable(&format!(
                    "{name}: {}: {}",
                    fault.kind,
                    fault.what_and_help().0
                )),
                style: ALARM,
            }));
        }
        let is_new = self.reel.load(moves) || names != self.names || result.is_some();
        (self.names, self.result) = (names, result);
        is_new
    }

    /// Lets time pass, and says whether the picture has changed.
    pub(super) fn pass(&mut self, time: Duration) -> Result<bool> {
        let has_moved = !self.shows_help && self.playhead.pass(time, self.reel.turns());
        self.reel.wind_to(self.playhead.turn(), &self.names)?;
        Ok(has_moved)
    }

    pub(super) fn turn(&self) -> u32 {
        self.playhead.turn().min(self.reel.turns())
    }

    /// The last turn whose outcome may be told.
    fn told_turn(&self) -> u32 {
        self.turn().saturating_sub((self.playhead.progress() < TELLING_POINT).into())
    }

    /// The result, if the view has come to it.
    pub(super) fn shown_result(&self) -> Option<&Decision> {
        self.result.as_ref().filter(|_| self.told_turn() == self.reel.turns())
    }

    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let mut canvas = Canvas::new(frame.buffer_mut(), self.has_colour);
        let mut stage = self.draw_chrome(&mut canvas);
        if self.shows_help {
            self.draw_help(&mut stage);
        } else {
            let scene = Scene {
                turn: self.turn(),
                progress: self.playhead.progress(),
                names: &self.names,
                winners: self.shown_result().map(|result| result.winners),
                news: self.news(),
            };
            self.reel.draw(&scene, &mut self.camera, &mut stage);
        }
        canvas.finish();
    }

    fn news(&self) -> Vec<News> {
        let (told, result) = (self.told_turn(), self.shown_result());
        let all = self.reel.news(told);
        let mut news = all[all.len().saturating_sub(MOST_NEWS)..].to_vec();
        // A fault in the turn under way would give a person away the opponent's move.
        let faults = self.faults.iter().filter(|fault| fault.turn <= told || result.is_some());
        news.extend(faults.cloned());
        news.sort_by_key(|news| news.turn);
        let turn = news.last().map_or(told, |last| last.turn.max(told));
        news.extend(result.map(|it| News { turn, text: it.sentence.clone(), style: STRONG }));
        news
    }
}
