//! A bot that is a folder with a `bot.toml`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use crate::error::Refusal;
use crate::text;

const SIZE_LIMIT: u64 = 64 * 1024;

/// Other keys are the author's own business.
#[derive(Deserialize)]
struct Manifest {
    command: Command,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`command` must be a string or a list of strings")]
enum Command {
    Line(String),
    Words(Vec<String>),
}

/// The words of the folder's command, or `None` if `folder` is no bot's folder.
pub fn read_command(folder: &Path, typed: &str) -> Result<Option<Vec<String>>, Refusal> {
    let path = folder.join("bot.toml");
    if !path.is_file() {
        return Ok(None);
    }
    let shown = text::quote(&Path::new(typed).join("bot.toml").to_string_lossy());
    let words = read(&path).and_then(|source| parse(&source));
    words.map(Some).map_err(|cause| {
        Refusal::new(
            format!("cannot use {shown}: {}", text::printable(&cause)),
            "it needs one line, saved as UTF-8, such as: command = \"python3 bot.py\"",
        )
    })
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > SIZE_LIMIT {
        return Err(format!("it is over the limit of {} KiB", SIZE_LIMIT / 1024));
    }
    if bytes.contains(&0) {
        return Err("it is binary or UTF-16".into());
    }
    Ok(text::decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

fn parse(source: &str) -> Result<Vec<String>, String> {
    let source = source.trim_start_matches('\u{feff}');
    let manifest: Manifest = toml::from_str(source).map_err(|error| {
        let before = error.span().and_then(|span| source.get(..span.start));
        let line = 1 + before.unwrap_or_default().matches('\n').count();
        format!("line {line}: {}", error.message())
    })?;
    let words = match manifest.command {
        Command::Line(line) => shlex::split(&line).ok_or("`command` has an unclosed quote")?,
        Command::Words(words) => words,
    };
    if words.first().is_none_or(String::is_empty) {
        return Err("`command` is empty".into());
    }
    if words.iter().any(|word| word.contains('\0')) {
        return Err("`command` holds a zero character".into());
    }
    Ok(words)
}
