//! A run's temporary folder. It is removed when the run ends, or by a later run if that was killed.
//!
//! The run holds a lock on a file in the folder, and the kernel releases it however the run ends.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, io};

const PREFIX: &str = "showdown-";
const LOCK: &str = "showdown-run.lock";
const OWNER_ONLY: u32 = 0o700;

pub struct RunDir {
    path: PathBuf,
    _lock: File,
}

impl RunDir {
    /// Makes one in `TMPDIR`.
    pub fn new() -> io::Result<Self> {
        Self::new_in(&env::temp_dir())
    }

    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let folder = private_folder(parent, PREFIX)?;
        let unnamed = folder.path().join("lock.new");
        let lock = File::create_new(&unnamed)?;
        // Other runs look for the name, so the file gets it only once it is locked. On a file
        // system without locks they then leave the folder alone.
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        Ok(Self { path: folder.keep(), _lock: lock })
    }

    /// An absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for RunDir {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Removes the folders that this user's killed runs have left in `parent`.
pub fn remove_abandoned(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let named = entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX));
    for folder in named.map(|entry| entry.path()).filter(|path| is_own_folder(path)) {
        // NFS locks a file only if it is open for writing.
        if let Ok(lock) = File::options().write(true).open(folder.join(LOCK))
            && lock.try_lock().is_ok()
        {
            remove(&folder);
        }
    }
}

/// A folder in `TMPDIR` for files that must outlast the command. The same user and `name` get the
/// same folder again, so that they do not pile up.
pub fn lasting(name: &str) -> io::Result<PathBuf> {
    let name = format!("{PREFIX}{name}-{}", rustix::process::geteuid().as_raw());
    let path = std::path::absolute(env::temp_dir().join(&name))?;
    if DirBuilder::new().mode(OWNER_ONLY).create(&path).is_ok() || is_own_folder(&path) {
        return Ok(path);
    }
    // Another user may have taken the name.
    Ok(private_folder(&env::temp_dir(), &name)?.keep())
}

/// Removes a folder as far as it can. A lock goes last, so that a later run finishes the job if
/// this one is killed meanwhile.
pub(crate) fn remove(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name() != LOCK) {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_by_force(&path);
        } else {
            let _ = fs::remove_file(path);
        }
    }
    let _ = fs::remove_dir_all(folder);
}

pub(crate) fn remove_by_force(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        make_writable(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

pub(crate) fn private_folder(parent: &Path, prefix: &str) -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).permissions(Permissions::from_mode(OWNER_ONLY));
    // The error's own code is kept, since it tells a full disk from a missing folder.
    builder.tempdir_in(parent).map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull => rustix::io::Errno::NOSPC.into(),
        io::ErrorKind::QuotaExceeded => rustix::io::Errno::DQUOT.into(),
        _ => error,
    })
}

/// A bot can make a folder that not even its owner may list or empty.
fn make_writable(folder: &Path) {
    let _ = fs::set_permissions(folder, Permissions::from_mode(OWNER_ONLY));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            make_writable(&entry.path());
        }
    }
}

fn is_own_folder(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    path.symlink_metadata().is_ok_and(|it| it.is_dir() && it.uid() == user)
}
