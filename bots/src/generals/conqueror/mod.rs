//! A bot that plays to win. Each tick it does the first of these that applies:
//!
//! 1. takes a general, if it is sure to be first ([`tactics`]);
//! 2. saves its own ([`defence`]);
//! 3. plays its [`opening`];
//! 4. gathers, raids and takes land ([`campaign`]).

mod atlas;
mod campaign;
mod defence;
mod muster;
mod opening;
mod scouting;
mod tactics;

use showdown_plugin_api::generals::{Commander, Move, View};
use showdown_plugin_api::{Result, Rng, Setup};

use self::atlas::{Atlas, Holder};
use self::campaign::Campaign;
use self::defence::Threat;
use self::muster::Muster;
use self::opening::Opening;
use super::routes::Routes;
use crate::arguments::take_name;

/// All land grows once in so many ticks.
const ROUND: u32 = 50;

/// Opens efficiently, gathers armies, takes cities, scouts, defends and goes for the kill.
#[derive(Clone)]
pub struct Conqueror {
    /// Made at the first tick, when the size of the board is known.
    mind: Option<Mind>,
}

impl Commander for Conqueror {
    fn new(setup: &mut Setup) -> Result<Self> {
        take_name(setup, &[])?;
        Ok(Self { mind: None })
    }

    fn act(&mut self, view: &View<'_>, rng: &mut Rng) -> Option<Move> {
        let home = view.general(view.me())?;
        self.mind.get_or_insert_with(|| Mind::new(view, home, rng)).act(view, home)
    }
}

#[derive(Clone)]
struct Mind {
    atlas: Atlas,
    opening: Option<Opening>,
    campaign: Campaign,
    /// Apart from the campaign's, which goes on after an alarm.
    relief: Muster,
    /// For searches that last less than a tick.
    routes: Routes,
}

impl Mind {
    fn new(view: &View, home: usize, rng: &mut Rng) -> Self {
        let mut atlas = Atlas::new(view);
        atlas.observe(view, home);
        Self {
            opening: Some(Opening::plan(view, &atlas, rng)),
            atlas,
            campaign: Campaign::new(view),
            relief: Muster::new(view),
            routes: Routes::new(view),
        }
    }

    fn act(&mut self, view: &View, home: usize) -> Option<Move> {
        self.atlas.observe(view, home);
        let threat = Threat::worst(view, &self.atlas);
        self.atlas.garrison = defence::garrison(view, &self.atlas, threat);
        let step = self.choose(view, threat)?;
        // `Atlas::worth` has counted on only half leaving a general that needs a garrison.
        let is_whole = self.atlas.spare_at_home() == self.atlas.tiles[home].army - 1;
        Some(Move { half: step.from == home && !is_whole, ..step })
    }

    fn choose(&mut self, view: &View, threat: Option<Threat>) -> Option<Move> {
        let atlas = &self.atlas;
        let kill = tactics::kill(view, atlas, &mut self.routes);
        let is_first = |steps| threat.is_none_or(|threat| steps < threat.steps.max(2));
        let urgent = kill
            .and_then(|(step, steps)| is_first(steps).then_some(step))
            .or_else(|| threat?.answer(view, atlas, &mut self.relief))
            .or(kill.map(|(step, _)| step));
        // The opening was rehearsed on an empty board.
        let is_disturbed = |step: Move| {
            !view.allows(step) || atlas.garrison > 1 || atlas.tiles[step.to].holder == Holder::Enemy
        };
        let rehearsed = self.opening.as_ref().and_then(|opening| opening.at(view.turn()));
        if view.turn() >= ROUND || urgent.is_some() || rehearsed.is_some_and(is_disturbed) {
            self.opening = None;
        }
        match self.opening {
            Some(_) => rehearsed,
            None => urgent.or_else(|| self.campaign.next(view, atlas, &mut self.routes)),
        }
    }
}
