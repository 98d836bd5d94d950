//! `showdown generals connect`: a bot of the stdio protocol on a socket.io server.
//!
//! Every bot is a child process here, a plugin too, so there is one path and a crash is contained.

mod address;
mod bot;
mod dial;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game;
mod journal;
mod packet;
mod relay;
mod session;
mod socket;
mod tls;
mod usher;

use std::pin::pin;

use anyhow::{Result, bail};
use tokio_tungstenite::Connector;

pub use address::Address;
use bot::{Bot, Output};
use journal::Journal;
use relay::Relay;
pub use relay::Tally;
use session::Session;
use socket::Socket;
use usher::Usher;
pub use usher::{Queue, Wishes};

use crate::entrant::Entrant;
use crate::error::Refusal;
use crate::games::Rules;
use crate::games::generals::Generals;
use crate::games::generals::wire::command::Command;
use crate::games::generals::wire::events::CONNECT;
use crate::run::{Ending, interruption};
use crate::{sys, text};

pub struct Bridge {
    pub address: Address,
    pub entrant: Entrant,
    /// For a plugin or a built-in.
    pub wishes: Option<Wishes>,
    pub user_id: String,
    /// Whether stdout is kept for JSON.
    pub is_quiet: bool,
}

impl Bridge {
    /// Plays until the bot has had enough. The tally holds however that ends.
    pub fn run(self) -> Result<(Tally, Result<Ending>)> {
        let connector = if self.address.is_secure { tls::connector()? } else { Connector::Plain };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(async {
            let signal = interruption()?;
            let mut journal = Journal::new(self.is_quiet);
            journal.keep_secret(&self.user_id);
            let mut relay = Relay::new(journal, self.user_id.clone());
            let mut bot = Bot::start(&self.entrant.transport)?;
            let ending = self.play(connector, &mut bot, &mut relay, signal).await;
            bot.kill(&relay.journal).await;
            Ok((relay.tally, ending))
        });
        // A look-up of the server's name cannot be cancelled, and is not worth waiting for.
        runtime.shutdown_background();
        outcome
    }

    async fn play(
        self,
        connector: Connector,
        bot: &mut Bot,
        relay: &mut Relay,
        signal: impl Future<Output = i32>,
    ) -> Result<Ending> {
        let mut signal = pin!(signal);
        let connecting = async {
            match self.wishes {
                Some(wishes) => {
                    let name = learn_name(bot, &self.entrant.label, &relay.journal).await?;
                    relay.engage(Usher::new(wishes, self.user_id, &name));
                }
                None => relay.lines += CONNECT,
            }
            Socket::connect(&self.address, connector).await
        };
        let socket = tokio::select! {
            socket = connecting => socket?,
            signal = &mut signal => return Ok(Ending::Interrupted { signal }),
        };
        relay.journal.tell(&format!("Connected to {}", self.address));
        Session { bot, relay, socket }.run(signal).await
    }
}

/// Waits until a plugin or a built-in has started, so that one which cannot troubles no server.
async fn learn_name(bot: &mut Bot, label: &str, journal: &Journal) -> Result<String> {
    bot.stdin.send(CONNECT);
    let cause = match tokio::time::timeout(Generals::START_TIME, bot.hear(journal)).await {
        Ok(output) => match output? {
            Output::Line(line) => match Command::read(&line) {
                Ok(Command::SetUsername { name, .. }) => return Ok(name.into()),
                _ => "it wrote to a descriptor that it did not open".into(),
            },
            Output::Ended(status) => format!("it ended with {}", sys::describe_exit(status)),
        },
        Err(_) => format!("it was not ready within {:?}", Generals::START_TIME),
    };
    let cause = format!("cannot start {}: {cause}", text::quote(label));
    bail!(Refusal::new(cause, "try it with: showdown check --game generals BOT"))
}
