//! Plays one task on a Dask worker.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use showdown_core::error::{UsageError, explain};
use showdown_core::game::GameInfo;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::RunContext;
use showdown_runner::context::RunEnd;
use showdown_runner::sandbox::SandboxPolicy;
use showdown_runner::scheduler::{Scheduler, Series};
use showdown_runner::spec::BotSpec;
use showdown_runner::supervisor::Supervisor;
use showdown_runner::sys;
use showdown_runner::tally::Block;

use super::task::{Task, TaskResult};

/// Records pass through the memory of the scheduler, so many of them end a task early.
const MOST_BYTES: usize = 8 << 20;
/// A plugin is loaded anew for each task, which then lasts so many times as long as that took.
const LOADING_FACTOR: u32 = 5;

struct TaskRunner<'a> {
    task: Task,
    game: &'static GameInfo,
    bundle_dir: &'a Path,
    specs: BTreeMap<usize, BotSpec>,
    next_part: usize,
    start: Instant,
    printed: usize,
}

/// The hidden command that a Dask worker runs.
pub const TASK_COMMAND: &str = "__task";

/// Reads a task from stdin, and prints a line of JSON for each `TaskResult`.
pub fn run_task(
    bundle_dir: &Path,
    context: &RunContext,
    find_game: impl Fn(&str) -> Result<&'static GameInfo>,
) -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let task: Task = serde_json::from_str(&line)?;
    // Dask would leave this process running when its worker is killed, but stdin is closed then.
    let cancel = context.cancel.clone();
    sys::when_closed(io::stdin(), move || cancel.cancel())?;
    let (game, specs, start) = (find_game(&task.config.game)?, BTreeMap::new(), Instant::now());
    let mut runner = TaskRunner { task, game, bundle_dir, specs, next_part: 0, start, printed: 0 };
    match runner.play(context) {
        Ok(RunEnd::Done) => Ok(()),
        Ok(RunEnd::Cancelled) => bail!("the task was interrupted"),
        Err(error) => runner.print(&serde_json::to_string(&TaskResult::Failed(explain(&error)))?),
    }
}

impl TaskRunner<'_> {
    fn play(&mut self, context: &RunContext) -> Result<RunEnd> {
        // What this machine can enforce, and what is to be hidden here, are its own.
        let policy = &mut self.task.config.policy;
        *policy = SandboxPolicy::new(policy.sandbox, policy.memory, policy.restart)?;
        policy.hide(self.bundle_dir);
        Supervisor { context, game: self.game, jobs: 1, spectator: None, bots: &[] }.play(self)
    }

    /// However slow the start was, a task gets something done.
    fn has_room(&self) -> bool {
        self.printed == 0 || self.printed < MOST_BYTES && self.start.elapsed() < self.task.time
    }

    fn print(&mut self, line: &str) -> Result<()> {
        self.printed += line.len();
        Ok(writeln!(io::stdout(), "{line}")?)
    }
}

impl Scheduler for TaskRunner<'_> {
    type Tag = usize;

    fn next(&mut self) -> Result<Option<Series<usize>>> {
        let (tag, Task { config, bots, parts, .. }) = (self.next_part, &self.task);
        let Some(part) = parts.get(tag).filter(|_| self.has_room()) else { return Ok(None) };
        self.next_part += 1;
        let mut config =
            MatchConfig { seed: part.seed, recording: part.recording, ..config.clone() };
        for bot in &part.bots {
            let spec = match self.specs.entry(*bot) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(bots[bot].resolve(self.bundle_dir, self.game)?),
            };
            config.bots.push(spec.clone());
        }
        Ok(Some(Series { tag, config, indexes: part.indexes.clone(), log_folder: None }))
    }

    /// A part that was refused has no indexes left.
    fn wants(&self, part: usize) -> bool {
        self.has_room() && !self.task.parts[part].indexes.is_empty()
    }

    fn receive(
        &mut self,
        part: usize,
        first: u64,
        played: Result<Block>,
    ) -> Result<ControlFlow<()>> {
        let is_plugin = |bot| self.specs[bot].library().is_some();
        if self.printed == 0 && self.task.parts[part].bots.iter().any(is_plugin) {
            self.task.time = self.task.time.max(LOADING_FACTOR * self.start.elapsed());
        }
        let result = match played.map_err(anyhow::Error::downcast::<UsageError>) {
            Ok(block) => TaskResult::Played { part, first, block },
            Err(Ok(error)) if error.seat.is_some() => {
                self.task.parts[part].indexes.clear();
                TaskResult::BotError { part, first, error }
            }
            Err(Ok(error)) => bail!(error),
            Err(Err(error)) => return Err(error),
        };
        let mut line = serde_json::to_string(&result)?;
        for bot in &self.task.parts[part].bots {
            line = self.task.bots[bot].restore_paths(&self.specs[bot], line);
        }
        self.print(&line).map(ControlFlow::Continue)
    }
}
