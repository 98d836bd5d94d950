//! The report of one match.

use super::describe_fault;
use super::style::{DIM, STRONG};
use crate::record::Replay;
use crate::referee::{CutReason, Keys, Seats};
use crate::text;

/// Every fault, or nothing.
pub fn faults(replay: &Replay) -> String {
    let noun = replay.game.facts().turn_noun;
    let of_players = replay.result.players.iter().flat_map(|player| {
        (player.faults.iter()).map(|fault| describe_fault(&player.name, fault, "", noun))
    });
    of_players.collect()
}

/// Who won and why, and the seed.
pub fn verdict(replay: &Replay) -> String {
    let (result, names) = (&replay.result, replay.result.names());
    let listed = |seats: Seats| {
        let names: Vec<_> = seats.iter().map(|seat| names[seat].as_str()).collect();
        names.join(" and ")
    };
    let why = replay.playback.explain(&names).or(replay.cut.map(|cut| match cut.reason {
        CutReason::Forfeit => format!("{} forfeited", listed(cut.losers)),
        CutReason::Timeout => format!("{} ran out of time", listed(cut.losers)),
    }));
    let outcome = match result.winners.iter().count() {
        _ if why.is_none() => "Not over yet".into(),
        0 => "A draw".into(),
        1 => format!("{} wins", listed(result.winners)),
        _ => format!("{} win", listed(result.winners)),
    };
    let keys = replay.keys.map(|Keys { seed, index }| format!("; seed {seed}, index {index}"));
    format!(
        "{STRONG}{outcome}{STRONG:#}{}.\n{DIM}{}{}{DIM:#}\n",
        why.map_or(String::new(), |why| format!(": {why}")),
        text::count(result.turns, replay.game.facts().turn_noun),
        keys.unwrap_or_default(),
    )
}

/// Joins the parts that are not empty, with a blank line between them.
pub fn paragraphs(parts: &[&str]) -> String {
    let parts: Vec<_> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
    parts.join("\n")
}
