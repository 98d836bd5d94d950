//! The forward model, in plugins.

use serde_json::json;
use showdown_tests::{TestDir, fixture};

use super::plugins::CONFINEMENTS;
use super::{GENERALS, dir_with};

/// A folder with the map that the `shadow` plugins know, and the one in C as `c`.
fn dir_with_shadow() -> TestDir {
    let (dir, source) = (dir_with("A . . 3 .\n. # . . B"), fixture("release-0.2.0/shadow.c"));
    dir.write("c/bot.toml", "command = 'libbot.so'");
    dir.compile(&source, "c/libbot.so");
    dir
}

/// Each of these bots fails as soon as its model and the match differ.
#[track_caller]
fn play_without_faults(dir: &TestDir, words: &str) {
    let options = "--game generals --tick 20s --map map --max-turns 300 --json --jobs 1";
    let summary = dir.shell_json(&format!("showdown bulk 2 {options} {words}"));
    for player in summary["players"].as_array().unwrap() {
        assert_eq!(player["faults"], json!({}), "{words}: {summary}");
    }
    assert!(summary["turns"].as_u64().unwrap() > 100, "{summary}");
}

#[test]
fn a_model_in_c_follows_the_match_wherever_the_plugin_runs() {
    let dir = dir_with_shadow();
    for confinement in CONFINEMENTS {
        play_without_faults(&dir, &format!("{confinement} c -vs- c"));
    }
    play_without_faults(&dir, "c/libbot.so thread -vs- c/libbot.so");
    let misled = dir.shell_json(&format!("{GENERALS} --map map --json c -vs- builtin:expander"));
    assert_eq!(misled["players"][0]["faults"][0]["kind"], "crash", "{misled}");
}

#[test]
fn a_model_in_rust_follows_the_match() {
    let (dir, source) = (dir_with_shadow(), fixture("release-0.2.0/shadow.rs"));
    dir.shell_text(&format!(
        "showdown new --lang rust --game generals rust && cp '{source}' rust/src/lib.rs"
    ));
    dir.build_crate("rust", "shadow.so");
    play_without_faults(&dir, "shadow.so -vs- c");
}
