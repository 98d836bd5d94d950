//! Titles, points, owners and terms.

use super::*;
use crate::games::GAMES;

#[test]
fn titles_and_points_follow_the_rules() {
    let desk = desk();
    let state = crown(&desk, "victim.sh");
    assert_eq!(state["champion"]["name"], "victim");
    assert_eq!((&state["points"], outcomes(&state)), (&json!({"Ann": 0}), vec![]));
    challenge(&desk, "Bob killer.sh");
    challenge(&desk, "ANN victim.sh");
    let told = desk.shell_text("showdown ladder award --db l.db --owner ' ann ' --points 7");
    assert!(told.starts_with("Ann gets 7 points."), "{told}");
    ladder(&desk, "award --owner Cy --points -3");
    assert_eq!(ladder(&desk, "show")["closed"], false);

    let closed = ladder(&desk, "close");
    assert_eq!(closed["champion"]["owner"], "Bob");
    assert_eq!(closed["points"], json!({"Bob": 220, "Ann": 7, "Cy": -3}));
    assert_eq!((&closed["closed"], outcomes(&closed)), (&json!(true), vec!["won", "lost"]));
    assert_eq!(ladder(&desk, "close"), closed);
    assert!(attempt(&desk, "Cy killer.sh").expect_status(1).stderr.contains("is closed"));
    assert_eq!(ladder(&desk, "show"), closed);
}

#[test]
fn an_award_warns_only_when_it_begins_a_ladder() {
    let desk = desk();
    let award = || desk.run(&["ladder", "award", "--db", "l.db", "--owner", "a", "--points", "1"]);
    assert!(award().expect_status(0).stderr.contains("there was no l.db"));
    assert_eq!(award().expect_status(0).stderr, "");
}

#[test]
fn a_draw_leaves_the_champion_in_place() {
    let desk = desk();
    crown(&desk, &format!("--game huaquan sh -c '{}'", always("n", "0 0")));
    // It wins the first 600 rounds and loses the rest.
    let state = challenge(&desk, "Bob sh -c 'echo n; yes 1 1 | head -600; yes 0 1'");
    assert_eq!(outcomes(&state), ["drew"]);
    assert_eq!(state["challenges"][0]["challenger"], json!({"owner": "Bob", "name": "n"}));
    assert_eq!(state["champion"]["owner"], "Ann");
    assert_eq!(state["points"], json!({"Ann": 0, "Bob": 0}));
}

#[test]
fn nobody_challenges_their_own_bot() {
    let desk = desk();
    let before = challenge(&desk, "Émile victim.sh");
    for owner in ["Émile", "éMILE", "'\u{3000}émile\t'"] {
        let ran = attempt(&desk, &format!("{owner} killer.sh")).expect_status(1);
        assert!(ran.stderr.contains("their own bot"), "{ran:?}");
    }
    for owner in ["' '", "'a\u{1b}[2Jb'", &"x".repeat(65)] {
        attempt(&desk, &format!("{owner} killer.sh")).expect_status(2);
    }
    assert_eq!(ladder(&desk, "show"), before);
}

#[test]
fn in_every_game_a_challenge_is_the_match_of_its_seed() {
    for game in GAMES {
        let (desk, seed) = (desk(), u64::MAX);
        crown(&desk, &format!("{} librandomizer.so A", game.options));
        let state = challenge(&desk, &format!("Bob --seed {seed} --record r builtin:randomizer B"));
        let bots = "builtin:randomizer A -vs- builtin:randomizer B";
        desk.shell_text(&format!("showdown {} --seed {seed} --record alone {bots}", game.options));
        let expected = desk.shell_json("showdown replay alone --json");
        assert_eq!(state["challenges"][0]["seed"], seed);
        assert_eq!(replay(&desk, &state["challenges"][0]), expected);
        assert_eq!(desk.shell_json("showdown replay r --json"), expected);
    }
}

#[test]
fn the_first_bot_settles_the_terms() {
    let desk = desk();
    crown(&desk, "--game huaquan --memory 1G builtin:randomizer");
    for option in
        ["--game showdown", "--fouls-lose", "--move-time 1s", "--start-time 1s", "--memory 2G"]
    {
        let cause = format!("{} differs", option.split(' ').next().unwrap());
        attempt(&desk, &format!("Bob {option} builtin:cycler"))
            .expect_refusal(&cause, "leave it out");
    }
    challenge(&desk, "Bob --game huaquan --move-time off --memory 1024M builtin:cycler");

    fs::remove_file(desk.path("l.db")).unwrap();
    crown(&desk, &format!("--game huaquan --fouls-lose sh -c '{}'", always("foul", "0 10")));
    let state = challenge(&desk, "Bob sh -c 'echo fair; yes 0 1'");
    assert_eq!(replay(&desk, &state["challenges"][0])["players"][1]["score"], 1000);
}

#[test]
fn chinese_names_line_up() {
    let desk = desk();
    challenge(&desk, &format!("王小明 {PATIENT} victim.sh"));
    challenge(&desk, &format!("bob sh -c '{}'", always("长江七号", "shoot")));
    let text = desk.shell_text("showdown ladder show --db l.db");
    assert!(text.contains("owner   points\nbob         20\n王小明       0\n"), "{text}");
    assert!(text.contains("challenger  owner  result"), "{text}");
    assert!(text.contains("长江七号    bob    won"), "{text}");
}
