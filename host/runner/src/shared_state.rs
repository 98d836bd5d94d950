//! The memory that a worker shares with the supervisor, and that outlives a crash.
//!
//! The worker marks there which plugin it is calling. A mark that stays is a slow or endless call,
//! and the mark that a dead worker left behind names the culprit. It also holds the moves and
//! the notes of the match under way when they are recorded.

#![allow(unsafe_code, reason = "shared memory is a raw pointer")]

use std::fs::File;
use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64};

use memmap2::MmapRaw;
use rustix::process::{Resource, getrlimit};
use showdown_core::notes::BYTES_A_MATCH;
use showdown_core::rules::Seats;

/// Each seat's room for saying that its notes were dropped.
const SPARE_NOTE_BYTES: usize = 128;
/// Only what is written takes memory.
const NOTE_BYTES: usize = Seats::MOST * (BYTES_A_MATCH + SPARE_NOTE_BYTES);

#[repr(C)]
struct Header {
    /// The match under way.
    index: AtomicU64,
    /// The [`Call`] under way, or 0.
    call: AtomicU64,
    moves_length: AtomicU64,
    notes_length: AtomicU64,
    /// The notes follow the header, and the moves begin so much later.
    notes_capacity: AtomicU64,
    /// The supervisor's word that this call of that match has passed the soft limit.
    slow_call: AtomicU64,
    slow_index: AtomicU64,
    /// Not 0 when the supervisor wants the block to end with the match under way.
    overdue: AtomicU8,
    /// Not 0 during a batch. A call's turn is then only a number that tells it from the last.
    in_batch: AtomicU8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Load = 1,
    Open,
    Start,
    Move,
    Finish,
}

/// A call to a plugin, in one word so that it is marked with one store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call(u64);

impl Call {
    #[inline]
    pub fn new(phase: Phase, seat: usize, turn: u32) -> Self {
        Self(u64::from(turn) << 32 | (seat as u64) << 8 | phase as u64)
    }

    pub fn phase(self) -> Phase {
        let earlier = [Phase::Load, Phase::Open, Phase::Start, Phase::Move];
        let found = earlier.into_iter().find(|&phase| phase as u8 == self.0 as u8);
        found.unwrap_or(Phase::Finish)
    }

    pub fn seat(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    pub fn turn(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// Where a worker is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub index: u64,
    pub call: Option<Call>,
    pub in_batch: bool,
}

pub struct SharedState(MmapRaw);

/// Marks calls in the shared state. It points straight at the marks, since a processor may hold up every
/// load until it knows where an earlier store goes.
#[derive(Clone, Copy)]
pub struct CallMarker<'state>(&'state Header);

impl CallMarker<'_> {
    /// Runs `plugin` with `call` marked.
    #[inline]
    pub fn during<T>(self, call: Call, plugin: impl FnOnce() -> T) -> T {
        self.0.call.store(call.0, Release);
        let result = plugin();
        self.0.call.store(0, Release);
        result
    }

    #[inline]
    pub fn was_slow(self, call: Call) -> bool {
        let Header { index, slow_call, slow_index, .. } = self.0;
        slow_call.load(Acquire) == call.0 && slow_index.load(Relaxed) == index.load(Relaxed)
    }
}

