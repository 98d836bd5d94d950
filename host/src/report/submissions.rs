//! What the intake made of submissions, for a terminal.

use showdown_contest::intake::Details;
use showdown_contest::tournament::LeftOut;
use showdown_contest::tournament::roster::Skipped;
use showdown_core::style::NOTABLE;
use showdown_core::table::Table;
use showdown_core::text;

/// Long enough to tell students apart, since the table has nothing else that does.
const LONGEST_ID: usize = 64;

/// A row for each bot in which a program was found, and one for each note on it.
pub fn taken_as<'a>(bots: impl Iterator<Item = (&'a str, &'a Details)>) -> String {
    let mut table = Table::new(["submission", "taken to be"], 2);
    let mut bots = bots.filter(|(_, details)| !details.taken_as.is_empty()).peekable();
    if bots.peek().is_none() {
        return String::new();
    }
    for (bot, details) in bots {
        table.add([&text::shorten(bot, LONGEST_ID), &details.taken_as]);
        details.notes.iter().for_each(|note| table.add(["", &format!("  {note}")]));
    }
    table.to_string()
}

pub fn left_out(LeftOut { bot, reason }: &LeftOut) -> String {
    format!("{NOTABLE}Went on without{NOTABLE:#} {bot}: {}\n", reason.replace('\n', "\n  "))
}

pub fn skipped(Skipped { file, reason }: &Skipped) -> String {
    format!("{NOTABLE}skipped{NOTABLE:#} {file}: {reason}\n")
}
