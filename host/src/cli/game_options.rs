//! `--game`, and the options that each game adds to the command line.

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::error::Refusal;
use crate::games::{self, AnyGame, GAMES};

/// Holds the matches as they are, because only the chosen game can read its options.
pub struct GameOptions(ArgMatches);

fn game_arg() -> Arg {
    let names: Vec<_> = GAMES.iter().map(|game| game.name()).collect();
    let arg = Arg::new("game").long("game").value_name("GAME").default_value(GAMES[0].name());
    arg.help(format!("The game: {}", names.join(", ")))
}

impl GameOptions {
    pub fn game(&self) -> Result<&'static dyn AnyGame, Refusal> {
        games::find(self.0.get_one::<String>("game").map_or("", String::as_str))
    }

    /// The chosen game's options. Another game's are refused, since they would do nothing.
    pub fn read(&self) -> Result<serde_json::Value> {
        let game = self.game()?;
        for &other in GAMES.iter().filter(|other| other.name() != game.name()) {
            if let Some(option) = self.words_for(other).first() {
                let cause = format!("{} has no option {option}", game.name());
                bail!(Refusal::new(cause, format!("it belongs to --game {}", other.name())));
            }
        }
        game.read_options(&self.0)
    }

    /// The words that give the same game and options again.
    pub fn words(&self, game: &dyn AnyGame) -> Vec<String> {
        let is_default = game.name() == GAMES[0].name();
        let choice = (!is_default).then(|| ["--game".into(), game.name().into()]);
        choice.into_iter().flatten().chain(self.words_for(game)).collect()
    }

    fn words_for(&self, game: &dyn AnyGame) -> Vec<String> {
        let mut words = Vec::new();
        for arg in game.add_options(Command::new("")).get_arguments() {
            let id = arg.get_id().as_str();
            if self.0.value_source(id) == Some(ValueSource::CommandLine) {
                words.extend(arg.get_long().map(|name| format!("--{name}")));
                let values = self.0.get_raw(id).filter(|_| arg.get_action().takes_values());
                words.extend(
                    values.into_iter().flatten().map(|value| value.to_string_lossy().into()),
                );
            }
        }
        words
    }
}

impl Args for GameOptions {
    fn augment_args(command: Command) -> Command {
        (GAMES.iter()).fold(command.arg(game_arg()), |command, game| game.add_options(command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for GameOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}
