//! Where interpreters and their libraries are, which every bot may read.
//!
//! A bot's author chooses its command and its `#!` line, so what those name is trusted only if it
//! looks like installed software and is part of no bot.

use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use showdown_core::{limited, text};

use crate::spec;

const SYSTEM: &[&str] = &[
    "/bin",
    "/dev/random",
    "/dev/urandom",
    "/gnu/store",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/proc/cgroups",
    "/proc/cpuinfo",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/proc/uptime",
    "/sbin",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm",
    "/usr",
];

/// The entries of /etc that runtimes read, by prefix. Others hold passwords and keys.
const ETC_PREFIXES: &[&str] = &[
    "crypto-policies",
    "group",
    "java",
    "ld-musl",
    "ld.so",
    "locale",
    "localtime",
    "mime.types",
    "mono",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
    "php",
    "python",
    "timezone",
];
const OPENSSL_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

/// The parts of an installation. The folder above them may be a home, or ~/.cargo with its token.
const INSTALL_DIRS: &[&str] = &["bin", "conf", "lib", "lib64", "libexec", "pyvenv.cfg"];
/// They tell a version manager which interpreter to start.
const VERSION_FILES: [&str; 3] = [".python-version", ".ruby-version", ".tool-versions"];
const MAX_SHEBANG: u64 = 256;

/// The system's software, and what the user has put on `PATH`.
pub fn installed(working_folder: &Path) -> Vec<PathBuf> {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        ETC_PREFIXES.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
    });
    let versions =
        working_folder.ancestors().flat_map(|folder| VERSION_FILES.map(|name| folder.join(name)));
    let mut roots: Vec<_> = (SYSTEM.iter().chain(&OPENSSL_SETTINGS).map(PathBuf::from))
        .chain(settings.map(|entry| entry.path()))
        .chain(versions.filter(|file| !file.is_symlink()))
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let home = env::home_dir();
    for folder in search_path() {
        match folder.parent() {
            Some(manager) if folder.ends_with("shims") && Some(manager) != home.as_deref() => {
                roots.push(manager.into());
            }
            _ => roots.extend(installation(&folder)),
        }
    }
    roots
}

/// What it takes to start `program`, wherever it or its interpreter is installed.
pub fn needed_by(program: &Path) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for program in iter::once(program.into()).chain(interpreter(program)) {
        let Ok(target) = program.canonicalize() else { continue };
        let folder = program.parent().and_then(|folder| folder.canonicalize().ok());
        if folder.as_ref().is_some_and(|folder| search_path().contains(folder)) {
            roots.push(target.clone());
        }
        for folder in folder.as_deref().into_iter().chain(target.parent()) {
            roots.extend(installation(folder));
        }
    }
    roots
}

pub fn is_program_of_installation(file: &Path) -> bool {
    file.is_file() && file.parent().is_some_and(holds_installed_programs)
}

fn search_path() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.filter_map(|folder| folder.canonicalize().ok()).collect()
}

/// The installation whose programs are in `bin`, and the one that it was made from if it is a
/// Python venv.
fn installation(bin: &Path) -> Vec<PathBuf> {
    let mut roots = install_dirs(bin);
    let venv = roots.iter().find(|part| part.ends_with("pyvenv.cfg"));
    let settings = venv.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let base = settings.lines().find_map(|line| line.strip_prefix("home = "));
    if let Some(base) = base.and_then(|base| fs::canonicalize(base).ok()) {
        roots.extend(install_dirs(&base));
    }
    roots
}

fn holds_installed_programs(folder: &Path) -> bool {
    folder.ends_with("bin")
        && folder.with_file_name("lib").is_dir()
        && !folder.ancestors().any(|above| above.join("bot.toml").exists())
}

fn install_dirs(bin: &Path) -> Vec<PathBuf> {
    if !holds_installed_programs(bin) {
        return Vec::new();
    }
    let parts = INSTALL_DIRS.iter().map(|part| bin.with_file_name(part));
    parts.filter(|part| part.exists() && !part.is_symlink()).collect()
}

fn interpreter(script: &Path) -> Option<PathBuf> {
    let head = limited::head_of_file(script, MAX_SHEBANG).ok()?;
    let source = text::decode(&head);
    let mut words = spec::shebang(&source)?.into_iter();
    which::which(words.find(|word| !word.ends_with("/env") && !word.starts_with('-'))?).ok()
}
