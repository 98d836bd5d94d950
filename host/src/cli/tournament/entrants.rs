//! From the words after the options to a tournament's bots.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use showdown_contest::intake::Class;
use showdown_contest::tournament::LeftOut;
use showdown_contest::tournament::roster::{File, Finder, Roster};
use showdown_core::error::UsageError;
use showdown_core::text::quote;
use showdown_runner::sandbox::SandboxPolicy;

use crate::app::working_folder;
use crate::cli::{bots, builds};
use crate::report::{self, submissions};

/// Where the bots come from.
pub enum Source {
    Words(Vec<String>),
    Class(PathBuf),
    File(PathBuf, File),
}

impl Source {
    /// `read_file` reads a TOML file.
    pub fn of(words: &[String], read_file: impl FnOnce(&Path) -> Result<File>) -> Result<Self> {
        Ok(match words {
            words if words.iter().any(|word| word == bots::SEPARATOR) => Self::Words(words.into()),
            [path] if Class::may_be(path.as_ref()) => Self::Class(path.into()),
            [path] if path.to_lowercase().ends_with(".toml") => {
                Self::File(path.into(), read_file(path.as_ref())?)
            }
            [word] => bail!(UsageError::new(
                format!("{} is no folder, .zip or .toml file", quote(word)),
                "check the path, or put -vs- between two or more bots",
            )),
            [first, late, ..] if Path::new(first).exists() && late.starts_with("--") => {
                bail!(bots::option_too_late(late, first))
            }
            words => bail!(bots::no_separator(words)),
        })
    }

    /// The zip or the TOML file.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Class(path) | Self::File(path, _) if !path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// Where the bots' paths start from, if not from the working folder.
    pub fn base_folder(&self) -> Result<Option<PathBuf>> {
        let Self::File(_, file) = self else { return Ok(None) };
        Ok((file.folder != working_folder()?).then(|| file.folder.clone()))
    }

    /// Keeps it from the bots, if they are confined. `has_intake` is the tournament's.
    pub fn hide(&self, policy: &mut SandboxPolicy, has_intake: bool) {
        match self {
            Self::Class(path) if has_intake => builds::confine_submissions(policy, path),
            Self::Class(path) | Self::File(path, _) => policy.hide(path),
            Self::Words(_) => {}
        }
    }

    /// Refuses a gauntlet in which the second bot would take the place of the first. The first of a
    /// folder is just the first that can play.
    pub fn check_first_bot(&self, roster: &Roster) -> Result<(), UsageError> {
        let first = roster.received.first();
        let named = first.filter(|it| it.is_reference || !matches!(self, Self::Class(_)));
        let Some(LeftOut { bot, reason }) = named.and_then(LeftOut::of) else { return Ok(()) };
        let why = reason.rsplit_once("\nhelp: ").map_or(&*reason, |(why, _)| why);
        let cause = format!("{} is to meet every other bot, but cannot play:\n{why}", quote(&bot));
        Err(UsageError::new(cause, "mend it, or name another bot first"))
    }

    /// The `references` come first, so the first of them is the one that runs a gauntlet.
    pub fn fill(
        &self,
        roster: &mut Roster,
        references: &[Vec<String>],
        finder: &Finder,
    ) -> Result<()> {
        let (here, is_elsewhere) = (working_folder()?, self.base_folder()?.is_some());
        for words in references {
            roster.add_reference(words, &here, finder)?;
        }
        // The command that plays a match again runs in the other folder.
        for origin in
            roster.entries.iter_mut().map(|it| &mut it.spec.origin).filter(|_| is_elsewhere)
        {
            for file in &origin.files {
                origin.words[file.word] = file.path.to_string_lossy().into();
            }
        }
        match self {
            Self::Words(words) => bots::sides(words)?
                .iter()
                .try_for_each(|words| roster.add(None, words, &here, finder)),
            Self::Class(path) => {
                roster.add_class(&Class::open(path, finder.outputs)?, &here, finder)
            }
            Self::File(_, file) => file.add_bots(roster, finder),
        }
    }
}

/// Shows what is known before any match, and refuses too few or too many bots.
pub fn review(roster: &Roster) -> Result<(), UsageError> {
    roster.entries.iter().for_each(|entry| bots::warn_about(&entry.spec));
    roster.skipped().iter().for_each(|it| report::print_stderr(&submissions::skipped(it)));
    roster.check_size().inspect_err(|_| {
        for left_out in roster.received.iter().filter_map(LeftOut::of) {
            report::print_stderr(&submissions::left_out(&left_out));
        }
    })
}

/// The words of a bot that is given as one argument.
pub fn parse_bot(line: &str) -> Result<Vec<String>, &'static str> {
    match shlex::split(line).ok_or("it has an unclosed quote")? {
        words if words.is_empty() => Err("name a bot, such as builtin:randomizer"),
        words if words.iter().any(|word| word == bots::SEPARATOR) => {
            Err("give each bot its own --with")
        }
        words => Ok(words),
    }
}
