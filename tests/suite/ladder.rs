//! `showdown ladder`. In the duel, a bot that shoots beats one that reloads.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};
use showdown_tests::{Desk, Ran, fixture};

use crate::games::GAMES;

const CHALLENGE: &str = "showdown ladder challenge --db l.db";
const PATIENT: &str = "--move-time off --start-time off";

/// A script that gives `name` and then the same move for ever.
fn always(name: &str, command: &str) -> String {
    format!("echo {name}; while echo {command}; do read x || exit; done\n")
}

/// A desk with `victim.sh` and `killer.sh`.
fn desk() -> Desk {
    let desk = Desk::stocked();
    desk.write("victim.sh", always("victim", "reload"));
    desk.write("killer.sh", always("killer", "shoot"));
    desk
}

/// A desk with a ladder on which Ann's bot `words` is the champion.
#[track_caller]
fn crown(desk: &Desk, words: &str) -> Value {
    challenge(desk, &format!("Ann {PATIENT} {words}"))
}

/// `rest` begins with the owner.
fn attempt(desk: &Desk, rest: &str) -> Ran {
    desk.shell(&format!("{CHALLENGE} --json --owner {rest}"))
}

#[track_caller]
fn challenge(desk: &Desk, rest: &str) -> Value {
    attempt(desk, rest).expect_status(0).json()
}

#[track_caller]
fn ladder(desk: &Desk, command: &str) -> Value {
    desk.shell_json(&format!("showdown ladder {command} --db l.db --json"))
}

fn outcomes(state: &Value) -> Vec<&str> {
    let challenges = state["challenges"].as_array().unwrap();
    challenges.iter().map(|challenge| challenge["outcome"].as_str().unwrap()).collect()
}

#[track_caller]
fn replay(desk: &Desk, challenge: &Value) -> Value {
    desk.json(&["replay", challenge["record"].as_str().unwrap(), "--json"])
}

#[track_caller]
fn code(state: &Value, name: &str) -> String {
    fs::read_to_string(format!("{}/{name}", state["champion"]["code"].as_str().unwrap())).unwrap()
}

/// The champion is the bot `killer`, and wins without a fault.
#[track_caller]
fn assert_killer_defends(desk: &Desk) {
    let state = challenge(desk, "Zed victim.sh");
    let replayed = replay(desk, state["challenges"].as_array().unwrap().last().unwrap());
    assert_eq!(replayed["winners"], json!([0]), "{replayed}");
    assert_eq!(replayed["players"][0]["name"], "killer");
    assert_eq!(replayed["players"][0]["faults"], json!([]));
}

/// Writes a killer that says when its match has begun, and then waits for the file `go`.
fn write_dawdler(desk: &Desk) {
    let (begun, go) = (desk.path("begun"), desk.path("go"));
    let wait = format!("touch {begun:?}; until [ -e {go:?} ]; do sleep 0.05; done");
    desk.write("dawdler.sh", format!("{wait}; {}", always("dawdler", "shoot")));
}

