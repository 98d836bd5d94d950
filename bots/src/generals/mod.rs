//! Strategies for generals.io.

mod conqueror;
mod expander;
mod randomizer;
mod routes;

pub use conqueror::Conqueror;
pub use expander::Expander;
pub use randomizer::Randomizer;
