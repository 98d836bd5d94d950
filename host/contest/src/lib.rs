//! Runs of many matches: bulk runs, tuning, tournaments, the ladder, their statistics and their
//! files, and play on a Dask cluster. It shows the user nothing, and knows no game by name.
//!
//! This crate offers no Rust API: anything in it may change.

pub mod bulk;
pub mod checkpoint;
pub mod cluster;
pub mod columns;
pub mod db_writer;
pub mod intake;
pub mod ladder;
pub mod stats;
pub mod store;
pub mod terms;
pub mod tournament;
pub mod tune;
