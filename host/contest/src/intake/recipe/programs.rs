//! Finds the programs among a submission's files, and the one that is the bot.

use std::borrow::Cow;
use std::collections::HashMap;

use showdown_core::text;
use showdown_runner::snapshot;

use super::{missing, source};
use crate::intake::kinds::{self, Kind};
use crate::intake::paths;
use crate::intake::refusal::Refusal;
use crate::intake::tree::Tree;

pub const CARGO: &str = "Cargo.toml";
const MAIN_STEMS: [&str; 4] = ["__main__", "bot", "index", "main"];
const TEST_STEMS: [&str; 3] = ["conftest", "test", "tests"];
/// In a compiled language these may be the bot's own modules.
const TOOL_STEMS: [&str; 4] = ["__init__", "build", "compile", "setup"];

/// The files of a tree that hold code.
pub struct Sources<'a> {
    pub tree: &'a Tree,
    pub files: Vec<Source<'a>>,
}

pub struct Source<'a> {
    pub path: &'a str,
    pub kind: Kind,
    /// Empty if it is compiled.
    pub text: Cow<'a, str>,
    /// A test, an old version or the like.
    pub is_aside: bool,
    /// The indexes of the files that import or include it.
    pub importers: Vec<usize>,
    is_compiled: bool,
    /// Itself, or through what it imports.
    reads_input: bool,
}

impl<'a> Sources<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let files = tree.files.iter().filter_map(|(path, content)| Source::of(path, content));
        let mut files: Vec<_> = files.collect();
        // A whole submission may lie in a folder called `test`, or be one `test.py`.
        if files.iter().all(|file| file.is_aside) {
            files.iter_mut().for_each(|file| file.is_aside = file.path.contains("node_modules/"));
        }
        let places: HashMap<_, _> = files.iter().zip(0..).map(|(it, at)| (it.path, at)).collect();
        for importer in 0..files.len() {
            let Source { path, kind, ref text, is_aside: false, .. } = files[importer] else {
                continue;
            };
            for name in source::imports(kind, path, text) {
                let imported = places.get(name.as_str()).filter(|&&imported| imported != importer);
                imported.inspect(|&&imported: &&usize| files[imported].importers.push(importer));
            }
        }
        let mut readers: Vec<_> = (0..files.len()).filter(|&at| files[at].reads_input).collect();
        while let Some(reader) = readers.pop() {
            for importer in files[reader].importers.clone() {
                if !std::mem::replace(&mut files[importer].reads_input, true) {
                    readers.push(importer);
                }
            }
        }
        Self { tree, files }
    }

    /// Those that are neither tests nor old versions.
    pub fn proper(&self) -> impl Iterator<Item = &Source<'a>> {
        self.files.iter().filter(|file| !file.is_aside)
    }

    pub fn is_all_aside(&self) -> bool {
        self.files.iter().all(|file| is_aside(file.path))
    }

    /// Each file that could be started or built into a program. What is compiled already counts
    /// only if there is no source, since it may be stale or for another machine.
    pub fn programs(&self) -> Vec<&Source<'a>> {
        let mut programs: Vec<_> = self.proper().filter(|file| self.is_program(file)).collect();
        // Two modules may import each other.
        if programs.is_empty() {
            programs.extend(self.proper().filter(|file| file.is_script() && !file.is_blank()));
        }
        narrow(&mut programs, |file| !file.is_compiled);
        programs
    }

    /// As in `bot.py` with a `train.py` that reads no input. A class has other names than that.
    pub fn has_only_tools_beside_main(&self) -> bool {
        let (bots, tools): (Vec<_>, Vec<_>) =
            self.programs().into_iter().partition(|file| file.may_play());
        let [main] = bots[..] else { return false };
        let is_beside =
            |tool: &&Source| paths::ancestors(tool.path).any(|it| it == paths::parent(main.path));
        main.has_main_name() && tools.iter().all(is_beside)
    }

    pub fn entry_point(&self, notes: &mut Vec<String>) -> Result<&Source<'a>, Refusal> {
        self.proper()
            .try_for_each(|file| missing::check_encoding(file.path, &self.tree.files[file.path]))?;
        let all = self.programs();
        let mut likely = all.clone();
        narrow(&mut likely, |file| file.reads_input || file.has_main_name());
        if likely.iter().any(|file| file.reads_input && file.has_main_name()) {
            likely.retain(|file| file.reads_input);
        }
        // A name decides only within a language, and not against `bot2.py` or `old_main.py`.
        let first_kind = likely.first().map(|file| file.kind);
        let is_named_alike = |file: &&&Source| {
            MAIN_STEMS.iter().any(|stem| paths::stem(file.path).to_lowercase().contains(stem))
        };
        if likely.iter().all(|file| Some(file.kind) == first_kind)
            && likely.iter().filter(is_named_alike).count() == 1
            && likely.iter().all(|file| file.reads_input)
        {
            narrow(&mut likely, Source::has_main_name);
        }
        match likely[..] {
            [] => Err(missing::no_program(self.tree)),
            [entry] => {
                let could_be = |file: &&Source| {
                    file.is_aside && file.reads_input && !file.is_compiled && self.is_program(file)
                };
                let others = all.into_iter().chain(self.files.iter().filter(could_be));
                let others = paths::list(others.map(|it| it.path).filter(|&it| it != entry.path));
                if !others.is_empty() {
                    let entry = text::quote(entry.path);
                    notes.push(format!("{entry} is taken for the bot, and not {others}"));
                }
                Ok(entry)
            }
            _ => Err(Refusal::new(
                format!("{} could each be the bot", paths::list(likely.iter().map(|it| it.path))),
                "hand in only one, or add a bot.toml that names it, such as: \
                 command = \"python3 bot.py\"",
            )),
        }
    }

    fn is_program(&self, file: &Source) -> bool {
        let has_crate = |folder| self.tree.files.contains_key(&paths::join(folder, CARGO));
        match file.kind {
            _ if paths::ancestors(file.path).skip(1).any(has_crate) => false,
            _ if file.is_crate() || file.is_compiled => true,
            Kind::Rust => !has_crate(paths::parent(file.path)) && source::has_main(&file.text),
            Kind::C | Kind::Cpp => file.importers.is_empty() && source::has_main(&file.text),
            Kind::Java => source::main_class(&file.text, "").is_some(),
            Kind::Header => false,
            _ if file.is_blank() => false,
            // A script that trains the bot imports it.
            _ if file.has_main_name() && file.text.contains("__main__") => {
                !file.importers.iter().any(|&importer| self.files[importer].has_main_name())
            }
            _ => file.importers.is_empty(),
        }
    }
}

