//! Gathers scattered armies on one tile in few moves.
//!
//! The moves form a tree whose root is that tile. It grows greedily: the next branch is always the
//! one that brings the most armies for each move. Played from the leaves in, the armies merge.

use showdown_plugin_api::generals::{Move, View};

use super::atlas::Atlas;
use crate::generals::routes::Routes;

#[derive(Clone)]
pub struct Muster {
    routes: Routes,
    /// For each tile, what joining it to the tree would add.
    branches: Vec<Branch>,
    /// The plan, last move first.
    moves: Vec<Move>,
}

/// It has no moves if its tile is in the tree.
#[derive(Clone, Copy, Default)]
struct Branch {
    moves: u32,
    army: i64,
}

impl Muster {
    pub fn new(view: &View) -> Self {
        let area = view.owners().len();
        Self {
            routes: Routes::new(view),
            branches: vec![Branch::default(); area],
            moves: Vec::with_capacity(area),
        }
    }

    /// Plans to bring `wanted` armies to `root` in at most `budget` moves, or else as many as it
    /// can. Returns how many will arrive.
    pub fn plan(
        &mut self,
        view: &View,
        atlas: &Atlas,
        root: usize,
        wanted: i64,
        budget: u32,
    ) -> i64 {
        self.routes.search(view, [root], budget, |tile| atlas.worth(tile));
        self.branches[root] = Branch::default();
        for (tile, route) in self.routes.iter() {
            self.branches[tile] = Branch { moves: route.steps, army: route.worth };
        }
        let (mut army, mut moves) = (0, 0);
        while army < wanted
            && let Some(leaf) = self.best_leaf(atlas, budget - moves)
        {
            army += self.branches[leaf].army;
            moves += self.branches[leaf].moves;
            self.graft(atlas, leaf);
        }
        let tree = self.routes.iter().filter(|&(tile, _)| self.branches[tile].moves == 0);
        self.moves.clear();
        self.moves.extend(tree.map(|(tile, route)| route.first_move(tile)));
        army
    }

    /// Plans to bring `wanted` armies, or plans nothing.
    pub fn plan_all(
        &mut self,
        view: &View,
        atlas: &Atlas,
        root: usize,
        wanted: i64,
        budget: u32,
    ) -> bool {
        let is_enough = self.plan(view, atlas, root, wanted, budget) >= wanted;
        if !is_enough {
            self.cancel();
        }
        is_enough
    }

    pub fn cancel(&mut self) {
        self.moves.clear();
    }

    /// The next move of the plan that can still be made.
    pub fn next(&mut self, view: &View, atlas: &Atlas) -> Option<Move> {
        std::iter::from_fn(|| self.moves.pop())
            .find(|&step| view.allows(step) && atlas.worth(step.from) > Some(0))
    }

    fn best_leaf(&self, atlas: &Atlas, budget: u32) -> Option<usize> {
        let leaves = self.routes.iter().map(|(tile, _)| (tile, self.branches[tile]));
        let fitting = leaves.filter(|&(tile, Branch { moves, army })| {
            army > 0 && (1..=budget).contains(&moves) && atlas.is_mine(tile)
        });
        let best = fitting.max_by_key(|(_, branch)| branch.army * 100 / i64::from(branch.moves));
        best.map(|(tile, _)| tile)
    }

    /// Joins `leaf` to the tree, which shortens the branches of the tiles behind it.
    fn graft(&mut self, atlas: &Atlas, leaf: usize) {
        let mut tile = leaf;
        while let Some(route) = self.routes.get(tile).filter(|_| self.branches[tile].moves > 0) {
            self.branches[tile] = Branch::default();
            tile = route.next;
        }
        for (tile, route) in self.routes.iter() {
            if self.branches[tile].moves > 0 {
                let Branch { moves, army } = self.branches[route.next];
                let army = army + atlas.worth(tile).unwrap_or(0);
                self.branches[tile] = Branch { moves: moves + 1, army };
            }
        }
    }
}
