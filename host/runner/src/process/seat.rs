//! The process in a seat, from its start to its end.
//!
//! While something is due, a tokio task of its own listens to each bot. So every seat is watched
//! at once, whichever the referee happens to be waiting for.

use std::io;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use showdown_core::clock::Limits;
use showdown_core::error::{UsageError, remedy_for_shortage};
use showdown_core::fault::{FaultDetail, FaultKind};
use showdown_core::match_log::{MatchLog, StartUps};
use showdown_core::protocol::ProtocolReader;
use showdown_core::seed::MatchSeed;
use showdown_core::text;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use super::connection::Connection;
use super::resume;
use super::spawner::{Spawner, join};
use super::turn_reader::{Failure, TurnReader};
use crate::capture::{CaptureConfig, CaptureSender};
use crate::context::Reaper;
use crate::launcher::{Control, Launch};
use crate::notebook::NoteWriter;
use crate::sandbox::Sandbox;
use crate::spec::BotSpec;
use crate::sys;

/// How long a process that has played many matches gets to end by itself after the last.
const LAST_GRACE: Duration = Duration::from_secs(1);
const MOST_ZOMBIES: usize = 100;
const ZOMBIE_INTERVAL: Duration = Duration::from_millis(50);

/// How a bot in a process of its own is run.
pub struct SeatConfig<'a> {
    pub spec: &'a BotSpec,
    pub seat: usize,
    pub limits: Limits,
    pub capture: CaptureConfig,
    pub sandbox: Sandbox,
    /// As in a [`Launch`].
    pub is_watched: bool,
    /// Whether one process may play many matches.
    pub is_persistent: bool,
    /// Whether `showdown check` wants to know of early answers.
    pub is_check: bool,
    pub notes: NoteWriter,
    pub reaper: Reaper,
}

type Heard = Result<(), Failure>;

pub struct SeatProcess<'runtime, L: ProtocolReader> {
    pub label: String,
    pub seat: usize,
    pub limits: Limits,
    pub capture: CaptureSender,
    /// Since they were last taken.
    pub start_ups: StartUps,
    notes: NoteWriter,
    /// Whether the lines in its pipes go into the transcript.
    is_transcribed: bool,
    is_logged: bool,
    is_socket: bool,
    is_persistent: bool,
    state: State<L>,
    spawner: Spawner<'runtime>,
    has_ever_run: bool,
    has_ever_resumed: bool,
    zombies_counted: Instant,
    message: String,
}

#[derive(Default)]
enum State<L> {
    /// It is started for the next match.
    #[default]
    Gone,
    NotStarted(io::Error),
    Idle(Box<TurnReader<L>>),
    Listening(JoinHandle<(Box<TurnReader<L>>, Heard)>),
    /// Its answer was there at once, so it needed no task.
    Answered(Box<TurnReader<L>>),
    Leaving(JoinHandle<()>),
    /// It is persistent, and has no further part in this match.
    Kept(Box<TurnReader<L>>),
}

impl<'runtime, L: ProtocolReader> SeatProcess<'runtime, L> {
    pub fn new(
        config: SeatConfig,
        game: &'static str,
        control: Control,
        runtime: &'runtime Runtime,
    ) -> Self {
        let SeatConfig { spec, seat, limits, capture, is_watched, is_persistent, .. } = config;
        let forks = spec.library().is_some() && !is_persistent && !is_watched;
        let launch = Launch {
            is_watched,
            adopts_orphans: is_persistent || forks,
            forks,
            is_paced: limits.pace.is_some(),
            keeps_notes: Some(config.notes.is_kept()),
            ..Launch::new(spec.transport.clone(), control)
        };
        let main_file = spec.origin.files.first().map(|file| file.path.clone());
        Self {
            label: spec.label.clone(),
            seat,
            limits: if spec.is_human { Limits::default() } else { limits },
            capture: CaptureSender::new(capture, seat),
            start_ups: StartUps::default(),
            // A plugin's transcript has no control messages, so it is written as in process.
            is_transcribed: control == Control::None,
            is_logged: capture.is_on(),
            is_socket: spec.is_socket(),
            is_persistent,
            state: State::Gone,
            spawner: Spawner::new(launch, main_file, game, config.sandbox, config.reaper, runtime),
            notes: config.notes,
            has_ever_run: false,
            has_ever_resumed: false,
            zombies_counted: Instant::now(),
            message: String::new(),
        }
    }

