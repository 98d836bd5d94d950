//! Many bots, each against many others.
//!
//! A [`TournamentConfig`] says which matches are due, the [`Results`] which have been played, and
//! the [`TournamentScheduler`] hands out the rest. So resuming, growing and merging work alike.

mod aliases;
mod config;
mod database;
mod feedback;
mod names;
mod outputs;
mod packing;
mod received;
mod record_queue;
mod rematches;
mod results;
pub mod roster;
mod sample;
mod sampler;
mod schedule;
mod scheduler;
mod shard;
mod standings;
mod swiss;
mod totals;
mod update;

pub use aliases::{Aliases, Assigned};
pub use config::{Entrant, Format, TournamentConfig};
pub use database::{Database, FORMAT};
pub use feedback::{Feedback, KeptMatch};
pub use outputs::{Outputs, Progress};
pub use received::{Absence, Received};
pub use rematches::Rematches;
pub use results::Results;
pub use sampler::Sampling;
pub use scheduler::TournamentScheduler;
pub use shard::Shard;
pub use standings::{FaultSummary, LeftOut, RerunCommand, Row, Standings, Status, Submission};
pub use update::{Changes, Update};
