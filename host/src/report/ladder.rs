//! A ladder in words.

use anyhow::Result;

use showdown_contest::ladder::{
    ChallengeResult, LAST_TITLE_POINTS, Outcome, PastChallenge, Rules, Standings, TITLE_POINTS,
};
use showdown_contest::stats::Score;
use showdown_contest::terms::Terms;
use showdown_core::error::UsageError;
use showdown_core::game::GameInfo;
use showdown_core::replay::Replay;
use showdown_core::style::{DIM, STRONG};
use showdown_core::table::Table;
use showdown_core::text::{self, paragraphs};

const LONGEST_OPTION: usize = 40;

/// The champion, where its code is, and the points.
pub fn summary(standings: &Standings) -> String {
    let code = standings.champion.as_ref().and_then(|champion| champion.code.as_deref());
    summary_with_code(standings, code)
}

/// The same, for a champion whose files are elsewhere.
pub fn summary_with_code(standings: &Standings, code: Option<&str>) -> String {
    paragraphs(&[&champion(standings, code), &points(standings)])
}

pub fn history(standings: &Standings) -> String {
    let Some(last) = standings.challenges.last() else { return String::new() };
    let heading = ["#", "time", "challenger", "owner", "result", "champion", "owner", "seed"];
    let mut table = Table::new(heading, heading.len() - 1);
    for challenge in &standings.challenges {
        let mark = if challenge.seed_chosen == Some(true) { "chosen " } else { "" };
        table.add([
            &challenge.number.to_string(),
            &challenge.time,
            &challenge.challenger.name,
            &challenge.challenger.owner,
            &result(challenge),
            &challenge.champion.name,
            &challenge.champion.owner,
            &format!("{mark}{}", challenge.seed),
        ]);
    }
    if last.record.is_empty() {
        return table.to_string();
    }
    let command = text::printable_command(&["showdown", "replay", &last.record]);
    format!("{table}{DIM}Each has a record, as in:{DIM:#} {command}\n")
}

pub fn result(challenge: &PastChallenge) -> String {
    let (outcome, Score { wins, losses, draws }) = (challenge.outcome, challenge.score);
    match challenge.reason.as_str() {
        _ if challenge.score.games() > 1 => {
            let drawn = if draws > 0 { format!(", {draws} drawn") } else { String::new() };
            format!("{outcome} ({wins} to {losses}{drawn})")
        }
        "draw" => outcome.to_string(),
        reason => format!("{outcome} ({reason})"),
    }
}

/// How the matches went, and what came of them.
pub fn challenge(game: &'static GameInfo, result: &ChallengeResult, owner: &str) -> Result<String> {
    let entry = entry(&result.name, owner, result.outcome());
    Ok(match result.records.first() {
        None => entry,
        Some(record) if result.score.games() == 1 => {
            let replay = Replay::of(game, record, None)?;
            let review = replay.replayer.review(&replay.result.names());
            paragraphs(&[&review, &replay.describe_faults(), &replay.describe_verdict(), &entry])
        }
        Some(record) => {
            let (names, Score { wins, losses, draws }) = (record.result.names(), result.score);
            let mut faults = String::new();
            for (seat, name) in result.tally.seats.iter().zip(&names) {
                for fault in seat.faults.values() {
                    let (matches, first) = (text::count(fault.count, "match"), fault.first_index);
                    let how_often = format!(" in {matches}, first in match {first}");
                    faults += &fault.first.describe(name, &how_often, game.turn_noun);
                }
            }
            let score = format!(
                "Against {}, {} won {wins}, lost {losses} and drew {draws}.\n{DIM}{}; seed {}{DIM:#}\n",
                names[0],
                names[1],
                text::count(result.score.games(), "match"),
                record.result.seed,
            );
            paragraphs(&[&faults, &score, &entry])
        }
    })
}

pub fn interruption(is_try_spent: bool) -> &'static str {
    if is_try_spent {
        "Interrupted, which uses a try on a locked ladder; nothing else has changed\n"
    } else {
        "Interrupted, and the ladder stays as it is\n"
    }
}

/// `settled` is what the ladder has instead.
pub fn conflict(option: &str, settled: &str) -> UsageError {
    UsageError::new(
        format!("{option} differs from the ladder's: {settled}"),
        "leave it out, or begin another ladder with a new --db",
    )
}

