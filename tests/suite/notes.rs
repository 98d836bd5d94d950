//! Notes, marks and numbers.

use serde_json::{Value, json};
use showdown_tests::{TestDir, fixture, node};

/// The explainer reloads until it is shot, which is in the third turn.
const DUEL: (&str, &str) = ("--seed 1 --move-time 60s", "sh scripted.sh dds");
const HUAQUAN: (&str, &str) = ("--game huaquan --seed 1 --move-time 60s", "builtin:cycler");
const GENERALS: (&str, &str) =
    ("--game generals --seed 1 --map map --tick 60s --max-turns 4", "builtin:randomizer");

fn dir() -> TestDir {
    let dir = TestDir::with_stock_bots();
    dir.compile(&fixture("release-0.2.0/explainer.c"), "ex.so");
    dir.write("ex.py", std::fs::read(fixture("notes/explainer.py")).unwrap());
    dir.write("kept/ex.py", dir.read("ex.py"));
    dir.write("kept/bot.toml", "command = 'python3 ex.py'\npersistent = true");
    dir.write("map", "A . . . B\n. . . . .");
    dir
}

/// The plugin in process and in a process of its own, and the process once and for many matches.
const FORMS: [&str; 4] = ["./ex.so", "--restart ./ex.so", "python3 ex.py", "kept"];

fn play(dir: &TestDir, (options, opponent): (&str, &str), bot: &str) -> Value {
    dir.shell_json(&format!("showdown --json {options} {bot} -vs- {opponent}"))
}

fn note(turn: u64) -> Value {
    let numbers = json!({"is kept": 1.0, "moves": turn as f64});
    json!({"turn": turn, "seat": 0, "text": [format!("move {turn}")], "numbers": numbers})
}

