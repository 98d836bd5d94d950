//! What an arena keeps through kills, backups and later releases.

use std::fs;

use rustix::process::Signal;
use serde_json::Value;
use showdown_tests::{TestDir, fixture, wait_until};

use super::{add, arena, games, row, show};
use crate::release::compare::expect_fields;

const BOTS: [(&str, &str); 2] = [("nash", "builtin:nash"), ("random", "builtin:randomizer")];

#[test]
fn what_was_shown_survives_a_kill_and_is_in_a_backup() {
    let dir = arena("", &BOTS);
    let total = |arena| {
        let report = dir.shell_json(&format!("showdown arena show {arena} --json"));
        assert_eq!(report["games"], games(&report["standings"][0]));
        games(&report["standings"][1])
    };
    let run = dir.start("showdown arena run a --games 100000000000 --jobs 1");
    wait_until("a result is stored", || total("a") > 0);
    let before_backup = total("a");
    dir.shell_text("showdown arena backup a copy");
    let before_kill = total("a");
    run.signal(Signal::KILL);
    run.finish();
    assert!((before_backup..=before_kill).contains(&total("copy")));
    for name in ["a", "copy"] {
        let kept = total(name);
        dir.shell_text(&format!("showdown arena run {name} --games 10"));
        assert_eq!(total(name), kept + 10);
    }
    assert!(total("a") >= before_kill + 10);
    assert_eq!(fs::read_dir(dir.path("a/work")).unwrap().count(), 0);
    dir.shell("showdown arena backup a copy").expect_usage_error("an arena already", "new");
}

#[test]
fn a_newer_format_and_a_damaged_snapshot_are_refused() {
    let dir = arena("", &[BOTS[0], ("script", "sh scripted.sh s")]);
    dir.shell_text("for file in a/snapshots/*; do [ ! -s $file ] || echo >>$file; done");
    let output = dir.shell("showdown arena run a").expect_status(1);
    assert!(output.stdout.contains("is damaged"), "{output:#?}");
    assert_eq!(show(&dir)["games"], 0);

    let mut bytes = fs::read(dir.path("a/arena.db")).unwrap();
    bytes[63] = 99;
    dir.write("a/arena.db", &bytes);
    dir.shell("showdown arena show a").expect_usage_error("version 99", "newer");
    assert!(fs::read(dir.path("a/arena.db")).unwrap() == bytes);
}

/// The files in `fixtures/arena/v1` are never changed.
#[test]
#[cfg(target_os = "linux")]
fn arenas_of_version_1_open_whole_and_play_on() {
    for kind in ["league", "ladder"] {
        let (dir, stored) = (TestDir::new(), fixture(&format!("arena/v1/{kind}")));
        dir.shell_text(&format!("cp -r '{stored}' a && cp '{stored}.json' expected.json"));
        let expected: Value = serde_json::from_str(&dir.read("expected.json")).unwrap();
        let now = show(&dir);
        for (field, value) in expected["show"].as_object().unwrap() {
            assert_eq!(&now[field], value, "{kind}: {field}");
        }
        let server = dir.serve_arena("");
        let ann = server.sign_in(expected["token"].as_str().unwrap());
        ann.get("/uploads/2").expect(200, "speaks the protocol");
        ann.get("/versions/2/download").expect(200, "print(");
        ann.get("/bots/2").expect(200, "Rating over time");
        ann.get("/replays/1").expect(200, "house v1");
        // An `arena submit` of that release reads these.
        let answers = ["/api/entrant", "/api/uploads/2"].map(|route| ann.get(route).json());
        expect_fields(&fs::read_to_string(format!("{stored}-api.jsonl")).unwrap(), &answers);
        add(&dir, "new", "builtin:nash");
        let report = dir.shell_json("showdown arena run a --games 12 --json");
        let own = row(&report["standings"], "Ann");
        assert!(
            games(own) > games(row(&now["standings"], "Ann")) && own["faults"] == 0,
            "{report}"
        );
    }
}

#[test]
fn replays_are_bounded_in_number_and_in_size() {
    let dir = arena("--game huaquan", &[("one", "builtin:randomizer"), ("two", "builtin:cycler")]);
    let ask = |sql: &str| -> u64 {
        let script = format!(
            "import sqlite3; c = sqlite3.connect('a/arena.db'); print(c.execute('{sql}').fetchall()[0][0]); c.commit()"
        );
        dir.shell_text(&format!("python3 -c \"{script}\"")).trim().parse().unwrap()
    };
    dir.shell_text("showdown arena run a --games 64 --seed 1 --jobs 1");
    let most = "SELECT max(n) FROM (SELECT count(*) AS n FROM replays GROUP BY version, kind)";
    assert_eq!(ask(most), 5);

    // As if they were long, and a day old.
    let last = ask("SELECT max(id) FROM replays");
    ask("UPDATE replays SET time = time - 86400, bytes = 300000 RETURNING id");
    dir.shell_text("showdown arena run a --games 32 --seed 2 --jobs 1");
    assert!(ask(most) == 5 && ask("SELECT max(id) FROM replays") > last);
    dir.shell_text("showdown arena retire a two; showdown arena set a --replay-disk 1M");
    assert!((700_000..=1 << 20).contains(&ask("SELECT sum(bytes) FROM replays")));
    assert_eq!(ask("SELECT count(*) FROM replays WHERE version = 2"), 0);
}
