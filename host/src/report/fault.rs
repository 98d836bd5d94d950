//! A fault in words.

use super::style::{BAD, DIM, HELP};
use crate::referee::Fault;

/// `how_often` follows the kind, as in `crash in 3 matches, first in match 17`.
pub fn describe_fault(name: &str, fault: &Fault, how_often: &str, turn_noun: &str) -> String {
    let when = fault.when(turn_noun);
    let (what, help) = fault.what_and_help();
    let mut lines = format!("{name}: {BAD}{}{BAD:#}{how_often} {when}: {what}\n", fault.kind);
    for line in fault.stderr.lines() {
        lines += &format!("  {DIM}stderr |{DIM:#} {line}\n");
    }
    if let Some(help) = help {
        lines += &format!("  {HELP}help:{HELP:#} {help}\n");
    }
    lines
}
