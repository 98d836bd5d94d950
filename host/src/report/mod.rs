//! Results as text and JSON.

pub mod bulk;
mod fault;
pub mod ladder;
mod output_file;
pub mod single;
pub mod strength;
pub mod style;
mod table;
mod times;
pub mod tournament;

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

pub use fault::describe_fault;
pub use output_file::OutputFile;
pub use table::Table;
pub use times::Times;

/// Prints to stdout, with styles only on a terminal. A reader that has left is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string(value)? + "\n"))
}

/// Prints to stderr. If that fails, there is nowhere left to say so.
pub fn print_aside(text: &str) {
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

pub fn warn(warning: &str) {
    let style = style::NOTABLE;
    print_aside(&format!("{style}warning:{style:#} {warning}\n"));
}
