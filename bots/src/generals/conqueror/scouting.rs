//! Guesses where an enemy general is.

use showdown_plugin_api::generals::View;

use super::atlas::{Atlas, Holder};
use crate::generals::routes::Routes;

/// Generated maps keep two generals about this far apart, or further.
const USUAL_DISTANCE: u32 = 15;

/// The tile that an army on `from` should head for: a general, or else the likeliest place of one.
pub fn destination(view: &View, atlas: &Atlas, routes: &mut Routes, from: usize) -> Option<usize> {
    let distance = |a: usize, b: usize| {
        let width = view.width();
        ((a / width).abs_diff(b / width) + (a % width).abs_diff(b % width)) as u32
    };
    let found = atlas.generals(view).map(|(tile, _)| tile);
    let reachable = found.filter(|&tile| atlas.homeward.get(tile).is_some());
    if let Some(general) = reachable.min_by_key(|&tile| distance(from, tile)) {
        return Some(general);
    }

    // An enemy's land spreads from its general, so a trail of it leads there through the fog.
    let trails = (0..atlas.tiles.len()).filter(|&tile| atlas.tiles[tile].holder == Holder::Enemy);
    let is_unseen =
        |tile: usize| atlas.tiles[tile].seen_at.is_none() && atlas.tiles[tile].is_open();
    routes.search(view, trails, u32::MAX, |tile| is_unseen(tile).then_some(0));

    let unseen = atlas.homeward.iter().map(|(tile, _)| tile).filter(|&tile| is_unseen(tile));
    // Best is a tile at the end of a trail, far from home, amid more fog, and quick to reach.
    unseen.min_by_key(|&tile| {
        let off_trail = routes.get(tile).map_or(view.owners().len() as u32, |route| route.steps);
        let too_near = USUAL_DISTANCE.saturating_sub(distance(atlas.home, tile));
        let seen_around = 4 - view.neighbours(tile).filter(|&it| is_unseen(it)).count() as u32;
        2 * off_trail + 3 * too_near + 2 * seen_around + distance(from, tile)
    })
}
