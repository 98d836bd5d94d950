//! Bots with one habit each, for others to find.

use std::num::NonZeroU8;

use showdown_plugin_api::huaquan::{Drunkard, Outcome, Throw};
use showdown_plugin_api::{Result, Rng, Setup};

use super::{HANDS, any_hand};
use crate::arguments::{take_name, take_name_and};

/// Shows one number of fingers, chosen anew for each match, more often than the others.
#[derive(Clone)]
pub struct Biased {
    share: f64,
    favourite: Option<u32>,
}

impl Drunkard for Biased {
    fn new(setup: &mut Setup) -> Result<Self> {
        match take_name_and(setup, "PERCENT", 40_u8)? {
            percent @ ..=100 => Ok(Self { share: f64::from(percent) / 100.0, favourite: None }),
            _ => Err("PERCENT is at most 100".into()),
        }
    }

    fn come(&mut self, rng: &mut Rng) -> Throw {
        let favourite = *self.favourite.get_or_insert_with(|| any_hand(rng));
        let step = if rng.chance(self.share) { 0 } else { 1 + rng.below(HANDS - 1) as u32 };
        Throw::guessing((favourite + step) % HANDS as u32, any_hand(rng))
    }

    fn outcome(&mut self, _: Throw, _: Outcome) {}
}

/// Shows the same few hands, chosen anew for each match, over and over.
#[derive(Clone)]
pub struct Cycler {
    length: usize,
    cycle: Vec<u32>,
    thrown: usize,
}

impl Drunkard for Cycler {
    fn new(setup: &mut Setup) -> Result<Self> {
        let length = take_name_and(setup, "LENGTH", NonZeroU8::try_from(7)?)?;
        Ok(Self { length: length.get().into(), cycle: Vec::new(), thrown: 0 })
    }

    fn come(&mut self, rng: &mut Rng) -> Throw {
        self.cycle.resize_with(self.length, || any_hand(rng));
        self.thrown += 1;
        Throw::guessing(self.cycle[self.thrown % self.length], any_hand(rng))
    }

    fn outcome(&mut self, _: Throw, _: Outcome) {}
}

/// Shows the opponent's last fingers, and expects to see them again.
#[derive(Clone)]
pub struct Copycat {
    seen: Option<u32>,
}

impl Drunkard for Copycat {
    fn new(setup: &mut Setup) -> Result<Self> {
        take_name(setup, &[])?;
        Ok(Self { seen: None })
    }

    fn come(&mut self, rng: &mut Rng) -> Throw {
        let fingers = self.seen.unwrap_or_else(|| any_hand(rng));
        Throw::guessing(fingers, fingers)
    }

    fn outcome(&mut self, opponent: Throw, _: Outcome) {
        self.seen = Some(opponent.fingers);
    }
}
