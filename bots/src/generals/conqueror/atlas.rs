//! All that the bot has seen, and what it means for an army on the march.

use showdown_plugin_api::generals::{Score, Terrain, View};

use crate::generals::routes::Routes;

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Me,
    Ally,
    Enemy,
    Nobody,
    /// A mountain, what may be one, or an ally's general, which swallows any army.
    Wall,
}

/// A tile as it was last seen.
#[derive(Clone, Copy)]
pub struct Tile {
    pub holder: Holder,
    pub army: i64,
    pub is_city: bool,
    pub seen_at: Option<u32>,
}

#[derive(Clone)]
pub struct Atlas {
    pub tiles: Vec<Tile>,
    /// The tile of the bot's own general.
    pub home: usize,
    /// The routes to it.
    pub homeward: Routes,
    /// The army that must stay on it.
    pub garrison: i64,
    /// For each enemy, its general once found.
    generals: Vec<Option<usize>>,
}

impl Atlas {
    pub fn new(view: &View) -> Self {
        let unknown = Tile { holder: Holder::Nobody, army: 0, is_city: false, seen_at: None };
        Self {
            tiles: vec![unknown; view.owners().len()],
            home: usize::MAX,
            homeward: Routes::new(view),
            garrison: 0,
            generals: vec![None; view.teams().len()],
        }
    }

    pub fn observe(&mut self, view: &View, home: usize) {
        let mut have_routes_changed = self.home != home;
        self.home = home;
        for city in view.cities() {
            self.tiles[city].is_city = true;
        }
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            let was_open = tile.is_open();
            tile.observe(view, index);
            have_routes_changed |= was_open != tile.is_open();
        }
        if have_routes_changed {
            let open = |tile: usize| self.tiles[tile].is_open().then_some(0);
            self.homeward.search(view, [home], u32::MAX, open);
        }
        for score in enemies(view) {
            let player = score.player as usize;
            // A general can fall, or be traded, out of sight.
            let may_stand =
                |&tile: &usize| score.land > 0 && self.tiles[tile].seen_at != Some(view.turn());
            self.generals[player] =
                view.general(player).or(self.generals[player].filter(may_stand));
        }
    }

    /// The enemy generals that have been found, each with the army that it probably holds.
    pub fn generals(&self, view: &View) -> impl Iterator<Item = (usize, i64)> {
        enemies(view).filter_map(|score| {
            let general = self.generals[score.player as usize]?;
            let Tile { army, seen_at, .. } = self.tiles[general];
            let grown = army + i64::from(view.turn().saturating_sub(seen_at?) / 2);
            Some((general, grown.min(mobile(score) + 1).max(army.min(1))))
        })
    }

    /// What an army gains or loses by crossing a tile, if it can.
    pub fn worth(&self, index: usize) -> Option<i64> {
        let tile = self.tiles[index];
        tile.is_open().then(|| match tile.holder {
            Holder::Me if index == self.home => self.spare_at_home(),
            Holder::Me => tile.army - 1,
            Holder::Ally => 0,
            _ => -tile.army - 1,
        })
    }

    /// What can leave the general: all, half or nothing.
    pub fn spare_at_home(&self) -> i64 {
        let army = self.tiles[self.home].army;
        [army - 1, army / 2].into_iter().find(|sent| army - sent >= self.garrison).unwrap_or(0)
    }

    pub fn is_mine(&self, tile: usize) -> bool {
        self.tiles[tile].holder == Holder::Me
    }
}

impl Tile {
    /// Whether an army may pass on its way elsewhere. A neutral city is too dear for that.
    pub fn is_open(self) -> bool {
        match self.holder {
            Holder::Wall => false,
            Holder::Nobody => !self.is_city || self.army == 0,
            _ => true,
        }
    }

    fn observe(&mut self, view: &View, index: usize) {
        self.holder = match view.terrain(index) {
            Terrain::Mine => Holder::Me,
            Terrain::Ally(player) if view.general(player) == Some(index) => Holder::Wall,
            Terrain::Ally(_) => Holder::Ally,
            Terrain::Enemy(_) => Holder::Enemy,
            Terrain::Neutral => Holder::Nobody,
            Terrain::Mountain => Holder::Wall,
            hidden => {
                if hidden == Terrain::Obstacle && self.seen_at.is_none() {
                    self.holder = Holder::Wall;
                } else if matches!(self.holder, Holder::Me | Holder::Ally) {
                    (self.holder, self.army) = (Holder::Enemy, 1);
                }
                return;
            }
        };
        self.army = view.armies()[index].into();
        self.seen_at = Some(view.turn());
    }
}

pub fn enemies<'a>(view: &View<'a>) -> impl Iterator<Item = &'a Score> + use<'a> {
    let (teams, me) = (view.teams(), view.me());
    view.scores().iter().filter(move |score| teams[score.player as usize] != teams[me])
}

pub fn own_score(view: &View) -> Score {
    let own = view.scores().iter().find(|score| score.player as usize == view.me());
    own.copied().unwrap_or_default()
}

/// The armies that a player can move: all but one on each tile.
pub fn mobile(score: &Score) -> i64 {
    i64::from(score.army.saturating_sub(score.land))
}
