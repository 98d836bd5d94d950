//! `--record` and `replay`.

use serde_json::{Value, json};
use showdown_tests::{Desk, fixture};

use crate::games::{GAMES, RANDOMIZERS};

const RESULT: [&str; 7] = ["game", "seed", "index", "turns", "winners", "reason", "players"];

/// A desk whose `run.jsonl` holds three duels, and its lines.
fn three_duels() -> (Desk, Vec<String>) {
    let desk = Desk::new();
    desk.shell_text(&format!("showdown bulk 3 --seed 7 --record run.jsonl {RANDOMIZERS}"));
    let lines = desk.read("run.jsonl").lines().map(String::from).collect();
    (desk, lines)
}

/// A desk whose `duel.jsonl` holds one duel of three turns, with a fault in the second.
fn known_duel() -> Desk {
    let desk = Desk::stocked();
    desk.shell_text("showdown --record duel.jsonl scripted.sh rds -vs- scripted.sh dxr");
    desk
}

fn edit(desk: &Desk, changes: &Value) {
    let mut record = desk.json_lines("duel.jsonl").remove(0);
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    desk.write("edited.jsonl", record.to_string());
}

#[test]
fn a_replay_gives_the_match_again_as_json_and_as_text() {
    for game in GAMES {
        let desk = Desk::new();
        let play = format!("showdown {} --seed 7 --index 4", game.options);
        let told = desk.shell_text(&format!("{play} --record run.jsonl {RANDOMIZERS}"));
        assert_eq!(desk.shell_text("showdown replay run.jsonl"), told);

        let played = desk.shell_json(&format!("{play} --json {RANDOMIZERS}"));
        let replayed = desk.shell_json("showdown replay run.jsonl --json");
        assert_eq!(RESULT.map(|field| &replayed[field]), RESULT.map(|field| &played[field]));
    }
}

#[test]
fn stored_records_keep_their_results() {
    let desk = Desk::new();
    desk.link("records", &fixture("records"));
    for name in GAMES.iter().flat_map(|game| game.records) {
        let results = desk.json_lines(&format!("records/{name}.expected.jsonl"));
        assert_eq!(results.len(), desk.json_lines(&format!("records/{name}.jsonl")).len());
        for expected in results {
            let replay =
                format!("showdown replay records/{name}.jsonl --index {}", expected["index"]);
            let found = desk.shell_json(&format!("{replay} --json"));
            // A key is a path into the result.
            for (path, value) in expected.as_object().unwrap() {
                assert_eq!(found.pointer(&format!("/{path}")), Some(value), "{replay}: {path}");
            }
            assert!(desk.shell_text(&replay).contains(&format!("seed {}", found["seed"])));
        }
    }
}

#[test]
fn runs_are_appended_and_chosen_by_seed_and_index() {
    let (desk, before) = three_duels();
    desk.shell_text(&format!("showdown bulk 2 --seed 8 --record run.jsonl {RANDOMIZERS}"));
    assert!(desk.read("run.jsonl").starts_with(&before.join("\n")));
    for (choice, expected) in
        [("", [7, 0]), ("--index 2", [7, 2]), ("--seed 8", [8, 0]), ("--seed 8 --index 1", [8, 1])]
    {
        let found = desk.shell_json(&format!("showdown replay run.jsonl --json {choice}"));
        assert_eq!([&found["seed"], &found["index"]], expected);
    }
    desk.shell("showdown replay run.jsonl --index 3").expect_refusal("has 5 matches", "--index");
}

#[test]
fn a_torn_line_loses_only_itself() {
    let (desk, lines) = three_duels();
    desk.write("run.jsonl", format!("{}\n{}", lines[0], &lines[1][..60]));
    desk.shell_text(&format!("showdown --seed 7 --index 2 --record run.jsonl {RANDOMIZERS}"));
    for index in [0, 2] {
        let found = desk.shell_json(&format!("showdown replay run.jsonl --json --index {index}"));
        assert_eq!(found["index"], index);
    }
    desk.shell("showdown replay run.jsonl --index 1")
        .expect_refusal("line 2 is damaged", "--index");
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let (desk, lines) = three_duels();
    desk.write("windows.jsonl", format!("\u{feff}{}\r\n", lines.join("\r\n\r\n")));
    for index in [0, 2] {
        let replay = |file| desk.shell_text(&format!("showdown replay {file} --index {index}"));
        assert_eq!(replay("windows.jsonl"), replay("run.jsonl"));
    }
}

#[test]
fn at_stops_after_a_turn() {
    let desk = known_duel();
    let at = |turn| {
        let found = desk.shell_json(&format!("showdown replay duel.jsonl --json --at {turn}"));
        let [a, b] = [0, 1].map(|seat| &found["players"][seat]);
        let faults = b["faults"].as_array().unwrap().len();
        json!([found["turns"], found["winners"], found["reason"], a["bullets"], faults])
    };
    assert_eq!(at(0), json!([0, [], null, 1, 0]));
    assert_eq!(at(1), json!([1, [], null, 2, 0]));
    assert_eq!(at(2), json!([2, [], null, 2, 1]));
    assert_eq!(at(3), json!([3, [0], "shot", 1, 1]));
    assert_eq!(at(99), at(3));
    let told = desk.shell_text("showdown replay duel.jsonl --at 2");
    assert!(told.contains("Not over yet") && !told.contains("shoots"), "{told}");
}

#[test]
fn the_result_comes_from_the_moves() {
    let desk = known_duel();
    edit(&desk, &json!({"moves": "reload,shoot;", "a_later_field": true}));
    let found = desk.shell_json("showdown replay edited.jsonl --json");
    assert_eq!([&found["turns"], &found["winners"]], [&json!(1), &json!([1])]);
}

#[test]
fn a_record_that_cannot_be_true_is_refused() {
    let desk = known_duel();
    let nobody = json!({"reason": "forfeit", "losers": [5]});
    for (changes, cause, remedy) in [
        (json!({"moves": "dodge,dodge;"}), "stop before the end", "record the match again"),
        (json!({"moves": "shoot,reload;dodge,dodge;"}), "after the end", "record the match again"),
        (json!({"moves": "shoot;"}), "turn 1 is `shoot`", "record the match again"),
        (json!({"moves": "shoot,dance;"}), "`shoot,dance`", "record the match again"),
        (json!({"moves": "", "cut": nobody}), "empty seat", "record the match again"),
        (json!({"players": []}), "0 players", "record the match again"),
        (json!({"game": "chess"}), "does not have its game", "newer release"),
        (json!({"winners": [64]}), "line 1 is damaged", "--record"),
        (json!({"version": 2, "moves": [1, 2]}), "version 2", "install a newer one"),
    ] {
        edit(&desk, &changes);
        desk.shell("showdown replay edited.jsonl").expect_refusal(cause, remedy);
    }
}

#[test]
fn text_in_a_record_cannot_steer_the_terminal() {
    let desk = known_duel();
    let fault = json!({"kind": "crash", "turn": 1, "detail": "\x1b[2J", "stderr": "\x1b[2J"});
    let player = json!({"name": "\x1b[2J", "faults": [fault]});
    edit(&desk, &json!({"players": [player, player]}));
    // With colour off, escapes would be stripped anyway.
    let told = desk.shell_text("CLICOLOR_FORCE=1 showdown replay edited.jsonl");
    assert!(told.contains("[2J") && !told.contains("\x1b[2J"), "{told:?}");
}
