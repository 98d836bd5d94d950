//! What the referee notes about the bots: names, faults and answer times.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Cut, CutReason, Evidence, Fault, FaultKind, Seats};

/// One bot's part of a match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Card {
    /// Empty until the bot's first start-up is over.
    pub name: String,
    /// The first fault of each kind.
    pub faults: Vec<Fault>,
}

impl Card {
    pub fn fault(&self, kind: FaultKind) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.kind == kind)
    }
}

/// How long a process took over its moves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AnswerTimes {
    answers: u64,
    total: Duration,
    pub worst: Duration,
}

impl AnswerTimes {
    pub fn add(&mut self, time: Duration) {
        self.absorb(Self { answers: 1, total: time, worst: time });
    }

    pub fn absorb(&mut self, other: Self) {
        self.answers += other.answers;
        self.total += other.total;
        self.worst = self.worst.max(other.worst);
    }

    pub fn mean(&self) -> Option<Duration> {
        (self.answers > 0).then(|| self.total.div_f64(self.answers as f64))
    }
}

pub struct Scoresheet {
    /// The turn under way, from 1, or 0 during start-up.
    pub turn: u32,
    cards: Vec<Card>,
    /// Over all matches since they were last taken.
    pub times: Vec<AnswerTimes>,
    has_faults: bool,
    /// Set by a plugin that died or hung in a process of its own.
    pub(super) cut: Option<Cut>,
    changed: bool,
}

impl Scoresheet {
    pub fn new(seats: usize) -> Self {
        Self {
            turn: 0,
            cards: vec![Card::default(); seats],
            times: vec![AnswerTimes::default(); seats],
            has_faults: false,
            cut: None,
            changed: false,
        }
    }

    #[inline]
    pub fn begin_match(&mut self) {
        self.turn = 0;
        if std::mem::take(&mut self.has_faults) {
            self.cards.iter_mut().for_each(|card| card.faults.clear());
            self.cut = None;
        }
    }

    pub fn cards(&self) -> &[Card] {
        &self.cards
    }

    #[inline]
    pub fn has_faults(&self) -> bool {
        self.has_faults
    }

    /// The end of a match in which some bots did not get through start-up, or one cut it short.
    #[inline]
    pub fn forfeit(&self) -> Option<Cut> {
        if !self.has_faults {
            return None;
        }
        let is_absent = |&seat: &usize| self.cards[seat].fault(FaultKind::NoName).is_some();
        let losers: Seats = (0..self.cards.len()).filter(is_absent).collect();
        let reason = CutReason::Forfeit;
        (!losers.is_empty()).then_some(Cut { reason, losers }).or(self.cut)
    }

    /// Ends the match with this bot's loss, unless another has ended it.
    pub fn cut_short(&mut self, seat: usize, reason: CutReason, kind: FaultKind, why: Evidence) {
        if self.cut.is_none() {
            // The fault that ended the match says more than an earlier panic.
            self.cards[seat].faults.retain(|fault| fault.kind != kind);
            self.blame(seat, kind, || why);
            self.cut = Some(Cut { reason, losers: Seats::only(seat) });
        }
    }

    pub fn set_name(&mut self, seat: usize, name: String) {
        self.changed |= self.cards[seat].name != name;
        self.cards[seat].name = name;
    }

    /// Notes a fault in the turn under way, unless the bot has one of this kind already.
    #[cold]
    pub fn blame(&mut self, seat: usize, kind: FaultKind, evidence: impl FnOnce() -> Evidence) {
        let card = &mut self.cards[seat];
        if card.fault(kind).is_none() {
            card.faults.push(evidence().into_fault(kind, self.turn));
            self.has_faults = true;
            self.changed = true;
        }
    }

    /// Whether a name or a fault is new since the last call.
    #[inline]
    pub(super) fn take_changed(&mut self) -> bool {
        self.changed && std::mem::take(&mut self.changed)
    }
}
