//! A worker process, as the supervisor sees it.

use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use showdown_core::batch::BatchFault;
use showdown_core::error::UsageError;
use showdown_core::match_log::SoFar;
use showdown_core::text;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::process::Command;
use tokio::time::MissedTickBehavior;

use super::prepared::PreparedSeries;
use super::watchdog::Watchdog;
use crate::capture::CaptureReader;
use crate::messages::{Request, Response, SavedLog};
use crate::shared_state::{Position, SharedState};
use crate::sys::{self, IsolationReason, Pid};
use crate::tally::Block;

/// How long plugins get to close at the end of a run.
const QUIT_TIME: Duration = Duration::from_secs(2);
/// A block that proves slower than the last is cut short, so as not to hold back its results.
const LONGEST_BLOCK: Duration = Duration::from_millis(50);

pub struct WorkerHandle<'run> {
    series: Rc<PreparedSeries<'run>>,
    process: tokio::process::Child,
    pid: Pid,
    state: SharedState,
    socket: Lines<BufReader<UnixStream>>,
    capture: CaptureReader,
    log: SavedLog,
    /// The line that it is yet to be sent.
    setup: String,
}

pub enum BlockEnd<'run> {
    /// The worker can go on.
    Answered(Box<WorkerHandle<'run>>, Played),
    Failed(Failure),
}

pub type Played = Result<Block, BatchFault>;

pub enum Failure {
    Died(DeadWorker),
    /// The bot in the error's seat could not be started.
    Refused(UsageError),
}

/// All that a dead worker leaves behind.
pub struct DeadWorker {
    /// `None` if the supervisor ended it for a call that ran out of time.
    pub status: Option<ExitStatus>,
    pub position: Position,
    pub log: SavedLog,
    pub moves: String,
    pub notes: String,
    pub stderr: String,
}

impl DeadWorker {
    /// Whether it got a signal that a person or the kernel's OOM killer would send.
    pub fn looks_killed_from_outside(&self) -> bool {
        let signal = self.status.and_then(|status| status.signal());
        matches!(signal, Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT))
    }
}

impl<'run> WorkerHandle<'run> {
    /// `separates_all` is as for [`PreparedSeries::setup_line`].
    pub fn spawn(series: &Rc<PreparedSeries<'run>>, separates_all: bool) -> Result<Box<Self>> {
        Self::try_spawn(series, series.setup_line(separates_all)?).context("cannot start a worker")
    }

    fn try_spawn(series: &Rc<PreparedSeries<'run>>, setup: String) -> Result<Box<Self>> {
        let room_for_moves =
            if series.config.recording { series.shared.game.record_bytes } else { 0 };
        let (state, state_file) = SharedState::create(room_for_moves)?;
        let (socket, other_end) = std::os::unix::net::UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let socket = BufReader::new(UnixStream::from_std(socket)?).lines();
        let mut command = Command::new(sys::own_program()?);
        command.arg0("showdown").arg(crate::worker::COMMAND);
        command.stdin(OwnedFd::from(other_end)).stdout(state_file).stderr(Stdio::piped());
        let (mut process, pid) = series.shared.context.reaper.spawn(&mut command)?;
        Ok(Box::new(Self {
            series: series.clone(),
            capture: CaptureReader::new(&series.capture, process.stderr.take()),
            process,
            pid,
            state,
            socket,
            log: SavedLog::default(),
            setup,
        }))
    }

    /// Readies the worker for the matches of `series`, and says whether it can play them.
    pub fn try_move_to(&mut self, series: &Rc<PreparedSeries<'run>>) -> Result<bool> {
        // The room for moves is fixed when the worker starts.
        let has_room = self.series.config.recording == series.config.recording;
        if !Rc::ptr_eq(&self.series, series) && self.series.leaves_worker_clean() && has_room {
            self.capture = CaptureReader::new(&series.capture, self.capture.take_pipe());
            self.setup = series.setup_line(false)?;
            (self.series, self.log) = (series.clone(), SavedLog::default());
        }
        Ok(Rc::ptr_eq(&self.series, series))
    }