#[test]
fn every_form_of_bot_leaves_the_same_notes_in_every_game() {
    let dir = dir();
    for game in [DUEL, HUAQUAN, GENERALS] {
        for bot in FORMS {
            let played = play(&dir, game, bot);
            // No move follows the last board of generals.
            let last = played["turns"].as_u64().unwrap() - u64::from(game == GENERALS);
            let mut expected: Vec<_> = (1..=last).map(note).collect();
            for note in expected.iter_mut().filter(|_| game == GENERALS) {
                note["marks"] = json!([[1, 2, "here"]]);
            }
            assert!(last >= 3 && played["notes"] == json!(expected), "{bot}: {played}");
            assert_eq!(played["players"][0]["faults"], json!([]), "{bot}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_sandbox_changes_no_note() {
    let dir = dir();
    for bot in ["./ex.so", "python3 ex.py"] {
        let played = play(&dir, (DUEL.0, "builtin:copycat A shoot"), &format!("--sandbox {bot}"));
        assert_eq!(played["notes"], json!([note(1)]), "{bot}");
    }
}

#[test]
fn bulk_gives_each_mean_and_tells_the_bot_whether_its_notes_are_kept() {
    let (dir, (options, opponent)) = (dir(), DUEL);
    for (bot, (record, kept)) in
        FORMS.iter().flat_map(|bot| [("", 0.), ("--record r", 1.)].map(|it| (bot, it)))
    {
        let bulk =
            format!("showdown bulk 6 --json --jobs 2 {options} {record} {bot} -vs- {opponent}");
        let players = &dir.shell_json(&bulk)["players"];
        let expected =
            json!({"is kept": {"mean": kept, "count": 18}, "moves": {"mean": 2.0, "count": 18}});
        assert_eq!(
            [&players[0]["numbers"], &players[1]["numbers"]],
            [&expected, &Value::Null],
            "{bulk}"
        );
    }
    let records = dir.json_lines("r");
    assert_eq!(records.len(), 24);
    assert!(records.iter().all(|record| record["notes"] == json!([1, 2, 3].map(note))));
    let text = dir.shell_text(&format!("showdown bulk 2 {options} ./ex.so -vs- {opponent}"));
    assert!(text.contains("[Bot] Ex  moves       2        6\n"), "{text}");
}

#[test]
fn numbers_follow_their_bot_through_pairs_and_a_resumed_run() {
    let (dir, (options, opponent)) = (dir(), DUEL);
    for (games, count) in [(2, 6), (6, 18)] {
        let call =
            format!("bulk {games} --json --paired --db db {options} ./ex.so -vs- {opponent}");
        let players = &dir.shell_json(&format!("showdown {call}"))["players"];
        assert_eq!(players[0]["numbers"]["moves"], json!({"mean": 2.0, "count": count}));
        assert_eq!(players[1]["numbers"], Value::Null);
    }
}

#[test]
fn a_batched_plugin_loses_no_number() {
    let sandboxed = cfg!(target_os = "linux").then_some("300 --sandbox --no-restart");
    for options in ["5000"].into_iter().chain(sandboxed) {
        let line = format!("showdown bulk {options} --json ./ex.so -vs- builtin:randomizer");
        let bulk = dir().shell_json(&line);
        let numbers = bulk["players"][0]["numbers"].as_object().unwrap();
        assert_eq!(numbers.keys().collect::<Vec<_>>(), ["is kept", "moves"]);
        assert_eq!(numbers["moves"]["count"], bulk["turns"]);
    }
}

#[test]
fn the_notes_of_a_fatal_move_are_kept_and_its_match_adds_no_numbers() {
    let dir = dir();
    for bot in ["./ex.so crash", "--restart ./ex.so crash"] {
        let call = format!("--seed 1 {bot} -vs- builtin:copycat");
        let text = dir.shell_text(&format!("showdown {call}"));
        assert!(text.contains("[Bot] Ex in turn 2: crash 2;"), "{text}");
        let bulk = dir.shell_json(&format!("showdown bulk 3 --json {call}"));
        assert_eq!([&bulk["wins"], &bulk["players"][0]["numbers"]], [&json!([0, 3]), &Value::Null]);
    }
}

#[test]
fn what_passes_a_limit_is_dropped_and_is_no_fault() {
    let dir = dir();
    let game = ("--game generals --seed 1 --map map --tick 60s --max-turns 40", GENERALS.1);
    let [played, isolated] =
        ["./ex.so excess", "--restart ./ex.so excess"].map(|it| play(&dir, game, it));
    assert!(played["notes"] == isolated["notes"]);
    assert_eq!(
        [&played["players"][0]["faults"], &isolated["players"][0]["faults"]],
        [&json!([]); 2]
    );
    let first = &played["notes"][0];
    assert_eq!(first["dropped"], "a number is not between -1e100 and 1e100");
    assert_eq!(first["text"].as_array().unwrap().len(), 10);
    assert_eq!(first["text"][1], "x".repeat(199) + "…");
    assert_eq!(first["marks"][1], json!([0, 0, "x".repeat(31) + "…"]));
    assert!((990..=1000).contains(&first["marks"].as_array().unwrap().len()));
    assert_eq!(first["numbers"].as_object().unwrap().len(), 32);
    assert!((1 << 20..2 << 20).contains(&played["notes"].to_string().len()));
    assert!(played["notes"].as_array().unwrap().len() < 39);
}

#[test]
fn a_limit_on_file_sizes_leaves_less_room_for_notes_and_the_match_is_played() {
    let dir = dir();
    let call =
        "ulimit -f 200; showdown --json ./ex.so excess -vs- sh scripted.sh dddddddddddddddddddds";
    let played = dir.shell_json(call);
    assert_eq!(
        [&played["turns"], &played["notes"][0]["text"][0]],
        [&json!(21), &json!("excess 1")]
    );
    assert!(played["notes"].as_array().unwrap().len() < 21);
}

#[test]
fn a_malformed_line_costs_no_move_and_a_name_is_never_a_note() {
    let dir = dir();
    dir.write(
        "odd.sh",
        "echo '#note me'; echo '#number x'; echo '#mark 0 0'; echo shoot; cat >/dev/null",
    );
    let call = "--json sh odd.sh -vs- sh scripted.sh r";
    let played = dir.shell_json(&format!("showdown {call}"));
    let why = "a number is written `#number NAME VALUE`";
    assert_eq!(
        [&played["winners"], &played["players"][0]["name"]],
        [&json!([0]), &json!("#note me")]
    );
    assert_eq!(played["notes"], json!([{"turn": 1, "seat": 0, "dropped": why}]));
    assert_eq!(
        dir.shell_json(&format!("showdown bulk 2 {call}"))["players"][0]["notes_dropped"],
        why
    );
}

#[test]
fn notes_put_off_no_deadline_and_can_be_a_flood() {
    let dir = dir();
    dir.write("slow.sh", "echo Slow; while :; do echo '#note wait'; sleep 0.005; done");
    dir.write("loud.sh", format!("echo Loud; exec yes '#note {}'", "x".repeat(1000)));
    for (bot, time, kind) in [("sh slow.sh", "100ms", "timeout"), ("sh loud.sh", "60s", "flood")] {
        let played = play(&dir, (&format!("--move-time {time}"), "builtin:copycat A shoot"), bot);
        assert_eq!(played["players"][0]["faults"][0]["kind"], kind, "{played}");
    }
}

#[test]
fn no_bot_is_sent_a_note_and_check_has_no_complaint() {
    let dir = dir();
    for (options, _) in [DUEL, GENERALS] {
        let spy = "sh -c 'tee heard | python3 ex.py other'";
        assert!(
            play(&dir, (options, spy), "python3 ex.py secret").to_string().contains("secret 1")
        );
        assert!(!dir.read("heard").is_empty() && !dir.read("heard").contains("secret"));
    }
    dir.write("after.sh", "echo After; while echo dodge; echo '#note why'; read _; do :; done");
    assert_eq!(dir.shell_json("showdown check --json sh after.sh")["ok"], true);
}

#[test]
fn a_stored_record_shows_its_notes_up_to_the_turn_that_is_asked_for() {
    let (dir, record) = (TestDir::new(), fixture("records/notes-v1.jsonl"));
    let text = dir.shell_text(&format!("showdown replay {record} --line 1 --at 2"));
    assert!(text.contains("[Bot] Ex in turn 2: move 2; is kept = 1; moves = 2\n"), "{text}");
    assert!(!text.contains("move 3"), "{text}");
    let replayed = dir.shell_json(&format!("showdown replay {record} --line 2 --at 1 --json"));
    let mut expected = note(1);
    expected["marks"] = json!([[1, 2, "here"]]);
    assert_eq!(replayed["notes"], json!([expected]));
}

#[test]
fn notes_stay_text_whether_a_bot_or_a_file_holds_them() {
    let (dir, (options, opponent)) = (dir(), DUEL);
    let live = format!("showdown --record r {options} ./ex.so 'a\x1b[2J\nb' -vs- {opponent}");
    let live = dir.shell_text(&live);
    let mut record = dir.json_lines("r").remove(0);
    record["notes"] = json!([
        {"turn": 1, "seat": 0, "text": ["a\x1b[2J\nb 1"], "numbers": {"\x1b": 1}, "dropped": "\x07"},
        {"turn": 1, "seat": 9, "text": ["nobody"], "marks": [[u32::MAX, 0, "\x1b"]]},
    ]);
    dir.write("edited", record.to_string());
    for text in [live, dir.shell_text("showdown replay edited")] {
        assert!(text.contains(r"a\u{1b}[2J\nb 1") && !text.contains(['\x1b', '\x07']), "{text}");
    }
}

#[test]
fn the_rust_starter_explains_itself() {
    let dir = dir();
    dir.shell_text("showdown new --lang rust --game generals bot");
    dir.build_crate("bot", "libbot.so");
    let [played, isolated] =
        ["./libbot.so", "--restart ./libbot.so"].map(|it| play(&dir, GENERALS, it));
    assert_eq!(played["notes"], isolated["notes"]);
    // Its general first has an army to spare in tick 2.
    let first = &played["notes"][0];
    assert_eq!([&first["turn"], &first["text"]], [&json!(2), &json!(["takes land"])]);
    assert_eq!(
        [&first["numbers"], &first["marks"][0][2]],
        [&json!({"army moved": 1.0}), &json!("target")]
    );
}

#[test]
fn a_bot_with_notes_plays_on_a_server() {
    let dir = dir();
    let server = dir.serve("--map map --tick 10ms --max-turns 5");
    let connect = format!("showdown generals connect --json --server {}", server.url);
    let bridges =
        ["python3 ex.py", "--name Other ./ex.so"].map(|bot| dir.start(&format!("{connect} {bot}")));
    for bridge in bridges {
        let output = bridge.finish().expect_status(0);
        assert!(output.json()["games"] == 1 && !output.stderr.contains("no command"), "{output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_terminal_view_shows_a_turns_note_and_marks() {
    let dir = TestDir::new();
    let mut terminal =
        dir.terminal(&format!("showdown ui {} --line 2", fixture("records/notes-v1.jsonl")));
    terminal
        .wait_for("no fog")
        .press("g..")
        .wait_for("move 2; is kept = 1; moves = 2; here at 1,2");
    assert!(terminal.screen().contains('*'));
    terminal.press("ff").wait_for("fog of randomizer");
    showdown_tests::wait_until("the other's notes are gone", || {
        let screen = terminal.screen();
        !screen.contains('*') && !screen.contains("move 2")
    });
    terminal.press("q").finish(0);
}

#[test]
fn the_page_shows_a_turns_note_and_marks() {
    let dir = dir();
    let bot = "--record r ./ex.so '</script><!--<img src=x onerror=alert(1)>\u{202e}'";
    play(&dir, GENERALS, bot);
    dir.shell_text("showdown replay r --html notes.html");
    dir.shell_text(&format!("{} '{}'", node(), fixture("pages/notes.js")));
}
