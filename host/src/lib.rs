//! The `showdown` command. This crate offers no Rust API: anything in it may change.
//!
//! `docs/architecture.md` explains how the modules fit together.

mod bot;
mod cli;
mod cluster;
mod entrant;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod games;
mod ladder;
mod limited;
mod page;
mod record;
mod referee;
mod report;
mod run;
mod sandbox;
mod starter;
mod stats;
mod store;
mod sys;
mod text;
mod toml_file;
mod tournament;
mod ui;

#[cfg(not(fuzzing))]
pub use cli::main;
