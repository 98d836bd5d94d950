//! Many bots, each against many others.
//!
//! A [`Charter`] says which matches are due, a [`Ledger`] which have been played, and the
//! [`Director`] has the difference played. So resuming, growing and merging are one mechanism.

mod charter;
mod database;
mod director;
mod ledger;
mod outputs;
pub mod roster;
mod schedule;
mod scribe;
mod shard;
mod standings;
mod swiss;

pub use charter::{Charter, Format, Member};
pub use database::{Database, FORMAT};
pub use director::Director;
pub use ledger::Ledger;
pub use outputs::Outputs;
pub use scribe::Scribe;
pub use shard::Shard;
pub use standings::{Absentee, Row, Standings, Trouble};
