//! Bots that fail, and the commands that show it again.

use super::*;
use crate::scripts::compile_variant;

#[test]
fn a_bot_that_never_starts_is_given_up_and_changes_nothing() {
    let desk = desk();
    desk.write("dead.sh", "echo >>tries; echo boom >&2; exit 1");
    let bots = format!("{TRIO} -vs- libfaulty.so invalid");
    let without = play(&desk, &format!("--seed 1 --games 100 {bots}"));
    let with = play(&desk, &format!("--seed 1 --games 100 --jobs 1 {bots} -vs- dead.sh"));
    assert_eq!(results(&with), results(&without));
    assert_eq!(desk.read("tries").len(), 5);

    let text =
        desk.shell_text(&format!("{TOURNAMENT} libfaulty.so invalid -vs- dead.sh -vs- {TRIO}"));
    expect_words(&text, &["Went on without dead.sh", "boom", "play it again"]);
}

#[test]
fn an_opponent_that_crashes_first_does_not_hide_a_dead_bot() {
    let desk = desk();
    compile_variant(&desk, "rash.so", "#define ON_START abort()");
    desk.write("dead.sh", "exit 1");
    let report = play(&desk, "rash.so -vs- dead.sh -vs- builtin:copycat");
    assert_eq!(column(&report["left_out"], "bot"), ["dead.sh"]);
    assert_eq!(report["pairs"][0]["wins"], json!([10, 0]));

    for (crash, jobs) in [("abort()", 2), ("if (key % 2) abort()", 1), ("if (key % 2) abort()", 3)]
    {
        compile_variant(&desk, "rash.so", &format!("#define ON_START {crash}"));
        let options = format!("--seed 7 --games 20 --jobs {jobs}");
        let bots = "rash.so -vs- builtin:copycat";
        let without = play(&desk, &format!("{options} {bots}"));
        play(&desk, &format!("{options} --db t.db dead.sh -vs- {bots}"));
        let stored = desk.shell_json("showdown merge --json --db copy.db t.db");
        assert_eq!(column(&stored["left_out"], "bot"), ["dead.sh"], "{crash}");
        assert_eq!(stored["pairs"], without["pairs"], "{crash}");
        desk.shell_text("rm t.db copy.db");
    }
}

#[test]
fn a_bot_that_hangs_at_the_start_is_given_up() {
    let desk = desk();
    let line = "--start-time 200ms --json sleep 600 -vs- builtin:copycat";
    let ran = desk.shell(&format!("{TOURNAMENT} --games 1000 {line}")).expect_status(1);
    assert_eq!(column(&ran.json()["left_out"], "bot"), ["sleep 600"]);
    expect_words(&ran.stderr, &["no two bots could play"]);
    desk.expect_no_processes();
}

#[test]
fn a_bot_that_vanishes_midway_keeps_its_results_and_can_come_back() {
    let desk = desk();
    let script = format!("#!/bin/sh\n[ -e gone ] || mv fickle gone\n{}", always("fickle", "shoot"));
    desk.write("fickle", script);
    desk.shell_text("chmod +x fickle");
    let line = "--jobs 1 --db t.db ./fickle -vs- victim.sh -vs- killer.sh";
    let report = play(&desk, line);
    // It forfeits the rest of its first seating, and is found missing at its second.
    assert_eq!(column(&report["left_out"], "bot"), ["./fickle"]);
    assert_eq!((&report["games"], &report["unplayed"]), (&json!(15), &json!(15)));

    desk.shell_text("cp gone fickle");
    let report = play(&desk, line);
    assert_eq!((&report["played"], &report["left_out"]), (&json!(15), &json!([])));
}

#[test]
fn each_fault_comes_with_a_command_that_shows_it_again() {
    let desk = desk();
    desk.write(
        "my bots/it's.sh",
        format!("case $SHOWDOWN_SEED in *3) echo n; exit 3;; esac; {}", always("n", "shoot")),
    );
    desk.write(
        "my bots/t.toml",
        r#"bots = [["it's.sh"], "../libfaulty.so segfault 9", "builtin:copycat"]"#,
    );
    desk.write("field.txt", "A . . . B");
    let generals = "libfaulty.so invalid 4 -vs- builtin:randomizer";
    desk.write("my bots/g.toml", "bots = ['../libfaulty.so invalid 4', 'builtin:randomizer']");
    for (rest, kinds) in [
        ("'my bots/t.toml'", 2),
        ("--game generals --max-turns 9 --map field.txt 'my bots/g.toml'", 1),
        (&format!("--game huaquan {generals}"), 1),
    ] {
        let report = play(&desk, &format!("--seed 2 --games 20 {rest}"));
        let faults = report["faults"].as_array().unwrap();
        assert_eq!(faults.len(), kinds, "{report}");
        for fault in faults {
            let rerun = fault["rerun"].as_str().unwrap().replace("--seed", "--json --seed");
            let again = desk.shell_json(&rerun);
            let mut players = again["players"].as_array().unwrap().iter();
            let culprit = players.find(|player| player["name"] == fault["name"]).unwrap();
            assert_eq!(culprit["faults"][0]["detail"], fault["detail"], "{rerun}");
        }
    }
}
