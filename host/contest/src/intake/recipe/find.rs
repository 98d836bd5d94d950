//! Chooses between a submission's own `bot.toml` and the default of its language.

use showdown_core::text::{self, quote};
use showdown_runner::spec::MANIFEST;

use super::programs::Sources;
use super::steps::Recipe;
use super::{defaults, manifest, source};
use crate::intake::kinds::{self, Kind};
use crate::intake::paths;
use crate::intake::refusal::Refusal;
use crate::intake::tree::Tree;

/// They ask for a version of a language that may be installed only on the student's machine.
const VERSION_FILES: [&str; 4] =
    [".python-version", ".tool-versions", "rust-toolchain", "rust-toolchain.toml"];

const PACKAGE: &str = "package.json";

/// It may mend files of `tree`, and adds a note on each guess.
pub fn find(tree: &mut Tree, notes: &mut Vec<String>) -> Result<Recipe, Refusal> {
    mend_text(tree);
    let manifest = only_manifest(tree)?;
    let ignored =
        tree.paths().filter(|&path| is_manifest(path) && Some(path) != manifest.as_deref());
    notes.extend(ignored.map(|path| format!("{} is passed over", quote(path))));
    if let Some(path) = manifest {
        return manifest::recipe(tree, &path, notes);
    }
    tree.files.retain(|path, _| !VERSION_FILES.contains(&paths::name(path)));
    mend_names(tree, notes);
    let sources = Sources::of(tree);
    let entry = sources.entry_point(notes)?;
    let recipe = defaults::recipe(&sources, entry)?;
    let is_module = entry.kind == Kind::JavaScript && source::is_es_module(&entry.text);
    let has_package = |folder| tree.files.contains_key(&paths::join(folder, PACKAGE));
    // Node tells a module by its syntax only from version 22 on.
    if is_module && !paths::ancestors(entry.path).any(has_package) {
        tree.files.insert(PACKAGE.into(), r#"{"type": "module"}"#.into());
    }
    Ok(recipe)
}

/// Whether the code beside `archives` may be the bot, and not only a test or a script that draws a chart.
pub fn has_bot_beside(tree: &Tree, archives: &[String]) -> bool {
    let (sources, has_manifest) = (Sources::of(tree), tree.paths().any(is_manifest));
    let opens_one = |text: &str| archives.iter().any(|path| text.contains(paths::name(path)));
    let mut code = sources.files.iter().filter(|file| !file.is_crate());
    code.any(|file| has_manifest || opens_one(&file.text) || file.may_play())
}

/// Whether the tree has one program and no more, but for the tools beside a main file.
pub fn has_one_program(tree: &Tree) -> bool {
    let holds_another = |path| Kind::of(path) == Kind::Archive || is_manifest(path);
    let (manifests, others): (Vec<_>, Vec<_>) =
        tree.paths().filter(|path| holds_another(path)).partition(|path| is_manifest(path));
    let sources = Sources::of(tree);
    let programs = if sources.has_only_tools_beside_main() { 1 } else { sources.programs().len() };
    matches!((manifests.len(), others.len(), programs), (0, 0, 1) | (0, 1, 0) | (1, 0, ..=1))
}

/// Notepad adds `.txt`.
fn is_manifest(path: &str) -> bool {
    let name = paths::name(path).to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name) == MANIFEST
}

/// The one nearest to the top.
fn only_manifest(tree: &Tree) -> Result<Option<String>, Refusal> {
    let is_aside = |path: &str| paths::parent(path).split('/').any(kinds::is_side_folder);
    let rank =
        |path: &str| (is_aside(path), path.matches('/').count(), paths::name(path) != MANIFEST);
    let mut found: Vec<_> = tree.paths().filter(|path| is_manifest(path)).collect();
    let best = found.iter().map(|path| rank(path)).min();
    found.retain(|path| Some(rank(path)) == best);
    match found[..] {
        [] => Ok(None),
        [path] if is_aside(path) && !Sources::of(tree).is_all_aside() => Ok(None),
        [path] => Ok(Some(path.into())),
        _ => Err(Refusal::new(
            format!("{} each describe a bot", paths::list(found)),
            "hand in only one of them",
        )),
    }
}

/// A `#!` line must be the first bytes and end in a plain newline, javac takes only UTF-8 without a
/// byte order mark, and a comment must end where its author saw the line end.
fn mend_text(tree: &mut Tree) {
    for (path, content) in &mut tree.files {
        let kind = Kind::of(path);
        let is_script = kinds::has_shebang(content) && matches!(kind, Kind::Script | Kind::Unknown);
        if content.contains(&0) {
            continue;
        }
        if (kind.is_source() || is_script) && !content.contains(&b'\n') {
            content.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        if kind == Kind::Java {
            *content = text::decode(content).trim_start_matches('\u{feff}').into();
        } else if let Some(source) = str::from_utf8(content).ok().filter(|_| is_script) {
            *content = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").into();
        }
    }
}

/// Gives files the names that their compilers insist on.
fn mend_names(tree: &mut Tree, notes: &mut Vec<String>) {
    let is_flat_crate = |folder: &str| {
        tree.files.contains_key(&paths::join(folder, "Cargo.toml"))
            && tree.below(&paths::join(folder, "src")).next().is_none()
            && !text::decode(&tree.files[&paths::join(folder, "Cargo.toml")]).contains(".rs")
    };
    let proper_path = |(path, content): (&String, &Vec<u8>)| {
        let (folder, stem) = (paths::parent(path), paths::stem(path));
        let name = match Kind::of(path) {
            Kind::Java => {
                format!(
                    "{}.java",
                    source::public_class(&text::decode(content)).unwrap_or(stem.into())
                )
            }
            // Canvas takes no folders.
            Kind::Rust if stem != "build" && is_flat_crate(folder) => format!("src/{stem}.rs"),
            Kind::JavaScript | Kind::Rust => format!("{stem}.{}", paths::extension(path)),
            _ => return None,
        };
        Some((path.clone(), paths::join(folder, &name))).filter(|(old, new)| old != new)
    };
    for (old, new) in Vec::from_iter(tree.files.iter().filter_map(proper_path)) {
        if tree.rename(&old, &new) {
            notes.push(format!("{} is taken for {}", quote(&old), quote(&new)));
        }
    }
}
