//! `--db`: kills, growth, changes and old files.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use showdown_tests::{Running, fixture, wait_until};

use super::*;

/// Plays as its seed says. Each start takes one byte of the file `starts_left`, if there is one,
/// and when that is empty it says so and waits.
const LIMITED: &str = r#"
if [ -e starts_left ]; then
  while [ -e starts_left ] && [ ! -s starts_left ]; do touch blocked; sleep 0.02; done
  [ -e starts_left ] && truncate -s -1 starts_left
fi
exec showdown example randomizer limited
"#;
const MIXED: &str = "--seed 9 --games 20 --start-time off limited.sh -vs- builtin:copycat -vs- libfaulty.so panic 7 -vs- libshuffler.so";
const COUNT_STORED: &str = r#"python3 -c 'import sqlite3
print(*sqlite3.connect("t.db").execute("SELECT count(*) FROM stretches").fetchone())'"#;

fn mixed_dir() -> TestDir {
    let dir = dir();
    dir.write("limited.sh", LIMITED);
    dir
}

/// Starts a run, and waits until it is held up after so many starts of the limited bot.
fn run_until_blocked(dir: &TestDir, starts: usize, options: &str) -> Running {
    let _ = fs::remove_file(dir.path("blocked"));
    dir.write("starts_left", "x".repeat(starts));
    let running = dir.start(&format!("{TOURNAMENT} --json --db t.db {options} {MIXED}"));
    dir.wait_for_file("blocked");
    running
}

#[test]
fn unbroken_killed_ten_times_and_in_three_shards_are_the_same() {
    let dir = mixed_dir();
    let unbroken = play(&dir, MIXED);
    assert_eq!(
        (&unbroken["games"], &unbroken["faults"][0]["kind"]),
        (&json!(120), &json!("crash"))
    );

    for shard in 1..=3 {
        play(&dir, &format!("--shard {shard}/3 --db {shard}.db {MIXED}"));
    }
    let merged = dir.shell_json("showdown merge --json --db all.db 3.db 1.db 2.db");
    assert_eq!(results(&merged), results(&unbroken));

    let kill = |running: Running| {
        running.signal(Signal::KILL);
        assert_eq!(running.finish().status, None);
        wait_until("no bot is left", || dir.processes().is_empty());
    };
    for nth in 0..10 {
        kill(run_until_blocked(&dir, 1 + nth % 4, &format!("--jobs {}", 1 + nth % 2)));
    }
    // On a slow disk, each of those runs can die before its first commit.
    wait_until("a killed run has stored results", || {
        let running = run_until_blocked(&dir, 2, "--jobs 1");
        sleep(Duration::from_millis(500));
        kill(running);
        dir.shell_text(COUNT_STORED).trim() != "0"
    });
    fs::remove_file(dir.path("starts_left")).unwrap();
    let resumed = play(&dir, &format!("--db t.db {MIXED}"));
    assert_eq!(results(&resumed), results(&unbroken));
    assert!((1..120).contains(&resumed["played"].as_u64().unwrap()), "{resumed}");
}

#[test]
fn ctrl_c_prints_and_keeps_the_results_so_far() {
    let dir = mixed_dir();
    let running = run_until_blocked(&dir, 7, "--jobs 1");
    running.signal_group(Signal::INT);
    let so_far = running.finish().expect_status(130).json();
    assert!(so_far["interrupted"] == true && so_far["games"] != 0, "{so_far}");
    dir.expect_no_processes();

    fs::remove_file(dir.path("starts_left")).unwrap();
    let rest = play(&dir, &format!("--db t.db {MIXED}"));
    assert_eq!((&rest["played"], &rest["games"]), (&so_far["unplayed"], &json!(120)));
}

#[test]
fn a_second_run_on_one_file_waits_and_repeats_nothing() {
    let dir = mixed_dir();
    let first = run_until_blocked(&dir, 1, "--jobs 1");
    let second = dir.start(&format!("{TOURNAMENT} --json --db t.db {MIXED} 2>said"));
    wait_until("it waits", || {
        fs::read_to_string(dir.path("said")).is_ok_and(|it| it.contains("Waiting"))
    });
    fs::remove_file(dir.path("starts_left")).unwrap();
    let [first, second] = [first, second].map(|run| run.finish().expect_status(0).json());
    assert_eq!((results(&second), &second["played"]), (results(&first), &json!(0)));
}

#[test]
fn more_games_or_bots_play_only_what_is_new_and_equal_a_fresh_run() {
    let dir = dir();
    for (game, pair) in [
        ("showdown", "builtin:copycat -vs- builtin:shuffler"),
        ("generals --size 8 --max-turns 60", "builtin:expander -vs- libexpander.so"),
    ] {
        let run =
            |options: &str, bots: &str| play(&dir, &format!("--game {game} {options} {bots}"));
        let three = format!("builtin:randomizer -vs- {pair}");
        let seed = &run("--db t.db --games 3", pair)["seed"];
        assert_eq!(run("--db t.db --games 8", pair)["played"], 5);
        let grown = run("--db t.db --games 8", &three);
        assert_eq!(grown["played"], 16);
        assert_eq!(results(&grown), results(&run(&format!("--seed {seed} --games 8"), &three)));
        fs::remove_file(dir.path("t.db")).unwrap();
    }
}

