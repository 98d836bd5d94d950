//! A worker process: it loads the plugins, starts the process bots, and plays what it is told to.
//!
//! It is this same binary, with a socket to the supervisor as stdin and the shared page as stdout.

mod lifeline;
mod session;

use std::fs::File;
use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result};
use tokio::runtime::{Builder, Runtime};

pub use lifeline::unless_abandoned;
use session::Session;

use super::plan::{Order, Report, Sheet};
use super::{Notebook, Page, Plan};
use crate::bot::{Bot, IsolatedPlugin, Logged, PluginBot, ProcessBot};
use crate::entrant::{Entrant, Transport};
use crate::error::{Refusal, explain};
use crate::games::{self, Game};
use crate::referee::Scoresheet;
use crate::{sys, text};

pub struct Worker {
    plan: Plan,
    page: Page,
    orders: Receiver<Order>,
    socket: UnixStream,
}

impl Worker {
    pub fn main() -> Result<()> {
        sys::name_process();
        let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
        let page = File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
        let page = Page::map(&page).context("only showdown itself can start a worker")?;
        sys::divert_stdio()?;
        sys::adopt_orphans()?;

        let (plan, orders) = lifeline::hold(socket.try_clone()?)?;
        let mut worker = Self { plan, page, orders, socket };
        loop {
            match games::find(&worker.plan.game)?.serve(&worker) {
                Ok(Some(next)) => worker.plan = next,
                Ok(None) => return Ok(()),
                Err(error) => {
                    let report = error.downcast().map(Report::Refused);
                    let report = report.unwrap_or_else(|error| Report::Failed(explain(&error)));
                    send(&worker.socket, &report);
                    lifeline::wait_for_the_end();
                }
            }
        }
    }

    /// Seats the bots and plays until it is told to quit, or is given another plan.
    pub fn serve<G: Game>(&self) -> Result<Option<Plan>> {
        let entrants = &self.plan.entrants;
        let mut sheet = Scoresheet::new(entrants.len());
        let plugins = (entrants.iter().enumerate())
            .map(|(seat, entrant)| self.open_plugin::<G>(seat, entrant, &mut sheet))
            .collect::<Result<Vec<_>>>()?;
        let cards = sheet.cards().to_vec();
        send(&self.socket, &Report::Sheet(Sheet { index: None, cards }));

        if plugins.iter().all(Option::is_some) && !self.plan.logging.is_on() {
            // With one type of bot, the compiler makes one tight loop of the whole match.
            let bots = plugins.into_iter().flatten().collect();
            return Session::<G, PluginBot<G>>::new(self, bots, sheet)?.obey();
        }
        let runtime = runtime(plugins.iter().any(Option::is_some))?;
        let plan = &self.plan;
        let seat_bot = |(seat, plugin): (usize, Option<_>)| -> Result<Box<dyn Bot<G>>> {
            Ok(match (plugin, &entrants[seat].transport) {
                (Some(bot), _) => {
                    Box::new(Logged { bot, notebook: Notebook::new(plan.logging, seat) })
                }
                (None, Transport::InProcess(bot)) => Box::new(IsolatedPlugin::new(
                    &IsolatedPlugin::guest(bot)?,
                    seat,
                    plan,
                    &runtime,
                )?),
                (None, Transport::Process(program)) => {
                    Box::new(ProcessBot::new(program, seat, plan, &runtime)?)
                }
            })
        };
        let bots = plugins.into_iter().enumerate().map(seat_bot).collect::<Result<_>>()?;
        Session::new(self, bots, sheet)?.obey()
    }

    fn open_plugin<G: Game>(
        &self,
        seat: usize,
        entrant: &Entrant,
        sheet: &mut Scoresheet,
    ) -> Result<Option<PluginBot<'_, G>>> {
        let bot = match &entrant.transport {
            Transport::InProcess(bot) if !self.plan.confinement.isolates(entrant) => bot,
            _ => return Ok(None),
        };
        let (bot, name) = PluginBot::open(bot, seat, &self.page).map_err(|error| {
            error.downcast().map_or_else(|other| other, |why: Refusal| why.of_seat(seat).into())
        })?;
        sheet.set_name(seat, text::bot_name(&name, &entrant.label));
        Ok(Some(bot))
    }
}

/// While a plugin holds the match's thread, another must watch the pipes and their clocks.
fn runtime(has_plugins: bool) -> Result<Runtime> {
    let mut builder =
        if has_plugins { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    Ok(builder.worker_threads(1).enable_all().build()?)
}

fn send(mut socket: &UnixStream, report: &Report) {
    let line = serde_json::to_string(report).map(|json| json + "\n");
    if !line.is_ok_and(|line| socket.write_all(line.as_bytes()).is_ok()) {
        lifeline::abandon();
    }
}
