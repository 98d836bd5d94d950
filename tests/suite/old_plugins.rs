//! Plugins from when Showdown was the only game, on frozen copies of the API and the header.

use serde_json::json;
use showdown_tests::{Desk, fixture};

/// The veteran dodges a loaded gun, and shoots at an empty one.
fn expect_a_duelist_and_no_more(desk: &Desk) {
    desk.shell_text("showdown --record duel.jsonl veteran.so -vs- scripted.sh dsr");
    let record = &desk.json_lines("duel.jsonl")[0];
    assert_eq!(record["moves"], "dodge,dodge;dodge,shoot;shoot,reload;");
    assert_eq!(record["players"][0]["name"], "veteran");
    assert_eq!(record["winners"], json!([0]));

    let summary = desk.shell_json("showdown bulk 100 --json librandomizer.so -vs- veteran.so");
    assert_eq!(summary["players"][1]["faults"], json!({}));
    desk.shell("showdown --game huaquan librandomizer.so -vs- veteran.so")
        .expect_refusal("`veteran.so` does not play huaquan", "--game");
}

#[test]
fn an_old_rust_plugin_plays_showdown_and_is_refused_for_huaquan() {
    let desk = Desk::stocked();
    desk.build_crate(&fixture("one-game-plugin"), "veteran.so");
    expect_a_duelist_and_no_more(&desk);
}

#[test]
fn an_old_c_plugin_plays_showdown_and_is_refused_for_huaquan() {
    let desk = Desk::stocked();
    // A quoted include is looked for beside its source first.
    desk.compile(&fixture("one-game-plugin/veteran.c"), "veteran.so");
    expect_a_duelist_and_no_more(&desk);
}
