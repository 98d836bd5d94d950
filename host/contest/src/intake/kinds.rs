//! What a file is, by its name or its first bytes.

use showdown_runner::spec;

use super::paths;

/// Folders that hold neither a student's submission nor the main file of one.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "backup", "backups", "doc", "docs", "draft", "drafts", "example", "examples", "node_modules",
    "old", "site-packages", "template", "templates", "test", "tests", "tools", "venv",
];
const DOCUMENTS: &[&str] = &[
    "class", "csv", "db", "docx", "gz", "html", "ipynb", "jpg", "json", "jsonl", "log", "md", "o",
    "pdf", "png", "pyc", "toml", "txt", "xlsx",
];
const BARE_DOCUMENTS: &[&str] = &["copying", "licence", "license", "makefile", "readme"];
const ARCHIVE_ENDINGS: [&str; 4] = [".tar", ".tar.gz", ".tgz", ".zip"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Python,
    JavaScript,
    Java,
    C,
    Cpp,
    Rust,
    Header,
    /// For another interpreter, or a jar.
    Script,
    Plugin,
    Archive,
    Document,
    Unknown,
}

impl Kind {
    pub fn of(path: &str) -> Self {
        let (name, extension) = (paths::name(path).to_lowercase(), paths::extension(path));
        match extension.as_str() {
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "java" => Self::Java,
            "c" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "h" | "hh" | "hpp" | "hxx" => Self::Header,
            "so" | "dylib" => Self::Plugin,
            _ if spec::has_interpreter(&extension) => Self::Script,
            _ if archive_stem(&name).is_some() => Self::Archive,
            _ if DOCUMENTS.contains(&&*extension) || BARE_DOCUMENTS.contains(&&*name) => {
                Self::Document
            }
            _ => Self::Unknown,
        }
    }

    /// What the report calls a bot whose main file is of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::JavaScript => "JavaScript",
            Self::Java => "Java",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Rust => "Rust",
            Self::Script => "script",
            Self::Plugin => "plugin",
            _ => "program",
        }
    }

    /// Whether a file of this kind cannot be started before it is built or unpacked.
    pub fn needs_work(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Rust | Self::Header | Self::Archive)
    }

    pub(super) fn is_source(self) -> bool {
        use Kind::*;
        matches!(self, Python | JavaScript | Java | C | Cpp | Rust | Header)
    }
}

/// `bot` for `bot.tar.gz`, and `None` for a name that is no archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    let stem = ARCHIVE_ENDINGS.iter().find_map(|ending| lower.strip_suffix(ending))?;
    Some(&name[..stem.len()])
}

/// Whether a file of this name cannot be started before it is built or unpacked.
pub fn needs_work(name: &str) -> bool {
    Kind::of(name).needs_work()
}

pub fn is_side_folder(name: &str) -> bool {
    name.starts_with('.') || SIDE_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn has_shebang(content: &[u8]) -> bool {
    content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content).starts_with(b"#!")
}
