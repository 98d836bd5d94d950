//! From a bot's words on the command line to its [`BotSpec`].

use std::path::Path;

use showdown_core::error::UsageError;
use showdown_core::game::GameInfo;
use showdown_core::text::quote;

use super::folder::{self, Manifest, read_manifest};
use super::program::{self, Program, SOCKET_PREFIX, prefer_own_program};
use super::{BotSpec, Code, InProcess, Origin, Transport, label_in, library_path, unbuilt};

/// The bot that is the person at the keyboard.
pub const HUMAN: &str = "human";
/// Folders may name other folders, but not in a circle.
const MAX_FOLDER_DEPTH: usize = 8;

/// The game that bots are to play, and the others, for a hint when a built-in is of one of those.
#[derive(Clone, Copy)]
pub struct GameChoice<'a> {
    pub chosen: &'a GameInfo,
    pub all: &'a [&'a GameInfo],
}

impl<'a> From<&'a GameInfo> for GameChoice<'a> {
    fn from(chosen: &'a GameInfo) -> Self {
        Self { chosen, all: &[] }
    }
}

impl BotSpec {
    /// Finds the bot that `words` name when they are typed in `folder`, an absolute path.
    pub fn resolve(words: &[String], folder: &Path, game: GameChoice) -> Result<Self, UsageError> {
        Self::resolve_within(words, folder, game, MAX_FOLDER_DEPTH)
    }

    /// The bot that `words` name, in the same folder. If they begin like this bot's and it is a
    /// folder, that is where its files are taken from, since it may be a built copy.
    pub fn with_words(&self, words: &[String], game: GameChoice) -> Result<Self, UsageError> {
        let Origin { folder, files, .. } = &self.origin;
        let own_folder = files.first().map(|file| &file.path).filter(|path| path.is_dir());
        let Some(own_folder) = own_folder.filter(|_| words.first() == self.origin.words.first())
        else {
            return Self::resolve(words, folder, game);
        };
        let prefix = if words[0].starts_with(SOCKET_PREFIX) { SOCKET_PREFIX } else { "" };
        let command = [&[format!("{prefix}{}", own_folder.display())], &words[1..]].concat();
        let origin = Origin { words: words.into(), ..self.origin.clone() };
        Ok(Self { origin, label: self.label.clone(), ..Self::resolve(&command, folder, game)? })
    }

    /// The same program with a server of its own, which lasts for one match.
    fn into_socket(mut self, words: &[String]) -> Result<Self, UsageError> {
        let Transport::Process(program) = &mut self.transport else {
            let cause = format!("{} is no program, so it cannot connect", quote(self.word()));
            return Err(UsageError::new(cause, format!("leave out `{SOCKET_PREFIX}`")));
        };
        (program.is_socket, self.is_persistent, self.origin.words) = (true, false, words.into());
        Ok(self)
    }

