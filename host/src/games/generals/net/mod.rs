//! generals.io over socket.io.

pub mod bridge;
mod keeper;
mod patch;
pub mod server;

pub use keeper::Keeper;
