//! generals.io over socket.io.

pub mod bridge;
mod patch;
pub mod server;