#[test]
fn titles_and_points_follow_the_rules() {
    let desk = desk();
    let state = crown(&desk, "victim.sh");
    assert_eq!(state["champion"]["name"], "victim");
    assert_eq!((&state["points"], outcomes(&state)), (&json!({"Ann": 0}), vec![]));
    challenge(&desk, "Bob killer.sh");
    challenge(&desk, "ANN victim.sh");
    ladder(&desk, "award --owner ' ann ' --points 7");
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
        let expected =
            desk.shell_json(&format!("showdown --json {} --seed {seed} {bots}", game.options));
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
fn the_champion_outlives_its_files_and_moves_with_the_database() {
    let (script, loader) = (always("killer", "shoot"), "#!/bin/sh\n. \"${0%/*}/moves\"\n");
    for words in
        ["src/moves.sh", "sh \"$PWD/src/run\" src/../src/moves", "src/run src/moves", "src"]
    {
        let (old, new) = (desk(), desk());
        old.write("src/moves.sh", &script);
        old.link("src/moves", "moves.sh");
        old.write("src/run", loader);
        old.write("src/bot.toml", "command = './run'");
        old.shell_text("chmod +x src/run");
        crown(&old, words);
        old.write("src/moves.sh", always("edited", "reload"));
        assert_killer_defends(&old);

        fs::rename(old.path("l.db"), new.path("l.db")).unwrap();
        drop(old);
        assert_killer_defends(&new);
        assert_eq!(replay(&new, &ladder(&new, "show")["challenges"][0])["winners"], json!([0]));
    }
}

#[test]
fn neither_a_bot_nor_a_reader_changes_what_defends() {
    let desk = desk();
    let script = format!("echo exit >moves; {}", always("killer", "shoot"));
    desk.write("team/moves", &script);
    desk.write("team/bot.toml", r#"command = ["sh", "-c", "eval \"$(cat moves)\""]"#);
    crown(&desk, "victim.sh");
    let state = challenge(&desk, "Bob team");
    assert_eq!(
        (code(&state, "team/moves"), desk.read("team/moves")),
        (script.clone(), script.clone())
    );
    fs::write(format!("{}/team/moves", state["champion"]["code"].as_str().unwrap()), "").unwrap();
    assert_killer_defends(&desk);
    assert_killer_defends(&desk);
    assert_eq!(code(&ladder(&desk, "show"), "team/moves"), script);
}

#[test]
fn a_ladder_in_the_bots_folder_is_not_part_of_the_bot() {
    let desk = Desk::new();
    desk.write("victim.sh", always("victim", "reload"));
    desk.write("killer.sh", always("killer", "shoot"));
    desk.write("bot.toml", "command = 'sh killer.sh'");
    crown(&desk, "victim.sh");
    let code = challenge(&desk, "Bob .")["champion"]["code"].take();
    let names = desk.shell_text(&format!("find {code} -type f | sed 's|.*/||' | sort"));
    assert_eq!(names, "bot.toml\nkiller.sh\nvictim.sh\n");
}

#[test]
fn what_a_folder_names_outside_itself_gets_a_warning() {
    let desk = desk();
    desk.write("team/bot.toml", format!("command = ['sh', {:?}]", desk.path("killer.sh")));
    let ran = attempt(&desk, "Ann team").expect_status(0);
    assert!(ran.stderr.contains("keeps no copy of") && ran.stderr.contains("killer.sh"), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_sandbox_stays_on_and_a_link_does_not_get_round_it() {
    for (option, name) in [("", "secret"), ("--sandbox", "barred")] {
        let desk = desk();
        desk.write("private", "secret");
        desk.link("team/link", "../private");
        desk.write("team/bot.sh", always("$(cat link || echo barred)", "shoot"));
        desk.write("team/bot.toml", "command = 'sh bot.sh'");
        crown(&desk, &format!("{option} victim.sh"));
        assert_eq!(challenge(&desk, "Bob team")["champion"]["name"], name);
    }
}

#[test]
fn a_bot_that_does_not_start_is_never_crowned() {
    let desk = desk();
    desk.write("junk.so", "junk");
    attempt(&desk, "Ann ./nope").expect_refusal("no program", "check the path");
    assert!(!desk.path("l.db").exists());
    attempt(&desk, "Ann --game huaquan sh -c 'exit 3'")
        .expect_refusal("does not start", "status 3");
    attempt(&desk, "Ann junk.so").expect_refusal("not a shared library", "build it");
    assert_eq!(ladder(&desk, "show")["champion"], Value::Null);

    crown(&desk, "victim.sh");
    let ran = attempt(&desk, "Bob junk.so").expect_status(2);
    assert!(!ran.stderr.contains("champion"), "{ran:?}");
    assert_eq!(outcomes(&challenge(&desk, "Bob sh -c 'exit 3'")), ["lost"]);
}

#[test]
fn a_champion_forfeits_for_its_own_fault_but_not_for_the_machines() {
    let desk = desk();
    desk.write("bin/lingo", "#!/bin/sh\n[ -z \"$SULK\" ] && . \"./$1\"\n");
    let challenge = format!("PATH=$PWD/bin:$PATH {CHALLENGE} --json {PATIENT}");
    desk.shell_text(&format!("chmod +x bin/lingo; {challenge} --owner Ann lingo killer.sh"));
    let before = ladder(&desk, "show");
    attempt(&desk, "Bob victim.sh").expect_refusal("the champion cannot be started", "PATH");
    assert_eq!(ladder(&desk, "show"), before);

    let state = desk.shell_json(&format!("SULK=1 {challenge} --owner Bob victim.sh"));
    assert_eq!(
        (outcomes(&state), &state["challenges"][0]["reason"]),
        (vec!["won"], &json!("forfeit"))
    );
}

#[test]
fn challenges_are_taken_in_turn_and_show_works_meanwhile() {
    let desk = desk();
    write_dawdler(&desk);
    let before = crown(&desk, "victim.sh");
    let first = desk.start(&format!("{CHALLENGE} --owner Bob dawdler.sh"));
    desk.wait_for_file("begun");
    let waiting = |owner: &str| {
        let running = desk.start(&format!("{CHALLENGE} --owner {owner} victim.sh 2>{owner}"));
        let has_said_so =
            || fs::read_to_string(desk.path(owner)).is_ok_and(|it| it.contains("Waiting"));
        showdown_tests::wait_until("it waits for its turn", has_said_so);
        running
    };
    let (second, own, impatient) = (waiting("Cy"), waiting("bob"), waiting("Di"));
    impatient.signal_group(Signal::INT);
    impatient.finish().expect_status(130);
    assert_eq!(ladder(&desk, "show"), before);

    desk.write("go", "");
    first.finish().expect_status(0);
    second.finish().expect_status(0);
    own.finish().expect_status(1);
    let state = ladder(&desk, "show");
    assert_eq!(outcomes(&state), ["won", "lost"]);
    assert_eq!(state["challenges"][1]["champion"], json!({"owner": "Bob", "name": "dawdler"}));
}

#[test]
fn of_several_first_bots_at_once_only_one_is_first() {
    let desk = desk();
    let start = |owner| desk.start(&format!("{CHALLENGE} {PATIENT} --owner {owner} killer.sh"));
    for running in ["a", "b", "c", "d"].map(start) {
        running.finish().expect_status(0);
    }
    assert_eq!(outcomes(&ladder(&desk, "show")).len(), 3);
}

#[test]
fn a_signal_during_a_match_changes_nothing() {
    let desk = desk();
    write_dawdler(&desk);
    let before = crown(&desk, "victim.sh");
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let running = desk.start(&format!("{CHALLENGE} --owner Bob dawdler.sh"));
        desk.wait_for_file("begun");
        running.signal(signal);
        assert_eq!(running.finish().status, status);
        showdown_tests::wait_until("no bot is left", || desk.processes().is_empty());
        assert_eq!(ladder(&desk, "show"), before);
        fs::remove_file(desk.path("begun")).unwrap();
    }
    assert_eq!(outcomes(&challenge(&desk, "Bob killer.sh")), ["won"]);
    assert_eq!(desk.shell_text("ls l.db.files/ring"), "");
}

#[test]
fn a_kill_at_any_moment_leaves_the_ladder_whole() {
    let desk = desk();
    ladder(&desk, "award --owner Ann --points 0");
    for round in 0..25 {
        let running = desk.start(&format!("{CHALLENGE} --owner {round} builtin:randomizer"));
        std::thread::sleep(std::time::Duration::from_millis(2 * round));
        running.signal(Signal::KILL);
        running.finish();

        let state = ladder(&desk, "show");
        let challenges = state["challenges"].as_array().unwrap();
        let wins: Vec<_> = challenges.iter().filter(|it| it["outcome"] == "won").collect();
        let points = state["points"].as_object().unwrap().values().map(|it| it.as_u64().unwrap());
        assert_eq!(points.sum::<u64>(), 20 * wins.len() as u64);
        if let Some(last) = wins.last() {
            assert_eq!(state["champion"]["owner"], last["challenger"]["owner"]);
        }
    }
    challenge(&desk, "Bob builtin:randomizer");
}

#[test]
fn a_file_that_is_no_ladder_is_refused_and_left_untouched() {
    let desk = desk();
    let ladder = fs::read(fixture("ladder/v1.db")).unwrap();
    let patched = |at: usize, byte| [&ladder[..at], &[byte], &ladder[at + 1..]].concat();
    let sql = "pragma journal_mode = wal; create table t(x)";
    desk.shell_text(&format!(
        "python3 -c 'import sqlite3; sqlite3.connect(\"x\").executescript(\"{sql}\")'"
    ));
    for (content, cause, remedy) in [
        (b"\n".to_vec(), "is not a ladder", "untouched"),
        (b"my notes\n".repeat(100), "is not a ladder", "untouched"),
        (fs::read(desk.path("x")).unwrap(), "is not a ladder", "untouched"),
        (patched(63, 2), "version 2", "newer"),
        (ladder[..ladder.len() / 2].to_vec(), "cannot use the ladder", "damaged"),
    ] {
        desk.write("l.db", &content);
        for command in ["show", "close", "award --owner a --points 1"] {
            desk.shell(&format!("showdown ladder {command} --db l.db"))
                .expect_refusal(cause, remedy);
        }
        attempt(&desk, "Ann victim.sh").expect_refusal(cause, remedy);
        assert!(fs::read(desk.path("l.db")).unwrap() == content, "{cause}");
        assert_eq!(desk.shell_text("ls -d l.db*"), "l.db\n");
    }
    for command in ["show --db missing", "close --db missing", "show --db ."] {
        desk.shell(&format!("showdown ladder {command}")).expect_refusal("cannot use", "--db");
    }
    assert!(!desk.path("missing").exists());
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

#[test]
fn a_ladder_of_version_1_opens_whole_and_plays_on() {
    let desk = desk();
    fs::copy(fixture("ladder/v1.db"), desk.path("l.db")).unwrap();
    let state = ladder(&desk, "show");
    assert_eq!(state["points"], json!({"王小明": 20, "Ann": 5}));
    assert_eq!(state["champion"]["command"], json!(["./team", "shoot"]));
    assert_eq!(code(&state, "team/bot.sh"), format!("#!/bin/sh\n{}", always("killer", "$1")));
    let terms = json!({"game": "showdown", "options": {}, "start_time": "1m", "move_time": "30s",
        "memory": null, "sandbox": false});
    assert_eq!(state["terms"], terms);
    for (number, seed, winner) in [(0, 7, 1), (1, 8, 0)] {
        let replayed = replay(&desk, &state["challenges"][number]);
        assert_eq!((&replayed["seed"], &replayed["winners"]), (&json!(seed), &json!([winner])));
    }
    assert_killer_defends(&desk);
    assert_eq!(ladder(&desk, "close")["points"]["王小明"], 220);
}
