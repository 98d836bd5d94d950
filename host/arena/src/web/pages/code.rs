//! A version's files, for its entrant and the organiser. A ladder's champion's are for everybody.

use std::fs::File;

use askama::Template;
use axum::extract::Path;
use showdown_core::text;

use crate::db::{Version, VersionId};
use crate::web::failure::Failure;
use crate::web::numbers::count;
use crate::web::transfer::{attachment, streamed};
use crate::web::visit::{Answer, Visit, render};

/// What a page shows. The download has the rest.
const MOST_FILES: usize = 200;
const MOST_TEXT_BYTES: usize = 1 << 20;

#[derive(Template)]
#[template(path = "code.html")]
struct Page<'a> {
    visit: &'a Visit,
    version: &'a Version,
    command: String,
    files: Vec<ShownFile>,
    unlisted: u64,
}

struct ShownFile {
    path: String,
    bytes: u64,
    /// `None` if it is no text, or too long.
    text: Option<String>,
}

pub async fn page(visit: Visit, Path(id): Path<VersionId>) -> Answer {
    let version = visit.read(move |visit, db| visit.version_with_code(db, id)).await?;
    version.digest.as_ref().ok_or_else(Failure::not_found)?;
    visit
        .run_costly(move |visit| {
            let (all, mut room) = (visit.arena().snapshot_of(&version)?.files()?, MOST_TEXT_BYTES);
            let files = all.iter().take(MOST_FILES).map(|(path, content)| {
                let is_shown = content.len() <= room && !content.contains(&0);
                room -= if is_shown { content.len() } else { 0 };
                // Printable, so that no character can make the code look other than it runs.
                let shown =
                    || text::decode(content).trim_start_matches('\u{feff}').replace('\t', "    ");
                let text = is_shown.then(|| text::printable_lines(&shown()));
                ShownFile {
                    path: text::printable(&path.to_string_lossy()),
                    bytes: content.len() as u64,
                    text,
                }
            });
            let command = text::printable_command(&version.words);
            let unlisted = all.len().saturating_sub(MOST_FILES) as u64;
            render(&Page { visit, version: &version, command, files: files.collect(), unlisted })
        })
        .await
}

/// The entrant and the organiser get an upload as it came. Others get the snapshot that plays.
pub async fn download(visit: Visit, Path(id): Path<VersionId>) -> Answer {
    visit
        .read(move |visit, db| {
            let (version, folder) = (visit.version_with_code(db, id)?, visit.arena().folder());
            let (name, path) = match (&version.upload, &version.digest) {
                (Some(upload), _) if visit.has_access_to(version.entrant.id) => {
                    (upload.name.clone(), folder.upload_path(&upload.digest))
                }
                (_, Some(digest)) => {
                    (format!("{}.tar", version.label()), folder.snapshot_path(digest))
                }
                _ => anyhow::bail!(Failure::not_found()),
            };
            Ok(attachment(&name, streamed(File::open(path)?)))
        })
        .await
}
