//! Batched calls: the matches and their faults are those of one match at a time.

use std::fs;

use serde_json::Value;
use showdown_tests::{TestDir, fixture, repository};

use crate::scripts::{compile_variant, expect_no_faults, expect_words, seated};

/// A folder with the stock bots and `hasher.so`, which asks for batches however slow the machine.
fn dir() -> TestDir {
    let dir = TestDir::with_stock_bots();
    dir.compile(&fixture("release-0.2.0/hasher.c"), "hasher.so");
    dir
}

/// All that a run leaves.
#[derive(Debug, PartialEq)]
struct Run {
    report: Value,
    stderr: String,
    record: Option<String>,
}

/// Runs `showdown COMMAND --json --seed 7 ARGS`, and says whether a bot saw a batch.
#[track_caller]
fn run(dir: &TestDir, mode: &str, command: &str, args: &str) -> (Run, bool) {
    let line = format!("SHOWDOWN_BATCH={mode} showdown {command} --json --seed 7 {args}");
    let output = dir.shell(&line).expect_status(0);
    let mut report = output.json();
    report.as_object_mut().unwrap().retain(|field, _| !field.contains("second"));
    let take = |name| {
        let content = fs::read_to_string(dir.path(name)).ok()?;
        fs::remove_file(dir.path(name)).ok().and(Some(content))
    };
    (Run { report, stderr: output.stderr, record: take("record") }, take("batched").is_some())
}

/// The run is batched, and the same as with batches turned off.
#[track_caller]
fn expect_same(dir: &TestDir, command: &str, args: &str) -> Run {
    let (single, is_batched) = run(dir, "off", command, args);
    assert!(!is_batched, "{args}");
    let (batched, is_batched) = run(dir, "", command, args);
    assert!(is_batched, "{args}");
    assert!(
        batched == single,
        "{args}: {:#}\n{}{:#}",
        batched.report,
        batched.stderr,
        single.report
    );
    batched
}

#[test]
fn every_stock_bot_makes_the_same_moves_in_a_batch() {
    let dir = dir();
    let duelists = ["randomizer", "copycat", "shuffler", "nash"].map(|bot| ("600", bot));
    let drunkards = ["randomizer", "copycat"].map(|bot| ("5 --game huaquan", bot));
    for (games, bot) in duelists.into_iter().chain(drunkards) {
        for (seat, bot) in [format!("builtin:{bot}"), format!("lib{bot}.so")].iter().enumerate() {
            let args = format!("--jobs 1 --record record {}", seated(seat, bot, "hasher.so"));
            expect_no_faults(&expect_same(&dir, &format!("bulk {games}"), &args).report);
        }
    }
    let args = "--jobs 1 --record record builtin:cycler -vs- hasher.so";
    expect_same(&dir, "bulk 5 --game huaquan --fouls-lose", args);
}

#[test]
fn the_totals_and_the_endings_are_the_same_on_the_portable_path_too() {
    let dir = dir();
    for command in ["bulk 5000 --index 18446744073709546000", "bulk 80 --game huaquan"] {
        let [single, batched, portable] = ["off", "", "portable"].map(|mode| {
            let (run, is_batched) = run(&dir, mode, command, "--jobs 1 hasher.so -vs- hasher.so");
            assert_eq!(is_batched, mode != "off");
            (run, dir.shell_text("cat finished; rm finished"))
        });
        expect_no_faults(&single.0.report);
        assert!(single.1.lines().all(|sum| sum != "0"));
        assert_eq!([&batched, &portable], [&single; 2]);
    }
}

#[test]
fn an_sprt_and_a_tournament_come_out_the_same() {
    let dir = dir();
    let tested = expect_same(&dir, "bulk 100000 --sprt 0,2", "libshuffler.so -vs- hasher.so");
    assert!(tested.report["sprt"]["decision"].is_string(), "{:#}", tested.report);
    let bots = "hasher.so -vs- libcopycat.so -vs- builtin:shuffler -vs- builtin:hunter";
    expect_same(&dir, "tournament --games 400", bots);
}

