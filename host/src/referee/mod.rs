//! One match of any game between any bots.

mod fault;
mod keys;
mod limits;
mod reply;
mod scoresheet;
mod stopwatch;
mod verdict;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use fault::{Evidence, Fault, FaultKind};
pub use keys::Keys;
pub use limits::{Limits, SHORTEST_LAP, TimeLimit};
pub use reply::{Answer, Reply};
pub use scoresheet::{AnswerTimes, Card, Scoresheet};
pub use stopwatch::Stopwatch;
pub use verdict::{Cut, CutReason, Seats, Verdict};

use crate::bot::Bot;
use crate::games::Game;

/// Whoever follows a match while it is played.
pub trait Witness<Move> {
    /// A name or a fault is new.
    fn sheet_changed(&mut self, sheet: &Scoresheet);
    /// A turn is complete.
    fn turn_played(&mut self, replies: &[Reply<Move>]) -> Result<()>;
}

/// Plays matches between the same bots.
pub struct Referee<B> {
    bots: Vec<B>,
    /// Whether the last seat's moves give way to [`Rules::spar`](crate::games::Rules::spar).
    sparring: bool,
    pace: Option<Duration>,
    pub sheet: Scoresheet,
}

impl<B> Referee<B> {
    pub fn new(bots: Vec<B>, sheet: Scoresheet, sparring: bool, pace: Option<Duration>) -> Self {
        Self { bots, sparring, pace, sheet }
    }

    /// Plays `game` to its end, and leaves the number of turns on the sheet. An error is the
    /// referee's own: a bot's fault is on the sheet too.
    #[inline]
    pub fn play<G: Game>(
        &mut self,
        game: &mut G,
        keys: Keys,
        witness: &mut impl Witness<G::Move>,
    ) -> Result<Verdict>
    where
        B: Bot<G>,
    {
        // Where the number of seats is a constant, the loops over them unroll.
        let seats =
            if G::SEATS.start() == G::SEATS.end() { *G::SEATS.end() } else { self.bots.len() };
        let mut replies = [(); Seats::MOST].map(|()| Reply::from(Answer::Gone));
        let (bots, replies) = (&mut self.bots[..seats], &mut replies[..seats]);
        let sheet = &mut self.sheet;

        sheet.begin_match();
        bots.iter_mut().try_for_each(|bot| bot.start(keys))?;
        bots.iter_mut().for_each(|bot| bot.ready(sheet));
        show_changes(sheet, witness);
        if let Some(forfeit) = sheet.forfeit() {
            end(bots, None::<&G>, sheet);
            return Ok(forfeit.verdict(game, seats));
        }
        sheet.turn = G::FIRST_TURN;
        loop {
            let pace = self.pace.filter(|_| G::HAS_SOFT_LIMIT && sheet.turn > 0);
            let turn_ends = pace.map(|pace| Instant::now() + pace);
            collect_replies(game, bots, replies, sheet, witness);
            if let Some(end) = turn_ends {
                std::thread::sleep(end.saturating_duration_since(Instant::now()));
            }
            if let Some(cut) = sheet.cut {
                end(bots, None::<&G>, sheet);
                return Ok(cut.verdict(game, seats));
            }
            if self.sparring {
                game.spar(keys.index, replies);
            }
            let Some(verdict) = game.step(replies) else {
                witness.turn_played(replies)?;
                sheet.turn += 1;
                continue;
            };
            for (seat, evidence) in (0..seats).filter_map(|seat| Some((seat, game.overrun(seat)?)))
            {
                sheet.blame(seat, FaultKind::Timeout, || evidence);
            }
            // A plugin can still die in this, and the turn must not be on record then.
            end(bots, game.shows_ending(&verdict).then_some(&*game), sheet);
            witness.turn_played(replies)?;
            sheet.turn += 1 - G::FIRST_TURN;
            return Ok(verdict);
        }
    }
}

/// Bots in this process think while they are asked, so they go after the others have been told
/// and before those are waited for.
#[inline(always)]
fn collect_replies<G: Game>(
    game: &G,
    bots: &mut [impl Bot<G>],
    replies: &mut [Reply<G::Move>],
    sheet: &mut Scoresheet,
    witness: &mut impl Witness<G::Move>,
) {
    for (seat, bot) in bots.iter_mut().enumerate().filter(|(_, bot)| !bot.is_in_process()) {
        bot.tell(&game.view(seat), sheet);
    }
    for (seat, bot) in bots.iter_mut().enumerate().filter(|(_, bot)| bot.is_in_process()) {
        replies[seat] = bot.ask(&game.view(seat), sheet);
        show_changes(sheet, witness);
    }
    for (seat, bot) in bots.iter_mut().enumerate().filter(|(_, bot)| !bot.is_in_process()) {
        replies[seat] = bot.ask(&game.view(seat), sheet);
        show_changes(sheet, witness);
    }
}

#[inline]
fn show_changes<Move>(sheet: &mut Scoresheet, witness: &mut impl Witness<Move>) {
    if sheet.take_changed() {
        witness.sheet_changed(sheet);
    }
}

#[inline]
fn end<G: Game>(bots: &mut [impl Bot<G>], ending: Option<&G>, sheet: &Scoresheet) {
    for (seat, bot) in bots.iter_mut().enumerate() {
        bot.finish(ending.map(|game| game.view(seat)).as_ref(), sheet);
    }
    bots.iter_mut().for_each(Bot::dismiss);
}
