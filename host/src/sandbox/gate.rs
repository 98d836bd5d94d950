//! The hidden command that confines its own process and then becomes a bot.
//!
//! Doing this between fork and exec would slow the start of every bot, confined or not.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::readable::Readable;
use super::{Size, scratch};
use crate::sys;

/// Runtimes map far more than they use, so the warden judges a bot's memory. The kernel only
/// steps in this far above the limit, should the warden be too slow.
const MAPPING_SLACK: u64 = 4 << 30;
const OPEN_FILES: u64 = 256;
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];
const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// What runtimes need of the environment. The rest may hold secrets.
const KEPT_VARIABLES: &[&str] = &[
    "ASDF_DATA_DIR",
    "ASDF_DIR",
    "JAVA_HOME",
    "LANG",
    "LANGUAGE",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "OMP_NUM_THREADS",
    "PATH",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "PYTHONUNBUFFERED",
    "RBENV_ROOT",
    "RBENV_VERSION",
    "RUST_BACKTRACE",
    "SHOWDOWN_GAME",
    "SHOWDOWN_SEED",
    "TZ",
    "VIRTUAL_ENV",
];

#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    /// `None` without `--sandbox`.
    pub readable: Option<Readable>,
    pub memory: Option<Size>,
}

#[derive(clap::Args)]
pub struct Gate {
    orders: String,
    program: PathBuf,
    args: Vec<OsString>,
}

impl Gate {
    /// Returns only if it fails, and then the bot has not run.
    pub fn pass(&self) -> Result<()> {
        let Orders { readable, memory } = serde_json::from_str(&self.orders)?;
        let mut command = Command::new(&self.program);
        command.args(&self.args);
        let mut java_options = Vec::new();
        // What the bot starts then stays below it, where the warden looks.
        sys::adopt_orphans()?;
        if let Some(readable) = readable {
            let scratch = env::var_os(scratch::VARIABLE).context("there is no scratch folder")?;
            let scratch = Path::new(&scratch);
            set_environment(&mut command, scratch);
            let folder = scratch.display();
            java_options.push(format!(
                "-XX:-UsePerfData -Djava.io.tmpdir=\"{folder}\" -Duser.home=\"{folder}\""
            ));
            let writable: Vec<_> = DEVICES.map(Path::new).into_iter().chain([scratch]).collect();
            sys::close_inherited_files()?;
            lower(Resource::Core, 0)?;
            lower(Resource::Fsize, scratch::ROOM.bytes)?;
            lower(Resource::Nofile, OPEN_FILES)?;
            sys::confine(&readable.paths(), &writable).context("cannot confine the bot")?;
        } else {
            java_options.extend(env::var(JAVA_OPTIONS));
        }
        if let Some(Size { bytes }) = memory {
            lower(Resource::Data, bytes.saturating_add(MAPPING_SLACK))?;
            // Java would otherwise size its heap for the whole machine.
            java_options.push(format!("-XX:MaxRAM={bytes} -XX:MaxRAMPercentage=60"));
        }
        let error = command.env(JAVA_OPTIONS, java_options.join(" ")).exec();
        Err(error).with_context(|| format!("cannot start {}", self.program.display()))
    }
}

fn set_environment(command: &mut Command, scratch: &Path) {
    let kept = KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
    command.env_clear().envs(kept).env("HOME", scratch).env("TMPDIR", scratch);
    // Python looks for the packages of `pip install --user` below HOME.
    command.envs(env::home_dir().map(|home| ("PYTHONUSERBASE", home.join(".local"))));
}

fn lower(resource: Resource, limit: u64) -> Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(limit, |most| most.min(limit)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}
