//! Single moves that need no plan.

use std::cmp::Reverse;

use showdown_plugin_api::generals::{Move, View};

use super::atlas::{Atlas, Holder};
use crate::generals::routes::{Routes, captures};

/// Over a longer march, too much changes to be sure of a kill.
const KILL_STEPS: u32 = 8;

/// The first step of the shortest march that takes a general, and that march's length.
pub fn kill(view: &View, atlas: &Atlas, routes: &mut Routes) -> Option<(Move, u32)> {
    let kills = atlas.generals(view).filter_map(|(general, army)| {
        routes.search(view, [general], KILL_STEPS, |tile| atlas.worth(tile));
        let (from, route) = routes.iter().find(|&(tile, route)| {
            let growth = (route.steps - 1 + view.turn() % 2) / 2;
            can_leave(atlas, tile) && route.worth > army + i64::from(growth)
        })?;
        Some((route.first_move(from), route.steps))
    });
    kills.min_by_key(|&(_, steps)| steps)
}

/// Gains land, now or soon.
pub fn expand(view: &View, atlas: &Atlas, routes: &mut Routes) -> Option<Move> {
    grab(view, atlas).or_else(|| settle(view, atlas, routes))
}

/// Takes a tile in one move: an enemy's by preference, and with the smallest army that can.
pub fn grab(view: &View, atlas: &Atlas) -> Option<Move> {
    let affordable = captures(view).filter(|step| {
        let target = atlas.tiles[step.to];
        target.is_open() && atlas.worth(step.from) > Some(target.army)
    });
    affordable.max_by_key(|step| {
        let target = atlas.tiles[step.to];
        (target.is_city, target.holder == Holder::Enemy, Reverse(view.armies()[step.from]))
    })
}

/// Walks an army towards empty land.
fn settle(view: &View, atlas: &Atlas, routes: &mut Routes) -> Option<Move> {
    let is_empty =
        |&tile: &usize| atlas.tiles[tile].holder == Holder::Nobody && atlas.tiles[tile].army == 0;
    routes.search(view, (0..atlas.tiles.len()).filter(is_empty), u32::MAX, |it| atlas.worth(it));
    let settlers = routes.iter().filter(|&(tile, route)| can_leave(atlas, tile) && route.worth > 0);
    let (from, route) =
        settlers.max_by_key(|(_, route)| route.worth * 100 / i64::from(route.steps))?;
    Some(route.first_move(from))
}

/// Leads the army on `from` one step towards `goal`, unless it is spent.
pub fn raid(
    view: &View,
    atlas: &Atlas,
    routes: &mut Routes,
    from: usize,
    goal: usize,
) -> Option<Move> {
    if !can_leave(atlas, from) {
        return None;
    }
    let army = atlas.worth(from)?;
    let is_weaker = |tile: usize| atlas.tiles[tile].army < army;
    let is_prize = |&tile: &usize| {
        atlas.tiles[tile].is_city && atlas.tiles[tile].holder == Holder::Enemy && is_weaker(tile)
    };
    if let Some(to) = view.neighbours(from).find(is_prize) {
        return Some(Move { from, to, half: false });
    }
    routes.search(view, [goal], u32::MAX, |tile| match atlas.tiles[tile].holder {
        // Thinly held land is worth the armies that it costs.
        Holder::Enemy => is_weaker(tile).then_some(3 - atlas.tiles[tile].army),
        _ => atlas.worth(tile),
    });
    let step = routes.get(from).filter(|route| route.steps > 0)?.first_move(from);
    (army + atlas.worth(step.to)? >= 0).then_some(step)
}

fn can_leave(atlas: &Atlas, tile: usize) -> bool {
    atlas.is_mine(tile) && atlas.worth(tile) > Some(0)
}
