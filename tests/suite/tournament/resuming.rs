//! `--db`: kills, growth, changes and old files.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use showdown_tests::{Running, fixture, wait_until};

use super::*;

/// Plays as its seed says. Each start takes one byte of the file `fuel`, if there is one, and when
/// that is empty it says so and waits.
const THIRSTY: &str = r#"
if [ -e fuel ]; then
  while [ -e fuel ] && [ ! -s fuel ]; do touch dry; sleep 0.02; done
  [ -e fuel ] && truncate -s -1 fuel
fi
exec showdown example randomizer thirsty
"#;
const MIXED: &str = "--seed 9 --games 20 --start-time off thirsty.sh -vs- builtin:copycat -vs- libfaulty.so panic 7 -vs- libshuffler.so";
const COUNT_STORED: &str = r#"python3 -c 'import sqlite3
print(*sqlite3.connect("t.db").execute("SELECT count(*) FROM stretches").fetchone())'"#;

fn mixed_desk() -> Desk {
    let desk = desk();
    desk.write("thirsty.sh", THIRSTY);
    desk
}

/// Starts a run, and waits until it is held up after so many starts of the thirsty bot.
fn run_dry(desk: &Desk, starts: usize, options: &str) -> Running {
    let _ = fs::remove_file(desk.path("dry"));
    desk.write("fuel", "x".repeat(starts));
    let running = desk.start(&format!("{TOURNAMENT} --json --db t.db {options} {MIXED}"));
    desk.wait_for_file("dry");
    running
}

#[test]
fn unbroken_killed_ten_times_and_in_three_shards_are_the_same() {
    let desk = mixed_desk();
    let unbroken = play(&desk, MIXED);
    assert_eq!(
        (&unbroken["games"], &unbroken["faults"][0]["kind"]),
        (&json!(120), &json!("crash"))
    );

    for shard in 1..=3 {
        play(&desk, &format!("--shard {shard}/3 --db {shard}.db {MIXED}"));
    }
    let merged = desk.shell_json("showdown merge --json --db all.db 3.db 1.db 2.db");
    assert_eq!(results(&merged), results(&unbroken));

    let kill = |running: Running| {
        running.signal(Signal::KILL);
        assert_eq!(running.finish().status, None);
        wait_until("no bot is left", || desk.processes().is_empty());
    };
    for nth in 0..10 {
        kill(run_dry(&desk, 1 + nth % 4, &format!("--jobs {}", 1 + nth % 2)));
    }
    // On a slow disk, each of those runs can die before its first commit.
    wait_until("a killed run has stored results", || {
        let running = run_dry(&desk, 2, "--jobs 1");
        sleep(Duration::from_millis(500));
        kill(running);
        desk.shell_text(COUNT_STORED).trim() != "0"
    });
    fs::remove_file(desk.path("fuel")).unwrap();
    let resumed = play(&desk, &format!("--db t.db {MIXED}"));
    assert_eq!(results(&resumed), results(&unbroken));
    assert!((1..120).contains(&resumed["played"].as_u64().unwrap()), "{resumed}");
}

#[test]
fn ctrl_c_prints_and_keeps_the_results_so_far() {
    let desk = mixed_desk();
    let running = run_dry(&desk, 7, "--jobs 1");
    running.signal_group(Signal::INT);
    let so_far = running.finish().expect_status(130).json();
    assert!(so_far["interrupted"] == true && so_far["games"] != 0, "{so_far}");
    desk.expect_no_processes();

    fs::remove_file(desk.path("fuel")).unwrap();
    let rest = play(&desk, &format!("--db t.db {MIXED}"));
    assert_eq!((&rest["played"], &rest["games"]), (&so_far["unplayed"], &json!(120)));
}

#[test]
fn a_second_run_on_one_file_waits_and_repeats_nothing() {
    let desk = mixed_desk();
    let first = run_dry(&desk, 1, "--jobs 1");
    let second = desk.start(&format!("{TOURNAMENT} --json --db t.db {MIXED} 2>said"));
    wait_until("it waits", || {
        fs::read_to_string(desk.path("said")).is_ok_and(|it| it.contains("Waiting"))
    });
    fs::remove_file(desk.path("fuel")).unwrap();
    let [first, second] = [first, second].map(|run| run.finish().expect_status(0).json());
    assert_eq!((results(&second), &second["played"]), (results(&first), &json!(0)));
}

