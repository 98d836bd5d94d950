//! A house bot: a process under a keeper, attended by a thread of its own.
//!
//! The thread plays each tick again on its own copy of the game, so it shares nothing with the
//! server. A bot that falls behind is shown only the newest tick.

use std::sync::{Arc, mpsc};

use anyhow::{Result, bail};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::venue::{Licence, Venue};
use crate::bot::{Bot, IsolatedPlugin, ProcessBot};
use crate::entrant::{Entrant, Program, Transport};
use crate::error::{Refusal, explain};
use crate::games::Rules;
use crate::games::generals::net::Keeper;
use crate::games::generals::orders::Orders;
use crate::games::generals::{Generals, Options};
use crate::referee::{Answer, Card, FaultKind, Keys, Reply, Scoresheet};
use crate::run::Plan;
use crate::{report, sandbox, sys, text};

pub enum Cue {
    /// The game begins between players of these names.
    Start(Vec<String>),
    Tick(Vec<Reply<Orders>>),
}

/// The first says that start-up is over. After the last, the bot has ended.
pub struct Report {
    pub card: Card,
    pub orders: Orders,
}

/// A bot's part in one game.
pub struct Part {
    pub bot: Entrant,
    pub seat: usize,
    pub options: Options,
    pub keys: Keys,
}

pub struct HouseBot {
    pub cues: mpsc::Sender<Cue>,
    pub reports: UnboundedReceiver<Report>,
}

impl HouseBot {
    pub fn start(part: Part, venue: Arc<Venue>, licence: Arc<Licence>) -> Self {
        let ((cues, cued), (reporter, reports)) = (mpsc::channel(), unbounded_channel());
        let attend = move || {
            if let Err(error) = part.play(&venue, &cued, &reporter) {
                venue.journal.say(format!("A house bot cannot play: {}\n", explain(&error)));
            }
            drop(licence);
        };
        // Without its thread the bot makes no report, as if it had ended.
        let _ = std::thread::Builder::new().spawn(attend);
        Self { cues, reports }
    }
}

/// Starts each house bot once, so that one that cannot play is refused before any game.
pub async fn try_out(venue: &Arc<Venue>) -> Result<()> {
    for bot in &venue.house {
        sandbox::check_native(bot)?;
        let options = Options { teams: vec![1, 2], map: None, ..venue.options.clone() };
        let part = Part { bot: bot.clone(), seat: 0, options, keys: Keys { seed: 0, index: 0 } };
        let (venue, (reporter, mut reports)) = (venue.clone(), unbounded_channel());
        let (_, no_cues) = mpsc::channel();
        let play = move || part.play(&venue, &no_cues, &reporter);
        tokio::task::spawn_blocking(play).await??;
        if let Ok(Report { card, .. }) = reports.try_recv()
            && let Some(fault) = card.fault(FaultKind::NoName)
        {
            report::print_aside(&report::describe_fault(&card.name, fault, "", "tick"));
            let cause = format!("the house bot {} does not start", text::quote(&bot.label));
            bail!(Refusal::new(cause, "try it with: showdown check --game generals BOT"));
        }
    }
    Ok(())
}

impl Part {
    fn play(
        &self,
        venue: &Venue,
        cues: &mpsc::Receiver<Cue>,
        reporter: &UnboundedSender<Report>,
    ) -> Result<()> {
        let (seat, seats) = (self.seat, self.options.teams.len());
        let plan = venue.plan(&self.options, vec![self.bot.clone(); seats]);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut bot = self.open(&plan, &runtime)?;
        let mut sheet = Scoresheet::new(seats);
        let report = |sheet: &Scoresheet, orders| {
            let _ = reporter.send(Report { card: sheet.cards()[seat].clone(), orders });
        };
        bot.start(self.keys)?;
        bot.ready(&mut sheet);
        report(&sheet, Orders::default());

        let mut game = Generals::new(&self.options, seats, self.keys);
        let mut is_decided = false;
        while sheet.forfeit().is_none()
            && let Ok(cue) = cues.recv()
        {
            match cue {
                Cue::Start(names) => {
                    names.into_iter().enumerate().for_each(|(at, name)| sheet.set_name(at, name));
                }
                tick => {
                    for cue in [tick].into_iter().chain(cues.try_iter()) {
                        is_decided =
                            matches!(cue, Cue::Tick(replies) if game.step(&replies).is_some());
                    }
                }
            }
            if is_decided {
                break;
            }
            let view = game.view(seat);
            sheet.turn = view.turn;
            bot.tell(&view, &sheet);
            match bot.ask(&view, &mut sheet).answer {
                Answer::Move(orders) => report(&sheet, orders),
                Answer::Invalid => report(&sheet, Orders::default()),
                Answer::Panic | Answer::Gone | Answer::Late => break,
            }
        }
        report(&sheet, Orders::default());
        bot.finish(is_decided.then(|| game.view(seat)).as_ref(), &sheet);
        bot.dismiss();
        Ok(())
    }

    fn open<'a>(
        &self,
        plan: &'a Plan,
        runtime: &'a Runtime,
    ) -> Result<Box<dyn Bot<Generals> + 'a>> {
        let kept = |bot| -> Result<Program> {
            let args = Keeper { bot, has_asides: false }.arguments()?;
            let keeper = Program::new(sys::own_program()?, args, &self.bot.origin.folder);
            Ok(Program { is_keeper: true, ..keeper })
        };
        Ok(match &self.bot.transport {
            Transport::InProcess(plugin) if self.bot.library().is_some() => {
                let guest = kept(Transport::Process(IsolatedPlugin::guest(plugin)?))?;
                Box::new(IsolatedPlugin::new(&guest, self.seat, plan, runtime)?)
            }
            other => Box::new(ProcessBot::new(&kept(other.clone())?, self.seat, plan, runtime)?),
        })
    }
}
