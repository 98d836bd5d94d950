//! A bot as something that can be started, and how it is found.

mod files;
mod folder;
mod program;
mod resolve;
mod unbuilt;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use files::Origin;
pub use folder::{MANIFEST, Manifest, read_manifest};
pub use program::{
    Program, SERVER_PLACEHOLDER, SERVER_VARIABLE, SOCKET_PREFIX, has_interpreter,
    prefer_own_program,
};
pub(crate) use program::{is_interpreter, shebang};
pub use resolve::{GameChoice, HUMAN, names_human};

use crate::backtrace::StackFiles;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BotSpec {
    /// The bot's name if it gives none.
    pub label: String,
    pub transport: Transport,
    pub origin: Origin,
    /// A person's seat, which has no time limit and is not confined.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_human: bool,
    /// Whether its `bot.toml` lets one process play many matches.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_persistent: bool,
    /// About its `bot.toml`, for whoever named the bot.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Transport {
    InProcess(InProcess),
    Process(Program),
}

/// A bot that is called through a table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InProcess {
    /// The bot's first word, for messages.
    pub word: String,
    pub code: Code,
    pub args: Vec<String>,
    /// The working folder while the bot is created.
    pub folder: PathBuf,
    /// Whether the layouts of the library's types are known to be right.
    #[serde(skip)]
    pub is_checked: bool,
    /// Where it leaves its stack if it crashes, when a backtrace is wanted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack_files: Option<StackFiles>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Code {
    Builtin(String),
    Library(PathBuf),
}

impl Transport {
    pub(crate) fn args_mut(&mut self) -> &mut Vec<String> {
        match self {
            Self::InProcess(InProcess { args, .. }) | Self::Process(Program { args, .. }) => args,
        }
    }

    pub(crate) fn stack_files(&self) -> Option<&StackFiles> {
        match self {
            Self::InProcess(bot) => bot.stack_files.as_ref(),
            Self::Process(_) => None,
        }
    }

    pub fn folder(&self) -> &Path {
        match self {
            Self::InProcess(InProcess { folder, .. }) | Self::Process(Program { folder, .. }) => {
                folder
            }
        }
    }
}

impl InProcess {
    /// The bot's name if it gives none.
    pub fn label(&self) -> &str {
        label_in(&self.word)
    }
}

impl BotSpec {
    pub fn is_process(&self) -> bool {
        matches!(self.transport, Transport::Process(_))
    }

    pub fn is_socket(&self) -> bool {
        matches!(self.transport, Transport::Process(Program { is_socket: true, .. }))
    }

    /// Whether its program is this very one, as in `showdown example nash`.
    pub fn is_referee(&self) -> bool {
        let Transport::Process(program) = &self.transport else { return false };
        let own = std::env::current_exe().and_then(|path| path.canonicalize());
        own.is_ok_and(|own| program.path.canonicalize().is_ok_and(|path| path == own))
    }

    /// What a message calls the bot: a plugin's path as it was typed, or else the label.
    pub fn word(&self) -> &str {
        match &self.transport {
            Transport::InProcess(bot) => &bot.word,
            Transport::Process(_) => &self.label,
        }
    }

    pub fn library(&self) -> Option<&Path> {
        match &self.transport {
            Transport::InProcess(InProcess { code: Code::Library(path), .. }) => Some(path),
            _ => None,
        }
    }

    /// The files beyond `folder` that the command names by absolute paths, but for installed
    /// programs. A `bot.toml` can name such files, though they are not the bot's.
    pub fn files_outside(&self, folder: &Path) -> Vec<&Path> {
        self.command()
            .filter(|path| path.is_absolute() && path.is_file() && !path.starts_with(folder))
            .filter(|path| !program::is_installed(path))
            .collect()
    }

    /// Every file or folder that the bot is known to need: its own, and those that its command names.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.command().map(|word| self.transport.folder().join(word));
        let own = self.origin.files.iter().map(|file| file.path.clone());
        // A built bot's own files are a copy of these.
        let sources = self.origin.words.first().map(|word| self.origin.folder.join(word));
        let sources = sources.filter(|folder| folder.join(MANIFEST).is_file());
        own.chain(sources).chain(named.filter(|path| path.is_file()))
    }

    /// The program or library, and each argument as a path.
    fn command(&self) -> impl Iterator<Item = &Path> {
        let (code, args) = match &self.transport {
            Transport::Process(Program { path, args, .. })
            | Transport::InProcess(InProcess { code: Code::Library(path), args, .. }) => {
                (Some(path.as_path()), args)
            }
            Transport::InProcess(InProcess { args, .. }) => (None, args),
        };
        code.into_iter().chain(args.iter().map(Path::new))
    }
}

/// `tuco` for `builtin:tuco` and for `bots/libtuco.so`.
fn label_in(word: &str) -> &str {
    if let Some(name) = word.strip_prefix("builtin:") {
        return name;
    }
    let library = library_path(word).unwrap_or(word);
    let stem = Path::new(library).file_stem().and_then(|stem| stem.to_str()).unwrap_or(library);
    stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(stem)
}

fn library_path(word: &str) -> Option<&str> {
    let has_extension = word.ends_with(".so") || word.ends_with(".dylib");
    word.strip_prefix("plugin:").or(has_extension.then_some(word))
}
