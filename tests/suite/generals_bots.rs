//! How well the stock generals bots play.

use serde_json::{Value, json};
use showdown_tests::{Desk, plugin};

/// Plays built-in bots, none of which may commit a fault.
#[track_caller]
fn bulk(desk: &Desk, matches: u32, options: &str, bots: &[&str]) -> Value {
    let bots = bots.join(" -vs- builtin:");
    let line = format!(
        "showdown bulk {matches} --game generals --seed 2718 --move-time off --json {options} \
         builtin:{bots}"
    );
    let summary = desk.shell_json(&line);
    for player in summary["players"].as_array().unwrap() {
        assert_eq!(player["faults"], json!({}), "{line}");
    }
    summary
}

fn wins(summary: &Value, seat: usize) -> u64 {
    summary["wins"][seat].as_u64().unwrap()
}

#[test]
fn conqueror_beats_expander_nine_times_in_ten_in_either_seat() {
    for (seat, bots) in [(0, ["conqueror", "expander"]), (1, ["expander", "conqueror"])] {
        let summary = bulk(&Desk::new(), 200, "", &bots);
        assert!(wins(&summary, seat) >= 180, "{summary}");
    }
}

#[test]
fn both_beat_randomizer() {
    for (bot, least) in [("conqueror", 20), ("expander", 15)] {
        let summary = bulk(&Desk::new(), 20, "--max-turns 2000", &[bot, "randomizer"]);
        assert!(wins(&summary, 0) >= least, "{summary}");
    }
}

#[test]
fn conqueror_opens_with_22_tiles() {
    let desk = Desk::new();
    bulk(&desk, 40, "--max-turns 50 --record openings.jsonl", &["conqueror", "randomizer"]);
    let land = |index| {
        let result =
            desk.shell_json(&format!("showdown replay openings.jsonl --index {index} --json"));
        result["players"][0]["land"].as_u64().unwrap()
    };
    assert!((0..40).map(land).sum::<u64>() >= 22 * 40);
}

#[test]
fn conqueror_wins_most_free_for_alls_and_team_games() {
    for (options, bots) in [
        ("", ["conqueror", "expander", "expander", "randomizer"]),
        ("--teams 1,2,1,2", ["conqueror", "expander", "conqueror", "expander"]),
    ] {
        let summary = bulk(&Desk::new(), 16, options, &bots);
        assert!(wins(&summary, 0) > 8, "{summary}");
    }
}

#[test]
fn conqueror_breaks_through_a_wall_of_cities() {
    let desk = Desk::new();
    desk.write("gates.txt", "A 40 . . # . .\n# # . . 60 . B\n");
    let summary = bulk(&desk, 4, "--map gates.txt", &["conqueror", "randomizer"]);
    assert_eq!(wins(&summary, 0), 4, "{summary}");
}

#[test]
fn odd_maps_cause_no_fault() {
    let desk = Desk::new();
    for drawing in ["AB", "A\n.\nB", "A#B", "A..#..\n...#.B", "A 0 9999 B"] {
        desk.write("odd.txt", drawing);
        bulk(&desk, 2, "--map odd.txt --max-turns 400", &["conqueror", "expander"]);
    }
    for options in ["--size 4", "--size 100", "--mountains 50", "--cities 100"] {
        bulk(&desk, 2, &format!("{options} --max-turns 400"), &["conqueror", "expander"]);
    }
    bulk(&desk, 2, "--teams 1,1,1,2,2,3,4,5 --max-turns 1000", &["conqueror"; 8]);
}

#[test]
fn the_plugins_play_as_the_built_ins_do() {
    let desk = Desk::new();
    let built_in = bulk(&desk, 5, "", &["conqueror", "expander"]);
    let (a, b) = (plugin("conqueror"), plugin("expander"));
    let loaded = desk.shell_json(&format!(
        "showdown bulk 5 --game generals --seed 2718 --move-time off --json '{a}' -vs- '{b}'"
    ));
    assert_eq!([&loaded["wins"], &loaded["turns"]], [&built_in["wins"], &built_in["turns"]]);
}
