//! Strategies for generals.io.

mod randomizer;

pub use randomizer::Randomizer;