#[test]
fn a_change_is_refused_by_name() {
    let dir = dir();
    let bots = "killer.sh -vs- victim.sh -vs- builtin:randomizer";
    let before = play(&dir, &format!("--db t.db --seed 1 {bots}"));
    let refuses = |rest: &str, cause| {
        dir.shell(&format!("{TOURNAMENT} --db t.db {rest}")).expect_usage_error(cause, "new --db");
    };
    for (options, cause) in [
        ("--seed 2", "--seed has changed from 1 to 2"),
        ("--games 9", "--games has changed from 10 to 9"),
        ("--game huaquan", "--game has changed"),
        ("--move-time 2s", "--move-time has changed from 30s to 2s"),
        ("--format gauntlet", "--format has changed"),
        ("--shard 1/2", "--shard has changed"),
    ] {
        refuses(&format!("{options} {bots}"), cause);
    }
    refuses("killer.sh -vs- victim.sh", "`builtin:randomizer` has gone");
    dir.write("victim.sh", always("victim", "dodge"));
    refuses(bots, "`victim.sh` has changed");

    dir.write("victim.sh", always("victim", "reload"));
    assert_eq!(results(&play(&dir, &format!("--db t.db {bots}"))), results(&before));
}

#[test]
fn a_bot_that_never_started_may_be_mended() {
    let dir = dir();
    let line = format!("--seed 1 late.sh -vs- {TRIO}");
    dir.write("late.sh", "exit 1");
    play(&dir, &format!("--db t.db {line}"));
    dir.write("late.sh", always("late", "shoot"));
    let mended = play(&dir, &format!("--db t.db {line}"));
    assert_eq!((results(&mended), &mended["played"]), (results(&play(&dir, &line)), &json!(30)));
}

#[test]
fn a_full_disk_fails_the_run_and_spoils_nothing() {
    let dir = dir();
    let bots: Vec<_> = (0..24).map(|bot| format!("builtin:randomizer r{bot}")).collect();
    let line = format!("--seed 1 --games 2 {}", bots.join(" -vs- "));
    // The shell counts in blocks of 512 bytes. A worker's shared page must fit too.
    let full = dir.shell(&format!("trap '' XFSZ; ulimit -f 80; {TOURNAMENT} --db t.db {line}"));
    expect_words(&full.expect_status(1).stderr, &["t.db", "make room"]);
    assert_eq!(results(&play(&dir, &format!("--db t.db {line}"))), results(&play(&dir, &line)));
}

/// The file holds shard 1/2. The rest is played now, so a change to the seeds would show.
#[test]
fn a_tournament_of_version_1_plays_on_to_the_same_standings() {
    let dir = dir();
    fs::copy(fixture("tournament/v1.db"), dir.path("t.db")).unwrap();
    dir.write("rude.sh", always("rude", "dance"));
    let report = play(&dir, &format!("--games 41 --db t.db rude.sh -vs- {TRIO}"));
    let expected = fs::read_to_string(fixture("tournament/v1.expected.json")).unwrap();
    for (field, value) in serde_json::from_str::<Value>(&expected).unwrap().as_object().unwrap() {
        assert_eq!(&report[field], value, "{field}");
    }
}

/// The file was interrupted one match into its second round.
#[test]
fn a_stored_swiss_of_generals_keeps_its_counts_and_plays_on() {
    let dir = dir();
    fs::copy(fixture("tournament/v1-generals-swiss.db"), dir.path("t.db")).unwrap();
    fs::copy(fixture("tournament/stubborn.sh"), dir.path("stubborn.sh")).unwrap();
    let stored = dir.shell_json("showdown merge --json --db t.db");
    let stubborn = &stored["standings"][1];
    assert_eq!(
        json!([stored["finished"], stubborn["bot"], stubborn["draws"], stubborn["refused_moves"]]),
        json!([false, "stubborn.sh", 5, 5 * 199])
    );

    let line = "--game generals --size 8 --max-turns 200 --tick 30s --seed 5 --format swiss --rounds 3 \
        --games 4 stubborn.sh -vs- builtin:expander -vs- builtin:conqueror -vs- builtin:randomizer";
    let resumed = play(&dir, &format!("--db t.db {line}"));
    assert_eq!(resumed["played"], 24 - 9);
    assert_eq!(results(&resumed), results(&play(&dir, line)));
}

#[test]
fn records_are_never_appended_to_the_database() {
    let dir = dir();
    dir.write("sub/file", "");
    for record in ["t.db", "sub/../t.db"] {
        let line = format!("{TOURNAMENT} --db t.db --record {record} {TRIO}");
        let output = dir.shell(&line).expect_status(2);
        expect_words(&output.stderr, &[record, "needs that file"]);
        assert!(!dir.path("t.db").exists());
    }
}
