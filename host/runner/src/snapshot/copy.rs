//! Tells a copy of a bot from another bot. Any change to the code or the arguments makes another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use elf::abi::ELFMAGIC;
use sha2::{Digest, Sha256};

use super::clutter::is_clutter;
use super::layout::split_prefix;
use crate::spec::{MANIFEST, Manifest, is_interpreter};

/// The starts of names, in lower case, of what does not decide how a bot plays.
const IRRELEVANT: [&str; 3] = [MANIFEST, "readme", "license"];
const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "java", "rs"];
/// How a program, a library or an object begins, in ELF, in Mach-O and in Java.
const COMPILED: [&[u8]; 3] = [&ELFMAGIC, b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

type Files = [(PathBuf, Vec<u8>)];
type Content = [u8; 32];

pub fn is_compiled(content: &[u8]) -> bool {
    COMPILED.iter().any(|start| content.starts_with(start))
}

/// Each bot is its words and its files.
pub fn is_copy(bots: [(&[String], &Files); 2]) -> bool {
    let has_source = |files: &Files| {
        let mut extensions = files.iter().filter_map(|(path, _)| path.extension());
        extensions.any(|it| SOURCE_EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    // Two builds of one source may differ, if only in the paths that they hold.
    let by_source = bots.iter().all(|(_, files)| has_source(files));
    let [one, other] = bots.map(|(words, files)| Outline::of(words, files, by_source));
    one.is_like(&other)
}

/// What decides how a bot plays.
struct Outline {
    command: Vec<Word>,
    /// By their paths from the bot's own folder.
    files: BTreeMap<PathBuf, Content>,
}

struct Word {
    text: String,
    /// That of the bot's file which it names.
    content: Option<Content>,
}

impl Outline {
    /// With `by_source`, all compiled files count as the same.
    fn of(words: &[String], files: &Files, by_source: bool) -> Self {
        let (folder, command) = follow_manifests(words, files);
        let content = |bytes: &[u8]| {
            let is_ignored = by_source && is_compiled(bytes);
            if is_ignored { Content::default() } else { digest(bytes) }
        };
        let mut files: BTreeMap<PathBuf, _> = (files.iter())
            .map(|(path, bytes)| {
                (path.strip_prefix(&folder).unwrap_or(path).into(), content(bytes))
            })
            .collect();
        let word = |(at, text): (usize, &String)| Word {
            content: files.get(&path_in(split_prefix(&command, at).1)).copied(),
            text: text.clone(),
        };
        let command = from_script_on(command.iter().enumerate().map(word).collect());
        files.retain(|path, _| is_relevant(path));
        Self { command, files }
    }

    /// One may have further files, but a file that both have must be the same in both. So a bot
    /// that keeps another's strategy beside its own is no copy.
    fn is_like(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|it| BTreeSet::from_iter(it.files.values()));
        let is_unchanged = |(path, mine)| other.files.get(path).is_none_or(|theirs| theirs == mine);
        self.command == other.command
            && (mine.is_subset(&theirs) || mine.is_superset(&theirs))
            && self.files.iter().all(is_unchanged)
    }
}

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        match self.content.zip(other.content) {
            Some((one, other)) => one == other,
            None => self.text == other.text,
        }
    }
}

/// The bot's own folder, and the command that runs there. A manifest may name a further folder.
fn follow_manifests(words: &[String], files: &Files) -> (PathBuf, Vec<String>) {
    let mut manifests: BTreeMap<_, _> = (files.iter())
        .filter(|(path, _)| path.ends_with(MANIFEST))
        .filter_map(|(path, bytes)| Some((path.parent()?, bytes)))
        .collect();
    let (mut folder, mut command) = (PathBuf::new(), words.to_vec());
    while let Some(inner) = command.first().map(|word| folder.join(path_in(word)))
        && let Some(manifest) = manifests.remove(inner.as_path())
    {
        (folder, command) = (inner, [&command_in(manifest), &command[1..]].concat());
    }
    (folder, command)
}

/// `python3 -u bot.py` is `bot.py`.
fn from_script_on(mut command: Vec<Word>) -> Vec<Word> {
    if command.first().is_some_and(|program| is_interpreter(&program.text)) {
        let script = 1 + command[1..].iter().take_while(|it| it.text.starts_with('-')).count();
        if command.get(script).is_some_and(|word| word.content.is_some()) {
            command.drain(..script);
        }
    }
    command
}

fn command_in(manifest: &[u8]) -> Vec<String> {
    Manifest::from_bytes(manifest, "").map(|manifest| manifest.command).unwrap_or_default()
}

