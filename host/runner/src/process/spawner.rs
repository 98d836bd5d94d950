//! Makes a seat's processes, in its sandbox.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rustix::fs::Access;
use showdown_core::fault::Fault;
use tokio::process::Command;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use crate::context::Reaper;
use crate::fork_server::ForkServer;
use crate::launcher::{GAME_VARIABLE, KEY_VARIABLE, Launch};
use crate::piped::PipedChild;
use crate::sandbox::Sandbox;
use crate::spec::Transport;

pub struct Spawner<'runtime> {
    pub runtime: &'runtime Runtime,
    launch: Launch,
    /// The first of the bot's own files: its program, its script or its folder.
    main_file: Option<PathBuf>,
    game: &'static str,
    reaper: Reaper,
    /// It is dropped before its sandbox.
    fork_server: Option<Arc<ForkServer>>,
    pub sandbox: Sandbox,
}

impl<'runtime> Spawner<'runtime> {
    pub fn new(
        launch: Launch,
        main_file: Option<PathBuf>,
        game: &'static str,
        mut sandbox: Sandbox,
        reaper: Reaper,
        runtime: &'runtime Runtime,
    ) -> Self {
        let launch = Launch { restrictions: sandbox.restrictions.take(), ..launch };
        Self { runtime, launch, main_file, game, reaper, fork_server: None, sandbox }
    }

    /// The inner error may be the bot's, and the outer one is the machine's.
    pub fn spawn(&mut self, key: u64) -> Result<io::Result<PipedChild>> {
        if let Err(error) = self.check_files() {
            return Ok(Err(error));
        }
        if self.launch.forks {
            if let Ok(child) = self.fork(key)? {
                return Ok(Ok(child));
            }
            // A new program works without a server, or else can say what is wrong.
            (self.launch.forks, self.fork_server) = (false, None);
        }
        let is_watched = self.launch.is_watched;
        let child =
            self.run(key, move |command, reaper| PipedChild::spawn(command, is_watched, reaper))?;
        Ok(child.and_then(|child| self.sandbox.watch(child.pid).map(|()| child)))
    }

    /// After a process has ended. A fork server stays, if the process has left no trace.
    pub fn clean_up(&mut self, faults: &[Fault]) -> Result<()> {
        let is_clean = |server: &mut Arc<ForkServer>| {
            faults.is_empty() && server.is_idle() && self.sandbox.is_as_new()
        };
        self.fork_server.take_if(|server| !is_clean(server));
        if self.fork_server.is_some() { Ok(()) } else { self.sandbox.clean_up(faults) }
    }

    /// A launcher or an interpreter would start without them, and its failure pass for the bot's.
    fn check_files(&self) -> io::Result<()> {
        let Transport::Process(program) = &self.launch.bot else { return Ok(()) };
        rustix::fs::access(&program.path, Access::EXEC_OK)?;
        self.main_file.iter().try_for_each(|file| file.metadata().map(drop))
    }

    fn fork(&mut self, key: u64) -> Result<io::Result<PipedChild>> {
        let server = match &self.fork_server {
            Some(server) => server.clone(),
            None => match self.run(key, ForkServer::spawn)? {
                Ok(server) => {
                    self.sandbox.watch(server.pid)?;
                    self.fork_server.insert(server.into()).clone()
                }
                Err(error) => return Ok(Err(error)),
            },
        };
        Ok(self.runtime.block_on(PipedChild::fork(server, key)))
    }

    /// A child inherits the traps of a thread that calls plugins, so the runtime's thread starts it.
    fn run<T: Send + 'static>(
        &mut self,
        key: u64,
        spawn: impl FnOnce(&mut Command, Reaper) -> io::Result<T> + Send + 'static,
    ) -> Result<io::Result<T>> {
        let (mut command, reaper) = (Command::from(self.launch.command()?), self.reaper.clone());
        command.env(GAME_VARIABLE, self.game).env(KEY_VARIABLE, key.to_string());
        self.sandbox.prepare(&mut command)?;
        Ok(join(self.runtime, self.runtime.spawn(async move { spawn(&mut command, reaper) })))
    }
}

pub fn join<T>(runtime: &Runtime, task: JoinHandle<T>) -> T {
    runtime.block_on(task).unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
