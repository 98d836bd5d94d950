//! What the tests and benchmarks share: the built product, and a fresh folder to run it in.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod built;
pub mod corpus;
mod packages;
mod running;
mod server;
mod shell;
mod standalone;
mod terminal;
mod test_dir;
mod timing;
mod website;

pub use built::{binary, example, fixture, plugin, repository};
pub use packages::{node, python, python_with};
pub use running::{Running, wait_until};
pub use server::Server;
pub use test_dir::{Output, TestDir};
pub use timing::median;
pub use website::{Answer, Visitor};
