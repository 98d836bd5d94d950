//! What every part of the referee shares: the traits of a game and of a bot, the match loop, and
//! records. It starts no process, prints nothing and keeps no process-wide state.
//!
//! This crate offers no Rust API: anything in it may change.

pub mod analysis;
pub mod batch;
pub mod bot;
pub mod clock;
pub mod counters;
pub mod error;
pub mod fault;
pub mod game;
pub mod limited;
pub mod match_log;
pub mod notes;
pub mod position;
pub mod protocol;
pub mod record;
pub mod referee;
pub mod replay;
pub mod replayer;
pub mod reporter;
pub mod rules;
pub mod seed;
pub mod style;
pub mod table;
pub mod table_bot;
pub mod text;
