//! Where the standings of `tournament` and `merge` go.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use showdown_contest::tournament::{Aliases, Assigned, Feedback, Status, Submission};
use showdown_core::error::UsageError;
use showdown_core::text::{count, quote};

use super::files::{self, Files, OutputKind};
use super::site_folder::SiteFolder;
use crate::report::tournament::Summary;
use crate::report::tournament::site::{ENTRANTS, INDEX, MATCHES, Site};
use crate::{registry, report};

#[derive(clap::Args)]
#[group(skip)]
pub struct ResultFiles {
    /// Write the standings to FILE, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a grade sheet to FILE: a row for every submission, played or not
    #[arg(long, value_name = "FILE")]
    grades: Option<PathBuf>,
    /// Write the standings and the crosstable to FILE, as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a site to DIR: the standings, a page for each entrant, and lost matches to watch
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// Show only aliases on the pages, and nobody's code or errors. FILE keeps who is who
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,
}

impl ResultFiles {
    pub fn add_to(&self, files: Files) -> Files {
        (files.writes(OutputKind::Csv, &self.csv).writes(OutputKind::Grades, &self.grades))
            .writes(OutputKind::Html, &self.html)
            .writes(OutputKind::Site, &self.site)
            .writes(OutputKind::Aliases, &self.aliases)
    }

    /// Refuses now what would fail after hours of play.
    pub fn check(&self) -> Result<()> {
        if self.aliases.is_some() && self.site.is_none() && self.html.is_none() {
            bail!(UsageError::new("only pages show --aliases", "add --site DIR or --html FILE"));
        }
        self.aliases.as_deref().map(Aliases::read).transpose()?;
        let open = |path| SiteFolder::open(path, self.aliases.is_some());
        self.site.as_deref().map(open).transpose()?;
        Ok(())
    }

    /// Refuses a site in the class's own folder, for a command that is not told where that is.
    pub fn check_site_is_apart(&self, submissions: &[Submission]) -> Result<(), UsageError> {
        let Some(site) = &self.site else { return Ok(()) };
        let bots = submissions.iter().filter(|it| !matches!(it.status, Status::Skipped { .. }));
        let mut paths = bots.flat_map(|it| &it.files).map(|file| site.join(file));
        let own = [ENTRANTS, MATCHES].map(|name| site.join(name));
        let found = paths.find(|it| it.parent() == Some(site) && it.exists() && !own.contains(it));
        found.map_or(Ok(()), |path| Err(files::published(site, &path)))
    }

    pub fn has_site(&self) -> bool {
        self.site.is_some()
    }

    /// `feedback` is called only for a site, and after all else is written.
    pub fn publish(
        &self,
        summary: &Summary,
        json: bool,
        feedback: impl FnOnce() -> Feedback,
    ) -> Result<()> {
        if json {
            report::print_json(&summary.json())?;
        } else {
            report::print(&summary.text())?;
        }
        self.csv.iter().try_for_each(|path| files::write(path, summary.csv()?))?;
        let aliases =
            self.aliases.as_deref().map(|path| assign_aliases(path, summary)).transpose()?;
        if let Some(path) = &self.grades {
            files::write(path, summary.grade_sheet(aliases.as_deref(), self.has_site())?)?;
            if summary.is_unfinished() {
                report::warn(&format!(
                    "{} is not final: the tournament is not over",
                    path.display()
                ));
            }
        }
        let anonymous = aliases.map(|aliases| summary.under_aliases(&aliases));
        let shown = anonymous.as_ref().unwrap_or(summary);
        self.html.iter().try_for_each(|path| files::write(path, shown.page(None)?))?;
        self.site.as_deref().map_or(Ok(()), |path| write_site(path, shown, &feedback()))
    }
}

fn assign_aliases(path: &Path, summary: &Summary) -> Result<Vec<String>> {
    let Assigned { aliases, added, unknown } = Aliases::read(path)?
        .assign(&summary.standings.submissions, |end| rand::random_range(0..end))?;
    if added > 0 {
        let (bots, path) = (count(added as u64, "bot"), path.display());
        report::print_stderr(&format!("Gave an alias to {bots}; {path} says who is who\n"));
        if let Some(bot) = unknown {
            report::warn(&format!(
                "{path} also has {}, which is no bot of this tournament",
                quote(&bot)
            ));
        }
    }
    Ok(aliases)
}

fn write_site(path: &Path, summary: &Summary, feedback: &Feedback) -> Result<()> {
    let mut folder = SiteFolder::open(path, summary.is_anonymous)?;
    let site = Site::new(summary, registry::find(summary.game.name)?, feedback);
    let without_match = site.write(&mut |name, html| folder.write(name, html))?;
    folder.remove_stale()?;
    report::print_stderr(&format!("Wrote {}\n", path.join(INDEX).display()));
    if without_match > 0 && summary.run.is_none() {
        report::warn(&format!(
            "the site has no lost match to watch for {}\n\
             help: `showdown tournament` with the bots, this --db and --site plays rematches",
            count(without_match as u64, "bot"),
        ));
    }
    Ok(())
}
