//! Drives the built binary as a user would. Each test has a folder of its own.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod check;
mod clocks;
mod duel;
mod logs;
mod plugin_faults;
mod process_bots;
mod resources;
mod scripts;
mod signals;
mod start_up;
