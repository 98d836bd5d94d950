//! Huaquan (划拳), the finger game: its throws and its bot trait, [`Drunkard`].
//!
//! ```
//! use showdown_plugin_api::huaquan::{Drunkard, Outcome, Throw};
//! use showdown_plugin_api::{Result, Rng, Setup, export};
//!
//! /// Expects the opponent to show the same fingers again.
//! #[derive(Clone)]
//! struct Zswang {
//!     expected: u32,
//! }
//!
//! impl Drunkard for Zswang {
//!     fn new(setup: &mut Setup) -> Result<Self> {
//!         setup.set_name("Zswang一号");
//!         Ok(Self { expected: 0 })
//!     }
//!
//!     fn come(&mut self, rng: &mut Rng) -> Throw {
//!         Throw::guessing(rng.below(6) as u32, self.expected)
//!     }
//!
//!     fn outcome(&mut self, opponent: Throw, _: Outcome) {
//!         self.expected = opponent.fingers;
//!     }
//! }
//!
//! export!(huaquan: Zswang);
//! ```

mod rules;

use std::ffi::CStr;

use abi_stable::StableAbi;

pub use rules::{MAX_CALL, MAX_FINGERS, Outcome, Throw};

use crate::abi::{PlayedBy, Protocol};
use crate::{Result, Rng, Setup};

/// A huaquan bot.
///
/// Each match is played by a fresh clone of the value that [`new`](Self::new) made. A panic is an
/// exception in the throw that is due, and the bot plays on.
pub trait Drunkard: Clone {
    /// Creates the bot, once for many matches.
    fn new(setup: &mut Setup) -> Result<Self>;

    /// Chooses the fingers and the call of the next throw.
    fn come(&mut self, rng: &mut Rng) -> Throw;

    /// Learns what the opponent threw, and how the throw went for this bot.
    fn outcome(&mut self, opponent: Throw, result: Outcome);

    /// Stands in for [`outcome`](Self::outcome) after an exception on either side.
    fn void(&mut self) {}
}

/// The last throw, as one seat is told it.
#[doc(hidden)]
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub opponent: Throw,
    /// An [`Outcome`], or that of one of the constants.
    pub result: u32,
}

impl View {
    pub const FIRST: Self = Self { opponent: Throw { fingers: 0, call: 0 }, result: 0 };
    pub const VOID: Self = Self { result: 4, ..Self::FIRST };

    #[inline]
    pub fn after(opponent: Throw, result: Outcome) -> Self {
        Self { opponent, result: result as u32 }
    }

    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::ALL.get(self.result.wrapping_sub(1) as usize).copied()
    }

    #[inline]
    fn tell(&self, bot: &mut impl Drunkard) {
        match self.outcome() {
            Some(result) => bot.outcome(self.opponent, result),
            None if self.result == Self::VOID.result => bot.void(),
            None => {}
        }
    }
}

#[doc(hidden)]
pub struct Abi;

impl Protocol for Abi {
    const TABLE: &'static CStr = c"huaquan/1";
    type View<'a> = View;
    type Move = Throw;
}

impl<Bot: Drunkard> PlayedBy<Bot> for Abi {
    fn create(setup: &mut Setup) -> Result<Bot> {
        Bot::new(setup)
    }

    fn copy(bot: &Bot) -> Bot {
        bot.clone()
    }

    #[inline]
    fn play(bot: &mut Bot, view: &View, rng: &mut Rng) -> Throw {
        view.tell(bot);
        bot.come(rng)
    }

    fn finish(bot: &mut Bot, view: &View) {
        view.tell(bot);
    }
}
