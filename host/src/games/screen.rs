//! What a game supplies to the terminal view.

use ratatui::text::Span;

use super::Commentary;
use crate::referee::Reply;
use crate::ui::{Camera, Canvas, Scene, seat_style};

/// The game in pictures. With none of its items written, the view shows the commentary.
pub trait Screen: Commentary + Clone + Send {
    /// The turns a second at which it is first shown.
    const SPEED: f64 = 2.;
    /// Whether [`draw`](Self::draw) heeds the camera.
    const HAS_BOARD: bool = false;
    /// Signs on the screen, and what they mean.
    const LEGEND: &'static [(&'static str, &'static str)] = &[];
    /// How a person plays it, if one can.
    const CONTROLS: Option<&'static Controls> = None;

    /// Lines for [`Scene::draw_news`] on the turn that was just played.
    fn headlines(&self, turn: u32, replies: &[Reply<Self::Move>], names: &[String]) -> Vec<String> {
        let told = self.is_notable(turn, replies).then(|| self.narrate(turn, replies, names));
        told.iter().flat_map(|told| told.lines()).map(String::from).collect()
    }

    /// Draws the turn in which the bots gave `replies`. There are none before the first.
    fn draw(
        &self,
        _replies: &[Reply<Self::Move>],
        scene: &Scene,
        _: &mut Camera,
        canvas: &mut Canvas,
    ) {
        let mut y = 1;
        for (seat, name) in scene.names.iter().enumerate() {
            let fields = self.standing(seat).into_iter();
            let fields: String =
                fields.map(|(field, value)| format!("  {field} {value}")).collect();
            canvas.put(1, y, vec![Span::styled(name, seat_style(seat)), fields.into()]);
            y += 1;
        }
        for line in anstream::adapter::strip_str(&self.review(scene.names)).to_string().lines() {
            y += 1;
            canvas.put(1, y, line);
        }
        scene.draw_news(&mut canvas.rows(y + 1, canvas.height()));
    }
}

/// A move at the keyboard is one key for each question.
pub struct Controls {
    pub questions: &'static [Question],
    /// The line that a process would print for these keys.
    pub spell: fn(&[char]) -> String,
}

pub struct Question {
    pub prompt: &'static str,
    pub keys: &'static str,
    /// Keys, and what they do.
    pub hints: &'static [(&'static str, &'static str)],
}

/// The constants of a [`Screen`], for the code that knows no game's type.
#[derive(Clone, Copy)]
pub struct Staging {
    pub speed: f64,
    pub has_board: bool,
    pub legend: &'static [(&'static str, &'static str)],
    pub controls: Option<&'static Controls>,
    pub first_turn: u32,
}

impl Staging {
    pub(super) fn of<G: Screen>() -> Self {
        Self {
            speed: G::SPEED,
            has_board: G::HAS_BOARD,
            legend: G::LEGEND,
            controls: G::CONTROLS,
            first_turn: G::FIRST_TURN,
        }
    }
}
