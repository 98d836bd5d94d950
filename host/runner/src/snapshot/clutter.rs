//! Files that systems and editors leave in a folder, and that no bot needs.

use std::path::Path;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    ".AppleDouble", ".directory", ".DS_Store", ".fseventsd", ".git", ".hg", ".idea",
    ".ipynb_checkpoints", ".localized", ".mypy_cache", ".pytest_cache", ".ruff_cache",
    ".Spotlight-V100", ".svn", ".Trashes", ".vs", ".vscode", "__MACOSX", "__pycache__",
    "desktop.ini", "ehthumbs.db", "Icon\r", "Thumbs.db",
];
const PREFIXES: [&str; 5] = ["._", ".#", ".~lock.", ".nfs", "~$"];
const SUFFIXES: [&str; 4] = ["~", ".swo", ".swp", ":Zone.Identifier"];

/// `name` is that of one file or folder.
pub fn is_clutter(name: &str) -> bool {
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

pub fn is_clutter_at(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_clutter(&name.to_string_lossy()))
}
