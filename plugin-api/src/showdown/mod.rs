//! Showdown, the gun duel: its rules and its bot trait, [`Gunslinger`].

mod rules;

use std::ffi::CStr;

pub use rules::{Command, Duel, End, Fighter, MAX_BULLETS, MAX_TURNS, Seen, UnknownWord, View};

use crate::abi::{PlayedBy, Protocol};
use crate::{Result, Rng, Setup};

/// A Showdown bot.
///
/// Each match is played by a fresh clone of the value that [`new`](Self::new) made, so fields
/// need no resetting. Put what is costly to copy in an [`Rc`](std::rc::Rc).
pub trait Gunslinger: Clone {
    /// Creates the bot, once for many matches.
    fn new(setup: &mut Setup) -> Result<Self>;

    /// Chooses this turn's command. After a panic the bot stands for the rest of the match.
    fn act(&mut self, view: &View, rng: &mut Rng) -> Command;
}

#[doc(hidden)]
pub struct Abi;

impl Protocol for Abi {
    const TABLE: &'static CStr = c"showdown/1";
    type View<'a> = View;
    type Move = u32;
}

impl<Bot: Gunslinger> PlayedBy<Bot> for Abi {
    fn create(setup: &mut Setup) -> Result<Bot> {
        Bot::new(setup)
    }

    fn copy(bot: &Bot) -> Bot {
        bot.clone()
    }

    #[inline]
    fn play(bot: &mut Bot, view: &View, rng: &mut Rng) -> u32 {
        bot.act(view, rng) as u32
    }
}
