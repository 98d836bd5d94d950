//! `--site`, `--aliases` and `--grades`

use std::collections::{BTreeMap, BTreeSet};

use showdown_tests::fixture;

use super::*;
use crate::pages::{NASTY, inspect};

/// It takes its chance from the system, so no match can be played again.
const GAMBLER: &str = r#"echo gambler
while :; do
    case $(od -An -N1 -tu1 /dev/urandom) in *[0-3]) echo shoot;; *[4-6]) echo dodge;; *) echo reload;; esac
    read x || exit
done"#;

fn hand_in(dir: &TestDir, student: &str, file: &str, content: impl AsRef<[u8]>) {
    dir.write(&format!("class/{student}_7001_assignsubmission_file_/{file}"), content);
}

/// Ann shoots the others at once. Bob reloads, and then shoots Zoë, who only fumbles.
fn class() -> TestDir {
    let dir = TestDir::new();
    hand_in(&dir, "Ann Lee", "bot.sh", always("MyBot", "shoot"));
    let bob = "echo MyBot; echo reload; read x; while echo shoot; do read x || exit; done";
    hand_in(&dir, "Bob Ray", "bot.sh", bob);
    hand_in(&dir, "Zoë Young", "bot.sh", always("MyBot", "dance"));
    hand_in(&dir, "Dan Poe", "bot.sh", format!("echo '{NASTY}' >&2; exit 1"));
    hand_in(&dir, "=Eve Ito", "bot.c", "int main(void) { return secret_plan; }");
    dir
}

