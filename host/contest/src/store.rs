//! SQLite files that say what they hold: what every stored contest needs.
//!
//! They use the rollback journal, so that between two writes the one file is everything. Readers
//! are held up only while a writer commits. A store with many readers takes a write-ahead log.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior, ffi};
use showdown_core::error::UsageError;
use showdown_core::reporter::Reporter;
use showdown_core::{limited, text};
use showdown_runner::sys;

const MAGIC: &[u8] = b"SQLite format 3\0";
/// Where SQLite's header holds the user version and the application id.
const VERSION_AT: usize = 60;
const APPLICATION_ID_AT: usize = 68;
const HEADER_BYTES: u64 = 100;

const RETRY_PAUSE: Duration = Duration::from_millis(20);
/// After so many tries for a lock, the wait is reported, or given up if locks are broken.
const SILENT_RETRIES: i32 = 50;

const DAMAGED: &str = "the file is damaged; go back to a copy of it";
const LONGEST_CAUSE: usize = 200;

const CACHED_STATEMENTS: usize = 64;
/// A write-ahead log is emptied when it has passed this size.
const MOST_LOG_BYTES: u64 = 16 << 20;
/// A run locks this byte for as long as it lasts. SQLite's own locks are on others.
const RUN_LOCK_AT: i64 = 1 << 31;

/// One kind of file.
pub struct Format {
    /// What messages call it.
    pub noun: &'static str,
    pub application_id: [u8; 4],
    pub version: u32,
    /// The statements that set up an empty file.
    pub schema: &'static str,
    /// What to do about a file that cannot be used, if it is not named by `--db`.
    pub remedy: Option<&'static str>,
}

/// An empty file counts as a new store, because that is what a kill during its creation leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    WriteOrCreate,
}

/// While a transaction lasts, this process must not open the file in any other way: closing it
/// again would give up SQLite's locks. With a write-ahead log, that holds as long as the store lives.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    reporter: Reporter,
    /// It is closed after the connection.
    run_lock: Option<File>,
}

impl Store {
    /// Refuses a file of another kind or a newer version, and leaves it untouched.
    pub fn open(path: &Path, format: &Format, access: Access, reporter: Reporter) -> Result<Self> {
        let unusable = |error: io::Error| {
            UsageError::new(
                format!("cannot use {} as a {}: {error}", path.display(), format.noun),
                format.remedy.unwrap_or("check the path after --db, and its permissions"),
            )
        };
        if access == Access::WriteOrCreate && !path.exists() {
            File::options().append(true).create(true).open(path).map_err(unusable)?;
        }
        // SQLite may write to a file just by opening it, to finish another program's work.
        format.check(path, &read_header(path).map_err(unusable)?)?;
        // An absolute path is never taken for a URI or for `:memory:`.
        let path = path.canonicalize().map_err(unusable)?;
        let mut store = Self::connect(path, reporter)?;
        if is_blank(&*store.read()?)? {
            if access == Access::Read {
                store.connection = Connection::open_in_memory()?;
            }
            format.set_up(store.write()?)?;
        }
        let id: i32 = store.read()?.pragma_query_value(None, "application_id", |row| row.get(0))?;
        if id.to_be_bytes() != format.application_id {
            bail!(format.foreign(&store.path));
        }
        Ok(store)
    }

    fn connect(path: PathBuf, reporter: Reporter) -> Result<Self> {
        let (mut connection, waiting) = (Connection::open(&path)?, reporter.clone());
        connection.busy_handler(Some(move |retries| retry_lock(retries, &waiting)))?;
        // Deleting the journal is what commits, and only `extra` syncs the folder after that.
        connection.pragma_update(None, "synchronous", "extra")?;
        connection.pragma_update(None, "fullfsync", true)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self { connection, path, reporter, run_lock: None })
    }

    /// The same store for another thread. Unlike [`open`](Self::open), it keeps this one's locks.
    pub fn connect_again(&self) -> Result<Self> {
        Self::connect(self.path.clone(), self.reporter.clone())
    }

    /// From now on, readers and the writer never wait for each other. While the file is open, and
    /// after a kill, its last changes are in a file `-wal` beside it.
    pub fn use_write_ahead_log(&mut self) -> Result<()> {
        Ok(self.connection.pragma_update(None, "journal_mode", "wal")?)
    }

    /// SQLite reuses the log only at a moment without readers, which a busy store may never have.
    pub fn limit_write_ahead_log(&mut self) -> Result<()> {
        if beside(&self.path, "-wal").metadata().is_ok_and(|log| log.len() > MOST_LOG_BYTES) {
            self.connection.pragma_update(None, "wal_checkpoint", "truncate")?;
        }
        Ok(())
    }

    /// Writes one state of the store to a new file.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let path = path.as_os_str().as_encoded_bytes();
        self.connection.execute("VACUUM INTO CAST(? AS TEXT)", [path])?;
        Ok(())
    }

    /// Absolute, and without links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file, and the one that SQLite keeps beside it during a write.
    pub fn files(&self) -> [PathBuf; 2] {
        [self.path.clone(), journal_of(&self.path)]
    }

    /// Waits until no other run has the file, and keeps others out until the store is dropped.
    /// Readers get in between its writes, if the system can lock one byte of a file.
    pub fn lock(&mut self) -> Result<()> {
        if let Ok(file) = File::options().write(true).open(&self.path) {
            let mut retries = 0;
            while let Ok(is_locked) = sys::try_lock_byte(&file, RUN_LOCK_AT) {
                if is_locked {
                    self.run_lock = Some(file);
                    return Ok(());
                }
                pause(retries, &self.reporter);
                retries = retries.saturating_add(1);
            }
        }
        let transaction = self.begin(TransactionBehavior::Exclusive)?;
        transaction.pragma_update(None, "locking_mode", "exclusive")?;
        Ok(transaction.commit()?)
    }

    /// Whether another store has [locked](Self::lock) the file.
    pub fn is_locked(&self) -> bool {
        File::open(&self.path)
            .and_then(|file| sys::is_byte_locked(&file, RUN_LOCK_AT))
            .unwrap_or(false)
    }

    /// One state of the store. Writers cannot commit until it is dropped.
    pub fn read(&mut self) -> Result<Transaction<'_>> {
        self.begin(TransactionBehavior::Deferred)
    }

    /// Waits until no other process writes, however long that takes.
    pub fn write(&mut self) -> Result<Transaction<'_>> {
        self.begin(TransactionBehavior::Immediate)
    }

    fn begin(&mut self, behavior: TransactionBehavior) -> Result<Transaction<'_>> {
        Ok(self.connection.transaction_with_behavior(behavior)?)
    }
}