    /// Begins a match with the process of the last or a new one, and listens for its introduction.
    pub fn start(&mut self, match_seed: MatchSeed) -> Result<()> {
        let (key, start) = (match_seed.seat_key(self.seat), Instant::now());
        self.capture.begin_match(match_seed.index);
        self.state = match self.resume(key)? {
            Some(connection) => State::Idle(TurnReader::new(connection, self.limits)),
            None => self.spawn(key)?,
        };
        self.start_ups.time += start.elapsed();
        self.listen();
        Ok(())
    }

    /// The limit of its sandbox that the bot has passed, if it has.
    pub fn violation(&self) -> Option<FaultDetail> {
        let State::Idle(reader) = &self.state else { return None };
        self.spawner.sandbox.violation(reader.connection.child.pid)
    }

    /// Adds a hint to a crash that confinement may have caused.
    pub fn explain(&self, detail: FaultDetail) -> FaultDetail {
        self.spawner.sandbox.explain(detail)
    }

    /// Notes a `no_name` fault if the process could not be started for this match.
    pub fn blame_failed_start(&self, log: &mut MatchLog) {
        if let State::NotStarted(error) = &self.state {
            let detail = || FaultDetail::new(format!("it can no longer be started: {error}"));
            log.blame(self.seat, FaultKind::NoName, detail);
        }
    }

    /// The bot, if it is running and no task is listening to it.
    pub fn idle(&mut self) -> Option<&mut TurnReader<L>> {
        match &mut self.state {
            State::Idle(reader) => Some(reader),
            _ => None,
        }
    }

    /// An idle bot's notes belong to this turn from now on.
    pub fn begin_turn(&mut self, turn: u32) {
        if let Some(reader) = self.idle() {
            reader.connection.take_notes_for(Some(turn));
        }
    }

    /// Whether the process of the last match is waiting for the next.
    pub fn is_kept(&self) -> bool {
        matches!(self.state, State::Kept(_))
    }

    /// Makes a kept process idle outside a match, until it is released or discarded.
    pub fn recall(&mut self) {
        self.state = match std::mem::take(&mut self.state) {
            State::Kept(reader) => State::Idle(reader),
            other => other,
        };
    }

    /// Ends a recalled process that has failed.
    pub fn discard(&mut self) {
        self.kill();
        // A failure of the machine will show again in a match, which can report it.
        let _ = self.spawner.clean_up(&[]);
    }

    /// Sends an idle bot what `write` appends.
    pub fn send(&mut self, write: impl FnOnce(&mut L, &mut String)) {
        if let State::Idle(reader) = &mut self.state {
            self.message.clear();
            write(&mut reader.protocol, &mut self.message);
            reader.connection.send(&self.message);
        }
    }

    /// Starts an idle bot's clock, and a task that listens to it.
    pub fn listen(&mut self) {
        if let Some(mut reader) = self.take_idle() {
            reader.start_clock();
            if reader.take_waiting_answer() {
                self.state = State::Answered(reader);
                return;
            }
            self.state = State::Listening(self.spawner.runtime.spawn(async move {
                let outcome = reader.listen().await;
                (reader, outcome)
            }));
        }
    }

    /// Waits for that task, if there is one. The bot is then idle.
    pub fn join(&mut self) -> Option<Heard> {
        let (reader, outcome) = match std::mem::take(&mut self.state) {
            State::Listening(task) => join(self.spawner.runtime, task),
            State::Answered(reader) => (reader, Ok(())),
            other => {
                self.state = other;
                return None;
            }
        };
        self.state = State::Idle(reader);
        Some(outcome)
    }

    /// Ends an idle bot at once, and gives the last of its stderr.
    pub fn kill(&mut self) -> String {
        let Some(mut reader) = self.take_idle() else { return String::new() };
        self.spawner.runtime.block_on(reader.connection.kill());
        reader.connection.stderr_tail()
    }

    /// Lets an idle bot end by itself, or else ends it. A persistent one is kept.
    pub fn release(&mut self) {
        if let Some(reader) = self.idle() {
            reader.connection.take_notes_for(None);
        }
        match self.take_idle() {
            Some(reader) if self.is_persistent => self.state = State::Kept(reader),
            Some(reader) => self.state = State::Leaving(self.let_finish(reader, L::GRACE)),
            None => {}
        }
    }

