//! An upload's way into play.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use showdown_contest::intake::{BUILD_TIME, Intake, Prepared};
use showdown_core::error::seat_to_blame;
use showdown_core::game::GameInfo;
use showdown_core::text;
use showdown_runner::config::{MatchConfig, random_seed};
use showdown_runner::context::RunContext;
use showdown_runner::sandbox::Size;
use showdown_runner::snapshot::{Exclusions, Snapshot};
use showdown_runner::spec::BotSpec;

use super::{ladder, limits};
use crate::arena::Arena;
use crate::db::{Db, Entrant, State, Version};
use crate::refusal::Refusal;

/// Of a bot once it is built. Its snapshot is held in memory to be unpacked or shown.
const LARGEST_BOT: Size = Size { bytes: 64 << 20 };
const LONGEST_FILE_NAME: usize = 200;
/// What an upload counts as beside its files: its rows and its report.
const OVERHEAD: usize = 32 << 10;

/// Does what `showdown check` does to the one bot of a config. Gives `None` if it is cancelled.
pub type Check<'a> = &'a (dyn Fn(MatchConfig) -> Result<Option<Checked>> + Sync);

pub struct Checked {
    pub is_ok: bool,
    /// Without styles.
    pub report: String,
}

/// Stores an upload as a version that is waiting. Once this returns, no kill can lose it.
pub fn receive(
    arena: &Arena,
    entrant: &Entrant,
    file_name: &str,
    content: &[u8],
) -> Result<Version> {
    // Some browsers send the whole path.
    let file_name = text::trim(file_name.rsplit(['/', '\\']).next().unwrap_or_default());
    let is_plain = text::printable(file_name) == file_name && file_name.len() <= LONGEST_FILE_NAME;
    ensure!(
        is_plain && !["", ".", ".."].contains(&file_name),
        Refusal::new(
            "the upload has no usable file name",
            "choose a file such as bot.py or bot.zip"
        )
    );
    ensure!(!content.is_empty(), Refusal::new("the file is empty", "save it, and upload it again"));
    let check = |db: Db| limits::check_may_upload(arena, db, entrant, content.len() as u64);
    arena.read(check)?;
    let digest = arena.folder().store_upload(content)?;
    arena.write(|db| {
        check(db)?;
        let id = db.add_version(entrant.id)?;
        db.set_upload(id, file_name, &digest)?;
        db.add_bytes(id, content.len() + OVERHEAD)?;
        db.version(id)
    })
}

pub struct Pipeline<'a> {
    pub arena: &'a Arena,
    pub game: &'static GameInfo,
    pub context: &'a RunContext,
    pub check: Check<'a>,
}

