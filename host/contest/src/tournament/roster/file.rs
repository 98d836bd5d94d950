//! A tournament in a TOML file: its bots, and options under their own names.

use std::path::{Path, PathBuf};

use showdown_core::error::UsageError;
use showdown_core::text::{self, quote};
use showdown_runner::spec::prefer_own_program;
use showdown_runner::toml_file::{self, Command};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::entries::{Finder, MOST_BOTS, Roster};

const SIZE_LIMIT: u64 = 1 << 20;
const BOTS: &str = "bots";
const BOT_KEYS: [&str; 2] = ["command", "name"];
const EXAMPLE: &str = r#"as in: bots = ["python3 a.py", { name = "B", command = "./b 3" }]"#;

pub struct File {
    /// As it was typed.
    path: PathBuf,
    /// Absolute. The file's paths start from it.
    pub folder: PathBuf,
    pub settings: Vec<Setting>,
    bots: Vec<Listed>,
}

/// A key other than `bots`.
pub struct Setting {
    pub line: usize,
    pub key: String,
    /// As it would be typed after its option. A list has commas.
    pub value: String,
}

struct Listed {
    line: usize,
    name: Option<String>,
    words: Vec<String>,
}

impl File {
    /// `options` are the keys that it may have beside `bots`.
    pub fn read(path: &Path, options: &[&str]) -> Result<Self, UsageError> {
        let unreadable = |cause: String| {
            let cause = format!("cannot use {}: {}", path.display(), text::printable(&cause));
            UsageError::new(cause, format!("it must be TOML in UTF-8 that lists bots, {EXAMPLE}"))
        };
        let source = toml_file::read(path, SIZE_LIMIT).map_err(unreadable)?;
        let table =
            DeTable::parse(&source).map_err(|it| unreadable(toml_file::explain(&source, &it)))?;
        let whole = std::path::absolute(path).map_err(|error| unreadable(error.to_string()))?;
        let folder = whole.parent().unwrap_or(&whole).into();
        let mut file = Self { path: path.into(), folder, settings: Vec::new(), bots: Vec::new() };

        let known = [options, &[BOTS]].concat();
        for (key, value) in table.get_ref() {
            let line = toml_file::line_at(&source, key.span().start);
            let key = file.known_key(key.get_ref(), &known, line)?;
            if key != BOTS {
                let wrong = || {
                    UsageError::new(
                        format!("`{key}` takes a plain value"),
                        "write it as after its option",
                    )
                };
                let value = spell(value.get_ref()).ok_or_else(|| file.at(line, wrong()))?;
                file.settings.push(Setting { line, key: key.into(), value });
                continue;
            }
            let no_list = || {
                file.at(line, UsageError::new("`bots` is no list", format!("write it {EXAMPLE}")))
            };
            let bots = value.get_ref().as_array().ok_or_else(no_list)?;
            if bots.len() > MOST_BOTS {
                let cause = format!("it lists {}", text::count(bots.len() as u64, "bot"));
                return Err(
                    file.at(line, UsageError::new(cause, format!("list {MOST_BOTS} at most")))
                );
            }
            file.bots = bots
                .iter()
                .map(|bot| file.read_bot(bot, &source, options))
                .collect::<Result<_, _>>()?;
        }
        Ok(file)
    }

    pub fn add_bots(&self, roster: &mut Roster, finder: &Finder) -> anyhow::Result<()> {
        for Listed { line, name, words } in &self.bots {
            let added = roster.add(name.clone(), words, &self.folder, finder);
            added.map_err(|error| {
                error.downcast().map_or_else(|it| it, |it| self.at(*line, it).into())
            })?;
        }
        Ok(())
    }

    /// Places a mistake in the file.
    pub fn at(&self, line: usize, mistake: UsageError) -> UsageError {
        mistake.within(&format!("{}, line {line}", self.path.display()))
    }

    fn read_bot(
        &self,
        bot: &Spanned<DeValue>,
        source: &str,
        options: &[&str],
    ) -> Result<Listed, UsageError> {
        let line = toml_file::line_at(source, bot.span().start);
        let (mut name, mut command) = (None, bot.get_ref().as_table().is_none().then_some(bot));
        for (key, value) in bot.get_ref().as_table().into_iter().flatten() {
            let line = toml_file::line_at(source, key.span().start);
            if let Ok(option) = self.known_key(key.get_ref(), options, line) {
                let cause = format!("`{option}` is an option of the tournament, not of a bot");
                return Err(
                    self.at(line, UsageError::new(cause, "put it above the first [[bots]]"))
                );
            }
            match self.known_key(key.get_ref(), &BOT_KEYS, line)? {
                "name" => name = spell(value.get_ref()).filter(|name| !text::trim(name).is_empty()),
                _ => command = Some(value),
            }
        }
        let words = command.ok_or("a bot has no `command`".into()).and_then(Command::words_in);
        let mut words = words.map_err(|cause| {
            self.at(line, UsageError::new(cause, format!("list bots {EXAMPLE}")))
        })?;
        prefer_own_program(&mut words[0], &self.folder);
        Ok(Listed { line, name, words })
    }

    /// `_` may stand for `-`.
    fn known_key<'a>(
        &self,
        key: &str,
        known: &[&'a str],
        line: usize,
    ) -> Result<&'a str, UsageError> {
        let spelt = key.replace('_', "-");
        let slips = |known: &&&str| text::typos(&spelt, known);
        match known.iter().min_by_key(slips) {
            Some(&nearest) if nearest == spelt => Ok(nearest),
            nearest => {
                let remedy = format!("the nearest valid key is `{}`", nearest.unwrap_or(&BOTS));
                Err(self
                    .at(line, UsageError::new(format!("there is no key {}", quote(key)), remedy)))
            }
        }
    }
}

fn spell(value: &DeValue) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => {
            i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()
        }
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Array(items) => {
            items.iter().map(|item| spell(item.get_ref())).collect::<Option<Vec<_>>>()?.join(",")
        }
        DeValue::Datetime(_) | DeValue::Table(_) => return None,
    })
}
