//! Breadth-first search, in buffers that last a match.

use showdown_plugin_api::generals::{Move, Terrain, View};

/// A shortest route from each tile to the nearest goal: of several, the one that is worth most.
#[derive(Clone)]
pub struct Routes {
    /// The tiles that have a route, nearest first.
    reached: Vec<usize>,
    routes: Vec<Option<Route>>,
}

#[derive(Clone, Copy)]
pub struct Route {
    pub steps: u32,
    pub next: usize,
    /// The worth of all its tiles but the goal.
    pub worth: i64,
}

impl Routes {
    pub fn new(view: &View) -> Self {
        let area = view.owners().len();
        Self { reached: Vec::with_capacity(area), routes: vec![None; area] }
    }

    /// Finds the routes of up to `most_steps`. A tile whose `worth` is `None` cannot be crossed.
    pub fn search(
        &mut self,
        view: &View,
        goals: impl IntoIterator<Item = usize>,
        most_steps: u32,
        worth: impl Fn(usize) -> Option<i64>,
    ) {
        for tile in self.reached.drain(..) {
            self.routes[tile] = None;
        }
        for goal in goals {
            self.routes[goal] = Some(Route { steps: 0, next: goal, worth: 0 });
            self.reached.push(goal);
        }
        let mut done = 0;
        while let Some(&next) = self.reached.get(done)
            && let Some(rest) = self.routes[next].filter(|rest| rest.steps < most_steps)
        {
            done += 1;
            view.neighbours(next).for_each(|tile| {
                let known = self.routes[tile];
                if known.is_none_or(|known| known.steps > rest.steps)
                    && let Some(worth) = worth(tile).map(|worth| worth + rest.worth)
                    && known.is_none_or(|known| known.worth < worth)
                {
                    self.routes[tile] = Some(Route { steps: rest.steps + 1, next, worth });
                    if known.is_none() {
                        self.reached.push(tile);
                    }
                }
            });
        }
    }

    pub fn get(&self, tile: usize) -> Option<Route> {
        self.routes[tile]
    }

    /// Every route and the tile where it starts, shortest first. A goal has none.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, Route)> {
        let routes = self.reached.iter().filter_map(|&tile| Some((tile, self.routes[tile]?)));
        routes.filter(|(_, route)| route.steps > 0)
    }
}

impl Route {
    pub fn first_move(self, from: usize) -> Move {
        Move { from, to: self.next, half: false }
    }
}

/// Every move of a whole army that takes a tile from an enemy or from nobody.
pub fn captures<'a>(view: &'a View) -> impl Iterator<Item = Move> + 'a {
    let moves = view
        .movable()
        .flat_map(|from| view.neighbours(from).map(move |to| Move { from, to, half: false }));
    moves.filter(|step| {
        is_foreign(view, step.to) && step.sent(view.armies()[step.from]) > view.armies()[step.to]
    })
}

/// Whether the tile is in view and has to be fought for.
pub fn is_foreign(view: &View, tile: usize) -> bool {
    matches!(view.terrain(tile), Terrain::Neutral | Terrain::Enemy(_))
}
