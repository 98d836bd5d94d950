//! Drives the built binary as a user would. Each test has a folder of its own.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod duel;
