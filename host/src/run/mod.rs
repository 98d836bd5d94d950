//! Many matches, played in worker processes under a supervisor that loads no plugin.

mod notes;
mod page;
mod plan;
mod programme;
mod rerun;
mod series;
mod supervisor;
mod tally;
mod terms;
mod worker;

pub use notes::Notebook;
pub use page::{Call, Marker, Page, Phase};
pub use plan::{Logging, Plan};
pub use programme::{Programme, Stint};
pub use rerun::Rerun;
pub use series::Run;
pub use supervisor::{Ending, Spectator, Supervisor, interruption, most_jobs, until_interrupted};
pub use tally::{Block, FaultCount, FaultCounts, SeatTally, TRIES_TO_START, Tally};
pub use terms::Terms;
pub use worker::{Worker, unless_abandoned};
