//! An open arena, which any number of threads and processes may use at once.

use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use showdown_contest::ladder::{LadderTerms, Rules};
use showdown_contest::store::{Access, Store};
use showdown_contest::terms::Terms;
use showdown_core::error::UsageError;
use showdown_core::game::{GameInfo, TypedLimits};
use showdown_core::reporter::Reporter;
use showdown_runner::config::MatchConfig;
use showdown_runner::sandbox::{SandboxPolicy, Size};
use showdown_runner::snapshot::Snapshot;

use crate::db::{Db, FORMAT, Version};
use crate::folder::{DATABASE, Folder};
use crate::settings::Settings;

/// The limit for uploads in an arena that was made without `--memory`.
const UPLOAD_MEMORY: Size = Size { bytes: 512 << 20 };

/// A process must open an arena only once, and clone that: see [`Store`].
#[derive(Clone)]
pub struct Arena(Arc<Shared>);

struct Shared {
    folder: Folder,
    terms: Terms,
    is_ladder: bool,
    writer: Mutex<Store>,
    /// Those that no thread is using. The first is never handed out, and only makes others.
    readers: Mutex<Vec<Store>>,
    confinement_error: OnceLock<Option<String>>,
}

pub struct NewArena {
    pub terms: Terms,
    /// Makes it a ladder.
    pub rules: Option<Rules>,
    pub title: Option<String>,
}

impl Arena {
    /// `path` must be new or empty.
    pub fn create(path: &Path, new: NewArena, reporter: Reporter) -> Result<Self> {
        let NewArena { mut terms, rules, title } = new;
        if rules.is_some() {
            // A ladder's champion plays under its terms alone, and may be an upload.
            SandboxPolicy::new(true, Some(UPLOAD_MEMORY), None)
                .map_err(|why| why.within("a ladder"))?;
            terms.memory.get_or_insert(UPLOAD_MEMORY.to_string());
            (terms.sandbox, terms.restart) = (true, None);
        }
        let folder = empty_folder(path, "name a new or empty folder")?;
        let mut store = Store::open(&folder.database(), &FORMAT, Access::WriteOrCreate, reporter)?;
        let name = || folder.path().file_name().unwrap_or_default().to_string_lossy().into();
        let settings = Settings { title: title.unwrap_or_else(name), ..Settings::default() };
        let transaction = store.write()?;
        if Db::new(&transaction).terms()?.is_some() {
            let cause = format!("{} is an arena already", path.display());
            bail!(UsageError::new(cause, "it was left untouched; name a new folder"));
        }
        Db::new(&transaction).set_up(&terms, rules.is_some(), &settings)?;
        if let Some(rules) = rules {
            Db::new(&transaction).set_up_ladder(&LadderTerms { matches: terms, rules })?;
        }
        transaction.commit()?;
        Self::of(folder, store)
    }

    pub fn open(path: &Path, reporter: Reporter) -> Result<Self> {
        let folder = Folder::open(path).ok().filter(|folder| folder.database().exists());
        let folder = folder.ok_or_else(|| no_arena(path))?;
        let store = Store::open(&folder.database(), &FORMAT, Access::Write, reporter)?;
        Self::of(folder, store)
    }

    fn of(folder: Folder, mut store: Store) -> Result<Self> {
        store.use_write_ahead_log()?;
        let stored = Db::new(&*store.read()?).terms()?;
        let (terms, is_ladder) = stored.ok_or_else(|| no_arena(folder.path()))?;
        let (readers, writer) = (vec![store.connect_again()?].into(), store.into());
        let confinement_error = OnceLock::new();
        Ok(Self(Arc::new(Shared { folder, terms, is_ladder, writer, readers, confinement_error })))
    }

    /// Puts an error of SQLite's about the arena at `path` in the user's terms.
    pub fn explain(path: &Path, error: anyhow::Error) -> anyhow::Error {
        FORMAT.explain(&path.join(DATABASE), error)
    }

    /// Absolute, and without links.
    pub fn path(&self) -> &Path {
        self.0.folder.path()
    }

    pub fn terms(&self) -> &Terms {
        &self.0.terms
    }

    pub fn is_ladder(&self) -> bool {
        self.0.is_ladder
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.0.folder
    }

    /// Gives `look` one state of the database. It holds up no writer, and waits for none.
    pub fn read<T>(&self, look: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let mut readers = self.0.readers.lock();
        let mut store = match readers.len() {
            1 => readers[0].connect_again()?,
            count => readers.remove(count - 1),
        };
        drop(readers);
        let seen = look(Db::new(&*store.read()?));
        self.0.readers.lock().push(store);
        seen
    }

