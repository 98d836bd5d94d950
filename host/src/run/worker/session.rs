//! A worker's matches, once its bots are seated.

use std::fmt::Display;
use std::ops::Range;

use anyhow::Result;
use serde::Deserialize;

use super::{Worker, send};
use crate::bot::Bot;
use crate::games::Game;
use crate::record::{self, Ended, Record};
use crate::referee::{Referee, Reply, Scoresheet, Witness};
use crate::run::plan::{Order, Report, Sheet};
use crate::run::{Block, Plan, Tally};
use crate::sys::{self, Pid};

pub struct Session<'worker, G: Game, B> {
    worker: &'worker Worker,
    options: G::Options,
    referee: Referee<B>,
    /// If there are process bots: the children that plugins started when they were created, and
    /// that therefore belong to no match.
    spared: Option<Vec<Pid>>,
}

impl<'worker, G: Game, B: Bot<G>> Session<'worker, G, B> {
    pub fn new(worker: &'worker Worker, bots: Vec<B>, sheet: Scoresheet) -> Result<Self> {
        let plan = &worker.plan;
        Ok(Self {
            worker,
            options: G::Options::deserialize(&plan.options)?,
            referee: Referee::new(bots, sheet, plan.sparring, plan.limits.pace),
            spared: (plan.processes() > 0).then(sys::own_children),
        })
    }

    /// Plays until it is told to quit, or is given another plan.
    pub fn obey(mut self) -> Result<Option<Plan>> {
        loop {
            match self.worker.orders.recv() {
                Ok(Order::Play(indexes)) => {
                    let block = self.play(indexes)?;
                    send(&self.worker.socket, &Report::Played(block));
                }
                Ok(Order::Brief(briefing)) => return Ok(Some(briefing.plan)),
                Ok(Order::Quit) | Err(_) => return Ok(None),
            }
        }
    }

    /// Plays the first of the matches, and as many more as there is time for.
    #[inline(never)]
    fn play(&mut self, indexes: Range<u64>) -> Result<Block> {
        let Worker { plan, page, .. } = self.worker;
        let seats = plan.entrants.len();
        let (mut tally, mut records, mut winners) = (Tally::new(seats), Vec::new(), Vec::new());
        let mut scribe = Scribe { worker: self.worker, index: 0, turn: String::new() };
        for index in indexes {
            page.begin_match(index);
            scribe.index = index;
            let keys = plan.keys(index);
            let mut game = G::new(&self.options, seats, keys);
            let verdict = self.referee.play(&mut game, keys, &mut scribe)?;
            if let Some(spared) = &self.spared {
                sys::kill_children(spared);
            }

            let sheet = &self.referee.sheet;
            if sheet.has_faults() || tally.games == 0 {
                tally.count_cards(index, sheet.cards());
            }
            tally.count_match(verdict, sheet.turn);
            if G::HAS_SCORE {
                (0..seats).for_each(|seat| tally.seats[seat].score += game.score(seat));
            }
            if plan.listing {
                winners.push(verdict.winners.bits());
            }
            if plan.recording {
                let ended = Ended {
                    index,
                    turns: sheet.turn,
                    verdict,
                    cards: sheet.cards(),
                    cut: sheet.forfeit(),
                    moves: page.moves(),
                };
                records.push(Record::new(plan, ended, |seat| game.standing(seat)));
            }
            if page.is_overdue() {
                break;
            }
        }
        for (seat, times) in tally.seats.iter_mut().zip(&mut self.referee.sheet.times) {
            seat.times = std::mem::take(times);
        }
        Ok(Block { tally, records, winners })
    }
}

/// Puts a match where the supervisor can find it, should this process die before its end.
struct Scribe<'worker> {
    worker: &'worker Worker,
    index: u64,
    turn: String,
}

impl<Move: Display> Witness<Move> for Scribe<'_> {
    #[cold]
    #[inline(never)]
    fn sheet_changed(&mut self, sheet: &Scoresheet) {
        let sheet = Sheet { index: Some(self.index), cards: sheet.cards().to_vec() };
        send(&self.worker.socket, &Report::Sheet(sheet));
    }

    #[inline]
    fn turn_played(&mut self, replies: &[Reply<Move>]) -> Result<()> {
        if self.worker.plan.recording { self.record(replies) } else { Ok(()) }
    }
}

impl Scribe<'_> {
    #[inline(never)]
    fn record<Move: Display>(&mut self, replies: &[Reply<Move>]) -> Result<()> {
        self.turn.clear();
        record::write_turn(replies, &mut self.turn);
        Ok(self.worker.page.append_moves(&self.turn)?)
    }
}
