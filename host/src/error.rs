//! Errors that tell the user what to do about them.

use serde::{Deserialize, Serialize};

/// A wrong call, a bot that cannot be started or a file that cannot be used: exit status 2.
/// Every other error is a job that failed: status 1.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{cause}\nhelp: {remedy}")]
pub struct Refusal {
    cause: String,
    remedy: String,
}

impl Refusal {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }
}
