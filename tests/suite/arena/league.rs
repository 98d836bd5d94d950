//! A league without a server.

use serde_json::Value;
use showdown_tests::TestDir;

use super::{add, arena, games, names, row, show};

const STOCK: [(&str, &str); 3] =
    [("nash", "builtin:nash"), ("random", "builtin:randomizer"), ("copycat", "builtin:copycat")];

fn run(dir: &TestDir, options: &str) -> Value {
    dir.shell_json(&format!("showdown arena run a --json --seed 1 --jobs 1 {options}"))
}

fn rating(report: &Value, name: &str) -> f64 {
    row(&report["standings"], name)["rating"].as_f64().unwrap()
}

#[test]
fn a_run_plays_exactly_its_matches_and_the_standings_are_those_of_its_record() {
    let dir = arena("", &STOCK);
    add(&dir, "crasher", "./libfaulty.so segfault");
    assert_eq!(show(&dir)["standings"][0]["rating"], Value::Null);
    run(&dir, "--games 21 --record all.jsonl");
    let report =
        dir.shell_json("showdown arena run a --json --games 20 --jobs 2 --record all.jsonl");
    assert_eq!([&report["games"], &report["played"]], [41, 20]);
    assert_eq!(show(&dir)["standings"], report["standings"]);

    let records = dir.json_lines("all.jsonl");
    assert_eq!(records.len(), 41);
    for name in names(&report["standings"]) {
        let seat = |it: &Value| (0..2).find(|&seat| it["players"][seat]["name"] == name);
        let own: Vec<_> = records.iter().filter_map(|it| Some((it, seat(it)?))).collect();
        let wins = own.iter().filter(|(it, seat)| it["winners"][0] == *seat).count();
        let first = own.iter().filter(|(_, seat)| *seat == 0).count();
        let row = row(&report["standings"], name);
        assert_eq!((games(row), &row["wins"]), (own.len() as u64, &wins.into()), "{name}");
        assert!((2 * first).abs_diff(own.len()) <= 1, "{name} has seat 0 in {first}");
    }
    let crasher = dir.shell_json("showdown arena show a --bot CRASHER --json");
    assert_eq!(crasher["faults"][0]["kind"], "crash");
    assert_eq!(crasher["faults"][0]["count"], row(&report["standings"], "crasher")["faults"]);
}

#[test]
fn ratings_agree_with_a_tournament_and_a_newcomer_gets_the_next_matches() {
    let dir = arena("", &STOCK[..2]);
    let two = run(&dir, "--games 4000");
    let share = row(&two["standings"], "nash")["wins"].as_f64().unwrap() / 4000.0;
    let gap = 400.0 * (share / (1.0 - share)).log10();
    assert!((rating(&two, "nash") - rating(&two, "random") - gap).abs() < 0.1, "{two}");
    let cup =
        "showdown tournament --json --seed 1 --games 4000 builtin:nash -vs- builtin:randomizer";
    let best = &dir.shell_json(cup)["standings"][0];
    for (field, slack) in [("rating", 15.0), ("rating_error", 0.5)] {
        let [own, theirs] = [&two["standings"][0], best].map(|row| row[field].as_f64().unwrap());
        assert!((own - theirs).abs() < slack, "{field}: {own} and {theirs}");
    }

    // Each of two bots is half their gap from the mean.
    let anchored =
        dir.shell_text("showdown arena set a --anchor random=0").contains("random v1 at 0");
    let [free, held] =
        [two, show(&dir)].map(|it| it["standings"][0]["rating_error"].as_f64().unwrap());
    assert!(anchored && (held - 2.0 * free).abs() < 0.01, "{free} and {held}");

    add(&dir, "copycat", "builtin:copycat");
    assert_eq!(games(row(&run(&dir, "--games 100")["standings"], "copycat")), 100);
}

#[test]
fn every_version_is_kept_and_plays_from_its_snapshot() {
    let dir = arena("", &STOCK[..2]);
    let write = |moves| {
        dir.write("bot.sh", format!("echo me; while echo {moves}; do read _ || exit; done"));
    };
    write("reload");
    add(&dir, "Mine", "sh bot.sh");
    dir.shell_text("rm bot.sh");
    let first = row(&run(&dir, "--games 12")["standings"], "Mine").clone();
    assert_eq!([&first["version"], &first["faults"]], [1, 0]);

    write("shoot");
    add(&dir, "mine", "sh bot.sh");
    let second = row(&show(&dir)["standings"], "Mine").clone();
    assert_eq!((&second["version"], games(&second)), (&2.into(), 0));
    write("reload");
    add(&dir, "mine", "sh bot.sh");
    assert_eq!(row(&show(&dir)["standings"], "Mine"), &first);

    dir.shell_text("showdown arena retire a mine");
    let after = run(&dir, "--games 50");
    assert_eq!(names(&after["standings"]).len(), 2);
    assert_eq!(games(row(&after["retired"], "Mine")), games(&first));
    let versions = &dir.shell_json("showdown arena show a --bot mine --json")["versions"];
    assert_eq!(versions.as_array().unwrap().len(), 2);
}

