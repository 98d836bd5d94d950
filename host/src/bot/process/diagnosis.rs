//! Puts a process bot's fault into words, with a hint where the cause is a usual one.

use std::process::ExitStatus;
use std::time::Duration;

use super::LINE_LIMIT;
use super::link::Link;
use crate::referee::{Evidence, Stopwatch};
use crate::text::quote;

const FLUSH: &str =
    "flush stdout after each line (Python: print(..., flush=True); C: fflush(stdout))";

/// A bot gave no line in time. `turn` is 0 when the line was to be its name.
pub fn silence(link: &Link, watch: &Stopwatch, limit: Option<Duration>, turn: u32) -> Evidence {
    let (due, option) = match turn {
        0 => ("name", "--start-time"),
        _ => ("answer", "--move-time"),
    };
    let limit = humantime::format_duration(limit.unwrap_or_default());
    let what = format!("no {due} within {limit}");
    let unfinished = link.unfinished_line();
    if !unfinished.is_empty() {
        return Evidence::new(format!("{what}, only {} with no newline", quote(&unfinished)))
            .help("end each line with a newline, and print prompts to stderr");
    }
    Evidence::new(what).help(if link.has_closed_stdout() {
        "it closed its stdout but kept running".into()
    } else if watch.was_runnable() {
        format!("it was still computing; look for an endless loop, or raise {option}")
    } else {
        match turn {
            0 => format!("print the name before reading anything, and {FLUSH}"),
            1 => format!("the bot moves first, so print a move before reading; and {FLUSH}"),
            _ => format!("it was asleep or reading; read one line for each move, and {FLUSH}"),
        }
    })
}

/// A bot that forgets its name has its first move taken for one, and then waits for the reply.
pub fn forgotten_name(evidence: Evidence) -> Evidence {
    evidence.help("its first line was a move and was taken for its name; print a name first")
}

pub fn ending(status: ExitStatus, turn: u32) -> Evidence {
    let mut evidence = Evidence::ending(status);
    if turn == 0 {
        evidence.what += " before giving its name";
    }
    match status.code() {
        Some(0) if turn > 0 => evidence.help("keep playing in a loop until stdin closes"),
        Some(126 | 127) => evidence.help("a shell could not find or start a command"),
        _ => evidence,
    }
}

pub fn flood() -> Evidence {
    Evidence::new(format!("a line of over {} KiB", LINE_LIMIT / 1024))
        .help("end each line with a newline, and print debug text to stderr")
}

pub fn invalid(line: &str, help: String) -> Evidence {
    match line {
        "" => Evidence::new("an empty line is no move").help("print one newline after each move"),
        _ => Evidence::new(format!("{} is no move", quote(line))).help(help),
    }
}
