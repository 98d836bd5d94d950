//! What `page.js` needs to draw huaquan.

use showdown_plugin_api::huaquan::{Outcome, Throw};

use super::Huaquan;
use super::slate::Slate;
use super::wire::Legal;
use crate::games::Rules;
use crate::page::{Frame, Illustration, Stage};
use crate::referee::Reply;

pub const ILLUSTRATION: Illustration<Huaquan> = Illustration {
    stage: Stage { script: include_str!("page.js"), style: include_str!("page.css") },
    pose,
};

fn pose(game: &Huaquan, replies: &[Reply<Legal>], frame: &mut Frame) {
    let throws = [0, 1].map(|seat| Some(replies.get(seat)?.chosen()?.throw()));
    let part = |of: fn(Throw) -> u32| throws.map(|it| it.map_or(-1, |it| i64::from(of(it))));
    // A throw that ends the match on time leaves the views as they were.
    let counts = !replies.is_empty() && !(0..2).any(|seat| game.is_out(seat, &replies[seat]));
    let has_won = |seat| counts && game.view(seat).outcome() == Some(Outcome::Win);
    let deed = |seat| {
        replies.get(seat).map_or(String::new(), |reply: &Reply<_>| {
            game.deed(seat, reply, 0) + if reply.slow { ", slowly" } else { "" }
        })
    };
    frame.numbers("round", [game.rounds + u32::from(game.ties > 0 || !counts)]);
    frame.numbers("fingers", part(|throw| throw.fingers));
    frame.numbers("call", part(|throw| throw.call));
    frame.numbers("won", [0, 1].map(has_won));
    frame.words("deed", [0, 1].map(deed));
    frame.numbers("score", [0, 1].map(|seat| game.score(seat)));
    frame.numbers("habits", game.slates.iter().flat_map(Slate::fingers));
}