/// Every file of a site, by its path.
pub fn pages(dir: &TestDir, site: &str) -> BTreeMap<String, String> {
    let paths = dir.shell_text(&format!("cd {site} && find * -type f"));
    paths.lines().map(|path| (path.into(), dir.read(&format!("{site}/{path}")))).collect()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn match_pages(pages: &BTreeMap<String, String>) -> Vec<&str> {
    let matches = pages.iter().filter(|(path, _)| path.starts_with("matches/"));
    matches.map(|(_, page)| page.as_str()).collect()
}

/// Each link leads to a page, and each page has a link that leads to it.
fn expect_whole(pages: &BTreeMap<String, String>) {
    let links = pages.values().flat_map(|page| between(page, "<a href=\"", "\""));
    let targets: BTreeSet<_> = links.map(|link| link.trim_start_matches("../")).collect();
    assert_eq!(targets, pages.keys().map(String::as_str).collect());
}

/// What a page says, with the data of its script unpacked.
fn contents(dir: &TestDir, site: &str) -> String {
    let unpack = "import sys, re, zlib, base64\n\
        for path in sys.argv[1:]:\n \
          page = re.sub(r'<(style|script type=.module.)>.*?</\\w+>\\n', '', open(path).read(), flags=re.S)\n \
          inflate = lambda it: zlib.decompress(base64.b64decode(it[1])).decode()\n \
          print(path, re.sub(r'octet-stream.>([^<]*)', inflate, re.sub('<meta.*', '', page)))";
    dir.write("unpack.py", unpack);
    dir.shell_text(&format!("python3 unpack.py $(find {site} -type f)"))
}

fn rows_of(dir: &TestDir, sheet: &str) -> Vec<Value> {
    let read = "import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1], encoding=\"utf-8-sig\")))))";
    dir.shell_json(&format!("python3 -c '{read}' {sheet}")).as_array().unwrap().clone()
}

#[test]
fn a_student_finds_a_lost_match_on_a_phone_and_every_submission_is_accounted_for() {
    let dir = class();
    play(&dir, "--games 4 --site site --grades grades.csv --csv standings.csv class");
    inspect(&dir, "site");
    let pages = pages(&dir, "site");
    expect_whole(&pages);
    expect_words(&pages["entrants/zoë-young.html"], &["invalid", "in 8 matches", "dance"]);
    expect_words(&pages["entrants/eve-ito.html"], &["Left out", "secret_plan"]);

    let rows = rows_of(&dir, "grades.csv");
    let cells =
        |row: &Value| json!(["name", "status", "rank", "points", "page"].map(|it| &row[it]));
    assert_eq!(
        Value::from_iter(rows.iter().map(cells)),
        json!([
            ["'=Eve Ito", "left out", "", "", "entrants/eve-ito.html"],
            ["Ann Lee", "ranked", "1", "100.0", "entrants/ann-lee.html"],
            ["Bob Ray", "ranked", "2", "50.0", "entrants/bob-ray.html"],
            ["Dan Poe", "left out", "", "", "entrants/dan-poe.html"],
            ["Zoë Young", "ranked", "3", "0.0", "entrants/zoë-young.html"],
        ])
    );
    let reason = rows[3]["reason"].as_str().unwrap();
    assert!(reason.contains("never started") && !reason.contains("-vs-"), "{reason}");
    assert_eq!(rows_of(&dir, "standings.csv").len(), 3);
}

#[test]
fn aliases_replace_every_name_and_error_and_stay_the_same() {
    let dir = class();
    let run = "--seed 424242 --games 2 --db t.db --site site --with builtin:copycat";
    play(&dir, &format!("{run} class"));
    let secrets = ["Ann", "ann-lee", "Zoë", "Poe", "dance", "secret_plan", "bot.sh", "; seed"];
    expect_words(&contents(&dir, "site"), &secrets);

    dir.write("who.toml", "\u{feff}\"Bob Ray\" = \"<Bold> Badger\"");
    play(&dir, &format!("{run} --aliases who.toml --grades grades.csv class"));
    let (first, shown) = (pages(&dir, "site"), contents(&dir, "site"));
    expect_whole(&first);
    for secret in secrets.into_iter().chain(["424242", "MyBot"]) {
        assert!(!shown.contains(secret), "the site shows {secret}");
    }
    expect_words(&first["entrants/bold-badger.html"], &["Rank", "Costliest habits", "copycat"]);
    for row in rows_of(&dir, "grades.csv") {
        let [bot, alias, page] = ["bot", "alias", "page"].map(|it| row[it].as_str().unwrap());
        let line = format!("\"{}\" = \"{alias}\"", bot.trim_start_matches('\''));
        assert!(dir.read("who.toml").contains(&line) && first.contains_key(page), "{row}");
    }
    dir.shell_text("showdown merge --db t.db --site again --aliases who.toml");
    assert!(pages(&dir, "again") == first);

    // Neither slip publishes a name.
    dir.shell("showdown merge --db t.db --site again")
        .expect_usage_error("real names", "--aliases");
    assert!(pages(&dir, "again") == first);
    dir.shell("showdown merge --db t.db --site class/ --aliases who.toml")
        .expect_usage_error("would be part of it", "folder of its own");
}

#[test]
fn under_aliases_a_match_has_no_chat_or_notes() {
    let dir = TestDir::new();
    dir.link("bot.py", &fixture("generals/scripted.py"));
    let run = "--game generals --tick 20s --max-turns 4 --games 1";
    let bots = "bot.py a '2:chat_message game_local I am Ann' -vs- builtin:expander";
    play(&dir, &format!("{run} --site named {bots}"));
    play(&dir, &format!("{run} --site site --aliases who.toml {bots}"));
    assert_eq!(match_pages(&pages(&dir, "site")).len(), 1);
    assert!(contents(&dir, "named/matches").contains("I am Ann"));
    assert!(!contents(&dir, "site").contains("Ann"));
}

#[test]
fn the_matches_and_habits_are_those_that_counted_even_if_bots_are_not_deterministic() {
    let dir = TestDir::new();
    ["a", "b"].iter().for_each(|bot| dir.write(&format!("class/{bot}.sh"), GAMBLER));
    // The site is made later, from two runs without one.
    play(&dir, "--games 6 --db t.db --record t.jsonl class");
    play(&dir, "--games 12 --db t.db --record t.jsonl class");
    assert_eq!(play(&dir, "--games 12 --db t.db --site site class")["played"], 0);
    let pages = pages(&dir, "site");
    assert!(match_pages(&pages).len() >= 2);
    for page in match_pages(&pages) {
        let (seed, index) = between(page, "; seed ", "<")[0].split_once(", index ").unwrap();
        dir.shell_text(&format!(
            "showdown replay t.jsonl --seed {seed} --index {index} --html m.html"
        ));
        let data = |page: &str| between(page, "octet-stream\">", "<").concat();
        assert!(data(page) == data(&dir.read("m.html")) && !page.contains("rematch"));
    }
    let analysis = dir.shell_json("showdown replay t.jsonl --analyze --json");
    for bot in analysis["habits"]["players"].as_array().unwrap() {
        let page =
            &pages[&format!("entrants/{}.html", bot["bot"].as_str().unwrap().replace('.', "-"))];
        let (habit, moves) = (&bot["habits"][0], &bot["moves"]);
        let text = habit["text"].as_str().unwrap().replace('\'', "&#39;");
        let row = format!("<td>{text}</td><td>{}</td>", habit["count"]);
        expect_words(page, &[&row, &format!("in {moves} moves over 12 matches")]);
    }
}

#[test]
fn an_updated_and_a_merged_tournament_have_the_site_of_a_fresh_one() {
    let dir = class();
    let run = "--seed 1 --games 4";
    play(&dir, &format!("{run} --db t.db --site site class"));
    dir.shell_text("rm -r class/Bob* class/Dan*");
    hand_in(&dir, "Ann Lee", "bot.sh", always("MyBot", "dodge"));
    hand_in(&dir, "Max Old", "bot.sh", always("MyBot", "shoot"));
    play(&dir, &format!("{run} --db t.db --update --site site class"));
    play(&dir, &format!("{run} --site fresh class"));
    let fresh = pages(&dir, "fresh");
    assert!(pages(&dir, "site") == fresh);

    play(&dir, &format!("{run} --shard 1/2 --db 1.db class"));
    play(&dir, &format!("{run} --shard 2/2 --db 2.db class"));
    dir.shell_text("showdown merge --db all.db --site merged 2.db");
    expect_words(&dir.read("merged/index.html"), &["not over"]);
    dir.shell_text("showdown merge --db all.db --site merged 1.db");
    assert!(pages(&dir, "merged") == fresh);
}

#[test]
fn matches_that_were_not_kept_are_played_again_and_called_rematches() {
    let dir = dir();
    fs::copy(fixture("tournament/v1.db"), dir.path("t.db")).unwrap();
    let merged = dir.shell("showdown merge --db t.db --site site").expect_status(0);
    expect_words(&merged.stderr, &["no lost match to watch", "rematches"]);

    let counted = play(&dir, &format!("--db new.db {TRIO}"));
    assert_eq!(results(&play(&dir, &format!("--db new.db --site site {TRIO}"))), results(&counted));
    let pages = pages(&dir, "site");
    expect_whole(&pages);
    assert!(match_pages(&pages).len() >= 3);
    match_pages(&pages).iter().for_each(|page| expect_words(page, &["This is a rematch"]));
    expect_words(&pages["entrants/builtin-copycat.html"], &["(a rematch)", "include rematches"]);
}

#[test]
fn stored_matches_of_the_first_format_can_be_watched() {
    let dir = TestDir::new();
    fs::copy(fixture("tournament/v1-samples.db"), dir.path("t.db")).unwrap();
    fs::copy(fixture("tournament/aliases.toml"), dir.path("aliases.toml")).unwrap();
    dir.shell_text("showdown merge --db t.db --site site --aliases aliases.toml");
    let victim = dir.read("site/entrants/teal-heron.html");
    let habit = "<td>stands when both are armed and the dodges are level</td><td>4</td>";
    expect_words(&victim, &["Amber Fox wins: Teal Heron was shot", habit]);
}

#[test]
fn a_long_tournament_has_the_same_results_and_few_pages() {
    let dir = TestDir::new();
    let run = format!("--seed 1 --games 3000 {TRIO}");
    assert_eq!(results(&play(&dir, &format!("--site site {run}"))), results(&play(&dir, &run)));
    let pages = pages(&dir, "site");
    assert_eq!(match_pages(&pages).len(), 12);
    expect_words(
        &pages["entrants/builtin-copycat.html"],
        &["over 2,000 matches", "sample of its 6,000"],
    );
}

#[test]
fn a_site_replaces_nothing_else_and_holds_nothing_private() {
    let dir = class();
    dir.write("home/index.html", "<h1>My course</h1>");
    dir.write("games/matches/notes.txt", "mine");
    dir.write("out/CNAME", "example.org");
    dir.write("twice.toml", "a = 'Fox'\nb = 'fox'");
    for (options, cause, remedy) in [
        ("--site home", "home/index.html is no page", "new or empty folder"),
        ("--site games", "notes.txt is no page", "new or empty folder"),
        ("--site twice.toml", "is no folder", "new or empty folder"),
        ("--site .", "class would be part of it", "folder of its own"),
        ("--site class/Ann*", "among the bots", "another file"),
        ("--site out --html out/index.html", "would be part of it", "folder of its own"),
        ("--site out --aliases out/who.toml", "who.toml would be part", "folder of its own"),
        ("--site out --aliases who.toml --db out/t.db", "t.db would be part", "folder of its own"),
        ("--site out --aliases twice.toml", "lines 1 and 2 both give", "one line"),
        ("--aliases who.toml", "only pages", "--site"),
    ] {
        dir.shell(&format!("{TOURNAMENT} {options} class")).expect_usage_error(cause, remedy);
    }
    // Among the submissions, a site is none of them.
    let bots =
        |options| play(&dir, &format!("--seed 1 --games 1 {options} class"))["submissions"].clone();
    assert_eq!(bots("--site out"), bots("--site class/site"));
    assert_eq!(bots("--site class/site").as_array().unwrap().len(), 5);
    assert_eq!(dir.read("out/CNAME"), "example.org");
}