impl SharedState {
    /// A new state with room for so many bytes of moves, and the file to hand to the worker.
    pub fn create(moves_capacity: usize) -> io::Result<(Self, File)> {
        let file = crate::sys::memory_file()?;
        let needed = (size_of::<Header>() + moves_capacity) as u64;
        // `ulimit -f` holds for this file too, and a match can do without notes.
        let allowed = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX);
        let wanted = if moves_capacity > 0 { NOTE_BYTES as u64 } else { 0 };
        let notes_capacity = wanted.min(allowed.saturating_sub(needed));
        file.set_len(needed + notes_capacity)?;
        let state = Self::map(&file)?;
        state.header().notes_capacity.store(notes_capacity, Relaxed);
        Ok((state, file))
    }

    pub fn map(file: &File) -> io::Result<Self> {
        let memory = MmapRaw::map_raw(file)?;
        if memory.len() < size_of::<Header>() {
            return Err(io::Error::other("the shared state is too short"));
        }
        Ok(Self(memory))
    }

    #[inline]
    pub fn begin_match(&self, index: u64) {
        self.header().moves_length.store(0, Relaxed);
        self.header().notes_length.store(0, Relaxed);
        self.header().index.store(index, Release);
    }

    /// Clears the supervisor's marks, which another series could take for its own.
    pub fn begin_block(&self, first_index: u64) {
        self.header().slow_call.store(0, Relaxed);
        self.set_overdue(false);
        self.begin_match(first_index);
    }

    pub fn during_batch<T>(&self, batch: impl FnOnce() -> T) -> T {
        self.header().in_batch.store(1, Release);
        let result = batch();
        self.header().in_batch.store(0, Release);
        result
    }

    pub fn marker(&self) -> CallMarker<'_> {
        CallMarker(self.header())
    }

    pub fn position(&self) -> Position {
        let call = self.header().call.load(Acquire);
        Position {
            index: self.header().index.load(Acquire),
            call: (call != 0).then_some(Call(call)),
            in_batch: self.header().in_batch.load(Acquire) != 0,
        }
    }

    pub fn mark_slow(&self, index: u64, call: Call) {
        self.header().slow_index.store(index, Relaxed);
        self.header().slow_call.store(call.0, Release);
    }

    pub fn set_overdue(&self, is_overdue: bool) {
        self.header().overdue.store(is_overdue.into(), Relaxed);
    }

    #[inline]
    pub fn is_overdue(&self) -> bool {
        self.header().overdue.load(Relaxed) != 0
    }

    pub fn append_moves(&self, text: &str) -> io::Result<()> {
        let appended = append(self.note_and_move_bytes().1, &self.header().moves_length, text);
        appended.ok_or_else(|| io::Error::other("the match is too long to record"))
    }

    pub fn moves(&self) -> String {
        read(self.note_and_move_bytes().1, &self.header().moves_length)
    }

    /// What one bot's notes can take up in a match.
    pub fn note_bytes_a_seat(&self) -> usize {
        (self.note_and_move_bytes().0.len() / Seats::MOST).saturating_sub(SPARE_NOTE_BYTES)
    }

    /// Only one thread at a time may call it.
    pub fn append_notes(&self, lines: &str) {
        append(self.note_and_move_bytes().0, &self.header().notes_length, lines);
    }

    pub fn notes(&self) -> String {
        read(self.note_and_move_bytes().0, &self.header().notes_length)
    }

    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: the mapping is page-aligned and holds a header, whose atomics may have any bits.
        unsafe { &*self.0.as_ptr().cast() }
    }

    fn note_and_move_bytes(&self) -> (&[AtomicU8], &[AtomicU8]) {
        let start = size_of::<Header>();
        // SAFETY: this is the rest of the mapping, which both processes use only as atomics.
        let bytes: &[AtomicU8] = unsafe {
            std::slice::from_raw_parts(self.0.as_ptr().add(start).cast(), self.0.len() - start)
        };
        let notes_capacity = self.header().notes_capacity.load(Relaxed) as usize;
        bytes.split_at_checked(notes_capacity).unwrap_or_default()
    }
}

/// `None` if there is no room.
fn append(cells: &[AtomicU8], length: &AtomicU64, text: &str) -> Option<()> {
    let start = length.load(Relaxed) as usize;
    for (cell, byte) in cells.get(start..)?.get(..text.len())?.iter().zip(text.bytes()) {
        cell.store(byte, Relaxed);
    }
    length.store((start + text.len()) as u64, Release);
    Some(())
}

fn read(cells: &[AtomicU8], length: &AtomicU64) -> String {
    let cells = cells.iter().take(length.load(Acquire) as usize);
    String::from_utf8(cells.map(|cell| cell.load(Relaxed)).collect()).unwrap_or_default()
}
