//! The strategies that ship with `showdown`, each written once for the built-in bots, the plugins
//! and `showdown example`.
//!
//! This crate offers no Rust API: anything in it may change.

mod arguments;
pub mod generals;
pub mod huaquan;
pub mod showdown;