    fn resolve_within(
        words: &[String],
        folder: &Path,
        game: GameChoice,
        depth_left: usize,
    ) -> Result<Self, UsageError> {
        let Some((word, args)) = words.split_first().filter(|(word, _)| !word.is_empty()) else {
            let remedy = "name a program, a plugin or a built-in such as builtin:randomizer";
            return Err(UsageError::new("a bot's command is empty", remedy));
        };
        let in_process = |code| Self {
            label: label_in(word).into(),
            transport: Transport::InProcess(InProcess {
                word: word.clone(),
                code,
                args: args.to_vec(),
                folder: folder.into(),
                is_checked: false,
                stack_files: None,
            }),
            origin: Origin::of_words(words, folder, library_path(word)),
            is_human: false,
            is_persistent: false,
            warnings: Vec::new(),
        };
        if names_human(word, folder) {
            return Err(UsageError::new(
                format!("`{HUMAN}` can only play a single match, and be named on the command line"),
                format!("play one with: showdown ui {HUMAN} -vs- builtin:randomizer"),
            ));
        }
        if let Some(name) = word.strip_prefix("builtin:") {
            return Ok(in_process(find_builtin(name, game)?));
        }
        if let Some(program) = word.strip_prefix(SOCKET_PREFIX) {
            check_socket_bot(program, game)?;
            let command = [&[program.into()], args].concat();
            return Self::resolve_within(&command, folder, game, depth_left)?.into_socket(words);
        }
        let path = folder.join(word);
        if let Some(Manifest { mut command, is_persistent, warnings, .. }) =
            read_manifest(&path, word)?
        {
            let depth_left = depth_left.checked_sub(1).ok_or_else(|| {
                let cause = format!("the bot.toml in {} leads round in a circle", quote(word));
                UsageError::new(cause, "its `command` must name a program or a plugin")
            })?;
            prefer_own_program(&mut command[0], &path);
            command.extend_from_slice(args);
            let path = path.canonicalize().unwrap_or(path);
            let was_typed = depth_left + 1 == MAX_FOLDER_DEPTH;
            let inner =
                Self::resolve_within(&command, &path, game, depth_left).map_err(|error| {
                    if was_typed { error.within(&folder::manifest_name(word)) } else { error }
                })?;
            let origin = Origin::of_folder(words, folder);
            let warnings = (warnings.iter().chain(&inner.warnings))
                .map(|warning| format!("in {}, {warning}", folder::manifest_name(word)))
                .collect();
            let label = file_name(&path).into();
            let is_persistent = (is_persistent || inner.is_persistent) && !inner.is_socket();
            return Ok(Self { label, origin, is_persistent, warnings, ..inner });
        }
        if let Some(library) = library_path(word) {
            let path = folder.join(library);
            if !path.is_file() {
                let remedy = unbuilt::remedy(&path, true)
                    .unwrap_or_else(|| "check the path, and build the plugin first".into());
                return Err(UsageError::new(
                    format!("there is no plugin {}", quote(library)),
                    remedy,
                ));
            }
            return Ok(in_process(Code::Library(path)));
        }
        // A script says more about a bot than its interpreter does.
        let script = args.iter().find(|arg| folder.join(arg).is_file());
        let label_word = script.filter(|_| !path.is_file()).unwrap_or(word);
        let is_installed = program::on_path(word).is_some() || program::is_installed(word.as_ref());
        let own_program = (!is_installed).then_some(word.as_str());
        Ok(Self {
            origin: Origin::of_words(words, folder, own_program),
            label: file_name(Path::new(label_word)).into(),
            transport: Transport::Process(Program::find(
                word,
                args,
                folder,
                has_builtin(game.chosen, word),
            )?),
            is_human: false,
            is_persistent: false,
            warnings: Vec::new(),
        })
    }
}

/// Whether `word` names the person. A file or folder of that name comes first.
pub fn names_human(word: &str, folder: &Path) -> bool {
    word == HUMAN && !folder.join(word).exists()
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("bot")
}

fn check_socket_bot(
    program: &str,
    GameChoice { chosen, all }: GameChoice,
) -> Result<(), UsageError> {
    if !chosen.has_socket_bots {
        let other = all.iter().find(|other| other.has_socket_bots);
        let remedy = other.map_or_else(
            || format!("leave out `{SOCKET_PREFIX}`"),
            |other| format!("play it with --game {}", other.name),
        );
        return Err(UsageError::new(
            format!("{} has no `{SOCKET_PREFIX}` bots", chosen.name),
            remedy,
        ));
    }
    if program.is_empty() || program.starts_with(SOCKET_PREFIX) {
        return Err(UsageError::new(
            format!("no program follows `{SOCKET_PREFIX}`"),
            format!("write it without a space, as in: {SOCKET_PREFIX}node bot.js"),
        ));
    }
    Ok(())
}

fn has_builtin(game: &GameInfo, name: &str) -> bool {
    (game.builtins)().iter().any(|builtin| builtin.name == name)
}

fn find_builtin(name: &str, GameChoice { chosen, all }: GameChoice) -> Result<Code, UsageError> {
    if has_builtin(chosen, name) {
        return Ok(Code::Builtin(name.into()));
    }
    let names: Vec<_> = (chosen.builtins)().iter().map(|builtin| builtin.name).collect();
    let mut remedy = format!("choose one of {}", names.join(", "));
    if let Some(other) = all.iter().find(|other| has_builtin(other, name)) {
        remedy += &format!(", or play it with --game {}", other.name);
    }
    let cause = format!("{} has no built-in bot {}", chosen.name, quote(name));
    Err(UsageError::new(cause, remedy))
}
