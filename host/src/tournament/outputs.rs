//! Where results go as they come.

use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::Scribe;
use super::schedule::Seating;
use crate::entrant::Entrant;
use crate::record::RecordFile;

const LONGEST_LABEL: usize = 24;

pub struct Outputs {
    pub scribe: Option<Scribe>,
    pub records: Option<RecordFile>,
    pub log_folder: Option<PathBuf>,
    pub progress: ProgressBar,
}

impl Outputs {
    /// Makes a subfolder for each seating, since two can have the same seed.
    pub(super) fn log_folder_for(
        &self,
        seating: Seating,
        cast: &[Entrant],
    ) -> Result<Option<PathBuf>> {
        let Some(logs) = &self.log_folder else { return Ok(None) };
        let [first, second] = seating.bots.map(|bot| {
            let label = cast[bot].label.chars().take(LONGEST_LABEL);
            let plain = label.map(|c| if c.is_alphanumeric() { c } else { '_' });
            format!("{}-{}", bot + 1, plain.collect::<String>())
        });
        let folder = logs.join(format!("{first}-vs-{second}"));
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Some(folder))
    }
}
