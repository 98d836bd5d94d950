//! The organiser's own changes to the bots in play.

use anyhow::{Result, bail};
use showdown_contest::ladder::{ChallengeRun, Owner};
use showdown_core::error::UsageError;
use showdown_core::game::GameInfo;
use showdown_core::text;
use showdown_runner::context::RunContext;
use showdown_runner::snapshot::{Exclusions, Snapshot};
use showdown_runner::spec::BotSpec;

use super::ladder;
use crate::arena::Arena;
use crate::db::{Db, Entrant, State, Version};
use crate::settings::Anchor;

pub struct Added {
    pub version: Version,
    /// The state that it had, if the arena had these very files already.
    pub known_as: Option<State>,
}

/// Stores a bot, and puts it in play in place of the last version of that name. On a ladder it
/// challenges the champion. Gives `None`, and changes nothing, if it is cancelled.
pub fn add(
    arena: &Arena,
    game: &'static GameInfo,
    context: &RunContext,
    name: &Owner,
    bot: &BotSpec,
) -> Result<Option<Added>> {
    let exclusions =
        Exclusions { left_out: vec![arena.path().into()], sandboxed: arena.terms().sandbox };
    let snapshot = Snapshot::take(&bot.origin, &exclusions)?;
    let new_version = |db: Db, digest: &str| {
        let id = db.add_version(db.find_or_add_entrant(name)?.id)?;
        db.set_snapshot(id, digest, &snapshot.words)?;
        db.add_bytes(id, snapshot.archive.len()).map(|()| id)
    };
    if arena.is_ladder() {
        ladder::close_if_due(arena)?;
        let stored = |db: Db| new_version(db, &arena.folder().store_snapshot(&snapshot)?);
        let version = ladder::challenge(arena, game, context, name, &snapshot, stored)?;
        return Ok(version.map(|version| Added { version, known_as: None }));
    }
    if !starts(arena, game, context, &snapshot)? {
        return Ok(None);
    }
    let digest = arena.folder().store_snapshot(&snapshot)?;
    arena.write(|db| {
        let mut versions = db.versions_of(db.find_or_add_entrant(name)?.id)?.into_iter();
        let known =
            versions.find(|it| it.state.has_been_in_play() && it.digest.as_ref() == Some(&digest));
        let id =
            known.as_ref().map_or_else(|| new_version(db, &digest), |version| Ok(version.id))?;
        db.put_in_play(id)?;
        Ok(Some(Added { version: db.version(id)?, known_as: known.map(|version| version.state) }))
    })
}

/// Tries the copy as it will play, so that a file that it lacks is found now. Gives false if it is
/// cancelled.
fn starts(
    arena: &Arena,
    game: &'static GameInfo,
    context: &RunContext,
    snapshot: &Snapshot,
) -> Result<bool> {
    let work = arena.folder().work_dir()?;
    let folder = &work.path().join("bot");
    let has_uploads = arena.read(|db| db.versions_in_play())?.iter().any(|it| it.upload.is_some());
    let template = &arena.template(game, has_uploads)?;
    let run = ChallengeRun { context, game, template, folder, log_folder: None };
    Ok(run.check_start(run.unpack(snapshot, folder, "arena")?)?.is_continue())
}

/// Takes an entrant's bot out of play, with any upload that is on its way there. Gives the version
/// that was in play, if one was.
pub fn retire(arena: &Arena, db: Db, entrant: &Entrant) -> Result<Option<Version>> {
    fail_pending(db, entrant, "the organiser has withdrawn it")?;
    if arena.is_ladder() {
        ladder::take_title_from(arena, db, entrant)?;
    }
    db.take_out_of_play(entrant.id)
}

/// Shuts somebody out, with any upload that is on its way into play. A bot in play stays there.
pub fn revoke(db: Db, entrant: &Entrant) -> Result<()> {
    fail_pending(db, entrant, "the organiser has revoked your invitation")?;
    db.revoke(entrant.id)
}

fn fail_pending(db: Db, entrant: &Entrant, why: &str) -> Result<()> {
    let pending = db.pending_versions()?.into_iter().filter(|it| it.entrant.id == entrant.id);
    pending.map(|version| version.id).try_for_each(|id| db.fail(id, why))
}

/// Holds the rating of the entrant's version in play fixed.
pub fn anchor(db: Db, entrant: &Entrant, rating: f64) -> Result<()> {
    let Some(version) = db.version_in_play(entrant.id)? else {
        let cause = format!("{} has no version in play", text::quote(&entrant.name));
        bail!(UsageError::new(cause, "anchor a bot that plays"));
    };
    db.change_settings(|settings| settings.anchor = Some(Anchor { version: version.id, rating }))
}
