//! A figure for every position of the duel, worked out from the last turn backwards.

use showdown_plugin_api::showdown::{Command, Duel, End, Fighter, MAX_BULLETS, MAX_TURNS, View};

const GUNS: usize = MAX_BULLETS as usize + 1;

/// Positions differ in the turn, both guns, and the lead in dodges.
pub struct Positions<T> {
    cells: Vec<T>,
    /// Where each turn's cells begin, from turn 1.
    starts: [usize; MAX_TURNS as usize],
}

/// The greatest lead that matters in `turn`. A greater one cannot have come about yet, or can no
/// more be caught up than this one.
#[inline]
fn greatest_lead(turn: u32) -> i64 {
    let turns_left = MAX_TURNS + 1 - turn;
    (turn - 1).min(turns_left + 1).into()
}

/// One view for each position of `turn`, in the order of their cells.
fn views(turn: u32) -> impl Iterator<Item = View> {
    let mut view = Duel::new().view(0);
    view.turn = turn;
    (-greatest_lead(turn)..=greatest_lead(turn)).flat_map(move |lead| {
        (0..GUNS * GUNS).map(move |guns| {
            view.me = Fighter { bullets: (guns / GUNS) as u32, dodges: lead.max(0) as u32 };
            view.opponent =
                Fighter { bullets: (guns % GUNS) as u32, dodges: (-lead).max(0) as u32 };
            view
        })
    })
}

impl<T> Positions<T> {
    /// Fills each cell with `solve`, which may look up the positions of later turns.
    pub fn solve(solve: impl Fn(&Self, Duel) -> T) -> Self {
        let leads: i64 = (1..=MAX_TURNS).map(|turn| 2 * greatest_lead(turn) + 1).sum();
        let cells = Vec::with_capacity(leads as usize * GUNS * GUNS);
        let mut positions = Self { cells, starts: [0; _] };
        for turn in (1..=MAX_TURNS).rev() {
            positions.starts[turn as usize - 1] = positions.cells.len();
            for view in views(turn) {
                positions.cells.push(solve(&positions, view.duel()));
            }
        }
        positions
    }

    /// The cell of this view. One that no duel can reach gets the nearest.
    #[inline]
    pub fn at(&self, view: &View) -> &T {
        let turn = view.turn.clamp(1, MAX_TURNS);
        let greatest = greatest_lead(turn);
        let lead = i64::from(view.me.dodges) - i64::from(view.opponent.dodges);
        let row = (lead.clamp(-greatest, greatest) + greatest) as usize;
        let gun = |fighter: Fighter| fighter.bullets.min(MAX_BULLETS) as usize;
        let place = (row * GUNS + gun(view.me)) * GUNS + gun(view.opponent);
        &self.cells[self.starts[turn as usize - 1] + place]
    }
}

/// Seat 0's chance to win after these commands, where `later` gives it for a duel that goes on.
#[inline]
pub fn chance_after(
    mut duel: Duel,
    commands: [Option<Command>; 2],
    later: impl FnOnce(Duel) -> f64,
) -> f64 {
    match duel.step(commands) {
        None => later(duel),
        Some(End::Shot(0) | End::FewerDodges(0)) => 1.0,
        Some(End::Shot(_) | End::FewerDodges(_)) => 0.0,
        Some(End::Level) => 0.5,
    }
}