fn path_in(word: &str) -> PathBuf {
    Path::new(word).components().filter(|step| *step != Component::CurDir).collect()
}

fn is_relevant(path: &Path) -> bool {
    !path.iter().map(|name| name.to_string_lossy()).any(|name| {
        is_clutter(&name) || IRRELEVANT.iter().any(|start| name.to_lowercase().starts_with(start))
    })
}

fn digest(bytes: &[u8]) -> Content {
    match str::from_utf8(bytes) {
        Ok(source) if !source.contains('\0') => Sha256::digest(plain_lines(source)).into(),
        _ => Sha256::digest(bytes).into(),
    }
}

/// Without what editors change: a byte order mark, line ends, trailing space and blank lines.
fn plain_lines(source: &str) -> String {
    let lines = source.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_end);
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words, and then each file as `PATH:CONTENT`, with `|` between them.
    fn parse(bot: &str) -> (Vec<String>, Vec<(PathBuf, Vec<u8>)>) {
        let mut parts = bot.split('|');
        let words = parts.next().unwrap().split(' ').map(String::from).collect();
        let files = parts.map(|file| file.split_once(':').unwrap());
        (words, files.map(|(path, text)| (path.into(), text.into())).collect())
    }

    fn assert_copies(expected: bool, champion: &str, challengers: &[&str]) {
        for challenger in challengers {
            let bots = [parse(champion), parse(challenger)];
            let [one, other] = bots.each_ref().map(|(words, files)| (&words[..], &files[..]));
            let answers = [is_copy([one, other]), is_copy([other, one])];
            assert_eq!(answers, [expected; 2], "{challenger}");
        }
    }

    const SCRIPT: &str = "python3 a.py 7|a.py:if x:\n y\n";
    const FOLDER: &str = "./t|t/bot.toml:command='node m.js'|t/m.js:main|t/s.js:old|t/README:Ann";
    const BUILT: &str = "./t|t/bot.toml:command='./a'|t/a:\x7fELF1|t/a.c:old";

    #[test]
    fn other_names_line_ends_and_wrappings_make_no_other_bot() {
        let copies = [
            ". 7|bot.toml:command='./u'|u/bot.toml:command='python3 b.py'|u/b.py:if x:\n y\n",
            "./lib/b.py 7|lib/b.py:if x:\n y\n",
            "/usr/bin/python3.12 -u b.py 7|b.py:\u{feff}if x: \r\n\r\n y",
            "./u 7|u/bot.toml:command='python3 ./b.py'|u/b.py:if x:\n y\n|u/notes.txt:mine",
        ];
        assert_copies(true, SCRIPT, &copies);
        let copies = [
            "./u|u/bot.toml:# Bob's\ncommand=['node', 'n.js']|u/n.js:main|u/s.js:old|u/README:Bob",
            "./u|u/bot.toml:command='m.js'|u/m.js:main|u/s.js:old|u/.DS_Store:1|u/more:2",
        ];
        assert_copies(true, FOLDER, &copies);
        assert_copies(true, "builtin:nash", &["./u|u/bot.toml:command='builtin:nash'"]);
        assert_copies(true, "a.so|a.so:\0\n", &["plugin:./b|b:\0\n"]);
        let copies = ["./u|u/bot.toml:command='./b'|u/b:\x7fELF2|u/b.c:old", "./b|b:\x7fELF1"];
        assert_copies(true, BUILT, &copies);
    }

    #[test]
    fn other_code_or_arguments_make_another_bot() {
        let others = [
            "python3 a.py 8|a.py:if x:\n y\n",
            "python3 a.py|a.py:if x:\n y\n",
            "python3 a.py 7|a.py:if x:\ny\n",
            "./u 7|u/bot.toml:command='a.py'|u/a.py:import b|u/b.py:if x:\n y\n",
        ];
        assert_copies(false, SCRIPT, &others);
        let others = [
            "./t|t/bot.toml:command='node m.js'|t/m.js:main|t/s.js:new|t/champion.js:old",
            "./t|t/bot.toml:command='node m.js'|t/m.js:main|t/better.js:new",
            "./t|t/bot.toml:command='node s.js'|t/m.js:main|t/s.js:old",
        ];
        assert_copies(false, FOLDER, &others);
        assert_copies(false, "builtin:nash", &["builtin:hunter"]);
        assert_copies(false, "a.so|a.so:\0\n", &["a.so|a.so:\0\r"]);
        let others = ["./t|t/bot.toml:command='./a'|t/a:\x7fELF2|t/a.c:new", "./a|a:\x7fELF2"];
        assert_copies(false, BUILT, &others);
    }
}
