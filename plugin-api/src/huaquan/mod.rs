//! Huaquan (划拳), the finger game: its throws and its bot traits, [`Drunkard`] and
//! [`BatchDrunkard`].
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

use crate::abi::{BatchPlayedBy, PlayedBy, Protocol};
use crate::{Result, Rng, Setup};

/// A huaquan bot.
///
/// Each match is played by a fresh clone of the value that [`new`](Self::new) made. A panic is an
/// exception in the throw that is due, and the bot plays on.
///
/// # Large values
///
/// Cloning a table of some megabytes takes longer than a quick bot's whole match. Keep such a field
/// in an [`Rc`](std::rc::Rc), as in `table: Rc<[f32]>`, whose clone copies only a pointer.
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

/// A huaquan bot that throws in many matches in one call, as vector code or a neural network does.
///
/// One value plays all the matches, each in a numbered lane. A throw must depend only on the key
/// and the views of its own match: the referee chooses the lanes, and may play a match again alone
/// in lane 0. All calls come from one thread.
///
/// ```
/// use showdown_plugin_api::huaquan::{BatchDrunkard, Throw, View};
/// use showdown_plugin_api::{Result, Setup, export};
///
/// /// Shows two fingers, and expects the opponent's last ones again.
/// struct Table;
///
/// impl BatchDrunkard for Table {
///     fn new(_: &mut Setup) -> Result<Self> {
///         Ok(Self)
///     }
///
///     fn start(&mut self, _lane: usize, _key: u64) {}
///
///     fn come(&mut self, views: &[View], _live: &[bool], throws: &mut [Throw]) {
///         for (view, throw) in views.iter().zip(throws) {
///             *throw = Throw::guessing(2, view.opponent.fingers);
///         }
///     }
/// }
///
/// export!(batched huaquan: Table);
/// ```
pub trait BatchDrunkard: Sized {
    /// The most matches at once, from 1 to 4096. The referee fills as many lanes as it can.
    const LANES: usize = 256;

    /// Creates the bot, once for many matches and before any other call.
    fn new(setup: &mut Setup) -> Result<Self>;

    /// Begins a match in `lane`, in place of any that was there. Take all its chance from `key`.
    fn start(&mut self, lane: usize, key: u64);

    /// Learns each lane's last throw, and chooses its next. The slices are indexed by lane, and
    /// equally long.
    ///
    /// Every lane in them has been started. One that is not `live` shows [`View::FIRST`], and its
    /// throw is ignored. After a panic or a throw out of range the matches are played again one at
    /// a time, and judged as those of a [`Drunkard`].
    fn come(&mut self, views: &[View], live: &[bool], throws: &mut [Throw]);
}

/// The last throw, as one seat is told it.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// What the opponent threw, or zeros if there is no [`outcome`](Self::outcome).
    pub opponent: Throw,
    /// The number of an [`Outcome`], or that of one of the constants.
    pub result: u32,
}

impl View {
    /// There has been no throw yet.
    pub const FIRST: Self = Self { opponent: Throw { fingers: 0, call: 0 }, result: 0 };
    /// Either bot had an exception.
    pub const VOID: Self = Self { result: 4, ..Self::FIRST };

    /// The view after a throw that went this way.
    #[doc(hidden)]
    #[inline]
    pub fn after(opponent: Throw, result: Outcome) -> Self {
        Self { opponent, result: result as u32 }
    }

    /// How the throw went for this bot, unless the view is one of the constants.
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
    const BATCH_TABLE: Option<&'static CStr> = Some(c"huaquan-batch/1");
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

impl<Bot: BatchDrunkard> BatchPlayedBy<Bot> for Abi {
    const LANES: usize = Bot::LANES;

    fn create(setup: &mut Setup) -> Result<Bot> {
        Bot::new(setup)
    }

    #[inline]
    fn start(bot: &mut Bot, lane: usize, key: u64) {
        bot.start(lane, key);
    }

    #[inline]
    fn play(bot: &mut Bot, views: &[View], live: &[bool], throws: &mut [Throw]) {
        bot.come(views, live, throws);
    }
}
