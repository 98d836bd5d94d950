//! A move, and the geometry of the board.

use abi_stable::StableAbi;

/// Sends armies from one tile to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// A tile of the mover's.
    pub from: usize,
    /// A tile that shares an edge with it.
    pub to: usize,
    /// Whether half of the army goes, rounded down, and not all but one.
    pub half: bool,
}

impl Move {
    /// How many go when `army` stands on the tile that they come from.
    #[inline]
    pub fn sent(self, army: u32) -> u32 {
        if self.half { army / 2 } else { army.saturating_sub(1) }
    }
}

/// A move or none, as it crosses the ABI.
#[doc(hidden)]
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct RawMove {
    pub kind: u32,
    pub from: u32,
    pub to: u32,
}

impl RawMove {
    pub const PASS: u32 = 0;
    pub const ALL: u32 = 1;
    pub const HALF: u32 = 2;
}

impl From<Move> for RawMove {
    #[inline]
    fn from(Move { from, to, half }: Move) -> Self {
        // A tile that does not fit must stay out of range.
        let [from, to] = [from, to].map(|tile| u32::try_from(tile).unwrap_or(u32::MAX));
        Self { kind: if half { Self::HALF } else { Self::ALL }, from, to }
    }
}

/// The tiles that share an edge with `tile`, in ascending order.
#[doc(hidden)]
#[inline]
pub fn neighbours(tile: usize, width: usize, area: usize) -> impl Iterator<Item = usize> + Clone {
    // Dividing 32 bits is much quicker than 64 on many processors.
    let column = (tile as u32 % width as u32) as usize;
    let sides = [
        (tile >= width, tile.wrapping_sub(width)),
        (column > 0, tile.wrapping_sub(1)),
        (column + 1 < width, tile + 1),
        (tile + width < area, tile + width),
    ];
    sides.into_iter().filter_map(|(is_on_board, tile)| is_on_board.then_some(tile))
}
