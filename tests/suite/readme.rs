//! The manual: the README's commands work, every link leads somewhere, and nothing is left out.

use std::fs;
use std::path::{Path, PathBuf};

use showdown_tests::{TestDir, binary, repository};

/// These would build the product again, or run this test from within itself.
const NOT_RUN: [&str; 3] = ["tests/run", "cargo build ", "cargo install "];

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(page).unwrap()
}

fn pages_in_docs() -> Vec<PathBuf> {
    let folders = ["docs", "docs/guides", "docs/reference"].map(repository);
    let files = folders.iter().flat_map(|it| fs::read_dir(it).unwrap());
    let files = files.map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "md")).collect()
}

fn commands(page: &str) -> Vec<String> {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("sh\n"));
    blocks.collect::<String>().replace("\\\n", "").lines().map(String::from).collect()
}

/// The text outside the blocks of code.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

fn links(page: &str) -> Vec<String> {
    prose(page).split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0.into()).collect()
}

/// One for each heading, as GitHub spells them.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn the_commands_of_the_readme_work() {
    let dir = TestDir::with_stock_bots();
    dir.link("target/release", Path::new(&binary()).parent().unwrap().to_str().unwrap());
    let mut commands = commands(&read(repository("README.md")));
    commands.retain(|line| !NOT_RUN.iter().any(|start| line.starts_with(start)));
    assert!(commands.len() >= 10, "{commands:#?}");
    for line in commands {
        let output = dir.shell(&line.replace("cargo run --profile quick --", "showdown"));
        assert_eq!(output.status, Some(0), "{line}: {output:#?}");
    }
}

#[test]
fn the_steps_to_a_first_bot_print_what_the_guide_says() {
    let dir = TestDir::new();
    let lines = commands(&read(repository("docs/guides/first-bot.md")));
    let printed: String = lines.iter().map(|line| dir.shell_text(line)).collect();
    for text in ["a: 199 / b: 1", "NameError", "2 against 95"] {
        assert!(printed.contains(text), "no {text:?} in {printed}");
    }
}

#[test]
fn the_steps_that_improve_a_bot_end_in_a_proven_gain() {
    let (dir, mut printed) = (TestDir::new(), Vec::new());
    for line in commands(&read(repository("docs/guides/improving.md"))) {
        // Tuning has tests of its own, and would take most of the time here.
        printed.push(dir.shell_text(&line.replace("--games 4000", "--games 8")));
    }
    assert!(
        printed.iter().any(|it| it.contains("guns 1 1") && it.contains("hunter wins")),
        "{printed:#?}"
    );
    assert!(printed.last().unwrap().contains("H1"), "{printed:#?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_steps_of_a_class_contest_print_what_the_guide_says() {
    let (dir, mut printed) = (TestDir::new(), String::new());
    for line in commands(&read(repository("docs/guides/class-contest.md"))) {
        // The class has a broken bot.
        let status = line.starts_with("showdown check").into();
        printed += &dir.shell(&line).expect_status(status).stdout;
    }
    for said in
        ["2 of 3 submissions passed", "Added: Cy\nChanged: Ann\n60 matches", "50 played now"]
    {
        assert!(printed.contains(said), "no {said:?} in:\n{printed}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_steps_that_run_an_arena_work() {
    let dir = TestDir::new();
    let lines = commands(&read(repository("docs/guides/arena.md")));
    let printed: String = lines.iter().map(|line| dir.shell_text(line)).collect();
    for text in ["with random v1 at 1000", "800 matches in all", "bold v1 against", "21 matches a"]
    {
        assert!(printed.contains(text), "no {text:?} in {printed}");
    }
    assert!(dir.read("tuco/bot.py").contains("< 0.2") && dir.read("results.csv").contains("Grace"));
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_a_heading() {
    for page in pages_in_docs().into_iter().chain([repository("README.md").into()]) {
        for link in links(&read(&page)).iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: no file for {link}", page.display());
            let is_found = anchor.is_empty() || anchors(&read(target)).contains(&anchor.into());
            assert!(is_found, "{}: no heading for {link}", page.display());
        }
    }
}

#[test]
fn the_index_links_to_every_page() {
    let index = PathBuf::from(repository("docs/README.md"));
    let links: Vec<_> = links(&read(&index)).iter().map(|it| index.with_file_name(it)).collect();
    for page in pages_in_docs() {
        assert!(page == index || links.contains(&page), "the index lacks {}", page.display());
    }
}

#[test]
fn the_page_of_commands_has_every_command_of_the_help() {
    let page = read(repository("docs/reference/commands.md"));
    for parent in ["showdown", "showdown ladder", "showdown generals"] {
        let help = TestDir::new().shell_text(&format!("{parent} --help"));
        let lists = help.split("\n\n").filter(|part| part.starts_with("Commands"));
        let rows = Vec::from_iter(lists.flat_map(str::lines));
        assert!(rows.len() > 2, "{help}");
        let names = rows.iter().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        for name in names.filter(|name| !["", "help"].contains(name)) {
            assert!(page.contains(&format!("| `{parent} {name}")), "no row for {parent} {name}");
        }
    }
}
