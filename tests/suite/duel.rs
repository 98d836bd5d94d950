//! The rules of Showdown, through real processes.

use serde_json::{Value, json};
use showdown_tests::{Desk, fixture};

fn letters(heard: &str) -> String {
    let letter = |line| match line {
        "shoot" => 's',
        "dodge" => 'd',
        "reload" => 'r',
        "stand" => 'x',
        "shoot_no_bullet" => 'c',
        other => panic!("a bot was told {other:?}"),
    };
    heard.lines().map(letter).collect()
}

#[test]
fn games_of_the_original_program_end_the_same_way() {
    let games = std::fs::read_to_string(fixture("showdown/games.jsonl")).unwrap();
    let (desk, bot) = (Desk::new(), fixture("showdown/scripted.sh"));
    assert_eq!(games.lines().count(), 120);
    for line in games.lines() {
        let game: Value = serde_json::from_str(line).unwrap();
        let [a, b] = ["a", "b"].map(|seat| game[seat].as_str().unwrap());
        desk.write("a", "");
        desk.write("b", "");
        let result = desk.json(&["--json", "sh", &bot, a, "a", "-vs-", "sh", &bot, b, "b"]);

        let of_players = |field: &str| [0, 1].map(|seat| &result["players"][seat][field]);
        let found = json!({
            "a": a,
            "b": b,
            "turns": result["turns"],
            "reason": result["reason"],
            "winner": if result["reason"] == "coin" { &Value::Null } else { &result["winners"][0] },
            "heard_a": letters(&desk.read("a")),
            "heard_b": letters(&desk.read("b")),
            "bullets": of_players("bullets"),
            "dodges": of_players("dodges"),
        });
        assert_eq!(found, game);
    }
}