#[test]
fn more_games_or_bots_play_only_what_is_new_and_equal_a_fresh_run() {
    let desk = desk();
    for (game, pair) in [
        ("showdown", "builtin:copycat -vs- builtin:shuffler"),
        ("generals --size 8 --max-turns 60", "builtin:expander -vs- libexpander.so"),
    ] {
        let run =
            |options: &str, bots: &str| play(&desk, &format!("--game {game} {options} {bots}"));
        let three = format!("builtin:randomizer -vs- {pair}");
        let seed = &run("--db t.db --games 3", pair)["seed"];
        assert_eq!(run("--db t.db --games 8", pair)["played"], 5);
        let grown = run("--db t.db --games 8", &three);
        assert_eq!(grown["played"], 16);
        assert_eq!(results(&grown), results(&run(&format!("--seed {seed} --games 8"), &three)));
        fs::remove_file(desk.path("t.db")).unwrap();
    }
}

#[test]
fn a_change_is_refused_by_name() {
    let desk = desk();
    let bots = "killer.sh -vs- victim.sh -vs- builtin:randomizer";
    let before = play(&desk, &format!("--db t.db --seed 1 {bots}"));
    let refuses = |rest: &str, cause| {
        desk.shell(&format!("{TOURNAMENT} --db t.db {rest}")).expect_refusal(cause, "new --db");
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
    desk.write("victim.sh", always("victim", "dodge"));
    refuses(bots, "`victim.sh` has changed");

    desk.write("victim.sh", always("victim", "reload"));
    assert_eq!(results(&play(&desk, &format!("--db t.db {bots}"))), results(&before));
}

#[test]
fn a_bot_that_never_started_may_be_mended() {
    let desk = desk();
    let line = format!("--seed 1 late.sh -vs- {TRIO}");
    desk.write("late.sh", "exit 1");
    play(&desk, &format!("--db t.db {line}"));
    desk.write("late.sh", always("late", "shoot"));
    let mended = play(&desk, &format!("--db t.db {line}"));
    assert_eq!((results(&mended), &mended["played"]), (results(&play(&desk, &line)), &json!(30)));
}

#[test]
fn a_full_disk_fails_the_run_and_spoils_nothing() {
    let desk = desk();
    let bots: Vec<_> = (0..24).map(|bot| format!("builtin:randomizer r{bot}")).collect();
    let line = format!("--seed 1 --games 2 {}", bots.join(" -vs- "));
    // The shell counts in blocks of 512 bytes. A worker's shared page must fit too.
    let full = desk.shell(&format!("trap '' XFSZ; ulimit -f 80; {TOURNAMENT} --db t.db {line}"));
    expect_words(&full.expect_status(1).stderr, &["t.db", "make room"]);
    assert_eq!(results(&play(&desk, &format!("--db t.db {line}"))), results(&play(&desk, &line)));
}

/// The file holds shard 1/2. The rest is played now, so a change to the seeds would show.
#[test]
fn a_tournament_of_version_1_plays_on_to_the_same_standings() {
    let desk = desk();
    fs::copy(fixture("tournament/v1.db"), desk.path("t.db")).unwrap();
    desk.write("rude.sh", always("rude", "dance"));
    let report = play(&desk, &format!("--games 41 --db t.db rude.sh -vs- {TRIO}"));
    let expected = fs::read_to_string(fixture("tournament/v1.expected.json")).unwrap();
    for (field, value) in serde_json::from_str::<Value>(&expected).unwrap().as_object().unwrap() {
        assert_eq!(&report[field], value, "{field}");
    }
}

#[test]
fn records_are_never_appended_to_the_database() {
    let desk = desk();
    desk.write("sub/file", "");
    for record in ["t.db", "sub/../t.db"] {
        let line = format!("{TOURNAMENT} --db t.db --record {record} {TRIO}");
        let ran = desk.shell(&line).expect_status(2);
        expect_words(&ran.stderr, &[record, "needs that file"]);
        assert!(!desk.path("t.db").exists());
    }
}