    /// After [`LONGEST_BLOCK`], the worker stops with the match under way and leaves the rest.
    pub async fn play(
        mut self: Box<Self>,
        indexes: Range<u64>,
        may_batch: bool,
    ) -> Result<BlockEnd<'run>> {
        let start = Instant::now();
        self.state.begin_block(indexes.start);
        self.send(&Request::Play { indexes, may_batch }).await?;
        let mut watchdog = Watchdog::new(self.series.config.limits, self.pid);
        let mut samples = tokio::time::interval(self.series.config.limits.interval());
        samples.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut is_listening = true;
        let (status, hung_at) = loop {
            tokio::select! {
                line = self.socket.next_line(), if is_listening => match line {
                    Ok(Some(line)) => match self.take_response(&line)? {
                        Some(Ok(played)) => {
                            self.capture.drain()?;
                            return Ok(BlockEnd::Answered(self, played));
                        }
                        Some(Err(error)) => return Ok(BlockEnd::Failed(Failure::Refused(error))),
                        None => {}
                    },
                    _ => is_listening = false,
                },
                read = self.capture.read() => read?,
                status = self.process.wait() => break (status?, None),
                _ = samples.tick() => {
                    self.state.set_overdue(start.elapsed() > LONGEST_BLOCK);
                    if let Some(spectator) = self.series.shared.spectator {
                        // In this order, so that no turn of the moves lacks its notes.
                        let (moves, notes) = (&self.state.moves(), &self.state.notes());
                        spectator(SoFar { seat_logs: &self.log.seat_logs, moves, notes })?;
                    }
                    if let Some(position) = watchdog.sample(&self.state) {
                        sys::kill_group(self.pid);
                        self.process.kill().await?;
                        break (self.process.wait().await?, Some(position));
                    }
                }
            }
        };
        // With every holder of the socket gone, reading it comes to an end.
        self.series.shared.context.reaper.kill_and_reap(self.pid);
        while let Ok(Ok(Some(line))) =
            tokio::time::timeout(QUIT_TIME, self.socket.next_line()).await
        {
            self.take_response(&line)?;
        }
        self.capture.drain()?;
        let position = self.state.position();
        Ok(BlockEnd::Failed(Failure::Died(DeadWorker {
            // A call that returned just before the kill was not late after all.
            status: (hung_at != Some(position)).then_some(status),
            position,
            log: std::mem::take(&mut self.log),
            moves: self.state.moves(),
            notes: self.state.notes(),
            stderr: self.capture.tail(),
        })))
    }

    pub async fn quit(mut self: Box<Self>) -> Result<()> {
        self.send(&Request::Quit).await?;
        let mut deadline = std::pin::pin!(tokio::time::sleep(QUIT_TIME));
        loop {
            tokio::select! {
                read = self.capture.read() => read?,
                status = self.process.wait() => break self.warn_if_stopped(status?),
                () = &mut deadline => break,
            }
        }
        self.capture.drain()
    }

    /// By then it is too late to give the plugin a process of its own.
    fn warn_if_stopped(&self, status: ExitStatus) {
        if let Some(reason) = IsolationReason::of(status) {
            let libraries = self.series.config.bots.iter().filter(|bot| bot.library().is_some());
            let words: Vec<_> = libraries.map(|bot| text::quote(bot.word())).collect();
            let warning = format!(
                "{} was stopped while it was closed, because it {reason} only then; do that when it is created too",
                words.join(" or ")
            );
            self.series.shared.context.reporter.warn(&warning);
        }
    }

    async fn send(&mut self, request: &Request) -> Result<()> {
        let lines = std::mem::take(&mut self.setup) + &serde_json::to_string(request)? + "\n";
        // If the worker is dead, waiting for its response finds that out.
        let _ = self.socket.get_mut().write_all(lines.as_bytes()).await;
        Ok(())
    }

    /// Gives the end of the request, if this is it.
    fn take_response(&mut self, line: &str) -> Result<Option<Result<Played, UsageError>>> {
        match serde_json::from_str(line) {
            Ok(Response::Played(block)) => return Ok(Some(Ok(Ok(block)))),
            Ok(Response::BatchFailed(fault)) => return Ok(Some(Ok(Err(fault)))),
            Ok(Response::WantsLanes(lanes)) => self.series.wanted_lanes.set(lanes),
            Ok(Response::Refused(error)) => return Ok(Some(Err(error))),
            Ok(Response::SavedLog(log)) => self.log = log,
            Ok(Response::Failed(error)) => bail!(error),
            // The worker is dying, or a plugin has overwritten its memory.
            Err(_) => sys::kill_group(self.pid),
        }
        Ok(None)
    }
}

impl Drop for WorkerHandle<'_> {
    fn drop(&mut self) {
        self.series.shared.context.reaper.kill_and_reap(self.pid);
    }
}
