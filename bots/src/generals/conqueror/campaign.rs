//! Decides what to gather armies for.
//!
//! All land grows at the start of each round of 50 ticks. So a round begins by gathering that
//! growth, goes on to raid with it, and ends by grabbing land in time for the next.

use showdown_plugin_api::generals::{Move, View};

use super::atlas::{Atlas, Holder, enemies, mobile, own_score};
use super::muster::Muster;
use super::{ROUND, defence, scouting, tactics};
use crate::generals::routes::Routes;

/// The moves that each aim is worth.
const ASSAULT_MOVES: u32 = 35;
const CITY_MOVES: u32 = 16;
const EVICTION_MOVES: u32 = 6;
const RAID_MOVES: u32 = 24;
/// An enemy this near can see the general, or soon will.
const EVICTION_STEPS: u32 = 3;
/// From this tick of a round on, land comes before any new plan.
const GRAB_FROM: u32 = 42;
/// Aims that were out of reach are looked at again after so many ticks.
const RETHINK_TICKS: u32 = 4;

#[derive(Clone)]
pub struct Campaign {
    muster: Muster,
    raider: Option<Raider>,
    /// The round of the last raid.
    raided_in: Option<u32>,
    rethink_at: u32,
}

#[derive(Clone)]
struct Raider {
    /// Where it is, or will be once it has gathered.
    tile: usize,
    /// Chosen afresh only after a step that gains ground, or it could pace between two goals.
    goal: Option<usize>,
}

impl Campaign {
    pub fn new(view: &View) -> Self {
        Self { muster: Muster::new(view), raider: None, raided_in: None, rethink_at: 0 }
    }

    pub fn next(&mut self, view: &View, atlas: &Atlas, routes: &mut Routes) -> Option<Move> {
        self.carry_on(view, atlas, routes)
            .or_else(|| {
                self.rethink(view, atlas, routes);
                self.carry_on(view, atlas, routes)
            })
            .or_else(|| tactics::expand(view, atlas, routes))
    }

    fn carry_on(&mut self, view: &View, atlas: &Atlas, routes: &mut Routes) -> Option<Move> {
        self.muster.next(view, atlas).or_else(|| {
            let Raider { tile, goal } = self.raider.take()?;
            let goal = goal.or_else(|| scouting::destination(view, atlas, routes, tile))?;
            let step = tactics::raid(view, atlas, routes, tile, goal)?;
            let is_friendly = matches!(atlas.tiles[step.to].holder, Holder::Me | Holder::Ally);
            self.raider = Some(Raider { tile: step.to, goal: is_friendly.then_some(goal) });
            Some(step)
        })
    }

    fn rethink(&mut self, view: &View, atlas: &Atlas, routes: &mut Routes) {
        let is_time_to_grab =
            || view.turn() % ROUND >= GRAB_FROM && tactics::grab(view, atlas).is_some();
        if view.turn() < self.rethink_at || is_time_to_grab() {
            return;
        }
        self.rethink_at = view.turn() + RETHINK_TICKS;
        // The first aim that is within reach gets the plan.
        let _ = self.plan_eviction(view, atlas)
            || self.plan_assault(view, atlas)
            || self.plan_city(view, atlas)
            || self.plan_raid(view, atlas, routes).is_some();
    }

    fn plan_eviction(&mut self, view: &View, atlas: &Atlas) -> bool {
        defence::intruders(atlas, EVICTION_STEPS).any(|(tile, _)| {
            self.muster.plan_all(view, atlas, tile, atlas.tiles[tile].army + 1, EVICTION_MOVES)
        })
    }

    fn plan_assault(&mut self, view: &View, atlas: &Atlas) -> bool {
        let budget = ASSAULT_MOVES + patience(view);
        atlas.generals(view).any(|(general, army)| {
            let wanted = army + army / 4 + i64::from(budget);
            self.muster.plan_all(view, atlas, general, wanted, budget)
        })
    }

    fn plan_city(&mut self, view: &View, atlas: &Atlas) -> bool {
        let own = own_score(view);
        let has_met_enemy = atlas.tiles.iter().any(|tile| tile.holder == Holder::Enemy);
        let rival = enemies(view).map(|score| score.army).min_by_key(|&army| (army == 0, army));
        // A neutral city repays its price slowly, and the bot must survive until then.
        let lead = i64::from(own.army) - i64::from(rival.unwrap_or(0)) * 4 / 5;
        let funds = if has_met_enemy { lead.min(mobile(&own)) } else { mobile(&own) };
        let budget = CITY_MOVES + patience(view);
        view.cities().any(|city| {
            let army = atlas.tiles[city].army;
            let wanted = match atlas.tiles[city].holder {
                Holder::Enemy => army + i64::from(CITY_MOVES / 2),
                Holder::Nobody if army < funds => army + 1,
                _ => return false,
            };
            self.muster.plan_all(view, atlas, city, wanted, budget)
        })
    }

    /// Gathers on the bot's own tile that is nearest to the raid's destination.
    fn plan_raid(&mut self, view: &View, atlas: &Atlas, routes: &mut Routes) -> Option<()> {
        if self.is_resting(view) && tactics::expand(view, atlas, routes).is_some() {
            return None;
        }
        let goal = scouting::destination(view, atlas, routes, atlas.home)?;
        routes.search(view, [goal], u32::MAX, |tile| atlas.worth(tile));
        let (rally, _) = routes.iter().find(|&(tile, _)| atlas.is_mine(tile))?;
        self.muster.plan(view, atlas, rally, i64::MAX, RAID_MOVES + 3 * patience(view));
        self.raider = Some(Raider { tile: rally, goal: None });
        self.raided_in = Some(view.turn() / ROUND);
        Some(())
    }

    /// Raids leave no moves for growing. So there is one a round, or one in two when short of land.
    fn is_resting(&self, view: &View) -> bool {
        let is_behind = enemies(view).any(|rival| own_score(view).land * 100 < rival.land * 85);
        self.raided_in.is_some_and(|round| view.turn() / ROUND <= round + u32::from(is_behind))
    }
}

/// More moves for every plan as the match goes on, since armies are spread ever wider.
fn patience(view: &View) -> u32 {
    (view.turn() / ROUND).min(100)
}