impl Pipeline<'_> {
    /// Takes a pending version one step on. An error is the machine's, and leaves it pending.
    pub fn advance(&self, version: &Version) -> Result<()> {
        let stepped = match version.state {
            State::Waiting => self.change(version, |db| db.set_state(version.id, State::Building)),
            State::Building => self.build(version),
            State::Checking => self.check(version),
            State::Challenging => self.challenge(version),
            State::Playing | State::Retired | State::Failed => Ok(()),
        };
        match stepped {
            Err(error) if error.is::<Refusal>() => self.fail(version, &error.to_string()),
            other => other,
        }
    }

    pub fn fail(&self, version: &Version, why: &str) -> Result<()> {
        self.change(version, |db| db.fail(version.id, &text::printable_lines(why)))
    }

    /// Changes nothing if the version has been withdrawn meanwhile.
    fn change(&self, version: &Version, change: impl FnOnce(Db) -> Result<()>) -> Result<()> {
        self.arena.write(|db| {
            if db.version(version.id)?.state == version.state { change(db) } else { Ok(()) }
        })
    }

    fn build(&self, version: &Version) -> Result<()> {
        let (folder, template) = (self.arena.folder(), self.arena.template(self.game, true)?);
        let (work, upload) =
            (folder.work_dir()?, version.upload.as_ref().context("it is no upload")?);
        let path = work.path().join("upload").join(&upload.name);
        fs::create_dir(work.path().join("upload"))?;
        fs::copy(folder.upload_path(&upload.digest), &path).context("cannot read the upload")?;
        let intake = Intake {
            context: self.context,
            game: self.game.into(),
            policy: &template.policy,
            cache: &work.path().join("builds"),
            build_time: Some(BUILD_TIME),
        };
        let Some(Prepared { details, bot }) = intake.prepare("bot", &path)? else { return Ok(()) };
        let log = details.build_log.clone();
        self.change(version, |db| db.change_report(version.id, |report| report.details = details))?;
        let built = match bot {
            Ok(built) => built,
            Err(refusal) => {
                // The whole log is shown beside it, so the lines that it quotes are left out.
                let (why, is_quoted) =
                    (refusal.to_string(), |line: &str| !log.is_empty() && line.starts_with('|'));
                return self.fail(
                    version,
                    &Vec::from_iter(why.lines().filter(|line| !is_quoted(line))).join("\n"),
                );
            }
        };
        let exclusions = Exclusions { left_out: Vec::new(), sandboxed: true };
        let snapshot = match Snapshot::take(&built.spec.origin, &exclusions) {
            Ok(snapshot) => snapshot,
            Err(error) => return self.fail(version, &error.to_string()),
        };
        let bytes = snapshot.archive.len();
        if bytes as u64 > LARGEST_BOT.bytes {
            let cause = format!("once it is built, a bot may have at most {LARGEST_BOT}");
            bail!(Refusal::new(cause, "let the build remove what the bot does not need"));
        }
        self.arena.read(|db| limits::check_disk(db, &version.entrant, bytes as u64))?;
        if self.arena.is_ladder() {
            self.arena.read(|db| ladder::check_may_be_public(db, &snapshot))?;
        }
        let digest = folder.store_snapshot(&snapshot)?;
        self.change(version, |db| {
            db.set_snapshot(version.id, &digest, &snapshot.words)?;
            db.add_bytes(version.id, bytes)?;
            db.set_state(version.id, State::Checking)
        })
    }

    fn check(&self, version: &Version) -> Result<()> {
        let (work, template) =
            (self.arena.folder().work_dir()?, self.arena.template(self.game, true)?);
        let (snapshot, folder) = (self.arena.snapshot_of(version)?, work.path().join("bot"));
        snapshot.unpack(&folder)?;
        let bot = match snapshot.resolve(&folder, self.game) {
            Ok(bot) => BotSpec { label: version.entrant.name.clone(), ..bot },
            Err(error) => return self.fail(version, &error.to_string()),
        };
        let config = MatchConfig { bots: vec![bot], seed: random_seed(), ..template };
        let Checked { is_ok, report: lines } = match (self.check)(config) {
            Ok(Some(checked)) => checked,
            Ok(None) => return Ok(()),
            Err(error) if seat_to_blame(&error).is_some() => {
                return self.fail(version, &error.to_string());
            }
            Err(error) => return Err(error),
        };
        self.change(version, |db| {
            db.change_report(version.id, |report| {
                (report.check, report.passed_check) = (lines, is_ok);
            })?;
            match (is_ok, self.arena.is_ladder()) {
                (false, _) => db.fail(version.id, FAILED_CHECK),
                (true, false) => db.put_in_play(version.id),
                (true, true) => db.set_state(version.id, State::Challenging),
            }
        })
    }

    fn challenge(&self, version: &Version) -> Result<()> {
        let (name, bot) = (version.entrant.owner()?, self.arena.snapshot_of(version)?);
        let stored = |db: Db| {
            let is_pending = db.version(version.id)?.state == State::Challenging;
            ensure!(is_pending, Refusal::new("it was withdrawn", "ask the organiser"));
            Ok(version.id)
        };
        ladder::challenge(self.arena, self.game, self.context, &name, &bot, stored).map(drop)
    }
}

const FAILED_CHECK: &str = "the bot did not pass its check\n\
    help: mend what the check found; `showdown check` does the same on your own machine";
