//! `showdown ladder`. In the duel, a bot that shoots beats one that reloads.

mod champion;
mod rules;
mod storage;

use std::fs;

use serde_json::{Value, json};
use showdown_tests::{Desk, Ran};

const CHALLENGE: &str = "showdown ladder challenge --db l.db";
const PATIENT: &str = "--move-time off --start-time off";

/// A script that gives `name` and then the same move for ever.
fn always(name: &str, command: &str) -> String {
    format!("echo {name}; while echo {command}; do read x || exit; done\n")
}

/// A desk with `victim.sh` and `killer.sh`.
fn desk() -> Desk {
    let desk = Desk::stocked();
    desk.write("victim.sh", always("victim", "reload"));
    desk.write("killer.sh", always("killer", "shoot"));
    desk
}

/// A desk with a ladder on which Ann's bot `words` is the champion.
#[track_caller]
fn crown(desk: &Desk, words: &str) -> Value {
    challenge(desk, &format!("Ann {PATIENT} {words}"))
}

/// `rest` begins with the owner.
fn attempt(desk: &Desk, rest: &str) -> Ran {
    desk.shell(&format!("{CHALLENGE} --json --owner {rest}"))
}

#[track_caller]
fn challenge(desk: &Desk, rest: &str) -> Value {
    attempt(desk, rest).expect_status(0).json()
}

#[track_caller]
fn ladder(desk: &Desk, command: &str) -> Value {
    desk.shell_json(&format!("showdown ladder {command} --db l.db --json"))
}

fn outcomes(state: &Value) -> Vec<&str> {
    let challenges = state["challenges"].as_array().unwrap();
    challenges.iter().map(|challenge| challenge["outcome"].as_str().unwrap()).collect()
}

#[track_caller]
fn replay(desk: &Desk, challenge: &Value) -> Value {
    desk.json(&["replay", challenge["record"].as_str().unwrap(), "--json"])
}

#[track_caller]
fn code(state: &Value, name: &str) -> String {
    fs::read_to_string(format!("{}/{name}", state["champion"]["code"].as_str().unwrap())).unwrap()
}

/// The champion is the bot `killer`, and wins without a fault.
#[track_caller]
fn assert_killer_defends(desk: &Desk) {
    let state = challenge(desk, "Zed victim.sh");
    let replayed = replay(desk, state["challenges"].as_array().unwrap().last().unwrap());
    assert_eq!(replayed["winners"], json!([0]), "{replayed}");
    assert_eq!(replayed["players"][0]["name"], "killer");
    assert_eq!(replayed["players"][0]["faults"], json!([]));
}
