//! `--update`, and reading a tournament while it is played.

use rustix::process::Signal;
use showdown_tests::{fixture, wait_until};

use super::*;

const STOCK: [&str; 6] = ["randomizer", "copycat", "shuffler", "nash", "hunter", "randomizer B"];

fn hand_in(dir: &TestDir, student: usize, bot: &str) {
    let path = format!("class/s{student}_{student}_assignsubmission_file_/bot.toml");
    dir.write(&path, format!("command = 'builtin:{bot}'"));
}

fn class() -> TestDir {
    let dir = dir();
    STOCK.iter().enumerate().for_each(|(student, bot)| hand_in(&dir, student, bot));
    dir
}

#[test]
fn an_update_plays_only_what_is_void_and_ends_as_a_fresh_run() {
    let dir = class();
    play(&dir, "--seed 5 --db t.db class");
    hand_in(&dir, 1, "nash Second");
    hand_in(&dir, 6, "copycat");
    dir.shell_text("rm -r class/s2_*");
    let refused = dir.shell(&format!("{TOURNAMENT} --db t.db class"));
    refused.expect_usage_error("`s1` has changed", "--update");

    let updated = play(&dir, "--db t.db --update class");
    assert_eq!(updated["update"], json!({"added": ["s6"], "changed": ["s1"], "withdrawn": ["s2"]}));
    // Of the 15 pairs of six bots, 6 are among the four that are as they were.
    assert_eq!(updated["played"], (15 - 6) * 10);
    assert_eq!(results(&updated), results(&play(&dir, "--seed 5 class")));
    assert_eq!(results(&dir.shell_json("showdown merge --json --db t.db")), results(&updated));

    // A resubmission that cannot play takes the old version's results with it.
    hand_in(&dir, 1, "no-such-bot");
    let updated = play(&dir, "--db t.db --update --with builtin:hunter class");
    assert_eq!((&updated["played"], column(&updated["left_out"], "bot")), (&json!(50), vec!["s1"]));
    assert_eq!(results(&updated), results(&play(&dir, "--seed 5 --with builtin:hunter class")));
}

#[test]
fn a_swiss_and_a_gauntlet_end_as_a_fresh_run_too() {
    for format in ["swiss", "gauntlet"] {
        let (dir, mut saved) = (class(), 0);
        let line = format!("--seed 3 --format {format}");
        play(&dir, &format!("{line} --db t.db class"));
        let steps: [&dyn Fn(); 4] = [
            &|| hand_in(&dir, 3, "shuffler"),
            &|| hand_in(&dir, 7, "hunter"),
            &|| drop(dir.shell_text("rm -r class/s0_*")),
            &|| drop(dir.shell_text("rm -r class/s[45]_*")),
        ];
        for step in steps {
            step();
            let updated = play(&dir, &format!("{line} --db t.db --update class"));
            let fresh = play(&dir, &format!("{line} class"));
            assert_eq!(results(&updated), results(&fresh), "{format}");
            assert_eq!(dir.shell_json("showdown merge --json --db t.db")["pairs"], fresh["pairs"]);
            saved += fresh["played"].as_u64().unwrap() - updated["played"].as_u64().unwrap();
        }
        assert!(saved >= 50, "{format} kept only {saved} matches");
    }
}

#[test]
fn clutter_and_a_new_download_are_no_change() {
    let dir = class();
    dir.write("class/team/bot.toml", "command = 'builtin:nash'");
    let first = play(&dir, "--db t.db class");
    for folder in ["class", "class/team", "class/s0_0_assignsubmission_file_"] {
        for name in [".DS_Store", "._bot.toml", "Thumbs.db", "__MACOSX/x", ".git/HEAD", "bot.toml~"]
        {
            dir.write(&format!("{folder}/{name}"), "clutter");
        }
    }
    dir.shell_text("touch -d yesterday class/*/bot.toml && chmod +x class/s1_*/bot.toml");
    let second = play(&dir, "--db t.db class");
    assert_eq!((results(&second), &second["played"]), (results(&first), &json!(0)));
    assert_eq!(second["skipped"], json!([]));
}

