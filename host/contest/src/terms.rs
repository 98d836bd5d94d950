//! What every match of a stored contest is played under.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use showdown_core::text;
use showdown_runner::sandbox::Size;

const LONGEST_VALUE: usize = 40;

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub game: String,
    pub options: Value,
    /// The limits, as they are written on the command line.
    pub start_time: String,
    pub move_time: String,
    pub memory: Option<String>,
    pub sandbox: bool,
    /// As in a [`SandboxPolicy`](showdown_runner::sandbox::SandboxPolicy).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restart: Option<bool>,
}

/// What the command that plays one match again needs beside its seed, index and bots.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rerun {
    /// The words that choose the game, its options and the limits.
    pub options: Vec<String>,
    /// Where the bots' words hold, if not in the working folder.
    pub folder: Option<PathBuf>,
}

impl Terms {
    pub fn memory_limit(&self) -> Result<Option<Size>> {
        self.memory.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)
    }

    /// Names the first option that has changed since `old`.
    pub fn difference_from(&self, old: &Self) -> Option<String> {
        let (old, new) = (old.by_option(), self.by_option());
        let name = old.keys().chain(new.keys()).find(|&name| old.get(name) != new.get(name))?;
        let [old, new] = [&old, &new].map(|options| match options.get(name) {
            None | Some(Value::Null) => "none".into(),
            Some(Value::String(word)) => text::shorten(word, LONGEST_VALUE),
            Some(value) => text::shorten(&value.to_string(), LONGEST_VALUE),
        });
        Some(format!(
            "--{} has changed from {old} to {new}",
            text::printable(&name.replace('_', "-"))
        ))
    }

    /// The game's options that are set, for people. One that is just on has no value.
    pub fn shown_options(&self) -> impl Iterator<Item = (String, Option<String>)> {
        self.options.as_object().into_iter().flatten().filter_map(|(name, value)| {
            let value = match value {
                Value::Null | Value::Bool(false) => return None,
                Value::Bool(true) => None,
                _ => Some(value.to_string()),
            };
            Some((name.replace('_', " "), value))
        })
    }

    fn by_option(&self) -> serde_json::Map<String, Value> {
        let own = serde_json::to_value(self).unwrap_or_default();
        let all = [&own, &self.options].into_iter().filter_map(Value::as_object).flatten();
        all.filter(|(name, _)| *name != "options")
            .map(|(name, it)| (name.clone(), it.clone()))
            .collect()
    }
}

pub(crate) fn change<T: PartialEq + std::fmt::Display>(
    what: &str,
    old: T,
    new: T,
) -> Option<String> {
    (old != new).then(|| format!("{what} has changed from {old} to {new}"))
}
