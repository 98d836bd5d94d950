//! Works out who killed a worker, and the result of the match that it was playing.
//!
//! The marked call says who was running, and not who did the harm. So where another bot could be to
//! blame, the match is played again with every bot in a process of its own. If nobody fails there,
//! it is played once more as at first, to tell whether sharing a process was the cause.

use anyhow::{Context, Result, bail};
use showdown_core::counters::Counts;
use showdown_core::fault::{FaultDetail, FaultKind};
use showdown_core::match_log::{MatchLog, SeatLog};
use showdown_core::notes::Notes;
use showdown_core::record::{Ended, Record};
use showdown_core::text;

use super::prepared::PreparedSeries;
use super::worker_handle::{DeadWorker, Failure};
use crate::plugin::death::{Cause, Death};
use crate::shared_state::{Call, Phase};
use crate::sys::{self, IsolationReason};
use crate::tally::{Block, Tally};

/// How often a match is tried again in the same way when its worker died for no reason that a bot
/// gave.
const RETRIES: u32 = 2;

/// How a match is to be played.
#[derive(Default)]
pub struct Attempt {
    stage: Stage,
    /// How often this stage has failed.
    deaths: u32,
}

/// The suspect is the plugin that was running when the worker died.
#[derive(Default)]
enum Stage {
    #[default]
    First,
    Apart {
        suspect_loses: Option<Block>,
    },
    TogetherAgain {
        suspect_loses: Block,
        played_apart: Block,
    },
}

pub enum Next {
    Done(Block),
    Again(Attempt),
}

impl Attempt {
    /// Whether every bot gets a process of its own.
    pub fn separates_all(&self) -> bool {
        matches!(self.stage, Stage::Apart { .. })
    }

    /// What follows, now that the attempt has given `played`.
    pub fn conclude(self, series: &PreparedSeries, played: Block) -> Next {
        let interferes =
            |seat| series.history(seat).isolation == Some(IsolationReason::Interference);
        match self.stage {
            Stage::Apart { suspect_loses: Some(suspect_loses) }
                if played.tally.adjudicated == 0 =>
            {
                Self::at(Stage::TogetherAgain { suspect_loses, played_apart: played })
            }
            // Another job has found the cause meanwhile, so they were not together after all.
            Stage::TogetherAgain { played_apart, .. }
                if (0..series.config.bots.len()).any(interferes) =>
            {
                Next::Done(played_apart)
            }
            // It died of something that it kept from earlier matches, or by chance.
            Stage::TogetherAgain { suspect_loses, .. } => Next::Done(suspect_loses),
            _ => Next::Done(played),
        }
    }

    fn at(stage: Stage) -> Next {
        Next::Again(Self { stage, deaths: 0 })
    }
}

/// What follows from a failure in match `index`.
pub fn judge(
    series: &PreparedSeries,
    failure: Failure,
    index: u64,
    attempt: Attempt,
) -> Result<Next> {
    if let Stage::TogetherAgain { played_apart, .. } = attempt.stage {
        isolate_all(series);
        return Ok(Next::Done(played_apart));
    }
    let error = match failure {
        Failure::Died(dead) => return judge_death(series, dead, index, attempt),
        Failure::Refused(error) => error,
    };
    // A program that is missing is the organiser's to bring back, and its matches stay due.
    let is_own_doing =
        |&seat: &usize| !series.config.bots[seat].is_process() && series.history(seat).has_started;
    let Some(seat) = error.seat.filter(is_own_doing) else { bail!(error) };
    let death =
        Death { seat, phase: Phase::Open, cause: Cause::Refused(error), stderr: String::new() };
    loss(series, index, death, MatchLog::restore(seat_logs(series, Vec::new()), 0), String::new())
        .map(Next::Done)
}

