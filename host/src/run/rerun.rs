//! The command that plays one match of a run again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cli::{self, SEPARATOR};
use crate::text::shell_line;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rerun {
    /// The words that choose the game, its options and the limits.
    pub options: Vec<String>,
    /// Where the bots' words hold, if not in the working folder.
    pub folder: Option<PathBuf>,
}

impl Rerun {
    /// For bots whose words hold in `folder`. A file among the options is still found from there.
    pub fn within(mut self, folder: Option<PathBuf>) -> Self {
        let files = self.options.iter_mut().filter(|word| Path::new(word).is_file());
        for word in files.filter(|_| folder.is_some()) {
            if let Ok(path) = std::path::absolute(&*word) {
                *word = path.to_string_lossy().into();
            }
        }
        Self { folder, ..self }
    }

    /// For a shell. `bots` has each seat's words.
    pub fn command(&self, seed: u64, index: u64, bots: &[&[String]]) -> String {
        let mut program = PathBuf::from(std::env::args_os().next().unwrap_or("showdown".into()));
        if self.folder.is_some() && program.components().count() > 1 {
            program = std::path::absolute(&program).unwrap_or(program);
        }
        let (seed, index, bots) =
            (seed.to_string(), index.to_string(), bots.join(&SEPARATOR.to_owned()));
        let looks_like_more =
            bots.first().is_some_and(|word| word.starts_with('-') || cli::is_command(word));
        let program = program.to_string_lossy();
        let words = ([&*program].into_iter())
            .chain(self.options.iter().map(String::as_str))
            .chain(["--seed", &seed, "--index", &index])
            .chain(looks_like_more.then_some("--"))
            .chain(bots.iter().map(String::as_str));
        let command = shell_line(words);
        match self.folder.as_ref().map(|folder| folder.to_string_lossy()) {
            Some(folder) => {
                format!("(cd {} && {command})", shell_line([&*folder]))
            }
            None => command,
        }
    }
}
