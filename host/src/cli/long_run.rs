//! What the commands that play many matches share.

use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Refusal;
use crate::run::{self, Plan};
use crate::{report, sys, text};

/// `processes` is how many a match has.
pub fn choose_jobs(asked: Option<NonZeroU16>, processes: usize) -> usize {
    let (cores, most) = (sys::cores(), run::most_jobs());
    let Some(asked) = asked.map(|jobs| usize::from(jobs.get())) else {
        // The plugins of a match take turns on one thread, and each process thinks on its own.
        return (cores / processes.max(1)).clamp(1, most);
    };
    if asked > cores {
        let cores = text::count(cores as u64, "core");
        report::warn(&format!(
            "--jobs {asked} is more than the {cores} here, so bots will wait for one"
        ));
    }
    if asked > most {
        report::warn(&format!(
            "the limit on open files (ulimit -n) leaves room for only --jobs {most}"
        ));
    }
    asked.min(most)
}

/// It shows only on a terminal.
pub fn progress_bar(games: u64, plan: &Plan) -> Result<ProgressBar> {
    if plan.logging.live_stderr {
        return Ok(ProgressBar::hidden());
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}, {eta} left")?;
    let bar = ProgressBar::new(games).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    Ok(bar)
}

/// Once matches have been played, the call was not wrong: the run has failed.
pub fn fail_after_matches(error: anyhow::Error) -> anyhow::Error {
    error.downcast::<Refusal>().map_or_else(|other| other, |refusal| anyhow!("{refusal}"))
}
