//! The file: commands at once, kills, other files and old versions.

use rustix::process::Signal;
use showdown_tests::fixture;

use super::*;

/// Writes a killer that says when its match has begun, and then waits for the file `go`.
fn write_dawdler(desk: &Desk) {
    let (begun, go) = (desk.path("begun"), desk.path("go"));
    let wait = format!("touch {begun:?}; until [ -e {go:?} ]; do sleep 0.05; done");
    desk.write("dawdler.sh", format!("{wait}; {}", always("dawdler", "shoot")));
}

#[test]
fn challenges_are_taken_in_turn_and_show_works_meanwhile() {
    let desk = desk();
    write_dawdler(&desk);
    let before = crown(&desk, "victim.sh");
    let first = desk.start(&format!("{CHALLENGE} --owner Bob dawdler.sh"));
    desk.wait_for_file("begun");
    let waiting = |owner: &str| {
        let running = desk.start(&format!("{CHALLENGE} --owner {owner} victim.sh 2>{owner}"));
        let has_said_so =
            || fs::read_to_string(desk.path(owner)).is_ok_and(|it| it.contains("Waiting"));
        showdown_tests::wait_until("it waits for its turn", has_said_so);
        running
    };
    let (second, own, impatient) = (waiting("Cy"), waiting("bob"), waiting("Di"));
    impatient.signal_group(Signal::INT);
    impatient.finish().expect_status(130);
    assert_eq!(ladder(&desk, "show"), before);

    desk.write("go", "");
    first.finish().expect_status(0);
    second.finish().expect_status(0);
    own.finish().expect_status(1);
    let state = ladder(&desk, "show");
    assert_eq!(outcomes(&state), ["won", "lost"]);
    assert_eq!(state["challenges"][1]["champion"], json!({"owner": "Bob", "name": "dawdler"}));
}

#[test]
fn of_several_first_bots_at_once_only_one_is_first() {
    let desk = desk();
    let start = |owner| desk.start(&format!("{CHALLENGE} {PATIENT} --owner {owner} killer.sh"));
    for running in ["a", "b", "c", "d"].map(start) {
        running.finish().expect_status(0);
    }
    assert_eq!(outcomes(&ladder(&desk, "show")).len(), 3);
}

#[test]
fn a_signal_during_a_match_changes_nothing() {
    let desk = desk();
    write_dawdler(&desk);
    let before = crown(&desk, "victim.sh");
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let running = desk.start(&format!("{CHALLENGE} --owner Bob dawdler.sh"));
        desk.wait_for_file("begun");
        running.signal(signal);
        assert_eq!(running.finish().status, status);
        showdown_tests::wait_until("no bot is left", || desk.processes().is_empty());
        assert_eq!(ladder(&desk, "show"), before);
        fs::remove_file(desk.path("begun")).unwrap();
    }
    assert_eq!(outcomes(&challenge(&desk, "Bob killer.sh")), ["won"]);
    assert_eq!(desk.shell_text("ls l.db.files/ring"), "");
}

#[test]
fn a_kill_at_any_moment_leaves_the_ladder_whole() {
    let desk = desk();
    ladder(&desk, "award --owner Ann --points 0");
    for round in 0..25 {
        let running = desk.start(&format!("{CHALLENGE} --owner {round} builtin:randomizer"));
        std::thread::sleep(std::time::Duration::from_millis(2 * round));
        running.signal(Signal::KILL);
        running.finish();

        let state = ladder(&desk, "show");
        let challenges = state["challenges"].as_array().unwrap();
        let wins: Vec<_> = challenges.iter().filter(|it| it["outcome"] == "won").collect();
        let points = state["points"].as_object().unwrap().values().map(|it| it.as_u64().unwrap());
        assert_eq!(points.sum::<u64>(), 20 * wins.len() as u64);
        if let Some(last) = wins.last() {
            assert_eq!(state["champion"]["owner"], last["challenger"]["owner"]);
        }
    }
    challenge(&desk, "Bob builtin:randomizer");
}

#[test]
fn a_file_that_is_no_ladder_is_refused_and_left_untouched() {
    let desk = desk();
    let ladder = fs::read(fixture("ladder/v1.db")).unwrap();
    let patched = |at: usize, byte| [&ladder[..at], &[byte], &ladder[at + 1..]].concat();
    let sql = "pragma journal_mode = wal; create table t(x)";
    desk.shell_text(&format!(
        "python3 -c 'import sqlite3; sqlite3.connect(\"x\").executescript(\"{sql}\")'"
    ));
    for (content, cause, remedy) in [
        (b"\n".to_vec(), "is not a ladder", "untouched"),
        (b"my notes\n".repeat(100), "is not a ladder", "untouched"),
        (fs::read(desk.path("x")).unwrap(), "is not a ladder", "untouched"),
        (patched(63, 2), "version 2", "newer"),
        (ladder[..ladder.len() / 2].to_vec(), "cannot use the ladder", "damaged"),
    ] {
        desk.write("l.db", &content);
        for command in ["show", "close", "award --owner a --points 1"] {
            desk.shell(&format!("showdown ladder {command} --db l.db"))
                .expect_refusal(cause, remedy);
        }
        attempt(&desk, "Ann victim.sh").expect_refusal(cause, remedy);
        assert!(fs::read(desk.path("l.db")).unwrap() == content, "{cause}");
        assert_eq!(desk.shell_text("ls -d l.db*"), "l.db\n");
    }
    for command in ["show --db missing", "close --db missing", "show --db ."] {
        desk.shell(&format!("showdown ladder {command}")).expect_refusal("cannot use", "--db");
    }
    assert!(!desk.path("missing").exists());
}

#[test]
fn a_ladder_of_version_1_opens_whole_and_plays_on() {
    let desk = desk();
    fs::copy(fixture("ladder/v1.db"), desk.path("l.db")).unwrap();
    let state = ladder(&desk, "show");
    assert_eq!(state["points"], json!({"王小明": 20, "Ann": 5}));
    assert_eq!(state["champion"]["command"], json!(["./team", "shoot"]));
    assert_eq!(code(&state, "team/bot.sh"), format!("#!/bin/sh\n{}", always("killer", "$1")));
    let terms = json!({"game": "showdown", "options": {}, "start_time": "1m", "move_time": "30s",
        "memory": null, "sandbox": false});
    assert_eq!(state["terms"], terms);
    for (number, seed, winner) in [(0, 7, 1), (1, 8, 0)] {
        let replayed = replay(&desk, &state["challenges"][number]);
        assert_eq!((&replayed["seed"], &replayed["winners"]), (&json!(seed), &json!([winner])));
    }
    assert_killer_defends(&desk);
    assert_eq!(ladder(&desk, "close")["points"]["王小明"], 220);
}
