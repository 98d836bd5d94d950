//! Has the matches played that a charter asks for and a ledger lacks.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

use anyhow::Result;

use super::ledger::{Attendance, Stretch};
use super::schedule::Seating;
use super::swiss::Swiss;
use super::{Charter, Format, Ledger, Outputs};
use crate::error::Refusal;
use crate::games;
use crate::run::{Block, Plan, Programme, Stint, TRIES_TO_START};

pub struct Director {
    pub charter: Charter,
    pub ledger: Ledger,
    pub outputs: Outputs,
    /// The matches that this run has played.
    pub played: u64,
    /// The bots that sat out each round of a Swiss so far.
    pub byes: Vec<usize>,
    /// Its entrants are all the members.
    template: Plan,
    has_map: bool,
    /// The matches that earlier runs played.
    inherited: u64,
    /// In the rounds that have begun, so that a resumed Swiss gives a bot up when an unbroken one does.
    attendance: Vec<Attendance>,
    is_given_up: Vec<bool>,
    swiss: Swiss,
    next_round: u32,
    /// Those of the round under way, and those of them that have not begun.
    seatings: Vec<Seating>,
    waiting: VecDeque<Seating>,
}

impl Director {
    /// `template` has an entrant for each member.
    pub fn new(charter: Charter, ledger: Ledger, template: Plan, outputs: Outputs) -> Result<Self> {
        let bots = charter.members.len();
        Ok(Self {
            has_map: games::find(&template.game)?.facts().has_map,
            inherited: ledger.games(),
            attendance: vec![Attendance::default(); bots],
            is_given_up: charter.members.iter().map(|member| member.refusal.is_some()).collect(),
            swiss: Swiss::new(bots),
            played: 0,
            byes: Vec::new(),
            next_round: 0,
            seatings: Vec::new(),
            waiting: VecDeque::new(),
            charter,
            ledger,
            template,
            outputs,
        })
    }

    pub fn usual_rounds(format: Format, bots: usize) -> u32 {
        if format == Format::Swiss { Swiss::usual_rounds(bots) } else { 1 }
    }

    fn unplayed(&self, seating: Seating) -> Vec<Range<u64>> {
        let due = if self.wants(seating) { self.charter.indexes_of(seating) } else { Vec::new() };
        self.ledger.unplayed(seating, due)
    }

    /// Begins the next round, if there is one and the last is over. Says whether it has.
    fn begin_round(&mut self) -> bool {
        let is_over = |&seating: &Seating| self.unplayed(seating).is_empty();
        if self.next_round == self.charter.rounds || !self.seatings.iter().all(is_over) {
            return false;
        }
        let pairings = match self.charter.format {
            Format::Swiss => self.pair_by_score(),
            _ => self.charter.fixed_pairings(),
        };
        let both_ways = |bots| Seating::both_ways(self.next_round, bots);
        self.seatings = pairings.into_iter().flat_map(both_ways).collect();
        self.waiting = self.seatings.clone().into();
        self.next_round += 1;
        for seating in self.seatings.clone() {
            self.take_attendance(seating, &self.ledger.total(seating));
        }
        self.give_up_absent(0..self.attendance.len());
        self.show_what_is_left();
        true
    }

    /// A bye, or an opponent that is given up, is worth winning every game.
    fn pair_by_score(&mut self) -> Vec<[usize; 2]> {
        let games = self.charter.games;
        for &seating in &self.seatings {
            let total = self.ledger.total(seating);
            for seat in 0..2 {
                let is_alone = self.is_given_up[seating.bots[1 - seat]];
                let half_points =
                    if is_alone { games } else { 2 * total.wins[seat] + total.draws() };
                self.swiss.award(seating.bots[seat], half_points);
            }
        }
        let mut field: Vec<_> =
            (0..self.is_given_up.len()).filter(|&bot| !self.is_given_up[bot]).collect();
        field.sort_by_cached_key(|&bot| self.charter.lot_of(bot));
        let round = self.swiss.pair(field);
        round.bye.inspect(|&bot| self.swiss.award(bot, 2 * games));
        self.byes.extend(round.bye);
        round.pairings
    }

    fn show_what_is_left(&self) {
        if self.outputs.progress.is_hidden() {
            return;
        }
        let gaps = self.seatings.iter().flat_map(|&seating| self.unplayed(seating));
        let rounds_left = u64::from(self.charter.rounds - self.next_round);
        let later = rounds_left * self.charter.games * self.seatings.len() as u64 / 2;
        let left: u64 = gaps.map(|gap| gap.end - gap.start).sum();
        let (progress, done) = (&self.outputs.progress, self.inherited + self.played);
        progress.set_position(done);
        progress.set_length(done + left + later);
        if self.played == 0 {
            // What was inherited took no time, and says nothing of the pace.
            progress.reset_eta();
        }
    }

    fn take_attendance(&mut self, seating: Seating, stretch: &Stretch) {
        (0..2).for_each(|seat| self.attendance[seating.bots[seat]].count(stretch, seat));
    }

    fn give_up_absent(&mut self, bots: impl IntoIterator<Item = usize>) {
        for bot in bots {
            if matches!(self.attendance[bot], Attendance { starts: 0, matches: TRIES_TO_START.. }) {
                self.give_up(bot);
            }
        }
    }

    fn give_up(&mut self, bot: usize) {
        if !std::mem::replace(&mut self.is_given_up[bot], true) {
            self.show_what_is_left();
        }
    }
}

impl Programme for Director {
    type Tag = Seating;

    fn next(&mut self) -> Result<Option<Stint<Seating>>> {
        while !self.waiting.is_empty() || self.begin_round() {
            let Some(seating) = self.waiting.pop_front() else { continue };
            let indexes = self.unplayed(seating);
            if indexes.is_empty() {
                continue;
            }
            let plan = Plan {
                seed: self.charter.seed_of(seating, self.has_map),
                listing: self.has_map,
                ..self.template.between(&seating.bots)
            };
            return Ok(Some(Stint {
                tag: seating,
                plan,
                indexes,
                log_folder: self.outputs.log_folder_for(seating, &self.template.entrants)?,
            }));
        }
        Ok(None)
    }

    fn wants(&self, seating: Seating) -> bool {
        seating.bots.iter().all(|&bot| !self.is_given_up[bot])
    }

    fn receive(
        &mut self,
        seating: Seating,
        first: u64,
        played: Result<Block>,
    ) -> Result<ControlFlow<()>> {
        let block = match played {
            Ok(block) => block,
            Err(error) => {
                let seat = error.downcast_ref().and_then(|refusal: &Refusal| refusal.seat);
                let Some(&bot) = seat.and_then(|seat| seating.bots.get(seat)) else {
                    return Err(error);
                };
                self.charter.members[bot].refusal.get_or_insert(error.to_string());
                self.give_up(bot);
                return Ok(ControlFlow::Continue(()));
            }
        };
        if let Some(file) = &mut self.outputs.records {
            file.append(&block.records)?;
        }
        let stretch = Stretch::of(block);
        self.played += stretch.games;
        self.outputs.progress.set_position(self.inherited + self.played);
        self.take_attendance(seating, &stretch);
        let (first, joined) = self.ledger.add(seating, first, stretch);
        let scribe = self.outputs.scribe.as_ref();
        let is_stored = scribe.is_none_or(|scribe| scribe.write((seating, first, joined.clone())));
        self.give_up_absent(seating.bots);
        Ok(if is_stored { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }
}
