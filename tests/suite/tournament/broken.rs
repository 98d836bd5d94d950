//! Bots that fail, and the commands that show it again.

use super::*;
use crate::scripts::compile_variant;

#[test]
fn a_bot_that_never_starts_is_given_up_and_changes_nothing() {
    let dir = dir();
    dir.write("dead.sh", "echo >>tries; echo boom >&2; exit 1");
    let bots = format!("{TRIO} -vs- libfaulty.so invalid");
    let without = play(&dir, &format!("--seed 1 --games 100 {bots}"));
    let with = play(&dir, &format!("--seed 1 --games 100 --jobs 1 {bots} -vs- dead.sh"));
    assert_eq!(results(&with), results(&without));
    assert_eq!(dir.read("tries").len(), 5);

    let text =
        dir.shell_text(&format!("{TOURNAMENT} libfaulty.so invalid -vs- dead.sh -vs- {TRIO}"));
    expect_words(&text, &["Went on without dead.sh", "boom", "play it again"]);
}

#[test]
fn an_opponent_that_crashes_first_does_not_hide_a_dead_bot() {
    let dir = dir();
    compile_variant(&dir, "aborts.so", "#define ON_START abort()");
    dir.write("dead.sh", "exit 1");
    let report = play(&dir, "aborts.so -vs- dead.sh -vs- builtin:copycat");
    assert_eq!(column(&report["left_out"], "bot"), ["dead.sh"]);
    assert_eq!(report["pairs"][0]["wins"], json!([10, 0]));

    for (crash, jobs) in [("abort()", 2), ("if (key % 2) abort()", 1), ("if (key % 2) abort()", 3)]
    {
        compile_variant(&dir, "aborts.so", &format!("#define ON_START {crash}"));
        let options = format!("--seed 7 --games 20 --jobs {jobs}");
        let bots = "aborts.so -vs- builtin:copycat";
        let without = play(&dir, &format!("{options} {bots}"));
        play(&dir, &format!("{options} --db t.db dead.sh -vs- {bots}"));
        let stored = dir.shell_json("showdown merge --json --db copy.db t.db");
        assert_eq!(column(&stored["left_out"], "bot"), ["dead.sh"], "{crash}");
        assert_eq!(stored["pairs"], without["pairs"], "{crash}");
        dir.shell_text("rm t.db copy.db");
    }
}

#[test]
fn a_bot_that_hangs_at_the_start_is_given_up() {
    let dir = dir();
    let line = "--start-time 200ms --json sleep 600 -vs- builtin:copycat";
    let output = dir.shell(&format!("{TOURNAMENT} --games 1000 {line}")).expect_status(1);
    assert_eq!(column(&output.json()["left_out"], "bot"), ["sleep 600"]);
    expect_words(&output.stderr, &["no two bots could play"]);
    dir.expect_no_processes();
}

#[test]
fn a_bot_that_vanishes_midway_keeps_its_results_and_can_come_back() {
    vanish_and_come_back("", "./fickle");
    vanish_and_come_back("", "sh fickle");
}

#[test]
#[cfg(target_os = "linux")]
fn so_does_one_that_a_launcher_starts() {
    vanish_and_come_back("--memory 256M", "./fickle");
}

fn vanish_and_come_back(options: &str, bot: &str) {
    let dir = dir();
    let script = format!("#!/bin/sh\n[ -e gone ] || mv fickle gone\n{}", always("fickle", "shoot"));
    dir.write("fickle", script);
    dir.shell_text("chmod +x fickle");
    let line = &format!("{options} --jobs 1 --db t.db {bot} -vs- victim.sh -vs- killer.sh");
    let report = play(&dir, line);
    // It forfeits the rest of its first seating, and is found missing at its second.
    assert_eq!(column(&report["left_out"], "bot"), [bot]);
    assert_eq!((&report["games"], &report["unplayed"]), (&json!(15), &json!(15)));

    dir.shell_text("cp gone fickle");
    let report = play(&dir, line);
    assert_eq!((&report["played"], &report["left_out"]), (&json!(15), &json!([])));
}

#[test]
fn a_plugin_loses_nothing_when_the_referees_copy_of_it_is_deleted() {
    let dir = dir();
    dir.write("cleaner.sh", format!("rm -rf tmp/*/plugin-*; {}", always("cleaner", "shoot")));
    let bots = "libcopycat.so -vs- cleaner.sh -vs- victim.sh";
    let line = format!("mkdir tmp; TMPDIR=tmp {TOURNAMENT} --json --jobs 1 {bots}");
    let output = dir.shell(&line).expect_status(1);
    expect_words(&output.stderr, &["copy of `libcopycat.so` has been deleted", "TMPDIR"]);
    assert_eq!(output.json()["faults"], json!([]));
}

#[test]
fn each_fault_comes_with_a_command_that_shows_it_again() {
    let dir = dir();
    dir.write(
        "my bots/it's.sh",
        format!("case $SHOWDOWN_SEED in *3) echo n; exit 3;; esac; {}", always("n", "shoot")),
    );
    dir.write(
        "my bots/t.toml",
        r#"bots = [["it's.sh"], "../libfaulty.so segfault 9", "builtin:copycat"]"#,
    );
    dir.write("field.txt", "A . . . B");
    let generals = "libfaulty.so invalid 4 -vs- builtin:randomizer";
    dir.write("my bots/g.toml", "bots = ['../libfaulty.so invalid 4', 'builtin:randomizer']");
    for (rest, kinds) in [
        ("'my bots/t.toml'", 2),
        ("--game generals --max-turns 9 --map field.txt 'my bots/g.toml'", 1),
        (&format!("--game huaquan {generals}"), 1),
    ] {
        let report = play(&dir, &format!("--seed 2 --games 20 {rest}"));
        let faults = report["faults"].as_array().unwrap();
        assert_eq!(faults.len(), kinds, "{report}");
        for fault in faults {
            let rerun = fault["rerun"].as_str().unwrap().replace("--seed", "--json --seed");
            let again = dir.shell_json(&rerun);
            let mut players = again["players"].as_array().unwrap().iter();
            let culprit = players.find(|player| player["name"] == fault["name"]).unwrap();
            assert_eq!(culprit["faults"][0]["detail"], fault["detail"], "{rerun}");
        }
    }
}