/// Whoever adds a limit may believe that it protects them from the champion.
pub fn warn_of_added_limits(own: &Terms, ladder: &Terms) {
    let limits = [
        ("--sandbox", own.sandbox != ladder.sandbox),
        ("--memory", own.memory != ladder.memory),
        ("--restart", own.restart.is_some() && ladder.restart.is_none()),
    ];
    for (option, _) in limits.into_iter().filter(|&(_, is_added)| is_added) {
        super::warn(&format!("the ladder has no {option}, so it binds only the challenger"));
    }
}

/// What came of the entry of the bot `name`. `outcome` is `None` for the first.
pub fn entry(name: &str, owner: &str, outcome: Option<Outcome>) -> String {
    headline(&match outcome {
        None => format!("{name} is the first champion"),
        Some(Outcome::Won) => {
            format!("{name} takes the title, and {owner} earns {TITLE_POINTS} points")
        }
        Some(Outcome::Lost | Outcome::Drew) => "The champion keeps the title".into(),
    })
}

pub fn award(owner: &str, points: i32) -> String {
    let verb = if points < 0 { "loses" } else { "gets" };
    headline(&format!("{owner} {verb} {}", text::count(points.unsigned_abs(), "point")))
}

pub fn closing(standings: &Standings, was_open: bool) -> String {
    headline(&match &standings.champion {
        _ if !was_open => "The ladder was closed already".into(),
        None => "The ladder is closed, with no champion".into(),
        Some(champion) => {
            let owner = &champion.who.owner;
            format!("The ladder is closed, and {owner} earns {LAST_TITLE_POINTS} points")
        }
    })
}

fn headline(sentence: &str) -> String {
    format!("{STRONG}{sentence}.{STRONG:#}\n")
}

fn champion(standings: &Standings, code: Option<&str>) -> String {
    let mut lines = Vec::new();
    if let Some(champion) = &standings.champion {
        let (name, owner) = (&champion.who.name, &champion.who.owner);
        lines.push(("Champion", format!("{STRONG}{name}{STRONG:#}, owned by {owner}")));
        let code = code.unwrap_or("none but its command");
        lines.push(("Code", text::printable(code)));
        lines.push(("Command", text::printable_command(&champion.command)));
    } else {
        lines.push(("Champion", "none".into()));
    }
    if let Some(settled) = &standings.terms {
        lines.push(("Game", terms(&settled.matches)));
        lines.extend((settled.rules != Rules::default()).then(|| ("Rules", rules(settled.rules))));
    }
    lines.push(("Ladder", if standings.closed { "closed" } else { "open" }.into()));
    lines.iter().map(|(label, line)| format!("{DIM}{label:<10}{DIM:#}{line}\n")).collect()
}

pub fn terms(terms: &Terms) -> String {
    let mut line = terms.game.clone();
    for (name, value) in terms.shown_options() {
        let option = value.map_or(name.clone(), |value| format!("{name} {value}"));
        line += &format!(", {}", text::shorten(&option, LONGEST_OPTION));
    }
    line += &format!(", move time {}, start time {}", terms.move_time, terms.start_time);
    line.extend(terms.memory.as_ref().map(|size| format!(", memory {size}")));
    line.extend(terms.sandbox.then_some(", in the sandbox"));
    line.extend(
        terms
            .restart
            .map(|is_on| if is_on { ", restarted for each match" } else { ", with --no-restart" }),
    );
    line
}

pub fn rules(Rules { locked, games, tries }: Rules) -> String {
    let lock = if locked { "locked" } else { "not locked" };
    let tries = match tries {
        None => "any number of tries".into(),
        Some(1) => "1 try".into(),
        Some(tries) => format!("{tries} tries"),
    };
    format!("{lock}, {} a challenge, {tries} against each champion", text::count(games, "match"))
}

fn points(standings: &Standings) -> String {
    if standings.points.is_empty() {
        return String::new();
    }
    let tries_left = standings.tries_left.as_ref().filter(|_| !standings.closed);
    let heading = ["owner", "points"].into_iter().chain(tries_left.map(|_| "tries left"));
    let mut table = Table::new(heading, 1);
    for (owner, points) in &standings.points {
        let has_title = standings.champion.as_ref().is_some_and(|it| it.who.owner == *owner);
        let tries = tries_left.filter(|_| !has_title).and_then(|tries_left| tries_left.get(owner));
        table.add([owner.clone(), points.to_string()].into_iter().chain(tries.map(u32::to_string)));
    }
    table.to_string()
}
