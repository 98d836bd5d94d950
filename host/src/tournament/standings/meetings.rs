//! The results between each two bots, whatever their seats and rounds.

use std::collections::BTreeMap;

use crate::stats::Encounter;
use crate::tournament::Ledger;

#[derive(Clone, Copy, Default)]
pub struct Pair {
    pub wins: [u64; 2],
    pub draws: u64,
}

/// The matches of two members, as they are shown and as the ratings count them.
#[derive(Default)]
pub struct Meeting {
    pub pair: Pair,
    pub encounter: Encounter,
}

impl Pair {
    pub fn games(self) -> u64 {
        self.wins[0] + self.wins[1] + self.draws
    }

    /// The first bot's share of the points.
    pub fn score(self) -> Option<f64> {
        let points = self.wins[0] as f64 + self.draws as f64 / 2.0;
        (self.games() > 0).then(|| points / self.games() as f64)
    }

    pub(super) fn swapped(self) -> Self {
        Self { wins: [self.wins[1], self.wins[0]], ..self }
    }
}

/// In each, the member with the lower place is first. A map played from both sides is one trial.
pub fn meetings(ledger: &Ledger) -> Vec<Meeting> {
    let mut all = BTreeMap::<_, Meeting>::new();
    for (seating, first, stretch) in ledger.stretches() {
        let seat = usize::from(!seating.bots.is_sorted());
        let bots = [seating.bots[seat], seating.bots[1 - seat]];
        let Meeting { pair, encounter } = all.entry(bots).or_default();
        encounter.bots = bots;
        pair.wins = [pair.wins[0] + stretch.wins[seat], pair.wins[1] + stretch.wins[1 - seat]];
        pair.draws += stretch.draws();
        if stretch.winners.is_empty() {
            encounter.singles = [pair.wins[1], pair.draws, pair.wins[0]];
        }
        for (index, &winners) in (first..).zip(&stretch.winners) {
            match ledger.winners(seating.swapped(), index) {
                None => encounter.singles[half_points(winners, seat)] += 1,
                Some(twin) if seat == 0 => {
                    encounter.pairs[half_points(winners, 0) + half_points(twin, 1)] += 1;
                }
                Some(_) => {}
            }
        }
    }
    all.into_values().collect()
}

fn half_points(winners: u8, seat: usize) -> usize {
    usize::from(1 + (winners >> seat & 1) - (winners >> (1 - seat) & 1))
}