#[test]
fn a_source_file_is_built_as_a_submission() {
    let dir = arena("", &STOCK[..1]);
    dir.write("bot.c", "int main(void) { return missing; }");
    assert!(
        dir.shell("showdown arena add a --name c bot.c")
            .expect_status(2)
            .stderr
            .contains("missing")
    );
    dir.write("bot.c", "#include <stdlib.h>\nint main(void) { return system(\"echo c; while echo reload; do read _ || exit 0; done\"); }");
    add(&dir, "c", "bot.c");
    assert_eq!(row(&run(&dir, "--games 2")["standings"], "c")["faults"], 0);
}

#[test]
fn an_anchor_that_no_match_links_to_the_bots_in_play_fixes_no_rating() {
    let dir = arena("", &STOCK[..2]);
    dir.shell_text("showdown arena set a --anchor random=1500");
    assert_eq!(run(&dir, "--games 20")["anchor"]["linked"], true);
    add(&dir, "nash", "builtin:hunter");
    add(&dir, "random", "builtin:copycat");
    let report = run(&dir, "--games 400");
    assert_eq!(report["anchor"]["linked"], false);
    assert!((rating(&report, "nash") + rating(&report, "random")).abs() < 0.01, "{report}");
    assert!(report["standings"][0]["rating_error"].as_f64().unwrap() < 200.0, "{report}");
    assert!(dir.shell_text("showdown arena show a").contains("No matches link the anchor"));
}

#[test]
fn an_anchor_keeps_its_rating_and_the_gaps_stay() {
    let dir = arena("", &STOCK);
    let free = run(&dir, "--games 600");
    assert!(STOCK.iter().map(|(name, _)| rating(&free, name)).sum::<f64>().abs() < 0.01);
    dir.shell_text("showdown arena set a --anchor random=1500");
    let held = show(&dir);
    for (name, _) in STOCK {
        let expected = rating(&free, name) - rating(&free, "random") + 1500.0;
        assert!((rating(&held, name) - expected).abs() < 0.01, "{held}");
    }
    dir.shell_text("showdown arena retire a random");
    let retired = run(&dir, "--games 100")["retired"][0].clone();
    assert_eq!([&retired["rating"], &retired["rating_error"]], [1500.0, 0.0]);
}

#[test]
fn a_map_is_played_from_both_sides() {
    let bots = [("one", "builtin:expander"), ("other", "builtin:randomizer")];
    let dir = arena("--game generals --max-turns 30", &bots);
    run(&dir, "--games 6 --record all.jsonl");
    for pair in dir.json_lines("all.jsonl").chunks(2) {
        assert_eq!([&pair[0]["seed"], &pair[0]["turns"]], [&pair[1]["seed"], &30.into()]);
        assert_eq!(pair[0]["players"][0]["name"], pair[1]["players"][1]["name"]);
    }
}

#[test]
fn a_bot_that_this_machine_cannot_start_loses_nothing() {
    let dir = arena("", &STOCK[..2]);
    dir.link("bin/rare", "/bin/sh");
    dir.shell_text("PATH=$PWD/bin:$PATH showdown arena add a --name rare rare scripted.sh s");
    let report = run(&dir, "--games 30");
    assert_eq!((&report["played"], &report["left_out"][0]["bot"]), (&30.into(), &"rare".into()));
    assert_eq!(games(row(&report["standings"], "rare")), 0);
}

#[test]
fn the_terms_say_whether_bots_restart() {
    let terms = |option| arena(option, &[]).shell_text("showdown arena set a");
    assert!(terms("--restart").contains("restarted for each match"));
    assert!(terms("--memory 256M --no-restart").contains("with --no-restart"));
}

#[test]
fn wrong_calls_say_what_to_do_and_change_nothing() {
    let dir = arena("", &STOCK[..1]);
    let before = show(&dir);
    for (line, cause, remedy) in [
        ("init a", "is an arena already", "new folder"),
        ("init bots", "not empty", "new or empty"),
        ("init b --seed 1", "--seed", "arena run"),
        ("show bots", "is no arena", "arena init"),
        ("run a --games 5", "has 1 bot in play", "arena add"),
        ("retire a nsah", "has no `nsah`", "did you mean `nash`?"),
        ("add a --name x builtin:expander", "no built-in", "--game generals"),
        ("add a --name x ./missing", "missing", ""),
        ("add a --name nash sh -c exit", "does not start", "its own files"),
        ("revoke a nash", "never invited", "retire"),
        ("submit --server localhost bots", "--server", "https://"),
        ("submit --server http://localhost bots", "SHOWDOWN_TOKEN", "invitation"),
        ("set a --pause --anchor zed=1", "has no `zed`", "arena show"),
    ] {
        dir.shell(&format!("showdown arena {line}")).expect_usage_error(cause, remedy);
    }
    assert_eq!(show(&dir), before);
    add(&dir, "random", "builtin:randomizer");
    dir.shell("showdown arena run a --record a/arena.db")
        .expect_usage_error("the arena's", "outside");
}
