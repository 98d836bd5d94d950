//! The case of `showdown check` that only a persistent process has.

use std::ops::ControlFlow;

use anyhow::Result;
use serde::Serialize;
use showdown_core::fault::FaultKind;
use showdown_core::protocol::{NEW_MATCH, READY};
use showdown_core::record::Record;
use showdown_runner::config::MatchConfig;
use showdown_runner::tally::SeatTally;

use crate::app::App;
use crate::cli::settings::Settings;

pub const CASE: &str = "further matches in the same process";

const UNSURE: &str = "Its moves differ from run to run, so nothing shows whether it forgets its last \
    match. Seed its random generator with SHOWDOWN_SEED, and with the key of each `new_match`.";

const ONLY_WHEN_KEPT: &str = "It has no fault when it is started afresh for each match. So after \
    `new_match KEY` and `ready KEY`, it does not go on as a new process would.";

#[derive(Serialize)]
pub struct Finding {
    kind: String,
    turn: u32,
    pub detail: String,
    drill: &'static str,
}

pub enum Persistence {
    Forgets,
    Unsure(&'static str),
    Fails(Finding),
}

/// `bot` and `moves` are what came of the game's cases, which one process has played. A bot that
/// forgets makes the same moves when it is started afresh for each.
pub fn run(
    app: &App,
    settings: &Settings,
    config: &MatchConfig,
    bot: &SeatTally,
    moves: &[String],
) -> Result<Persistence> {
    let fails =
        |kind, detail| Ok(Persistence::Fails(Finding { kind, turn: 0, detail, drill: CASE }));
    if let Some(why) = &bot.start_ups.failure_to_resume {
        let help = format!(
            "`{NEW_MATCH} KEY` can come in place of any line; print `{READY} KEY`, and begin again as a new process would"
        );
        return fails(FaultKind::NoName.to_string(), format!("{why}\nhelp: {help}"));
    }
    let play = || -> Result<Vec<String>> {
        Ok(play_afresh(app, settings, config)?.into_iter().map(|record| record.moves).collect())
    };
    let afresh = play()?;
    let Some(case) = afresh.iter().zip(moves).position(|(afresh, kept)| afresh != kept) else {
        return Ok(Persistence::Forgets);
    };
    if case == 0 || play()? != afresh {
        return Ok(Persistence::Unsure(UNSURE));
    }
    let help = format!(
        "on `{NEW_MATCH} KEY`, reset all that it has kept, and seed its random generator with KEY"
    );
    fails(
        "state".into(),
        format!(
            "it does not forget: in match {} it moves otherwise than a new process does\nhelp: {help}",
            case + 1
        ),
    )
}

/// Advice for a bot with faults, if they come only from its having played an earlier case.
pub fn explain_faults(
    app: &App,
    settings: &Settings,
    config: &MatchConfig,
    bot: &SeatTally,
) -> Result<Option<&'static str>> {
    if bot.faults.values().any(|fault| fault.first_index == 0) {
        return Ok(None);
    }
    let afresh = play_afresh(app, settings, config)?;
    let is_sound = afresh.iter().all(|record| record.result.players[0].faults.is_empty());
    Ok(is_sound.then_some(ONLY_WHEN_KEPT))
}

/// Plays the game's cases with a new process for each.
fn play_afresh(app: &App, settings: &Settings, config: &MatchConfig) -> Result<Vec<Record>> {
    let (game, mut config, mut records) = (settings.game()?, config.clone(), Vec::new());
    (config.policy.restart, config.capture) = (Some(true), Default::default());
    settings.run(app, game, &config, 0..game.info.check_cases.len() as u64).play(|block| {
        records.extend(block.records);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(records)
}
