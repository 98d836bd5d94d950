//! generals.io over socket.io.

#[cfg_attr(not(test), allow(dead_code, reason = "the server and the bridge come next"))]
mod patch;
pub mod server;
