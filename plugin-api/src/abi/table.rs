//! The table of functions through which any game calls a bot.

use std::ffi::{CStr, c_char};

use abi_stable::StableAbi;

/// A call succeeded.
pub const OK: u32 = 0;
/// A call panicked or gave up, and its [`Text`] says why. Any status but [`OK`] means this.
pub const FAILED: u32 = 1;

/// One game's side of the ABI.
pub trait Protocol: 'static {
    /// The name under which the referee asks for the table: the game and a revision.
    const TABLE: &'static CStr;
    /// What a bot knows when it moves.
    type View<'a>;
    /// A move as plain integers, which the referee checks.
    type Move: StableAbi + Copy + Default;
}

/// The table of a game.
pub type TableOf<P> = Table<<P as Protocol>::View<'static>, <P as Protocol>::Move>;

/// A bot's state, which only its plugin understands.
#[repr(C)]
#[derive(StableAbi)]
pub struct Handle {
    _opaque: [u8; 0],
}

/// The calls to one bot.
///
/// All come from one thread, in the order `open`, then for each match `start`, any number of
/// `play` and perhaps `finish`, and at last perhaps `close`. The referee owns every argument but
/// the handle, and lends it for the call only. No call may unwind.
#[repr(C)]
#[derive(StableAbi)]
pub struct Table<View, Move> {
    /// Creates a bot from `argc` strings and writes its name to `text`, or returns null and
    /// writes the reason.
    pub open: unsafe extern "C" fn(
        argc: usize,
        argv: *const *const c_char,
        text: *mut Text,
    ) -> *mut Handle,
    /// Begins a match, with the bot's own random key for it.
    pub start: unsafe extern "C" fn(bot: *mut Handle, key: u64, text: *mut Text) -> u32,
    /// Writes the bot's next move to `choice`.
    pub play: unsafe extern "C" fn(
        bot: *mut Handle,
        view: *const View,
        choice: *mut Move,
        text: *mut Text,
    ) -> u32,
    /// Shows how the match ended, in the games that do.
    pub finish: Option<unsafe extern "C" fn(bot: *mut Handle, view: *const View)>,
    /// Frees the bot.
    pub close: unsafe extern "C" fn(bot: *mut Handle),
}

impl<View, Move> Clone for Table<View, Move> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<View, Move> Copy for Table<View, Move> {}

/// A buffer for a name or a message: UTF-8 up to the first zero byte.
#[repr(C)]
#[derive(StableAbi)]
pub struct Text {
    bytes: [u8; 256],
}

impl Default for Text {
    fn default() -> Self {
        Self { bytes: [0; 256] }
    }
}

impl Text {
    /// Stores as much of `text` as fits.
    pub fn set(&mut self, text: &str) {
        let end = text.floor_char_boundary(self.bytes.len() - 1);
        self.bytes[..end].copy_from_slice(&text.as_bytes()[..end]);
        self.bytes[end] = 0;
    }

    /// Gives the text and leaves the buffer empty.
    pub fn take(&mut self) -> Vec<u8> {
        let Self { bytes } = std::mem::take(self);
        bytes.into_iter().take_while(|&byte| byte != 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters() {
        let mut text = Text::default();
        text.set(&format!("a{}", "江".repeat(100)));
        assert_eq!(text.take(), format!("a{}", "江".repeat(84)).as_bytes());
        assert_eq!(text.take(), b"");
    }
}