impl Format {
    /// For a run that has a file only with `--db`.
    pub fn explain_if_stored(&self, path: Option<&Path>, error: anyhow::Error) -> anyhow::Error {
        match path {
            Some(path) => self.explain(path, error),
            None => error,
        }
    }

    /// `what` may quote the file.
    pub(crate) fn damaged(&self, path: &Path, what: &str) -> UsageError {
        let what = text::shorten(what, LONGEST_CAUSE);
        UsageError::new(format!("cannot use the {} {}: {what}", self.noun, path.display()), DAMAGED)
    }

    /// Puts an error of SQLite's in the user's terms, and leaves any other as it is.
    pub fn explain(&self, path: &Path, error: anyhow::Error) -> anyhow::Error {
        let Some(cause) = error.downcast_ref::<rusqlite::Error>() else { return error };
        if cause.sqlite_error().is_some_and(is_about_locks) {
            return UsageError::new(
                format!(
                    "cannot use the {} {}: file locks do not work on its file system",
                    self.noun,
                    path.display()
                ),
                self.remedy
                    .unwrap_or("give --db a file on a local disk, or mount this one with locks"),
            )
            .into();
        }
        let cause = text::printable(&cause.to_string());
        let cause = format!("cannot use the {} {}: {cause}", self.noun, path.display());
        match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::OutOfMemory) => {
                anyhow!("{cause}\nhelp: it is as it was; make room on the disk, and try again")
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
                UsageError::new(cause, "check that the file and its folder can be written to")
                    .into()
            }
            _ => UsageError::new(cause, DAMAGED).into(),
        }
    }

    fn check(&self, path: &Path, header: &[u8]) -> Result<(), UsageError> {
        if header.is_empty() {
            return Ok(());
        }
        let field = |at: usize| header.get(at..).and_then(<[u8]>::first_chunk).copied();
        if !header.starts_with(MAGIC) || field(APPLICATION_ID_AT) != Some(self.application_id) {
            return Err(self.foreign(path));
        }
        match field(VERSION_AT).map(u32::from_be_bytes) {
            Some(version) if version > self.version => Err(UsageError::new(
                format!("{} is a {} of version {version}", path.display(), self.noun),
                format!("this release reads version {}; install a newer one", self.version),
            )),
            _ => Ok(()),
        }
    }

    fn foreign(&self, path: &Path) -> UsageError {
        let usual = format!("give --db a {} or a new name", self.noun);
        UsageError::new(
            format!("{} is not a {}", path.display(), self.noun),
            format!("it was left untouched; {}", self.remedy.unwrap_or(&usual)),
        )
    }

    fn set_up(&self, transaction: Transaction) -> Result<()> {
        // Another process may have been quicker.
        if is_blank(&transaction)? {
            let id = i32::from_be_bytes(self.application_id);
            transaction.pragma_update(None, "application_id", id)?;
            transaction.pragma_update(None, "user_version", self.version)?;
            transaction.execute_batch(self.schema)?;
        }
        Ok(transaction.commit()?)
    }
}

/// The file that SQLite keeps beside this one during a write.
pub fn journal_of(path: &Path) -> PathBuf {
    beside(path, "-journal")
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// SQLite's busy handler: waits for another process without limit, but not for broken locks.
fn retry_lock(retries: i32, reporter: &Reporter) -> bool {
    // SQLite takes these for "busy" too. Only the `errno` of the lock that has just failed tells.
    let errno = io::Error::last_os_error().raw_os_error();
    if retries >= SILENT_RETRIES && matches!(errno, Some(libc::ENOLCK | libc::ETIMEDOUT)) {
        return false;
    }
    pause(retries, reporter);
    true
}

fn pause(retries: i32, reporter: &Reporter) {
    if retries == SILENT_RETRIES {
        reporter.info("Waiting for another command that is using the file\n");
    }
    std::thread::sleep(RETRY_PAUSE);
}

fn is_about_locks(error: &ffi::Error) -> bool {
    // A file stays busy only if `retry_lock` gave up, and SQLite denies permission only for a lock.
    matches!(error.code, ErrorCode::DatabaseBusy | ErrorCode::PermissionDenied)
        || matches!(
            error.extended_code.get(),
            ffi::SQLITE_IOERR_LOCK
                | ffi::SQLITE_IOERR_RDLOCK
                | ffi::SQLITE_IOERR_UNLOCK
                | ffi::SQLITE_IOERR_CHECKRESERVEDLOCK
        )
}

fn read_header(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for its writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    limited::head_of_file(path, HEADER_BYTES)
}

fn is_blank(connection: &Connection) -> rusqlite::Result<bool> {
    connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))
}
