//! What one player sees.

use abi_stable::StableAbi;
use abi_stable::std_types::RSlice;

use super::Move;

/// In [`View::owners`]: a tile in view that nobody owns.
pub const NEUTRAL: i8 = -1;
/// In [`View::owners`]: a mountain in view.
pub const MOUNTAIN: i8 = -2;
/// In [`View::owners`]: a hidden tile, which may be a general's.
pub const FOG: i8 = -3;
/// In [`View::owners`]: a hidden mountain or city.
pub const OBSTACLE: i8 = -4;

/// Whose a tile is, as far as the bot can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// The bot's own.
    Mine,
    /// That of this player, who is in the bot's team.
    Ally(usize),
    /// That of this player, who is not.
    Enemy(usize),
    /// See [`NEUTRAL`].
    Neutral,
    /// See [`MOUNTAIN`].
    Mountain,
    /// See [`FOG`].
    Fog,
    /// See [`OBSTACLE`].
    Obstacle,
}

/// A player's totals, which no fog hides. Both are 0 once it is out.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The player's index, which is its seat.
    pub player: u32,
    /// The sum of its armies.
    pub army: u32,
    /// How many tiles it owns.
    pub land: u32,
}

/// The board as one player sees it: its team's tiles, and the eight round each.
///
/// It borrows the referee's own memory, and holds just what a process bot is sent.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq)]
pub struct View<'a> {
    #[doc(hidden)]
    pub turn: u32,
    #[doc(hidden)]
    pub me: u32,
    #[doc(hidden)]
    pub width: u32,
    #[doc(hidden)]
    pub height: u32,
    /// [`Self::PLAYING`], [`Self::WON`], or the player who took the general (its own if none did).
    #[doc(hidden)]
    pub fate: i32,
    #[doc(hidden)]
    pub armies: RSlice<'a, u32>,
    #[doc(hidden)]
    pub owners: RSlice<'a, i8>,
    /// A bit a tile, from the lowest bit of the first word on.
    #[doc(hidden)]
    pub movable: RSlice<'a, u64>,
    #[doc(hidden)]
    pub cities: RSlice<'a, u32>,
    /// A tile or -1 for each player.
    #[doc(hidden)]
    pub generals: RSlice<'a, i32>,
    #[doc(hidden)]
    pub scores: RSlice<'a, Score>,
    #[doc(hidden)]
    pub teams: RSlice<'a, u8>,
}

impl<'a> View<'a> {
    #[doc(hidden)]
    pub const PLAYING: i32 = -1;
    #[doc(hidden)]
    pub const WON: i32 = -2;

    /// The ticks so far, from 1. Generals and cities grow when it becomes even, and all land when
    /// it becomes a multiple of 50.
    #[inline]
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The bot's own index among the players.
    #[inline]
    pub fn me(&self) -> usize {
        self.me as usize
    }

    /// The columns of the board.
    #[inline]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The rows of the board.
    #[inline]
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// The army on each tile, or 0 where it is hidden.
    #[inline]
    pub fn armies(&self) -> &'a [u32] {
        self.armies.as_slice()
    }

    /// For each tile a player's index, [`NEUTRAL`], [`MOUNTAIN`], [`FOG`] or [`OBSTACLE`].
    #[inline]
    pub fn owners(&self) -> &'a [i8] {
        self.owners.as_slice()
    }

    /// One of [`owners`](Self::owners), spelt out.
    #[inline]
    pub fn terrain(&self, tile: usize) -> Terrain {
        match self.owners()[tile] {
            NEUTRAL => Terrain::Neutral,
            MOUNTAIN => Terrain::Mountain,
            OBSTACLE => Terrain::Obstacle,
            owner => match usize::try_from(owner) {
                Err(_) => Terrain::Fog,
                Ok(player) if player == self.me() => Terrain::Mine,
                Ok(player) if self.teams[player] == self.teams[self.me()] => Terrain::Ally(player),
                Ok(player) => Terrain::Enemy(player),
            },
        }
    }

    /// The bot's tiles that hold 2 or more, in ascending order. It does not scan the board.
    #[inline]
    pub fn movable(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        Bits { word: 0, first: 0_usize.wrapping_sub(64), rest: self.movable.as_slice() }
    }

    /// The cities in view.
    #[inline]
    pub fn cities(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.cities.as_slice().iter().map(|&tile| tile as usize)
    }

    /// The tile of a player's general, if it stands and is in view.
    #[inline]
    pub fn general(&self, player: usize) -> Option<usize> {
        usize::try_from(*self.generals.get(player)?).ok()
    }

    /// Every player's score, best first.
    #[inline]
    pub fn scores(&self) -> &'a [Score] {
        self.scores.as_slice()
    }

    /// Each player's team. Players with the same number are allies.
    #[inline]
    pub fn teams(&self) -> &'a [u8] {
        self.teams.as_slice()
    }

    /// The tiles that share an edge with `tile`, mountains included.
    #[inline]
    pub fn neighbours(&self, tile: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        super::neighbours(tile, self.width(), self.owners.len())
    }

    /// Whether the rules let the bot make this move now.
    #[inline]
    pub fn allows(&self, Move { from, to, .. }: Move) -> bool {
        let is_step = from < self.owners.len() && self.neighbours(from).any(|tile| tile == to);
        is_step
            && self.terrain(from) == Terrain::Mine
            && match self.terrain(to) {
                Terrain::Mountain => false,
                // Such a move sends nobody, but takes over the tile.
                Terrain::Ally(_) => self.armies[from] >= 1,
                _ => self.armies[from] >= 2,
            }
    }
}

/// The places of the bits that are set.
#[derive(Clone)]
struct Bits<'a> {
    word: u64,
    /// The place of the lowest bit of `word`.
    first: usize,
    rest: &'a [u64],
}

impl Iterator for Bits<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = *self.rest.split_off_first()?;
            self.first = self.first.wrapping_add(64);
        }
        let place = self.first + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(place)
    }

    #[inline]
    fn count(self) -> usize {
        self.rest.iter().fold(self.word.count_ones(), |sum, word| sum + word.count_ones()) as usize
    }

    #[inline]
    fn nth(&mut self, mut skipped: usize) -> Option<usize> {
        while let Some(left) = skipped.checked_sub(self.word.count_ones() as usize) {
            (skipped, self.word) = (left, 0);
            self.word = *self.rest.split_off_first()?;
            self.first = self.first.wrapping_add(64);
        }
        for _ in 0..skipped {
            self.word &= self.word - 1;
        }
        self.next()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn bits_are_counted_and_skipped_as_a_list_would_be(
            places in prop::collection::btree_set(0_usize..256, 0..40),
            skipped in 0_usize..45,
        ) {
            let mut words = [0; 4];
            places.iter().for_each(|place| words[place / 64] |= 1 << (place % 64));
            let mut bits = Bits { word: 0, first: 0_usize.wrapping_sub(64), rest: &words };
            let mut places = places.into_iter();
            prop_assert_eq!(bits.clone().count(), places.len());
            prop_assert_eq!(bits.nth(skipped), places.nth(skipped));
            prop_assert_eq!(bits.collect::<Vec<_>>(), places.collect::<Vec<_>>());
        }
    }
}
