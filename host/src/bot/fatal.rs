//! Words for a call to a plugin that never returned. Without a status, its time was up.

use std::process::ExitStatus;

use crate::entrant::Transport;
use crate::error::Refusal;
use crate::referee::{CutReason, Evidence, FaultKind};
use crate::run::{Call, Phase, Plan};
use crate::{sys, text};

pub fn cannot_load(plan: &Plan, call: Call, status: Option<ExitStatus>) -> Refusal {
    let entrant = &plan.entrants[call.seat()];
    let word = text::quote(match &entrant.transport {
        Transport::InProcess(bot) => &bot.word,
        Transport::Process(_) => &entrant.label,
    });
    let refusal = match (status.map(sys::describe_exit), call.phase()) {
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
    };
    refusal.of_seat(call.seat())
}

pub fn diagnose(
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
