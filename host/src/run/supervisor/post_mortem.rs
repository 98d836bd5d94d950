//! Works out who killed a worker, and the result of the match that it was playing.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use anyhow::{Result, bail};

use super::child::Death;
use super::site::Site;
use crate::entrant::Transport;
use crate::error::Refusal;
use crate::record::{Ended, Record};
use crate::referee::{Card, Cut, CutReason, Evidence, FaultKind, Seats};
use crate::run::{Block, Call, Phase, Plan, Tally};
use crate::{sys, text};

/// How often a match is tried again when its worker died for no reason that a bot gave.
const RETRIES: u32 = 2;

pub enum Finding {
    /// The result of the one match that a plugin cut short.
    Culprit(Block),
    TryAgain,
}

pub fn examine(site: &Site, death: Death, index: u64, earlier_deaths: u32) -> Result<Finding> {
    let plan = site.plan;
    // A plugin can write anywhere, the page included.
    let call = death.position.call.filter(|call| call.seat() < plan.entrants.len());
    let signal = death.status.and_then(|status| status.signal());
    let looks_external = matches!(signal, Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT));
    if (call.is_none() || looks_external) && earlier_deaths < RETRIES {
        return Ok(Finding::TryAgain);
    }
    let Some(call) = call else {
        let status = death.status.map(sys::describe_exit).unwrap_or_default();
        let fault = Evidence::new(format!("match {index} keeps killing its worker: {status}"))
            .stderr(death.stderr)
            .help("a bot may be signalling the referee or overwriting its memory; use --sandbox");
        bail!(fault.into_fault(FaultKind::Crash, 0).detail);
    };
    if matches!(call.phase(), Phase::Load | Phase::Open) {
        bail!(cannot_load(plan, call, death.status));
    }
    cut_match(site, death, index, call).map(Finding::Culprit)
}

fn cannot_load(plan: &Plan, call: Call, status: Option<ExitStatus>) -> Refusal {
    let entrant = &plan.entrants[call.seat()];
    let word = text::quote(match &entrant.transport {
        Transport::InProcess(bot) => &bot.word,
        Transport::Process(_) => &entrant.label,
    });
    match (status.map(sys::describe_exit), call.phase()) {
        (None, _) => Refusal::new(
            format!("{word} was not ready within the start time"),
            "look for an endless loop where it is created, or raise --start-time",
        ),
        (Some(status), Phase::Load) => Refusal::new(
            format!("{word} is truncated or damaged: loading it ended in {status}"),
            "build or copy it again",
        ),
        (Some(status), _) => Refusal::new(
            format!("{word} crashed while it was created: {status}"),
            "check its arguments, and its `new` in Rust or `open` in C",
        ),
    }
}

fn cut_match(site: &Site, death: Death, index: u64, call: Call) -> Result<Block> {
    let (plan, seats) = (site.plan, site.plan.entrants.len());
    let mut cards = death.sheet.cards;
    cards.resize_with(seats, Card::default);
    for (card, entrant) in cards.iter_mut().zip(&plan.entrants) {
        card.name = text::bot_name(&card.name, &entrant.label);
        if death.sheet.index != Some(index) {
            card.faults.clear();
        }
    }
    let (reason, kind, evidence) = diagnose(plan, call, death.status);
    let faults = &mut cards[call.seat()].faults;
    // The fault that ended the match says more than an earlier panic.
    faults.retain(|fault| fault.kind != kind);
    faults.push(evidence.stderr(death.stderr).into_fault(kind, call.turn()));

    let cut = Cut { reason, losers: Seats::only(call.seat()) };
    let mut playback = site.game.playback(&plan.options, seats, plan.keys(index))?;
    let verdict = playback.cut(cut);
    let mut block = Block { tally: Tally::new(seats), records: Vec::new() };
    block.tally.count_cards(index, &cards);
    block.tally.count_match(verdict, call.turn());
    if plan.recording {
        playback.play(&death.moves, None, &mut |_| {})?;
        let ended = Ended {
            index,
            turns: call.turn(),
            verdict,
            cards: &cards,
            cut: Some(cut),
            moves: death.moves,
        };
        block.records.push(Record::new(plan, ended, |seat| playback.standing(seat)));
    }
    Ok(block)
}

fn diagnose(
    plan: &Plan,
    call: Call,
    status: Option<ExitStatus>,
) -> (CutReason, FaultKind, Evidence) {
    let Some(status) = status else {
        let (limit, option) = match call.phase() {
            Phase::Start => (plan.limits.start, "--start-time"),
            _ => (plan.limits.answer, "--move-time"),
        };
        let limit = humantime::format_duration(limit.unwrap_or_default());
        let evidence = Evidence::new(format!("no answer within {limit}"))
            .help(format!("look for an endless loop, or raise {option}"));
        return (CutReason::Timeout, FaultKind::Timeout, evidence);
    };
    let evidence = Evidence::ending(status);
    let evidence = match status.code() {
        Some(_) => evidence.help("a plugin must not call exit, which ends its opponent too"),
        None => evidence,
    };
    (CutReason::Forfeit, FaultKind::Crash, evidence)
}
