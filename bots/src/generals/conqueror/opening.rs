//! The first 50 ticks, which should end with as much land as possible, since all land then grows.
//!
//! Fog hides no obstacle, so the bot can rehearse. It plays many random openings in its head, in
//! which the general saves up and then sends out ever shorter runs, and keeps the best.

use showdown_plugin_api::Rng;
use showdown_plugin_api::generals::{Move, View};

use super::ROUND;
use super::atlas::Atlas;

const REHEARSALS: usize = 100;
/// The ticks at which the first run may start.
const STARTS: [u32; 5] = [16, 20, 22, 24, 24];

/// A move or none for each tick.
#[derive(Clone)]
pub struct Opening([Option<Move>; ROUND as usize]);

impl Opening {
    pub fn plan(view: &View, atlas: &Atlas, rng: &mut Rng) -> Self {
        let mut is_taken = vec![false; atlas.tiles.len()];
        let mut best = (0, Self([None; _]));
        for _ in 0..REHEARSALS {
            let (land, opening) = Self::rehearse(view, atlas, &mut is_taken, rng);
            opening.0.iter().flatten().for_each(|step| is_taken[step.to] = false);
            if land > best.0 {
                best = (land, opening);
            }
        }
        best.1
    }

    pub fn at(&self, turn: u32) -> Option<Move> {
        *self.0.get(turn as usize)?
    }

    /// One random opening, and the tiles that it takes.
    fn rehearse(view: &View, atlas: &Atlas, is_taken: &mut [bool], rng: &mut Rng) -> (u32, Self) {
        let (mut opening, mut land) = (Self([None; _]), 0);
        let start = rng.pick(&STARTS);
        let (mut saved, mut head, mut running) = ((start - 1) / 2, atlas.home, 0);
        for turn in start..ROUND {
            saved += u32::from(turn % 2 == 0);
            let mut onward = (running > 0).then(|| step_out(view, atlas, is_taken, head, rng));
            if onward.flatten().is_none() && saved > 0 {
                (head, running, saved) = (atlas.home, saved, 0);
                onward = Some(step_out(view, atlas, is_taken, head, rng));
            }
            let Some(to) = onward.flatten() else { continue };
            opening.0[turn as usize] = Some(Move { from: head, to, half: false });
            head = to;
            if !std::mem::replace(&mut is_taken[to], true) {
                land += 1;
                running -= 1;
            }
        }
        (land, opening)
    }
}

/// A random step: onto new land if there is any, and by preference away from the general.
fn step_out(
    view: &View,
    atlas: &Atlas,
    is_taken: &[bool],
    from: usize,
    rng: &mut Rng,
) -> Option<usize> {
    let distance = |tile| atlas.homeward.get(tile).map(|route| route.steps);
    let is_outward = |tile| distance(tile) > distance(from);
    view.neighbours(from)
        .filter(|&tile| distance(tile) > Some(0) && (!is_taken[tile] || is_outward(tile)))
        .max_by_key(|&tile| (!is_taken[tile], is_outward(tile), rng.next_u64()))
}
