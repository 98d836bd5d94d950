//! Finds the best values of numbers in a bot's words. `docs/reference/tuning.md` describes the
//! method.
//!
//! A probe plays the bot at two points on either side of the current values. A generation is a few
//! probes that are played at once, and then move the values. The [`Schedule`] fixes them all from
//! the options, so the answer does not depend on the jobs.

mod check;
mod param;
mod results;
mod schedule;
mod scheduler;
mod spsa;
#[cfg(test)]
mod tests;

pub use check::{Check, Verdict};
pub use param::{Param, Params};
pub use results::{Results, TuneFault};
pub use schedule::Schedule;
pub use scheduler::{Step, TuneScheduler};
use spsa::Spsa;

use crate::checkpoint;
use crate::store::Format;

pub const FORMAT: Format = Format {
    noun: "tuning run",
    application_id: *b"SDtu",
    version: 1,
    schema: checkpoint::SCHEMA,
    remedy: None,
};
