//! Errors that tell the user what to do about them.

use std::io;

use serde::{Deserialize, Serialize};

use crate::text;

/// A wrong call, a bot that cannot be started or a file that cannot be used: exit status 2.
/// Every other error is a job that failed: status 1.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{cause}\nhelp: {remedy}")]
pub struct UsageError {
    cause: String,
    remedy: String,
    /// The bot that is the whole cause, if one is.
    pub seat: Option<usize>,
}

impl UsageError {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), seat: None }
    }

    pub fn of_seat(self, seat: usize) -> Self {
        Self { seat: Some(seat), ..self }
    }

    pub fn with_remedy(self, remedy: String) -> Self {
        Self { remedy, ..self }
    }

    /// Adds lines after the remedy.
    pub fn followed_by(self, lines: &str) -> Self {
        Self { remedy: format!("{}\n{lines}", self.remedy), ..self }
    }

    /// Says where the cause lies, when that is not in what the user typed.
    pub fn within(self, place: &str) -> Self {
        Self { cause: format!("in {place}: {}", self.cause), ..self }
    }

    /// For an error that a bot may have written.
    pub fn printable(&self) -> Self {
        Self::new(text::printable(&self.cause), text::printable(&self.remedy))
    }
}

/// The seat of the bot that is the whole cause of `error`, if one is.
pub fn seat_to_blame(error: &anyhow::Error) -> Option<usize> {
    error.downcast_ref::<UsageError>()?.seat
}

/// An error with its causes, which may quote anybody's file, as one harmless line.
pub fn in_brief(error: &anyhow::Error) -> String {
    text::shorten(&format!("{error:#}"), 300)
}

/// An error with its causes, and with a remedy if the machine has run out of something.
pub fn explain(error: &anyhow::Error) -> String {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref());
    match io_errors.find_map(remedy_for_shortage) {
        Some(remedy) if !error.is::<UsageError>() => format!("{error:#}\nhelp: {remedy}"),
        _ => format!("{error:#}"),
    }
}

/// What to do, if the machine or this user has run out of something. That is no bot's fault.
pub fn remedy_for_shortage(error: &io::Error) -> Option<&'static str> {
    match error.raw_os_error()? {
        libc::EMFILE | libc::ENFILE => Some("allow more open files (ulimit -n), or lower --jobs"),
        libc::EAGAIN | libc::ENOMEM => Some("memory or processes have run out; lower --jobs"),
        libc::ENOSPC | libc::EDQUOT => Some("make room on the disk, or write somewhere else"),
        libc::EFBIG => Some("allow larger files (ulimit -f)"),
        _ => None,
    }
}