#[test]
fn a_stored_class_goes_on_as_it_began() {
    let dir = dir();
    dir.write("class/ann.sh", always("ann", "shoot"));
    dir.write("class/bob/bot.sh", always("bob", "reload"));
    dir.write("class/team/bot.toml", "command = 'builtin:nash'");
    dir.write("class/team/.DS_Store", "clutter");
    for file in ["v1-before-intake.db", "v1-intake.db"] {
        fs::copy(fixture(&format!("tournament/{file}")), dir.path(file)).unwrap();
    }
    let with_intake = play(&dir, "--games 4 --db v1-intake.db class");
    assert_eq!((&with_intake["games"], &with_intake["played"]), (&json!(12), &json!(0)));

    let before = play(&dir, "--games 4 --db v1-before-intake.db class");
    assert_eq!((&before["games"], &before["played"]), (&json!(4), &json!(0)));
    assert_eq!(column(&before["skipped"], "file"), ["bob"]);
    let updated = play(&dir, "--games 4 --db v1-before-intake.db --update class");
    assert_eq!((results(&updated), &updated["played"]), (results(&with_intake), &json!(8)));
}

#[test]
fn an_update_keeps_the_terms_and_refuses_another_class() {
    let dir = class();
    let first = play(&dir, "--db t.db class");
    for (rest, cause, remedy) in [
        ("--update class", "no stored tournament", "--db"),
        ("--db t.db --update --games 2 class", "--games has changed", "new --db"),
        ("--db t.db --update --seed 1 class", "--seed has changed", "new --db"),
        (&format!("--db t.db --update {TRIO}"), "would void every match", "path"),
        ("--db t.db --with ./nope class", "./nope", "path"),
    ] {
        dir.shell(&format!("{TOURNAMENT} {rest}")).expect_usage_error(cause, remedy);
    }
    assert_eq!(results(&dir.shell_json("showdown merge --json --db t.db")), results(&first));

    play(&dir, "--db with.db --with builtin:nash class");
    dir.write("other/bot.sh", always("other", "shoot"));
    dir.shell(&format!("{TOURNAMENT} --db with.db --with builtin:nash --update other"))
        .expect_usage_error("would void every match", "path");
}

#[test]
fn a_swiss_that_was_interrupted_is_not_final() {
    let dir = dir();
    let waits = "touch blocked; until [ -e go ]; do sleep 0.02; done";
    dir.write("waits.sh", format!("{waits}; {}", always("waits", "shoot")));
    let line =
        "--seed 1 --format swiss --db t.db --start-time off killer.sh -vs- victim.sh -vs- waits.sh";
    let run = dir.start(&format!("{TOURNAMENT} {line}"));
    dir.wait_for_file("blocked");
    run.signal(Signal::INT);
    run.finish().expect_status(130);
    let warnings = || dir.shell("showdown merge --db t.db --grades g.csv").expect_status(0).stderr;
    expect_words(&warnings(), &["g.csv is not final", "finish its rounds"]);

    dir.shell_text("cp t.db begun.db");

    dir.write("go", "");
    assert_eq!(play(&dir, line)["finished"], true);
    assert_eq!(warnings(), "");
    let merge = |files| dir.shell_json(&format!("showdown merge --json --db {files}"));
    play(&dir, &line.replace("--db t.db", "--rounds 1 --db short.db"));
    assert_eq!(merge("short.db begun.db")["finished"], false);
    assert_eq!(merge("short.db t.db")["finished"], true);
}

#[test]
#[cfg(target_os = "linux")]
fn the_standings_can_be_read_while_a_run_goes_on() {
    let dir = dir();
    let waits = "touch blocked; until [ -e go ]; do sleep 0.02; done";
    dir.write("waits.sh", format!("{waits}; {}", always("waits", "shoot")));
    let line = "--db t.db --jobs 1 --start-time off killer.sh -vs- victim.sh -vs- waits.sh";
    let mut runs = [0, 1].map(|_| dir.start(&format!("{TOURNAMENT} --json {line}")));
    dir.wait_for_file("blocked");
    let read = || dir.shell("showdown merge --json --db t.db").expect_status(0);
    wait_until("the first pairing is stored", || read().json()["games"] == 10);
    expect_words(&read().stderr, &["still being played"]);
    assert!(!runs.iter_mut().any(|run| run.has_ended()));

    // The second run has waited for the first, and finds nothing left.
    dir.write("go", "");
    let mut played = runs.map(|run| run.finish().expect_status(0).json()["played"].as_u64());
    played.sort();
    assert_eq!((played, read().stderr), ([Some(0), Some(30)], String::new()));
}
