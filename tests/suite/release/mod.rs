//! Holds the binary to what the releases printed for `fixtures/release/commands.txt`.
//!
//! `UPDATE_TEXT=1` rewrites the stored text. `RELEASE_DIR=FOLDER` runs the binary and plugins in
//! that folder instead, and records the sections that have no stored files yet.

pub mod compare;
mod mask;

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use showdown_tests::{Output, TestDir, binary, fixture, repository};

const COMMANDS: &str = include_str!("../../fixtures/release/commands.txt");

/// Stored values that were wrong results, each with the right one.
const CORRECTIONS: &[(&str, &str)] = &[
    // `check` gave a built-in the advice for a process.
    (
        "A tick ends once a process has read its input and is asleep. One that sleeps or sets a \
         timer before it moves must print `# done` after each update, or be played with --realtime.",
        "A plugin returns at most one move a tick, and has no queue. A move that comes after --tick \
         is dropped.",
    ),
    // The opponent plays on.
    ("which ends its opponent too", "or close descriptors that it did not open"),
];

macro_rules! sections {
    ($($name:ident),*) => {
        const SECTIONS: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            check_section(stringify!($name));
        })*
    };
}

sections!(
    duel, huaquan, generals, faults, bulk, replay, check, tournament, toml, ladder, help, usage,
    marshal, testing, classes, arena
);

#[test]
fn every_section_has_a_test() {
    let headings = COMMANDS.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
    assert_eq!(headings.collect::<Vec<_>>(), SECTIONS);
}

fn check_section(section: &str) {
    let release = env::var_os("RELEASE_DIR").map(PathBuf::from);
    let build = release.clone().unwrap_or_else(|| Path::new(&binary()).parent().unwrap().into());
    let (results, text) = run_section(section, &build);

    let json_file = fixture(&format!("release/json/{section}.jsonl"));
    let text_file = fixture(&format!("release/text/{section}.txt"));
    let is_new = release.is_some() && !Path::new(&json_file).exists();
    if is_new {
        fs::write(&json_file, results.iter().map(|it| format!("{it}\n")).collect::<String>())
            .unwrap();
    }
    let stored = fs::read_to_string(json_file).unwrap();
    let stored = CORRECTIONS.iter().fold(stored, |stored, (old, new)| stored.replace(old, new));
    compare::expect_fields(&stored, &results);
    if is_new || env::var_os("UPDATE_TEXT").is_some() {
        fs::write(&text_file, &text).unwrap();
    }
    compare::expect_text(&fs::read_to_string(text_file).unwrap(), &text);
}

/// Gives what scripts read: each command with its exit status, followed by the JSON that it
/// printed. And a transcript of the text for people.
fn run_section(section: &str, build: &Path) -> (Vec<Value>, String) {
    let dir = prepare(build);
    let folder = dir.path("").canonicalize().unwrap();
    let mask_paths = |text: &str| {
        let text = text.replace(folder.to_str().unwrap(), "<dir>");
        text.replace(&format!("{}/", build.display()), "")
    };
    let heading = format!("[{section}]");
    let lines = COMMANDS.lines().skip_while(|line| *line != heading).skip(1);

    let (mut results, mut text) = (Vec::new(), String::new());
    for line in lines.take_while(|line| !line.is_empty()) {
        let (kind, command) = line.split_once(' ').unwrap();
        let output = run(&dir, build, command);
        let (stdout, stderr) = (mask_paths(&output.stdout), mask_paths(&output.stderr));
        let values = stdout.lines().map(|line| {
            mask::json(
                serde_json::from_str(line).unwrap_or_else(|_| panic!("{command}: {output:#?}")),
            )
        });
        results.push(json!({"command": command, "status": output.status}));
        let mut shown = match kind {
            "json" => {
                results.extend(values);
                String::new()
            }
            "data" => values.map(|value| format!("{value}\n")).collect(),
            "text" => mask::text(&stdout),
            _ => panic!("`{kind}` is not json, data or text"),
        };
        shown += &mask::stderr(&stderr);
        if !shown.is_empty() {
            text += &format!("$ {command}\n{shown}\n");
        }
    }
    (results, text)
}

/// A folder with the files that the commands name.
fn prepare(build: &Path) -> TestDir {
    let dir = TestDir::new();
    for name in ["bots", "plugin-api", "plugins"] {
        dir.link(name, &repository(name));
    }
    for (name, file) in [
        ("scripted.sh", "showdown/scripted.sh"),
        ("throws.py", "huaquan/scripted.py"),
        ("orders.py", "generals/scripted.py"),
        ("replays", "generals/replays"),
        ("records", "records"),
        ("stored-bulk", "bulk"),
        ("frozen", "release-0.2.0"),
        ("to_json.py", "release/to_json.py"),
    ] {
        dir.link(name, &fixture(file));
    }
    for entry in fs::read_dir(build).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name.ends_with(".so") {
            dir.link(&name, entry.path().to_str().unwrap());
        }
    }
    dir
}

fn run(dir: &TestDir, build: &Path, command: &str) -> Output {
    let mut shell = dir.program("sh");
    shell
        .args(["-ec", command])
        .env("PATH", format!("{}:{}", build.display(), env::var("PATH").unwrap()))
        .env("CLOCKS", "--start-time 60s --move-time 60s")
        .env("TICKS", "--start-time 60s --move-time 60s --tick 60s")
        .env("LC_ALL", "C")
        .env_remove("COLUMNS")
        .env_remove("RUST_BACKTRACE");
    shell.output().unwrap().into()
}
