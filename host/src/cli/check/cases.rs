//! Leads one bot through its game's cases.

use std::ops::ControlFlow;

use super::persistence::{self, Persistence};
use crate::app::{App, working_folder};
use crate::cli::other_game;
use crate::cli::settings::Settings;
use crate::registry::RegisteredGame;
use crate::report::Times;
use anyhow::Result;
use serde::Serialize;
use showdown_core::error::UsageError;
use showdown_core::fault::{Fault, FaultKind};
use showdown_core::game::GameInfo;
use showdown_core::record::Record;
use showdown_core::replay::Replay;
use showdown_core::rules::{BotKind, PlayerStats};
use showdown_core::style::{BAD, DIM, GOOD, HELP, STRONG};
use showdown_core::text;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::RunEnd;
use showdown_runner::spec::BotSpec;
use showdown_runner::tally::Tally;

const OUT_OF_STEP: &str = "It is out of step: it prints moves before it has read what the opponent \
    did. They are played in order, so each answers an older turn. After the first move, read one \
    line and then print one move.";

pub const INDENT: &str = "      ";
/// After a fault that an earlier case has shown.
pub const AS_ABOVE: &str = ", as above";

#[derive(Serialize)]
pub struct Finding {
    #[serde(flatten)]
    fault: Fault,
    #[serde(rename = "drill")]
    case: &'static str,
    /// What the bot was sent just before the fault.
    #[serde(skip)]
    message: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum AnyFinding {
    InCase(Finding),
    Persistence(persistence::Finding),
}

#[derive(Serialize)]
pub struct Verdict {
    pub ok: bool,
    pub findings: Vec<AnyFinding>,
    pub advice: Vec<String>,
    name: String,
    seed: u64,
    #[serde(flatten)]
    counts: PlayerStats,
    #[serde(skip)]
    times: String,
}

impl Verdict {
    /// What follows the cases on a terminal.
    pub fn closing_lines(&self) -> String {
        let Self { name, seed, times, .. } = self;
        let verdict = match self.findings.len() as u64 {
            0 => "speaks the protocol".into(),
            faults => format!("has {} to mend", text::count(faults, "fault")),
        };
        let notes = self.advice.iter().map(|note| format!("\n{HELP}note:{HELP:#} {note}\n"));
        let notes: String = notes.collect();
        format!("{notes}\n{times}{STRONG}{name} {verdict}.{STRONG:#} {DIM}Seed {seed}{DIM:#}\n")
    }
}

pub fn config(settings: &Settings, bot: BotSpec) -> Result<MatchConfig> {
    let game = settings.game()?;
    Ok(MatchConfig { is_check: true, ..settings.config_for(vec![bot, opponent(game)?], 0)? })
}

/// It only fills the second seat: its moves are replaced.
pub fn opponent(game: &RegisteredGame) -> Result<BotSpec> {
    let words = ["builtin:randomizer".into(), "partner".into()];
    Ok(BotSpec::resolve(&words, &working_folder()?, game.choice())?)
}

/// `show_lines` gets the report of each case. Gives `None` if it was cancelled.
pub fn run(
    app: &App,
    settings: &Settings,
    config: &MatchConfig,
    mut show_lines: impl FnMut(&str) -> Result<()>,
) -> Result<Option<Verdict>> {
    let game = settings.game()?;
    let is_process = config.bots[0].is_process();
    let kind = match &config.bots[0] {
        bot if bot.is_socket() => BotKind::Socket,
        _ if is_process => BotKind::Process,
        _ => BotKind::Plugin,
    };

    let (mut findings, mut advice, mut tally) = (Vec::new(), Vec::new(), Tally::default());
    let mut show = |record: &Record| {
        let lines = review(game.info, record, &mut findings)?;
        if record.result.index == 0 && record.result.turns > 0 {
            advice = Replay::of(game.info, record, None)?.replayer.advice(kind);
        }
        show_lines(&lines)
    };
    // The cases of a process that may play another game are shown once that is known.
    let (mut held_back, mut moves) = (Vec::new(), Vec::new());
    let cases = 0..game.info.check_cases.len() as u64;
    let end = settings.run(app, game, config, cases).play(|block| {
        tally.absorb(block.tally);
        for record in block.records {
            moves.push(record.moves.clone());
            let is_suspect = is_process
                && record.result.index == 0
                && other_game::fails_at_once(&record.result.players[0].faults);
            if is_suspect || !held_back.is_empty() {
                held_back.push(record);
            } else {
                show(&record)?;
            }
        }
        let never_started = tally.seats[0].faults.matches_with(FaultKind::NoName) > 0;
        Ok(if never_started { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    let find_other_game = || other_game::remedy(app, config, settings.typed_limits());
    let end = end.map_err(|error| match error.downcast::<UsageError>() {
        Ok(error) if !is_process && let Some(remedy) = find_other_game() => {
            error.with_remedy(remedy).into()
        }
        Ok(error) => error.into(),
        Err(error) => error,
    })?;
    if end != RunEnd::Done {
        return Ok(None);
    }
    if let Some(remedy) = held_back.first().and_then(|_| find_other_game()) {
        held_back.truncate(1);
        held_back[0].result.players[0].faults.iter_mut().for_each(|it| it.set_help(&remedy));
    }
    held_back.iter().try_for_each(show)?;

    let (counts, counters) = (&tally.seats[0].counts, game.info.counters);
    let notes = counts.phrases(counters).map(|(it, count)| format!("It had {count}. {}", it.help));
    advice.splice(..0, notes);
    // Stray output also runs ahead, and has a finding of its own.
    if tally.seats[0].times.early > 0 && findings.is_empty() {
        advice.push(OUT_OF_STEP.into());
    }

    let mut findings: Vec<_> = findings.into_iter().map(AnyFinding::InCase).collect();
    let is_kept = config.policy.keeps_process(&config.bots[0]);
    if is_kept && !findings.is_empty() {
        let note = persistence::explain_faults(app, settings, config, &tally.seats[0])?;
        if app.context.cancel.is_cancelled() {
            return Ok(None);
        }
        advice.extend(note.map(String::from));
    } else if is_kept {
        let outcome = persistence::run(app, settings, config, &tally.seats[0], &moves)?;
        if app.context.cancel.is_cancelled() {
            return Ok(None);
        }
        let mut lines = heading(!matches!(outcome, Persistence::Fails(_)), persistence::CASE);
        match outcome {
            Persistence::Forgets => {}
            Persistence::Unsure(note) => advice.push(note.into()),
            Persistence::Fails(finding) => {
                lines += &indent(&finding.detail);
                findings.push(AnyFinding::Persistence(finding));
            }
        }
        show_lines(&lines)?;
    }

    Ok(Some(Verdict {
        ok: findings.is_empty(),
        findings,
        advice,
        name: tally.seats[0].name.clone(),
        seed: config.seed,
        counts: counts.fields(counters),
        times: Times::of(&tally).to_string(),
    }))
}

/// Adds the faults of one case that earlier cases did not show, and gives the case's report.
fn review(game: &'static GameInfo, record: &Record, findings: &mut Vec<Finding>) -> Result<String> {
    let (case, player) =
        (game.check_cases[record.result.index as usize], &record.result.players[0]);
    let mut lines = heading(player.faults.is_empty(), case);
    for fault in &player.faults {
        let message = last_message(game, record, fault.turn)?;
        // A bot can fail in the same way for two reasons, such as two words that it does not know.
        let is_same = |known: &Finding| {
            known.fault.kind == fault.kind
                && known.fault.detail.starts_with(&fault.detail)
                && (known.fault.turn == fault.turn || known.message == message)
        };
        if findings.iter().any(is_same) {
            lines += &format!("{INDENT}{DIM}{}{AS_ABOVE}{DIM:#}\n", fault.kind);
            continue;
        }
        let mut description = fault.describe(&player.name, "", game.turn_noun);
        let mut fault = fault.clone();
        if let Some(message) = &message {
            let context = format!("it had just been told {}", text::quote(message));
            description += &format!("  {context}\n");
            fault.detail += &format!("\n{context}");
        }
        lines += &indent(&description);
        findings.push(Finding { fault, case, message });
    }
    Ok(lines)
}

pub fn heading(is_ok: bool, case: &str) -> String {
    let (style, mark) = if is_ok { (GOOD, "ok  ") } else { (BAD, "FAIL") };
    format!("{style}{mark}{style:#}  {case}\n")
}

pub fn indent(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// The line that the bot was sent before its move in `turn`, if that was just one line.
fn last_message(game: &'static GameInfo, record: &Record, turn: u32) -> Result<Option<String>> {
    let before = Replay::of(game, record, Some(turn.saturating_sub(1)))?;
    let message = before.replayer.message_to(0);
    Ok((message.lines().count() == 1).then(|| message.trim_end().into()))
}
