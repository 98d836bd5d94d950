//! Strategies for the gun duel.

mod copycat;
mod hunter;
mod nash;
mod randomizer;
mod shuffler;
mod solution;

pub use copycat::Copycat;
pub use hunter::Hunter;
pub use nash::Nash;
pub use randomizer::Randomizer;
pub use shuffler::Shuffler;
pub use solution::{Mix, Solution};
