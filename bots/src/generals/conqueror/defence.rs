//! Keeps the general alive.

use showdown_plugin_api::generals::{Move, View};

use super::atlas::{Atlas, Holder, enemies, mobile};
use super::muster::Muster;

/// An army that is further away may be going anywhere.
const WATCHED_STEPS: u32 = 10;
/// An enemy that owns land this near can strike before help arrives.
const EXPOSED_STEPS: u32 = 5;
/// A moving army cannot be caught by a longer plan.
const PARRY_MOVES: u32 = 2;

/// An enemy army near the general.
#[derive(Clone, Copy)]
pub struct Threat {
    tile: usize,
    pub steps: u32,
    /// The garrison that would stop it.
    force: i64,
}

impl Threat {
    pub fn worst(view: &View, atlas: &Atlas) -> Option<Self> {
        let in_view = intruders(atlas, WATCHED_STEPS)
            .filter(|&(tile, _)| atlas.tiles[tile].seen_at == Some(view.turn()));
        let threats = in_view.map(|(tile, steps)| {
            // It leaves one behind at each step, and the general grows meanwhile.
            let force = atlas.tiles[tile].army - i64::from(steps + steps / 2) + 1;
            Self { tile, steps, force }
        });
        threats.max_by_key(|threat| threat.force)
    }

    /// If the general would fall, destroys the army or else calls help home.
    pub fn answer(self, view: &View, atlas: &Atlas, muster: &mut Muster) -> Option<Move> {
        let missing = self.force - atlas.tiles[atlas.home].army;
        if missing <= 0 {
            return None;
        }
        if !muster.plan_all(view, atlas, self.tile, missing, 1)
            && !muster.plan_all(view, atlas, self.tile, atlas.tiles[self.tile].army, PARRY_MOVES)
        {
            muster.plan(view, atlas, atlas.home, missing, self.steps);
        }
        let step = muster.next(view, atlas);
        muster.cancel();
        step
    }
}

/// The army to keep on the general: enough for the threat in view, and for one from the fog.
pub fn garrison(view: &View, atlas: &Atlas, threat: Option<Threat>) -> i64 {
    let is_exposed = intruders(atlas, EXPOSED_STEPS).next().is_some();
    let unseen = enemies(view).map(mobile).max().filter(|_| is_exposed).unwrap_or(0) / 4;
    threat.map_or(0, |threat| threat.force).max(unseen)
}

/// The enemy's tiles near the general and their distances, nearest first.
pub fn intruders(atlas: &Atlas, most_steps: u32) -> impl Iterator<Item = (usize, u32)> {
    let tiles = atlas.homeward.iter().map(|(tile, route)| (tile, route.steps));
    tiles
        .take_while(move |&(_, steps)| steps <= most_steps)
        .filter(|&(tile, _)| atlas.tiles[tile].holder == Holder::Enemy)
}