impl<'a> Source<'a> {
    fn of(path: &'a str, content: &'a [u8]) -> Option<Self> {
        let kind = Kind::of(path);
        let is_compiled = match kind {
            Kind::Plugin => true,
            Kind::Unknown => snapshot::is_compiled(content),
            _ => paths::extension(path) == "jar",
        };
        let is_code = match kind {
            Kind::Archive => false,
            Kind::Document => paths::name(path) == CARGO,
            Kind::Unknown => is_compiled || kinds::has_shebang(content),
            _ => true,
        };
        let text = is_code.then(|| if is_compiled { "".into() } else { text::decode(content) })?;
        let importers = Vec::new();
        let mut file = Self {
            path,
            kind,
            text,
            is_aside: is_aside(path),
            importers,
            is_compiled,
            reads_input: true,
        };
        file.reads_input = !file.is_script() || source::reads_input(kind, &file.text);
        Some(file)
    }

    pub fn is_crate(&self) -> bool {
        paths::name(self.path) == CARGO
    }

    pub fn may_play(&self) -> bool {
        !is_aside(self.path) && (self.reads_input || self.has_main_name())
    }

    fn is_script(&self) -> bool {
        use Kind::*;
        !self.is_compiled && matches!(self.kind, Python | JavaScript | Script | Unknown)
    }

    fn is_blank(&self) -> bool {
        text::trim(&self.text).is_empty()
    }

    fn has_main_name(&self) -> bool {
        MAIN_STEMS.iter().any(|stem| paths::stem(self.path).eq_ignore_ascii_case(stem))
    }
}

fn is_aside(path: &str) -> bool {
    let stem = paths::stem(path);
    let lower = stem.to_lowercase();
    paths::parent(path).split('/').any(kinds::is_side_folder)
        || TEST_STEMS.contains(&&*lower)
        || TOOL_STEMS.contains(&&*lower)
            && !matches!(Kind::of(path), Kind::C | Kind::Cpp | Kind::Header | Kind::Java)
        || [".", "test_"].iter().any(|start| lower.starts_with(start))
        || ["_test", ".test", ".spec", ".config", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end))
}

/// Keeps those that pass, unless none does.
fn narrow<'a>(files: &mut Vec<&Source<'a>>, passes: impl Fn(&Source<'a>) -> bool) {
    if files.iter().any(|file| passes(file)) {
        files.retain(|file| passes(file));
    }
}
