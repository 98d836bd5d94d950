//! A strategy in a table, playing as a process bot on this process's stdin and stdout.
//!
//! A built-in speaks the game's protocol and nothing else. A library that the referee has isolated
//! adds [`Aside`]s so that it is called and judged as in process.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;

use anyhow::{Result, bail};

use super::Instance;
use super::aside::Aside;
use super::process::LINE_LIMIT;
use crate::entrant::{Code, InProcess};
use crate::games::{Game, Rules, View};
use crate::{sys, text};

pub struct Guest<G: Rules> {
    instance: Instance<G::Abi>,
    name: String,
    pipes: Pipes,
}

struct Pipes {
    stdin: BufReader<File>,
    stdout: File,
    has_asides: bool,
}

impl<G: Game> Guest<G> {
    /// Creates the bot and begins its match.
    pub fn enter(bot: &InProcess, key: u64) -> Result<Self> {
        Self::enter_on(Pipes::take(matches!(bot.code, Code::Library(_)))?, bot, key)
    }

    /// The same, but even a library speaks only the game's protocol.
    pub fn enter_plainly(bot: &InProcess, key: u64) -> Result<Self> {
        Self::enter_on(Pipes::take(false)?, bot, key)
    }

    #[cfg(any(test, fuzzing))]
    pub fn enter_on_files(stdin: File, stdout: File, bot: &InProcess) -> Result<Self> {
        Self::enter_on(Pipes { stdin: BufReader::new(stdin), stdout, has_asides: false }, bot, 0)
    }

    /// Begins a further match, as on a server.
    pub fn start_again(&mut self) -> Result<()> {
        anyhow::ensure!(self.instance.start(rand::random()), self.instance.take_message());
        Ok(())
    }

    fn enter_on(mut pipes: Pipes, bot: &InProcess, key: u64) -> Result<Self> {
        let (mut instance, name) =
            match Self::open(bot, &mut pipes).map_err(|error| error.downcast()) {
                Ok(opened) => opened,
                Err(Ok(refusal)) if pipes.has_asides => {
                    pipes.say(&Aside::Refused(refusal))?;
                    bail!("the plugin cannot be used");
                }
                Err(Ok(refusal)) => bail!(refusal),
                Err(Err(error)) => return Err(error),
            };
        pipes.say_aside(&Aside::Opened { name: name.clone() })?;
        if !instance.start(key) {
            let message = instance.take_message();
            pipes.say_aside(&Aside::Failed(message.clone()))?;
            bail!(message);
        }
        pipes.say_aside(&Aside::Started)?;
        Ok(Self { instance, name: text::bot_name(&name, bot.label()), pipes })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn say_name(&mut self) -> Result<()> {
        self.say(&self.name.clone())
    }

    /// Prints lines of the protocol that are no move.
    pub fn say(&mut self, lines: &str) -> Result<()> {
        if self.pipes.has_asides { Ok(()) } else { self.pipes.say(&lines) }
    }

    /// Asks the strategy for its move and prints it. Call this once for each view that the referee
    /// sends, as soon as all its lines are heard. `None` is a turn without a move.
    pub fn answer(&mut self, view: &View<'_, G>) -> Result<Option<G::Move>> {
        if self.pipes.has_asides {
            match self.hear()?.as_deref().map(Aside::read) {
                Some(Some(Aside::Play)) => {}
                Some(Some(Aside::Finish)) => {
                    self.instance.finish(view);
                    return Ok(None);
                }
                None => return Ok(None),
                Some(_) => bail!("the plugin's process is out of step with the referee"),
            }
        }
        let idle = G::idle_move(view).map(Ok);
        let played = idle
            .or_else(|| self.instance.play(view).map(|raw| G::accept_move(view, raw).ok_or(raw)));
        let (aside, message): (fn(_) -> _, _) = match played {
            Some(Ok(chosen)) => {
                let is_isolated = self.pipes.has_asides;
                let lines =
                    if is_isolated { chosen.to_string() } else { G::write_move(view, &chosen) };
                return self.pipes.say(&lines).map(|()| Some(chosen));
            }
            Some(Err(raw)) => {
                (Aside::Invalid, format!("its move is {}", G::refuse_move(view, raw)))
            }
            None => (Aside::Failed, self.instance.take_message()),
        };
        if !self.pipes.has_asides {
            bail!(message);
        }
        self.pipes.say(&aside(message)).map(|()| None)
    }

    /// The referee's next line, or `None` when it has hung up.
    pub fn hear(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        let length =
            (&mut self.pipes.stdin).take(LINE_LIMIT as u64).read_until(b'\n', &mut line)?;
        Ok((length > 0).then(|| text::trim(&text::decode(&line)).into()))
    }

    fn open(bot: &InProcess, pipes: &mut Pipes) -> Result<(Instance<G::Abi>, String)> {
        let table = super::plugin::find_table::<G>(bot)?;
        pipes.say_aside(&Aside::Loaded)?;
        Instance::open(table, bot)
    }
}

impl Pipes {
    fn take(has_asides: bool) -> Result<Self> {
        let stdin = BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into());
        let stdout = io::stdout().as_fd().try_clone_to_owned()?.into();
        sys::divert_stdio()?;
        Ok(Self { stdin, stdout, has_asides })
    }

    fn say_aside(&mut self, aside: &Aside) -> Result<()> {
        if self.has_asides { self.say(aside) } else { Ok(()) }
    }

    fn say(&mut self, line: &dyn Display) -> Result<()> {
        match self.stdout.write_all(format!("{line}\n").as_bytes()) {
            // The next read finds that the referee has gone.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }
}
