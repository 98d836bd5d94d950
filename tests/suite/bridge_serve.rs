//! `showdown generals connect` against `showdown generals serve`.

use serde_json::Value;
use showdown_tests::Desk;

const BOARD: &str = "--size 8 --max-turns 120";

/// Lets both bots play on one server, and gives the record of each game, worked out again.
fn meet(desk: &Desk, bots: [&str; 2], games: usize) -> Vec<Value> {
    let server = desk.serve(&format!("{BOARD} --tick 10ms --record games.jsonl"));
    let connect = format!("showdown generals connect --json --server {}", server.url);
    for bridge in bots.map(|bot| desk.start(&format!("{connect} {bot}"))) {
        assert_eq!(bridge.finish().expect_status(0).json()["games"], games);
    }
    showdown_tests::wait_until("all games are recorded", || {
        desk.read("games.jsonl").matches('\n').count() == games
    });
    let replay =
        |index| desk.shell_json(&format!("showdown replay games.jsonl --json --index {index}"));
    (0..games).map(replay).collect()
}

/// A bot that never moved would have one tile.
fn has_moved(game: &Value, name: &str) -> bool {
    let players = game["players"].as_array().unwrap();
    let player = players.iter().find(|player| player["name"] == name);
    let player = player.unwrap_or_else(|| panic!("no {name} in {game}"));
    assert_eq!(player["faults"], Value::Array(Vec::new()));
    player["land"] != 1
}

#[test]
fn the_cpp_example_plays_here_and_on_a_server() {
    let desk = Desk::stocked();
    desk.shell_text("c++ bots/cpp/marcher.cpp -o marcher");
    let local =
        format!("showdown --game generals --json {BOARD} ./marcher -vs- builtin:randomizer");
    assert!(has_moved(&desk.shell_json(&local), "[Bot] Marcher"));
    let games = meet(&desk, ["./marcher", "--name Rival builtin:randomizer"], 1);
    assert!(has_moved(&games[0], "[Bot] Marcher"));
}

#[test]
fn a_plugin_and_a_built_in_play_game_after_game() {
    let desk = Desk::stocked();
    desk.write("folder/bot.toml", "command = '../librandomizer.so'");
    for game in meet(&desk, ["--games 2 --name A folder", "--games 2 --name B builtin:expander"], 2)
    {
        assert!(has_moved(&game, "[Bot] A") && has_moved(&game, "[Bot] B"), "{game}");
    }
}

#[test]
fn two_copies_of_a_bot_find_names_and_start_a_private_game() {
    let games = meet(&Desk::stocked(), ["--room den builtin:randomizer Twin"; 2], 1);
    let names = [0, 1].map(|seat| games[0]["players"][seat]["name"].as_str().unwrap());
    assert!(names[0] != names[1] && names.iter().all(|name| name.starts_with("[Bot] Twin")));
}
