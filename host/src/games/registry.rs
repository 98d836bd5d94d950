//! The list of games, and each as a value for the code that learns of its game at run time.

use std::marker::PhantomData;

use anyhow::Result;
use clap::{ArgMatches, Args, FromArgMatches};
use serde::Deserialize;
use serde_json::Value;

use super::generals::Generals;
use super::huaquan::Huaquan;
use super::showdown::Showdown;
use super::{About, Facts, Game, Staging};
use crate::bot::Guest;
use crate::entrant::InProcess;
use crate::error::Refusal;
use crate::record::{Playback, PlaybackOf};
use crate::referee::{Keys, Limits, TimeLimit};
use crate::run::{Plan, Worker};
use crate::ui::{Reel, ReelOf};

/// The first is the default.
pub static GAMES: &[&dyn AnyGame] = &[entry::<Showdown>(), entry::<Huaquan>(), entry::<Generals>()];

pub fn find(name: &str) -> Result<&'static dyn AnyGame, Refusal> {
    let found = GAMES.iter().copied().find(|game| game.name() == name);
    found.ok_or_else(|| {
        let names: Vec<_> = GAMES.iter().map(|game| game.name()).collect();
        Refusal::new(
            format!("there is no game {}", crate::text::quote(name)),
            format!("the games are {}", names.join(", ")),
        )
    })
}

type Typed = Option<TimeLimit>;

/// A [`Game`] without its type. Options are in the JSON form that a record keeps.
pub trait AnyGame: Sync {
    fn name(&self) -> &'static str;
    fn facts(&self) -> Facts;
    fn builtins(&self) -> Vec<About>;
    /// The limits, given the user's own if there are any.
    fn limits(&self, options: &Value, start: Typed, answer: Typed) -> Result<Limits>;
    fn check_options(&self, options: &Value, seats: usize) -> Result<()>;
    fn add_options(&self, command: clap::Command) -> clap::Command;
    fn read_options(&self, matches: &ArgMatches) -> Result<Value>;
    fn playback(&self, options: &Value, seats: usize, keys: Keys) -> Result<Box<dyn Playback>>;
    fn staging(&self) -> Staging;
    /// For options and seats that have been checked.
    fn reel(&self, options: &Value, seats: usize, keys: Keys) -> Result<Box<dyn Reel>>;
    fn serve(&self, worker: &Worker) -> Result<Option<Plan>>;
    fn play_as_guest(&self, bot: &InProcess, key: u64) -> Result<()>;
}

struct Entry<G>(PhantomData<fn() -> G>);

pub(super) const fn entry<G: Game>() -> &'static dyn AnyGame {
    &Entry::<G>(PhantomData)
}

impl<G: Game> AnyGame for Entry<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn facts(&self) -> Facts {
        Facts::of::<G>()
    }

    fn builtins(&self) -> Vec<About> {
        G::BUILTINS.iter().map(|bot| bot.about).collect()
    }

    fn limits(&self, options: &Value, start: Typed, answer: Typed) -> Result<Limits> {
        let limits = Limits {
            start: start.map_or(Some(G::START_TIME), |limit| limit.0),
            answer: answer.map_or(Some(G::MOVE_TIME), |limit| limit.0),
            soft: None,
            pace: None,
        };
        Ok(G::limits(&G::Options::deserialize(options)?, limits))
    }

    fn check_options(&self, options: &Value, seats: usize) -> Result<()> {
        Ok(G::check_options(&G::Options::deserialize(options)?, seats)?)
    }

    fn add_options(&self, command: clap::Command) -> clap::Command {
        G::Options::augment_args(command)
    }

    fn read_options(&self, matches: &ArgMatches) -> Result<Value> {
        Ok(serde_json::to_value(G::Options::from_arg_matches(matches)?)?)
    }

    fn playback(&self, options: &Value, seats: usize, keys: Keys) -> Result<Box<dyn Playback>> {
        anyhow::ensure!(G::SEATS.contains(&seats), "it has {seats} players");
        self.check_options(options, seats)?;
        let game = G::new(&G::Options::deserialize(options)?, seats, keys);
        Ok(Box::new(PlaybackOf::new(game, seats)))
    }

    fn staging(&self) -> Staging {
        Staging::of::<G>()
    }

    fn reel(&self, options: &Value, seats: usize, keys: Keys) -> Result<Box<dyn Reel>> {
        Ok(Box::new(ReelOf::new(G::new(&G::Options::deserialize(options)?, seats, keys), seats)))
    }

    fn serve(&self, worker: &Worker) -> Result<Option<Plan>> {
        worker.serve::<G>()
    }

    fn play_as_guest(&self, bot: &InProcess, key: u64) -> Result<()> {
        G::play_as_guest(&mut Guest::enter(bot, key)?)
    }
}