    /// Waits until a released bot has ended. After a fault, a persistent one ends too.
    pub fn clean_up(&mut self, log: &MatchLog) -> Result<()> {
        let (faults, runtime) = (&log.seat_logs()[self.seat].faults, self.spawner.runtime);
        match std::mem::take(&mut self.state) {
            State::Kept(mut reader) if faults.is_empty() && !self.has_many_zombies(&reader) => {
                if self.is_logged {
                    runtime.block_on(resume::settle(&mut reader.connection, self.limits));
                }
                self.state = State::Kept(reader);
                return Ok(());
            }
            State::Kept(reader) => join(runtime, self.let_finish(reader, L::GRACE)),
            State::Leaving(task) => join(runtime, task),
            _ => {}
        }
        self.spawner.clean_up(faults)
    }

    /// A persistent bot adopts its orphans, and does not know that it has to wait for them.
    fn has_many_zombies(&mut self, reader: &TurnReader<L>) -> bool {
        let is_due = self.zombies_counted.elapsed() >= ZOMBIE_INTERVAL;
        if is_due {
            self.zombies_counted = Instant::now();
        }
        is_due && sys::zombie_children(reader.connection.child.pid) > MOST_ZOMBIES
    }

    /// What goes wrong between two matches is no fault, as it is none for a process that ends there.
    fn resume(&mut self, key: u64) -> Result<Option<Connection>> {
        let State::Kept(reader) = std::mem::take(&mut self.state) else { return Ok(None) };
        let (mut connection, runtime) = (reader.connection, self.spawner.runtime);
        connection.begin_match(self.pipe_capture());
        if let Err(why) = runtime.block_on(resume::announce(&mut connection, key, self.limits)) {
            let violation = self.spawner.sandbox.violation(connection.child.pid);
            let why = violation
                .map_or(why, |it| it.into_fault(FaultKind::Crash, 0).detail.replace('\n', "; "));
            runtime.block_on(connection.kill());
            self.start_ups.failure_to_resume.get_or_insert(why);
            // One that does not know the protocol would cost a start time in every match.
            self.is_persistent = self.has_ever_resumed;
            return self.spawner.clean_up(&[]).map(|()| None);
        }
        self.has_ever_resumed = true;
        Ok(Some(connection))
    }

    fn spawn(&mut self, key: u64) -> Result<State<L>> {
        let cannot_start = || format!("cannot start {}", text::quote(&self.label));
        match self.spawner.spawn(key)? {
            Ok(child) => {
                self.has_ever_run = true;
                let mut connection =
                    Connection::new(child, self.pipe_capture(), self.notes.clone(), L::redact);
                connection.is_socket_host = self.is_socket;
                Ok(State::Idle(TurnReader::new(connection, self.limits)))
            }
            Err(error) if remedy_for_shortage(&error).is_some() => {
                Err(error).with_context(cannot_start)
            }
            Err(error) if self.has_ever_run => Ok(State::NotStarted(error)),
            Err(error) => {
                let remedy = "check that it runs by itself on this machine";
                let error = UsageError::new(format!("{}: {error}", cannot_start()), remedy);
                Err(error.of_seat(self.seat).into())
            }
        }
    }

    fn let_finish(
        &self,
        mut reader: Box<TurnReader<L>>,
        grace: Option<Duration>,
    ) -> JoinHandle<()> {
        self.spawner.runtime.spawn(async move {
            reader.connection.let_finish(grace).await;
            reader.connection.kill().await;
        })
    }

    fn pipe_capture(&self) -> CaptureSender {
        if self.is_transcribed { self.capture.clone() } else { self.capture.without_transcript() }
    }

    fn take_idle(&mut self) -> Option<Box<TurnReader<L>>> {
        match std::mem::take(&mut self.state) {
            State::Idle(reader) => return Some(reader),
            other => self.state = other,
        }
        None
    }
}

impl<L: ProtocolReader> Drop for SeatProcess<'_, L> {
    fn drop(&mut self) {
        if let State::Kept(reader) = std::mem::take(&mut self.state) {
            join(self.spawner.runtime, self.let_finish(reader, Some(LAST_GRACE)));
        }
    }
}
