//! The lobby commands of a plugin or a built-in, which has none of its own.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use showdown_games::generals::protocol::name::{NAME_LIMIT, with_prefix};
use tokio::time::Instant;

use super::log::SessionLog;
use super::packet::{emit, emit_with_ack};

/// How long to wait for an answer about the name, and for other players before voting to start.
const WAIT_TIME: Duration = Duration::from_secs(2);

/// What `--name`, `--queue`, `--room` and `--games` ask for.
pub struct LobbyOptions {
    pub name: Option<String>,
    pub queue: Queue,
    pub games: NonZeroU32,
}

pub enum Queue {
    Duel,
    FreeForAll,
    Private(String),
}

pub struct LobbyClient {
    options: LobbyOptions,
    user_id: String,
    name: String,
    stage: Stage,
    /// When to call [`on_deadline`](Self::on_deadline).
    pub deadline: Option<Instant>,
    /// The frames that wait to be sent.
    pub frames: Vec<String>,
}

enum Stage {
    SettingName,
    /// The name was refused with this message. That is harmless if the user id has one already.
    CheckingName(String),
    Queued,
    Playing,
}

impl LobbyClient {
    /// `own_name` is the one that the bot gives itself.
    pub fn new(options: LobbyOptions, user_id: String, own_name: &str) -> Self {
        let name = match &options.name {
            Some(name) => with_prefix(name),
            None => truncate(own_name, NAME_LIMIT),
        };
        let mut lobby = Self {
            options,
            user_id,
            name,
            stage: Stage::SettingName,
            deadline: None,
            frames: Vec::new(),
        };
        lobby.set_name();
        lobby
    }

    /// The server's answer to the name: `None` if it took it.
    pub fn on_set_username(&mut self, refusal: Option<String>) {
        match (&self.stage, refusal) {
            (Stage::SettingName, None) => self.join(),
            // A slow server may refuse after the bot has stopped waiting and asked for a queue.
            (Stage::SettingName | Stage::Queued, Some(refusal)) => {
                self.frames.push(emit_with_ack(&json!(["get_username", self.user_id])));
                self.enter(Stage::CheckingName(refusal));
            }
            _ => {}
        }
    }

    /// The name that the user id has, if any.
    pub fn on_get_username(&mut self, name: Option<&str>, log: &mut SessionLog) -> Result<()> {
        let Stage::CheckingName(refusal) = &self.stage else { return Ok(()) };
        let help = match name.filter(|name| !name.is_empty()) {
            Some(name) => {
                if name != self.name {
                    log.warn(&format!("{refusal}; the user id keeps {}", log.quote(name)));
                }
                self.join();
                return Ok(());
            }
            // The user chose no name, and another copy of the bot has probably taken its own.
            None if self.options.name.is_none() => {
                let suffix = format!(" {:04x}", rand::random::<u16>());
                self.name = truncate(&self.name, NAME_LIMIT - suffix.len()) + &suffix;
                log.warn(&format!("{refusal}; trying {}", log.quote(&self.name)));
                self.options.name = Some(self.name.clone());
                self.set_name();
                return Ok(());
            }
            None => "choose another with --name, or give its user id in GENERALS_USER_ID",
        };
        bail!("{refusal}\nhelp: {help}")
    }

    pub fn on_queue_update(&mut self, update: &Value) {
        if matches!(self.stage, Stage::Queued) && update["isForcing"] == false {
            self.deadline.get_or_insert(Instant::now() + WAIT_TIME);
        }
    }

    pub fn on_deadline(&mut self, log: &mut SessionLog) -> Result<()> {
        self.deadline = None;
        match (&self.stage, &self.options.queue) {
            (Stage::SettingName, _) => self.join(),
            (Stage::CheckingName(_), _) => self.on_get_username(None, log)?,
            (Stage::Queued, Queue::FreeForAll) => {
                self.send(&json!(["set_force_start", null, true]));
            }
            (Stage::Queued, Queue::Private(room)) => {
                self.send(&json!(["set_force_start", room, true]));
            }
            (Stage::Queued, Queue::Duel) | (Stage::Playing, _) => {}
        }
        Ok(())
    }

    pub fn begin_game(&mut self) {
        (self.stage, self.deadline) = (Stage::Playing, None);
    }

    /// Leaves the game, and says whether it has joined for another.
    pub fn end_game(&mut self, played: u32) -> bool {
        self.send(&json!(["leave_game"]));
        let wants_more = played < self.options.games.get();
        if wants_more {
            self.join();
        }
        wants_more
    }

    fn set_name(&mut self) {
        self.send(&json!(["set_username", self.user_id, self.name]));
        self.enter(Stage::SettingName);
    }

    fn join(&mut self) {
        self.send(&match &self.options.queue {
            Queue::Duel => json!(["join_1v1", self.user_id]),
            Queue::FreeForAll => json!(["play", self.user_id]),
            Queue::Private(room) => json!(["join_private", room, self.user_id]),
        });
        self.enter(Stage::Queued);
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.deadline) = (stage, Some(Instant::now() + WAIT_TIME));
    }

    fn send(&mut self, event: &Value) {
        self.frames.push(emit(event));
    }
}

fn truncate(name: &str, limit: usize) -> String {
    name.chars().take(limit).collect::<String>().trim_end().into()
}
