//! Where the standings of `tournament` and `merge` go.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::report::{self, OutputFile, tournament::Summary};

#[derive(clap::Args)]
#[group(skip)]
pub struct Publication {
    /// Write the standings to FILE, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Publication {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.csv.iter()
    }

    /// Refuses now what could not be written after hours of play.
    pub fn check(&self, database: Option<&Path>) -> Result<()> {
        self.csv.iter().try_for_each(|path| OutputFile(path).check(database))
    }

    pub fn publish(&self, summary: &Summary, json: bool) -> Result<()> {
        if json {
            report::print_json(&summary.json())?;
        } else {
            report::print(&summary.text())?;
        }
        self.csv.iter().try_for_each(|path| OutputFile(path).write(&summary.csv()?))
    }
}
