//! One match of any game between any bots.

mod fault;
mod keys;
mod reply;
mod scoresheet;
mod stopwatch;
mod verdict;

use anyhow::Result;

pub use fault::{Evidence, Fault, FaultKind};
pub use keys::Keys;
pub use reply::{Answer, Reply};
pub use scoresheet::{AnswerTimes, Card, Scoresheet};
pub use stopwatch::{Limits, Stopwatch};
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

/// Plays matches between the same bots, and reuses its buffers from one to the next.
pub struct Referee<G: Game, B> {
    bots: Vec<B>,
    /// Bots in this process think while they are asked, so they go first and the others think
    /// meanwhile.
    asking_order: Vec<usize>,
    replies: Vec<Reply<G::Move>>,
    /// Whether the last seat's moves give way to [`Rules::spar`](crate::games::Rules::spar).
    sparring: bool,
    pub sheet: Scoresheet,
}

impl<G: Game, B: Bot<G>> Referee<G, B> {
    pub fn new(bots: Vec<B>, sheet: Scoresheet, sparring: bool) -> Self {
        let mut asking_order: Vec<usize> = (0..bots.len()).collect();
        asking_order.sort_by_key(|&seat| !bots[seat].is_in_process());
        Self {
            replies: bots.iter().map(|_| Answer::Gone.into()).collect(),
            bots,
            asking_order,
            sparring,
            sheet,
        }
    }

    /// Plays `game` to its end. An error is the referee's own: a bot's fault is on the sheet.
    #[inline]
    pub fn play(
        &mut self,
        game: &mut G,
        keys: Keys,
        witness: &mut impl Witness<G::Move>,
    ) -> Result<Verdict> {
        self.sheet.begin_match();
        self.start(keys, witness)?;
        if let Some(forfeit) = self.sheet.forfeit() {
            self.end(None);
            return Ok(forfeit.verdict(game, self.bots.len()));
        }
        loop {
            self.sheet.turn += 1;
            self.collect_replies(game, witness);
            if self.sparring {
                game.spar(keys.index, &mut self.replies);
            }
            let verdict = game.step(&self.replies);
            if let Some(verdict) = &verdict {
                // A plugin can still die in this, and the turn must not be on record then.
                self.end(game.shows_ending(verdict).then_some(game));
            }
            witness.turn_played(&self.replies)?;
            if let Some(verdict) = verdict {
                return Ok(verdict);
            }
        }
    }

    #[inline]
    fn start(&mut self, keys: Keys, witness: &mut impl Witness<G::Move>) -> Result<()> {
        for bot in &mut self.bots {
            bot.start(keys)?;
        }
        for &seat in &self.asking_order {
            self.bots[seat].ready(&mut self.sheet);
            if self.sheet.take_changed() {
                witness.sheet_changed(&self.sheet);
            }
        }
        Ok(())
    }

    #[inline]
    fn collect_replies(&mut self, game: &G, witness: &mut impl Witness<G::Move>) {
        for (seat, bot) in self.bots.iter_mut().enumerate() {
            if !bot.is_in_process() {
                bot.tell(&game.view(seat));
            }
        }
        for &seat in &self.asking_order {
            self.replies[seat] = self.bots[seat].ask(&game.view(seat), &mut self.sheet);
            if self.sheet.take_changed() {
                witness.sheet_changed(&self.sheet);
            }
        }
    }

    #[inline]
    fn end(&mut self, ending: Option<&G>) {
        for (seat, bot) in self.bots.iter_mut().enumerate() {
            bot.finish(ending.map(|game| game.view(seat)).as_ref(), &self.sheet);
        }
        for bot in &mut self.bots {
            bot.dismiss();
        }
    }
}
