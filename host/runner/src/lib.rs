//! Runs bots: finds them, starts them as processes or loads them as plugins, confines them, and
//! plays many matches in worker processes under a supervisor that loads no plugin.
//!
//! This crate offers no Rust API: anything in it may change.

pub mod backtrace;
pub mod build;
pub mod capture;
pub mod config;
pub mod context;
pub mod digits;
mod fork_server;
pub mod launcher;
pub mod linkage;
mod messages;
pub mod notebook;
pub mod ordered_run;
pub mod piped;
pub mod plugin;
pub mod process;
pub mod run_dir;
pub mod sandbox;
pub mod scheduler;
mod shared_state;
pub mod snapshot;
pub mod spec;
pub mod supervisor;
pub mod sys;
pub mod tally;
pub mod toml_file;
pub mod unsupervised;
pub mod worker;
