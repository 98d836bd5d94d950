//! Strategies for the gun duel.

mod copycat;
mod randomizer;
mod shuffler;

pub use copycat::Copycat;
pub use randomizer::Randomizer;
pub use shuffler::Shuffler;