#[test]
fn matches_from_a_recorded_position_begin_there() {
    let dir = dir();
    dir.shell_text("showdown --record old scripted.sh rrr -vs- scripted.sh ddd");
    let args = "--from old --at 3 --record record builtin:randomizer -vs- hasher.so";
    let record = run(&dir, "", "bulk 200", args).0.record.unwrap();
    assert_eq!(record.matches(r#""moves":"reload,dodge;reload,dodge;reload,dodge;"#).count(), 200);
}

#[test]
fn a_bot_without_the_table_is_played_one_match_at_a_time() {
    let dir = dir();
    dir.compile(&repository("plugins/sheriff/sheriff.c"), "sheriff.so");
    dir.compile(&repository("plugins/posse/posse.c"), "posse.so");
    let [(sheriff, without), (posse, with)] = ["sheriff.so posse", "posse.so"]
        .map(|bot| run(&dir, "", "bulk 500", &format!("--record record {bot} -vs- hasher.so")));
    assert!(with && !without);
    assert!(sheriff == posse);
}

#[test]
fn a_rust_bot_can_implement_the_batch_itself() {
    let dir = TestDir::with_stock_bots();
    dir.shell_text("showdown new --lang rust own");
    dir.write("own/src/lib.rs", fs::read(fixture("release-0.2.0/witness.rs")).unwrap());
    dir.build_crate("own", "own.so");
    for command in ["bulk 300", "bulk 8 --game huaquan"] {
        let args = |bot| format!("--jobs 1 --record record builtin:copycat -vs- {bot}");
        let (stock, _) = run(&dir, "off", command, &args("builtin:randomizer"));
        assert!(expect_same(&dir, command, &args("own.so")).record == stock.record);
    }
}

#[test]
fn a_fault_in_a_batch_is_judged_as_in_a_single_match() {
    let dir = dir();
    let faults = [
        ("fail", "crash"),
        ("invalid", "invalid"),
        ("refuse", "no_name"),
        ("abort", "crash"),
        ("hang", "timeout"),
    ];
    for (place, (fault, kind)) in faults.into_iter().enumerate() {
        for (command, one_in) in [("bulk 150", 50), ("bulk 8 --game huaquan", 4)] {
            let (seat, bot) = (place % 2, format!("hasher.so {fault} always {one_in}"));
            let limit = if fault == "hang" { "500ms" } else { "60s" };
            let bots = seated(seat, &bot, "builtin:randomizer");
            let args = format!("--jobs 1 --move-time {limit} --record record {bots}");
            let run = expect_same(&dir, command, &args);
            assert!(run.report["players"][seat]["faults"][kind].is_object(), "{:#}", run.report);
            assert_eq!(run.stderr, "");
        }
    }
}

#[test]
fn a_panic_in_a_batch_of_clones_is_judged_as_in_a_single_match() {
    let run = expect_same(&dir(), "bulk 2000", "libfaulty.so panic 300 -vs- hasher.so");
    assert!(run.report["players"][0]["faults"]["crash"].is_object(), "{:#}", run.report);
}

#[test]
fn a_fault_in_the_batch_table_alone_costs_no_match_and_is_reported_once() {
    let dir = dir();
    let play = |fault| {
        let args = format!("--jobs 2 --move-time 300ms builtin:randomizer -vs- hasher.so {fault}");
        run(&dir, "", "bulk 3000", &args).0
    };
    let clean = play(String::new());
    for (fault, detail) in [
        ("fail", "the hasher gives up"),
        ("refuse", "the hasher gives up"),
        ("invalid", "its move is 99"),
        ("abort", "SIGABRT"),
        ("hang", "longer than one move may"),
    ] {
        let run = play(format!("{fault} batched 10"));
        assert_eq!(run.report, clean.report);
        let warnings: Vec<_> = run.stderr.lines().filter(|it| it.contains("batch")).collect();
        assert_eq!(warnings.len(), 1, "{}", run.stderr);
        expect_words(warnings[0], &["warning", "`hasher.so` failed in a batch", detail]);
    }
}

#[test]
fn a_slow_throw_in_a_batch_costs_its_point() {
    let args = "--jobs 1 --move-time 3s --record record hasher.so slow always 4 -vs- hasher.so";
    let [(single, _), (batched, is_batched)] =
        ["off", ""].map(|mode| run(&dir(), mode, "bulk 8 --game huaquan", args));
    assert!(is_batched && batched.record == single.record);
    assert!(batched.record.unwrap().lines().skip(1).any(|line| line.contains(r#""slow":1"#)));
}

#[test]
fn a_plugin_that_forks_only_in_a_batch_gets_a_process_of_its_own() {
    let dir = dir();
    for command in ["bulk 1000", "bulk 6 --game huaquan"] {
        let args =
            |fault| format!("--jobs 1 --record record librandomizer.so -vs- hasher.so {fault}");
        let (expected, _) = run(&dir, "off", command, &args(""));
        let (isolated, _) = run(&dir, "", command, &args("fork batched 1"));
        assert!(isolated.record == expected.record);
        assert_eq!(isolated.stderr.lines().count(), 1, "{}", isolated.stderr);
        expect_words(&isolated.stderr, &["a process of its own"]);
    }
}

/// The sandbox lets no bot leave a file, so a fault in the batch table alone shows the batches.
#[cfg(target_os = "linux")]
#[test]
fn a_sandboxed_plugin_is_batched_only_if_it_lasts() {
    let dir = dir();
    let play = |options, fault| {
        let bots = format!("builtin:randomizer -vs- hasher.so {fault}");
        run(&dir, "", "bulk 100", &format!("--jobs 1 --record record {options} {bots}")).0
    };
    let (lasting, clean) = ("--sandbox --no-restart", play("", ""));
    assert!(play("--sandbox", "abort batched 1") == clean);
    assert!(play(lasting, "") == clean);
    for (fault, detail) in [("abort batched 1", "SIGABRT"), ("fail batched 1", "gives up")] {
        let run = play(lasting, fault);
        assert!(run.record == clean.record);
        expect_words(&run.stderr, &["failed in a batch", detail]);
    }
    assert!(play(lasting, "invalid always 20") == play("", "invalid always 20"));
}

#[test]
fn a_batch_table_that_cannot_be_used_is_refused() {
    let dir = TestDir::new();
    for lanes in [0, 71] {
        let source = fixture("release-0.2.0/hasher.c");
        dir.write("bad.c", format!("#define MIN_LANES {lanes}\n#include \"{source}\"\n"));
        dir.compile("bad.c", "bad.so");
        dir.shell("showdown bad.so -vs- builtin:randomizer")
            .expect_usage_error("batch table", "min_lanes");
    }
}

#[test]
fn a_plugin_that_gives_its_one_table_for_any_name_still_plays() {
    let dir = dir();
    compile_variant(&dir, "any.so", "#define TABLE name");
    let (run, is_batched) = run(&dir, "", "bulk 200", "any.so -vs- hasher.so");
    expect_no_faults(&run.report);
    assert!(!is_batched && run.stderr.is_empty());
}
