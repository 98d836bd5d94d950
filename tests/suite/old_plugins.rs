//! Plugins that are built on the frozen API, header and lock file of a release.

use std::fs;

use serde_json::{Value, json};
use showdown_tests::{TestDir, fixture};

use crate::scripts::expect_words;

/// Has a copy of the frozen crate in `frozen`, with the source `duel_only.EXTENSION` in place of its
/// own.
fn dir_with_duel_only_source(extension: &str) -> TestDir {
    let dir = TestDir::with_stock_bots();
    let (frozen, source) = (fixture("three-game-plugin"), fixture("showdown/duel_only"));
    dir.shell_text(&format!(
        "cp -R '{frozen}' frozen && cp '{source}.{extension}' frozen/witness.{extension}"
    ));
    dir
}

/// The plugin dodges a loaded gun, and shoots at an empty one.
fn expect_only_the_duel(dir: &TestDir) {
    dir.shell_text("showdown --record duel.jsonl veteran.so -vs- scripted.sh dsr");
    let record = &dir.json_lines("duel.jsonl")[0];
    assert_eq!(record["moves"], "dodge,dodge;dodge,shoot;shoot,reload;");
    assert_eq!(record["players"][0]["name"], "veteran");
    assert_eq!(record["winners"], json!([0]));

    let summary = dir.shell_json("showdown bulk 100 --json librandomizer.so -vs- veteran.so");
    assert_eq!(summary["players"][1]["faults"], json!({}));
    dir.shell("showdown --game huaquan librandomizer.so -vs- veteran.so")
        .expect_usage_error("`veteran.so` does not play huaquan", "--game");
}

#[test]
fn an_old_rust_plugin_plays_showdown_and_is_refused_for_huaquan() {
    let dir = dir_with_duel_only_source("rs");
    dir.build_crate("frozen", "veteran.so");
    expect_only_the_duel(&dir);
}

#[test]
fn an_old_c_plugin_plays_showdown_and_is_refused_for_huaquan() {
    let dir = dir_with_duel_only_source("c");
    // A quoted include is looked for beside its source first.
    dir.compile("frozen/witness.c", "veteran.so");
    expect_only_the_duel(&dir);
}

/// Plays a match with the plugin in seat 1. Gives the record, and the views that the plugin logged.
fn play_logged(dir: &TestDir, options_and_rival: &str) -> (Value, String) {
    let options = "--seed 1 --move-time 20s --log logs --record run.jsonl";
    dir.shell_text(&format!("showdown {options} {options_and_rival} -vs- witness.so Old Hand"));
    let record = dir.json_lines("run.jsonl").pop().unwrap();
    assert_eq!(record["players"][1]["name"], "Old Hand");
    assert_eq!(record["players"][1]["faults"], json!([]));
    (record, dir.read("logs/1-0-seat1.stderr.log"))
}

fn expect_duel_views(dir: &TestDir) {
    let (record, shown) = play_logged(dir, "scripted.sh ssdrrr");
    let moves = "shoot,dodge;shoot,dodge;dodge,reload;reload,reload;reload,reload;reload,shoot;";
    assert_eq!(record["moves"], moves);
    let expected = "turn 1 me 1 0 opponent 1 0 heard 0\n\
                    turn 2 me 1 1 opponent 0 0 heard 1\n\
                    turn 3 me 1 2 opponent 0 0 heard 4\n\
                    turn 4 me 2 2 opponent 0 1 heard 2\n\
                    turn 5 me 3 2 opponent 1 1 heard 3\n\
                    turn 6 me 4 2 opponent 2 1 heard 3\n";
    assert_eq!(shown, expected);
}

/// The plugin always shows 2 and calls 5.
fn expect_huaquan_views(dir: &TestDir) {
    dir.link("throws.py", &fixture("huaquan/scripted.py"));
    let (record, shown) = play_logged(dir, "--game huaquan throws.py '1:1 3' '1:4 7' 1:no '1:3 4'");
    assert_eq!(record["winners"], json!([1]));
    let (lost, tied) = ("opponent 1 3 result 2\n", "opponent 4 7 result 3\n");
    let (void, won) = ("opponent 0 0 result 4\n", "opponent 3 4 result 1\n");
    assert_eq!(shown, [lost, tied, void, &won.repeat(998)].concat());
}

