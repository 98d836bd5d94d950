//! Turns a safe Rust bot into a [`Table`], and stops its panics at the boundary.

#![allow(unsafe_code, reason = "this is the plugin's side of the ABI")]

use std::any::Any;
use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use super::{FAILED, Handle, OK, Protocol, Table, Text};
use crate::{Result, Rng, Setup};

/// How a game calls its own bot trait on `Bot`.
pub trait PlayedBy<Bot>: Protocol {
    /// Creates the bot of which every match gets a copy.
    fn create(setup: &mut Setup) -> Result<Bot>;
    /// Makes that copy.
    fn copy(bot: &Bot) -> Bot;
    /// Asks for a move.
    fn play(bot: &mut Bot, view: &Self::View<'_>, rng: &mut Rng) -> Self::Move;
    /// Shows the end of the match.
    fn finish(_bot: &mut Bot, _view: &Self::View<'_>) {}
}

impl<View, Move> Table<View, Move> {
    /// The table through which `Bot` plays the game `P`.
    pub const fn of<P, Bot>() -> Self
    where
        P: PlayedBy<Bot> + Protocol<View<'static> = View, Move = Move>,
    {
        Self {
            open: open::<P, Bot>,
            start: start::<P, Bot>,
            play: play::<P, Bot>,
            finish: Some(finish::<P, Bot>),
            close: close::<Bot>,
        }
    }
}

/// What a [`Handle`] points to.
struct State<Bot> {
    original: Bot,
    playing: Bot,
    rng: Rng,
}

unsafe extern "C" fn open<P: PlayedBy<Bot>, Bot>(
    argc: usize,
    argv: *const *const c_char,
    text: *mut Text,
) -> *mut Handle {
    // SAFETY: the referee lends `argc` zero-terminated strings.
    let args = (0..argc).map(|at| unsafe { CStr::from_ptr(*argv.add(at)) });
    let mut setup = Setup::new(args.map(CStr::to_string_lossy));
    // SAFETY: the referee lends the buffer to this call alone.
    let text = unsafe { &mut *text };
    let created = panic::catch_unwind(AssertUnwindSafe(|| {
        let original = P::create(&mut setup).map_err(|error| error.to_string())?;
        Ok(Box::new(State { playing: P::copy(&original), original, rng: Rng::new(0) }))
    }));
    match created.unwrap_or_else(|panic| Err(describe(panic))) {
        Ok(state) => {
            text.set(setup.name());
            Box::into_raw(state).cast()
        }
        Err(reason) => {
            text.set(&reason);
            std::ptr::null_mut()
        }
    }
}

unsafe extern "C" fn start<P: PlayedBy<Bot>, Bot>(
    bot: *mut Handle,
    key: u64,
    text: *mut Text,
) -> u32 {
    // SAFETY: `bot` came from `open` of the same table, and the referee lends `text`.
    let (state, text) = unsafe { (&mut *bot.cast::<State<Bot>>(), &mut *text) };
    guard(text, || {
        state.rng = Rng::new(key);
        state.playing = P::copy(&state.original);
    })
}

unsafe extern "C" fn play<P: PlayedBy<Bot>, Bot>(
    bot: *mut Handle,
    view: *const P::View<'static>,
    choice: *mut P::Move,
    text: *mut Text,
) -> u32 {
    // SAFETY: `bot` came from `open` of the same table, and the referee lends the rest. The view
    // is not really `'static`, but `P::play` takes any lifetime and so cannot keep it.
    let (state, view, choice, text) =
        unsafe { (&mut *bot.cast::<State<Bot>>(), &*view, &mut *choice, &mut *text) };
    guard(text, || {
        *choice = P::play(&mut state.playing, view, &mut state.rng);
    })
}

unsafe extern "C" fn finish<P: PlayedBy<Bot>, Bot>(
    bot: *mut Handle,
    view: *const P::View<'static>,
) {
    // SAFETY: as in `play`.
    let (state, view) = unsafe { (&mut *bot.cast::<State<Bot>>(), &*view) };
    // The match is decided, so a panic changes nothing.
    let _ = panic::catch_unwind(AssertUnwindSafe(|| P::finish(&mut state.playing, view)));
}

unsafe extern "C" fn close<Bot>(bot: *mut Handle) {
    // SAFETY: `bot` came from `open` of the same table, and this is its last use.
    let state = unsafe { Box::from_raw(bot.cast::<State<Bot>>()) };
    let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(state)));
}

#[inline]
fn guard(text: &mut Text, call: impl FnOnce()) -> u32 {
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(()) => OK,
        Err(panic) => {
            text.set(&describe(panic));
            FAILED
        }
    }
}

thread_local! {
    /// Where the last panic happened. Only a panic hook gets to know.
    static PANIC_PLACE: Cell<String> = const { Cell::new(String::new()) };
}

/// Sets the panic hook of this library's own copy of `std`. It prints no backtrace, which can take
/// longer than a move may.
pub(super) fn note_where_panics_happen() {
    panic::set_hook(Box::new(|panic| {
        let _ = writeln!(std::io::stderr(), "{panic}");
        if let Some(place) = panic.location() {
            PANIC_PLACE.set(format!(" at {}:{}", place.file(), place.line()));
        }
    }));
}

#[cold]
fn describe(panic: Box<dyn Any + Send>) -> String {
    let message = (panic.downcast_ref::<String>().map(String::as_str))
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    format!("panicked{}: {message}", PANIC_PLACE.take())
}