    /// Makes all of a change or none. It is on the disk before anybody can read it.
    pub fn write<T>(&self, change: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let mut store = self.0.writer.lock();
        store.limit_write_ahead_log()?;
        let transaction = store.write()?;
        let outcome = change(Db::new(&transaction))?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// Two servers would both deal with each upload. The lock lasts as long as the file is open.
    pub fn lock_for_serving(&self) -> Result<fs::File> {
        let path = self.path().display();
        let lock = self.folder().try_lock().with_context(|| format!("cannot lock {path}"))?;
        let remedy = "stop that one first; the other commands work beside it";
        Ok(lock.ok_or_else(|| UsageError::new(format!("{path} has a server already"), remedy))?)
    }

    /// It is checked against its digest.
    pub(crate) fn snapshot_of(&self, version: &Version) -> Result<Snapshot> {
        self.folder()
            .snapshot(version.digest.as_deref().context("it has not been built")?, &version.words)
    }

    /// The archive with a version's files, if it has any.
    pub fn files_of(&self, version: &Version) -> Option<std::path::PathBuf> {
        let path = self.folder().snapshot_path(version.digest.as_ref()?);
        path.metadata().is_ok_and(|file| file.len() > 0).then_some(path)
    }

    pub fn why_uploads_cannot_be_confined(&self) -> Option<&str> {
        let error = || SandboxPolicy::new(true, Some(UPLOAD_MEMORY), None).err();
        let in_one_line = |error: UsageError| error.to_string().replace("\nhelp:", ";");
        self.0.confinement_error.get_or_init(|| error().map(in_one_line)).as_deref()
    }

    /// The memory that an upload may use.
    pub(crate) fn upload_memory(&self) -> Result<Size> {
        Ok(self.terms().memory_limit()?.unwrap_or(UPLOAD_MEMORY))
    }

    /// How matches are played, but for their bots and seeds. Uploads are confined whatever the
    /// terms say.
    pub(crate) fn template(&self, game: &GameInfo, has_uploads: bool) -> Result<MatchConfig> {
        let terms = self.terms();
        let limit = |word: &str| word.parse().map(Some).map_err(anyhow::Error::msg);
        let typed =
            TypedLimits { start: limit(&terms.start_time)?, answer: limit(&terms.move_time)? };
        let memory =
            if has_uploads { Some(self.upload_memory()?) } else { self.terms().memory_limit()? };
        let mut policy = SandboxPolicy::new(terms.sandbox || has_uploads, memory, terms.restart)?;
        policy.hide(self.path());
        if has_uploads {
            policy.hide_referee();
        }
        Ok(MatchConfig {
            game: game.name.into(),
            limits: (game.limits)(&terms.options, typed)?,
            options: terms.options.clone(),
            policy,
            recording: true,
            ..MatchConfig::default()
        })
    }

    /// Makes another arena at `path` that is as this one is now. Play may go on meanwhile.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let remedy = "give each backup a new or empty folder";
        if path.join(DATABASE).exists() {
            bail!(UsageError::new(format!("{} is an arena already", path.display()), remedy));
        }
        let copy = empty_folder(path, remedy)?;
        let work = copy.work_dir()?;
        let draft = work.path().join(DATABASE);
        let store = self.0.readers.lock()[0].connect_again()?;
        store.copy_to(&draft)?;
        // The files come second, so they include all that the copy names. The database gets its
        // name last, so a backup that was cut short is no arena.
        self.folder().copy_files_to(&copy)?;
        copy.install(&draft, &copy.database()).context("cannot finish the backup")
    }
}

/// It may hold a database, as it does after a kill during `init`.
fn empty_folder(path: &Path, remedy: &str) -> Result<Folder, UsageError> {
    let refuse =
        |why: String| UsageError::new(format!("cannot use {}: {why}", path.display()), remedy);
    let folder = Folder::create(path).map_err(|error| refuse(error.to_string()))?;
    let mut entries = fs::read_dir(path).map_err(|error| refuse(error.to_string()))?;
    if entries.next().is_some() && !folder.database().exists() {
        return Err(refuse("it is not empty".into()));
    }
    Ok(folder)
}

fn no_arena(path: &Path) -> UsageError {
    UsageError::new(
        format!("{} is no arena", path.display()),
        "check the path, or make one with: showdown arena init DIR",
    )
}