fn judge_death(
    series: &PreparedSeries,
    dead: DeadWorker,
    index: u64,
    attempt: Attempt,
) -> Result<Next> {
    let bots = &series.config.bots;
    // A plugin can write anywhere, the shared state included.
    let call = dead.position.call.filter(|call| call.seat() < bots.len());
    if isolate_if_needed(series, call, &dead) {
        return Ok(Next::Again(attempt));
    }
    if (call.is_none() || dead.looks_killed_from_outside()) && attempt.deaths < RETRIES {
        return Ok(Next::Again(Attempt { deaths: attempt.deaths + 1, ..attempt }));
    }
    let call = match call {
        // A match is decided before `finish`, so a death in that costs a library nothing.
        Some(call) if call.phase() != Phase::Finish || attempt.separates_all() => call,
        _ if !attempt.separates_all() => {
            return Ok(Attempt::at(Stage::Apart { suspect_loses: None }));
        }
        _ => {
            let status = dead.status.map(sys::describe_exit).unwrap_or_default();
            let fault =
                FaultDetail::new(format!("match {index} keeps killing its worker: {status}"))
                    .stderr(dead.stderr)
                    .help("a bot may be signalling the referee; use --sandbox");
            bail!(fault.into_fault(FaultKind::Crash, 0).detail);
        }
    };

    let seat = call.seat();
    let cause = dead.status.map_or(Cause::TimedOut, Cause::Exited);
    let death = Death { seat, phase: call.phase(), cause, stderr: dead.stderr };
    if let Some(error) = death.load_error(bots[seat].word())
        && !series.history(seat).has_started
    {
        bail!(error);
    }
    let is_builtin = |other: usize| !bots[other].is_process() && bots[other].library().is_none();
    let is_certain = death.is_before_start()
        || attempt.separates_all()
        || (0..bots.len()).all(|other| other == seat || is_builtin(other));
    let mut seat_logs = seat_logs(series, dead.log.seat_logs);
    if dead.log.index != Some(index) {
        seat_logs.iter_mut().for_each(|seat_log| seat_log.faults.clear());
    }
    let log = MatchLog::restore(seat_logs, call.turn());
    let mut loss = loss(series, index, death, log, dead.moves)?;
    if let Some(record) = loss.records.first_mut() {
        record.notes = Notes::from_lines(&dead.notes);
    }
    Ok(if is_certain {
        Next::Done(loss)
    } else {
        Attempt::at(Stage::Apart { suspect_loses: Some(loss) })
    })
}

/// Gives the plugin in `call` a process of its own from now on, if its death shows that it needs
/// one. Its first crash while it is created may come from being loaded beside others.
pub fn isolate_if_needed(series: &PreparedSeries, call: Option<Call>, dead: &DeadWorker) -> bool {
    let Some(call) = call else {
        let reason = dead.status.and_then(IsolationReason::of);
        return reason == Some(IsolationReason::Interference) && isolate_all(series);
    };
    let is_library = series.config.bots[call.seat()].library().is_some();
    let Some(status) = dead.status.filter(|_| is_library) else { return false };
    let mut history = series.history(call.seat());
    let never_opened = !history.has_started && matches!(call.phase(), Phase::Load | Phase::Open);
    let reason = IsolationReason::of(status).or(never_opened.then_some(IsolationReason::Loading));
    history.isolation = history.isolation.or(reason);
    reason.is_some()
}

/// Says whether that has changed anything.
fn isolate_all(series: &PreparedSeries) -> bool {
    let mut has_changed = false;
    for (seat, _) in
        series.config.bots.iter().enumerate().filter(|(_, bot)| bot.library().is_some())
    {
        let isolation = &mut series.history(seat).isolation;
        has_changed |= isolation.is_none();
        isolation.get_or_insert(IsolationReason::Interference);
    }
    has_changed
}

/// One for each seat, with a name.
fn seat_logs(series: &PreparedSeries, mut saved: Vec<SeatLog>) -> Vec<SeatLog> {
    saved.resize_with(series.config.bots.len(), SeatLog::default);
    for (seat_log, bot) in saved.iter_mut().zip(&series.config.bots) {
        seat_log.name = text::bot_name(&seat_log.name, &bot.label);
    }
    saved
}

/// The result of the match that `death` has ended.
fn loss(
    series: &PreparedSeries,
    index: u64,
    death: Death,
    mut log: MatchLog,
    moves: String,
) -> Result<Block> {
    let (loser, is_at_start_up) =
        (death.seat, death.is_before_start() || death.phase == Phase::Start);
    death.judge(series.config.limits, &mut log, |detail| detail);
    let (config, game) = (&series.config, series.shared.game);
    let (seats, match_seed) = (config.bots.len(), config.match_seed(index));
    let adjudication = log.ended_by.context("the match has no loser")?;
    let mut replayer = (game.replayer)(&config.options, seats, match_seed)?;
    let verdict = replayer.adjudicate(adjudication);
    let mut block = Block { tally: Tally::new(seats), ..Block::default() };
    block.winners.extend(config.listing.then_some(verdict.winners.bits()));
    block.tally.count_faults(index, log.seat_logs());
    block.tally.count_match(verdict, log.turn);
    block.tally.adjudicated = 1;
    replayer.play(&moves, None, &mut |_| {})?;
    for (seat, tally) in block.tally.seats.iter_mut().enumerate() {
        tally.counts = Counts::of(game.counters, &replayer.stats(seat));
        tally.untried = u64::from(is_at_start_up && seat != loser);
    }
    if config.recording {
        let ended = Ended {
            game: game.name,
            options: config.options.clone(),
            match_seed,
            turns: log.turn,
            verdict,
            seat_logs: log.seat_logs(),
            adjudication: Some(adjudication),
            moves,
        };
        block.records.push(Record::new(ended, |seat| replayer.stats(seat)));
    }
    Ok(block)
}