/// Of its general's 4 armies the plugin sends half to the right, and later all but one down.
fn expect_generals_views(dir: &TestDir) {
    dir.link("idle.py", &fixture("generals/scripted.py"));
    dir.write("map", "40 B . . . A\n# . . . # .\n");
    let options = "--game generals --map map --teams 7,3 --tick 20s --max-turns 10";
    let (_, shown) = play_logged(dir, &format!("{options} idle.py idle"));
    let expected = "turn 9 me 1 size 6 2 fate -1\n\
                    armies 40 1 2 0 0 0 0 2 0 0 0 0\n\
                    owners -1 1 1 -1 -3 -3 -2 1 -1 -1 -4 -3\n\
                    movable 2 7\n\
                    cities 0\n\
                    generals -1 1\n\
                    scores 1 5 3 0 5 1\n\
                    teams 7 3\n";
    assert!(shown.contains(expected), "{shown}");
}

fn expect_all_views(dir: &TestDir) {
    expect_duel_views(dir);
    expect_huaquan_views(dir);
    expect_generals_views(dir);
}

#[test]
fn a_rust_plugin_of_the_first_release_sees_and_plays_every_game() {
    let dir = TestDir::with_stock_bots();
    dir.build_crate(&fixture("three-game-plugin"), "witness.so");
    expect_all_views(&dir);
}

#[test]
fn a_c_plugin_of_the_first_release_sees_and_plays_every_game() {
    let dir = TestDir::with_stock_bots();
    dir.compile(&fixture("three-game-plugin/witness.c"), "witness.so");
    expect_all_views(&dir);
}

/// The plugins in C of that release play in the tests of batches, notes and the forward model.
#[test]
fn a_rust_plugin_of_the_second_release_plays_in_batches_and_shows_its_notes_and_panics() {
    let dir = TestDir::new();
    dir.build_crate(&fixture("release-0.2.0"), "witness.so");
    let play = |words: &str| dir.shell_json(&format!("showdown {words} -vs- builtin:randomizer"));
    for bulk in ["bulk 300", "bulk 16 --game huaquan"] {
        let [stock, frozen] = ["builtin:randomizer", "witness.so"]
            .map(|bot| play(&format!("{bulk} --json --seed 1 --jobs 1 --move-time 60s {bot}")));
        assert_eq!([&frozen["wins"], &frozen["turns"]], [&stock["wins"], &stock["turns"]]);
    }
    assert!(dir.path("batched").exists());

    let note = json!({"turn": 1, "seat": 0, "text": ["at random"], "numbers": {"lanes": 1.0}});
    assert_eq!(play("--json witness.so explain")["notes"][0], note);
    let report = dir.shell_text("showdown witness.so panic -vs- builtin:randomizer");
    expect_words(&report, &["as it was told", "Backtrace", "Randomizer::choose"]);
}

/// `witness.rs` and `shadow.rs` of the second release are built on today's API by other tests.
#[test]
fn the_sources_of_released_plugins_compile_on_todays_interface() {
    let dir = TestDir::with_stock_bots();
    for source in [
        "three-game-plugin/witness.c",
        "release-0.2.0/hasher.c",
        "release-0.2.0/explainer.c",
        "release-0.2.0/shadow.c",
    ] {
        // Away from its own header.
        fs::copy(fixture(source), dir.path("bot.c")).unwrap();
        dir.compile("bot.c", "bot.so");
    }
    dir.shell_text("showdown new --lang rust rebuilt");
    fs::copy(fixture("three-game-plugin/witness.rs"), dir.path("rebuilt/src/lib.rs")).unwrap();
    dir.build_crate("rebuilt", "witness.so");
    expect_all_views(&dir);
}
