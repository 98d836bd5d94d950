//! Works out who killed a worker, and the result of the match that it was playing.

use std::os::unix::process::ExitStatusExt;

use anyhow::{Result, bail};

use super::child::Death;
use super::site::Site;
use crate::bot::fatal::{cannot_load, diagnose};
use crate::record::{Ended, Record};
use crate::referee::{Card, Cut, Evidence, FaultKind, Seats};
use crate::run::{Block, Call, Phase, Tally};
use crate::{sys, text};

/// How often a match is tried again when its worker died for no reason that a bot gave.
const RETRIES: u32 = 2;

pub enum Finding {
    /// The result of the one match that a plugin cut short.
    Culprit(Block),
    TryAgain,
}

pub fn examine(site: &Site, death: Death, index: u64, earlier_deaths: u32) -> Result<Finding> {
    let plan = &site.plan;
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

fn cut_match(site: &Site, death: Death, index: u64, call: Call) -> Result<Block> {
    let (plan, seats) = (&site.plan, site.plan.entrants.len());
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
    let mut block = Block { tally: Tally::new(seats), ..Block::default() };
    block.winners.extend(plan.listing.then_some(verdict.winners.bits()));
    block.tally.count_cards(index, &cards);
    block.tally.count_match(verdict, call.turn());
    for (seat, tally) in block.tally.seats.iter_mut().enumerate() {
        tally.untried = u64::from(call.phase() == Phase::Start && seat != call.seat());
    }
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
