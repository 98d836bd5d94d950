//! A referee that is interrupted or killed.

use rustix::process::Signal;
use serde_json::json;
use showdown_tests::{Desk, wait_until};

use crate::scripts::{desk_with, expect_no_faults, expect_words};

/// Loses forty matches in a moment, and in the next waits for ever, deaf to signals and with
/// children.
fn desk_with_stubborn_bot() -> Desk {
    desk_with(
        "echo n; echo >>matches; [ $(wc -l <matches) -le 40 ] && { echo reload; read x; exit; }
         trap '' INT TERM HUP; sleep 600 & (setsid sleep 600 &); touch stuck; sleep 600",
    )
}

const ENDLESS: &str = "showdown bulk 100 --jobs 1 --move-time off";

#[test]
fn ctrl_c_and_sigterm_leave_the_finished_matches_and_no_process() {
    for (signal, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let desk = desk_with_stubborn_bot();
        let run = desk.start(&format!("{ENDLESS} --json --record kept bot.sh -vs- scripted.sh s"));
        desk.wait_for_file("stuck");
        run.signal_group(signal);
        let result = run.finish().expect_status(status).json();
        desk.expect_no_processes();
        expect_no_faults(&result);
        assert_eq!((&result["games"], &result["interrupted"]), (&json!(40), &json!(true)));
        assert_eq!(desk.json_lines("kept").len(), 40);
    }
}

#[test]
fn ctrl_c_prints_the_totals_so_far() {
    let desk = desk_with_stubborn_bot();
    let run = desk.start(&format!("{ENDLESS} bot.sh -vs- scripted.sh s"));
    desk.wait_for_file("stuck");
    run.signal(Signal::INT);
    let report = run.finish().expect_status(130).stdout;
    expect_words(&report, &["Stopped after 40 matches", "a: 0 / b: 40\n"]);
}

#[test]
fn an_interrupted_match_has_no_result() {
    for (command, bots) in [("showdown", "bot.sh -vs- dodger.sh"), ("showdown check", "bot.sh")] {
        let desk = desk_with("echo n; touch stuck; sleep 600");
        let run = desk.start(&format!("{command} --json --move-time off {bots}"));
        desk.wait_for_file("stuck");
        run.signal_group(Signal::INT);
        assert_eq!(run.finish().expect_status(130).stdout, "");
        desk.expect_no_processes();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_killed_referee_even_while_a_plugin_hangs() {
    for signal in [Signal::KILL, Signal::HUP, Signal::INT] {
        let desk = desk_with("sleep 600 & (setsid sleep 600 &); echo n; touch stuck; sleep 600");
        desk.shell_text("mkdir scratch");
        let bots = "bot.sh -vs- libfaulty.so hang";
        let run = desk.start(&format!("env --default-signal TMPDIR=scratch {ENDLESS} {bots}"));
        desk.wait_for_file("stuck");
        assert!(desk.processes().len() >= 5, "a referee, a worker, a bot and two children");
        run.signal_group(signal);
        wait_until("nothing is running", || desk.processes().is_empty());
        assert_eq!(desk.path("scratch").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_worker_killed_from_outside_costs_nobody_a_match() {
    let desk = desk_with("echo n; mkdir once && { sleep 600 & kill -KILL $PPID; }; LOOP");
    let result = desk.shell_json("showdown bulk 3 --jobs 1 --json bot.sh -vs- builtin:copycat");
    expect_no_faults(&result);
    assert_eq!(result["reasons"], json!({"coin": 3}));
    desk.expect_no_processes();
}

#[test]
fn a_bot_that_always_kills_its_worker_ends_the_run_with_an_explanation() {
    let desk = desk_with("kill -KILL $PPID; sleep 600");
    let ran = desk.shell("showdown bulk 3 bot.sh -vs- dodger.sh").expect_status(1);
    expect_words(&ran.stderr, &["keeps killing its worker", "--sandbox"]);
    desk.expect_no_processes();
}
