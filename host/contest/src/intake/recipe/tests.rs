use super::find;
use crate::intake::tree::Tree;

const READS: &str = "print('n')\nwhile True: input()\n";
const MAIN: &str = "int main() {}";

/// The recipe as `base: build && command`, or else the refusal.
fn recipe(files: &[(&str, &str)]) -> String {
    let mut tree = Tree::default();
    tree.files.extend(files.iter().map(|&(path, content)| (path.into(), content.into())));
    match find(&mut tree, &mut Vec::new()) {
        Ok(it) => {
            let build = it.build.map_or(String::new(), |words| words.join(" ") + " && ");
            format!("{}: {build}{}", it.base, it.command.join(" "))
        }
        Err(refusal) => refusal.to_string(),
    }
}

#[track_caller]
fn expect(files: &[(&str, &str)], parts: &[&str]) {
    let found = recipe(files);
    for part in parts {
        let is_met = part.strip_prefix('!').map_or(found.contains(part), |it| !found.contains(it));
        assert!(is_met, "{part:?} does not hold of {found:?}");
    }
}

#[test]
fn the_script_that_no_other_imports_is_the_bot() {
    expect(&[("play.py", "import os, brain"), ("brain.py", READS)], &[": play.py"]);
    expect(
        &[("run.py", "from bot import Bot\ninput()"), ("bot.py", "class Bot: 1")],
        &[": run.py"],
    );
    expect(&[("go.py", "from lib import a"), ("lib/a.py", READS)], &[": go.py"]);
    expect(&[("a.js", "require('./b')"), ("b.js", "process.stdin")], &[": ./a.js"]);
    expect(&[("a.mjs", "import {x} from './b.mjs'"), ("b.mjs", "process.stdin")], &["./a.mjs"]);
}

#[test]
fn a_comment_ends_at_a_carriage_return_if_the_file_has_no_other_line_ends() {
    expect(&[("bot.c", "// mine\rint main(void) {}\r")], &["cc ", "bot.c"]);
}

#[test]
fn tests_tools_and_old_versions_are_not_the_bot() {
    let guarded = "if __name__ == '__main__': input()";
    expect(&[("bot.py", guarded), ("train.py", "import bot")], &[": bot.py"]);
    expect(&[("mine.py", READS), ("test_mine.py", "import mine")], &[": mine.py"]);
    expect(&[("mine.py", READS), ("plot.py", "print(1)"), ("old/mine.py", READS)], &[": mine.py"]);
    expect(&[("main.py", READS), ("play_by_hand.py", READS)], &[": main.py"]);
    expect(&[("bot.c", MAIN), ("run.sh", "./bot"), ("bot", "\x7fELF")], &["cc ", "./bot.out"]);
    expect(&[("test.py", READS)], &[": test.py"]);
}

#[test]
fn a_choice_between_two_bots_is_left_to_the_author() {
    for files in [
        [("a.py", READS), ("b.py", READS)],
        [("bot.py", READS), ("bot (1).py", READS)],
        [("bot.py", READS), ("bot.c", MAIN)],
        [("v1/bot.py", READS), ("v2/bot.py", READS)],
        [("main.py", "print(1)"), ("tool.py", READS)],
        [("x.c", MAIN), ("y.c", MAIN)],
    ] {
        expect(&files, &[files[0].0, files[1].0, "could each be the bot", "help: ", "bot.toml"]);
    }
    expect(&[("a/bot.toml", ""), ("b/bot.toml", "")], &["each describe a bot"]);
}

#[test]
fn it_runs_where_the_files_that_it_names_are() {
    expect(&[("hw/report.pdf", ""), ("hw/code/bot.py", READS)], &["hw/code: bot.py"]);
    let opens = "open('data/book.txt'); input()";
    expect(&[("hw/data/book.txt", ""), ("hw/code/bot.py", opens)], &["hw: code/bot.py"]);
    let package =
        [("hw/ai/__init__.py", ""), ("hw/ai/x.py", ""), ("hw/ai/main.py", "from . import x")];
    expect(&package, &["hw: python3 -m ai.main"]);
}

#[test]
fn c_is_compiled_with_the_files_that_it_does_not_include() {
    let files = [
        ("p/src/main.c", "#include \"table.c\"\nint main(void) {}"),
        ("p/src/table.c", "int t;"),
        ("p/src/aim.c", "/* main() */ char *s = \"main(\";"),
        ("p/include/aim.h", ""),
        ("p/tests/t.c", MAIN),
    ];
    expect(
        &files,
        &["p: cc ", "-idirafter include", "src/main.c", "src/aim.c", "!table.c", "!t.c"],
    );
    expect(&[("a.c", MAIN), ("setup.c", ""), ("vendor/json.c", "")], &["setup.c", "vendor/json.c"]);
    expect(&[("-a.cpp", MAIN), ("b.c", "")], &["c++ ", "-x c++ ./-a.cpp", "-x c b.c"]);
}

#[test]
fn java_starts_the_class_with_main_in_its_package() {
    let main = "package a.b; /* class X */ class Aim { class In {} }\n\
                public final class Bot { public static void main (String[] a) { var c = Bot.class; } }";
    expect(&[("bot (1).java", main), ("U.java", "class U {}")], &[" Bot.java U.java", " a.b.Bot"]);
}

#[test]
fn cargo_builds_the_program_that_its_manifest_names() {
    let package = ("Cargo.toml", "[package]\nname = 'my-bot'");
    expect(&[package, ("src/main.rs", "fn main() {}")], &["cargo build", "target/release/my-bot"]);
    expect(&[package, ("main.rs", "fn main() {}")], &["target/release/my-bot"]);
    expect(&[package, ("src/bin/a.rs", ""), ("src/bin/b.rs", "")], &["which of its programs"]);
    expect(&[("a b.rs", "mod x; fn main() {}"), ("x.rs", "")], &["rustc ", "a b.rs"]);
}

#[test]
fn a_manifest_without_a_build_gets_the_default_of_its_language() {
    let manifest = ("bot.toml", "command = './engine 3'");
    expect(&[manifest, ("e.c", MAIN)], &["cc ", "-o ./engine", "&& ./engine 3"]);
    expect(&[manifest, ("e.c", MAIN), ("Makefile", "")], &[": make && ./engine 3"]);
    expect(&[manifest, ("e.c", MAIN), ("engine", "\x7fELF")], &[": ./engine 3"]);
    let java = [("bot.toml", "command = 'java -cp out Main'"), ("Main.java", "class Main {}")];
    expect(&java, &["javac ", "-d out Main.java"]);
    expect(&[("x/Bot.toml.txt", "command = 'py.exe -3 b.py'")], &["x: python3 b.py"]);
}

#[test]
fn what_is_no_program_is_told_what_to_hand_in() {
    for (file, cause, remedy) in [
        (("a.ipynb", "{}"), "notebook", ".py"),
        (("a.rar", "Rar!"), "cannot be unpacked", "zip"),
        (("a.go", "package main"), "no default", "bot.toml"),
        (("bot.py.txt", READS), "not named like a program", "`bot.py`"),
        (("a.c", "int aim;"), "no `main`", "main file"),
        (("a.py", "p\0r\0i\0n\0t\0"), "UTF-16", "UTF-8"),
        (("a.pdf", ""), "only `a.pdf`", "Python"),
    ] {
        let refusal = recipe(&[file]);
        let (what, help) = refusal.split_once("\nhelp: ").unwrap();
        assert!(what.contains(cause) && help.contains(remedy), "{refusal}");
    }
}
