//! A strategy in a table, playing as a process bot on this process's stdin and stdout.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::os::fd::AsFd;

use anyhow::{Result, anyhow, bail};

use super::Instance;
use super::process::LINE_LIMIT;
use crate::entrant::InProcess;
use crate::games::{Game, Rules, View};
use crate::text;

pub struct Guest<G: Rules> {
    instance: Instance<G::Abi>,
    name: String,
    stdout: File,
}

impl<G: Game> Guest<G> {
    /// Creates the bot and begins its match.
    pub fn enter(bot: &InProcess, key: u64) -> Result<Self> {
        let stdout = io::stdout().as_fd().try_clone_to_owned()?.into();
        let (mut instance, name) = Instance::open(super::plugin::find_table::<G>(bot)?, bot)?;
        if !instance.start(key) {
            bail!(instance.take_message());
        }
        let label = bot.word.trim_start_matches("builtin:");
        Ok(Self { instance, name: text::bot_name(&name, label), stdout })
    }

    pub fn say_name(&mut self) -> Result<()> {
        self.say(&self.name.clone())
    }

    /// Asks the strategy for its move and prints it.
    pub fn answer(&mut self, view: &View<'_, G>) -> Result<Option<G::Move>> {
        let Some(raw) = self.instance.play(view) else {
            bail!(self.instance.take_message());
        };
        let chosen = G::check_move(raw).map_err(|wrong| anyhow!("its move is {wrong}"))?;
        self.say(&chosen)?;
        Ok(Some(chosen))
    }

    /// The referee's next line, or `None` when it has hung up.
    pub fn hear(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        let mut stdin = io::stdin().lock().take(LINE_LIMIT as u64);
        let length = stdin.read_until(b'\n', &mut line)?;
        Ok((length > 0).then(|| text::trim(&text::decode(&line)).into()))
    }

    fn say(&mut self, line: &dyn Display) -> Result<()> {
        match self.stdout.write_all(format!("{line}\n").as_bytes()) {
            // The next read finds that the referee has gone.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }
}
