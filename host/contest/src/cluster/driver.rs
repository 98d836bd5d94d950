//! The Python driver, as the referee sees it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use showdown_core::error::UsageError;
use showdown_core::text;
use showdown_runner::context::Reaper;
use showdown_runner::sys;
use showdown_runner::sys::Pid;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::task::Task;

const DRIVER: &str = include_str!("driver.py");
/// Python would look for modules in the working folder first, where a bot may be `random.py`.
const BOOTSTRAP: &str = "import sys; sys.path = [folder for folder in sys.path if folder]; \
                         exec(sys.stdin.buffer.read(int(sys.argv[1])))";
const PYTHON_VARIABLE: &str = "SHOWDOWN_PYTHON";
const PYTHON_REMEDY: &str = "install Python 3 and Dask (pip install distributed), or set \
                             SHOWDOWN_PYTHON to a Python that has it";

#[derive(Serialize)]
pub struct Settings<'a> {
    pub address: &'a str,
    pub command: &'a str,
    pub jobs: Option<u16>,
    pub threads_a_match: usize,
}

#[derive(Serialize)]
struct Header<'a> {
    #[serde(flatten)]
    settings: Settings<'a>,
    /// The sizes of the files that follow.
    files: BTreeMap<&'a str, usize>,
}

#[derive(Deserialize)]
pub enum DriverEvent {
    /// How many there are, ready or not. It comes several times a second.
    Workers(usize),
    /// So many more tasks can be played at once.
    Joined(usize),
    Left(usize),
    Unfit {
        worker: String,
        cause: String,
    },
    Returned {
        task: u64,
        worker: String,
        outcome: TaskOutput,
    },
    Failed(UsageError),
}

#[derive(Deserialize)]
pub enum TaskOutput {
    Printed(String),
    Lost(String),
}

/// The driver ends with this or with the referee, and the cluster then drops its work.
pub struct Driver {
    python: String,
    process: Child,
    pid: Pid,
    reaper: Reaper,
    stdin: ChildStdin,
    stdout: Lines<BufReader<ChildStdout>>,
    stderr: File,
}

impl Driver {
    pub async fn open(
        settings: Settings<'_>,
        files: BTreeMap<String, Vec<u8>>,
        reaper: Reaper,
    ) -> Result<Self> {
        let mut driver = Self::spawn(reaper)?;
        let sizes = files.iter().map(|(name, content)| (name.as_str(), content.len())).collect();
        let header = serde_json::to_string(&Header { settings, files: sizes })?;
        driver.write(format!("{DRIVER}{header}\n").as_bytes()).await;
        for content in files.into_values() {
            driver.write(&content).await;
        }
        Ok(driver)
    }

    fn spawn(reaper: Reaper) -> Result<Self> {
        let program = std::env::var_os(PYTHON_VARIABLE).filter(|name| !name.is_empty());
        let program = program.unwrap_or("python3".into());
        let (python, stderr) = (text::quote(&program.to_string_lossy()), sys::memory_file()?);
        let mut command = Command::new(program);
        command.args(["-c", BOOTSTRAP, &DRIVER.len().to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone()?);
        let (mut process, pid) = reaper.spawn(&mut command).map_err(|error| {
            let cause = format!("--dask needs Python, and {python} cannot be started: {error}");
            UsageError::new(cause, PYTHON_REMEDY)
        })?;
        let (stdin, stdout) = process.stdin.take().zip(process.stdout.take()).context("no pipe")?;
        Ok(Self {
            python,
            process,
            pid,
            reaper,
            stdin,
            stdout: BufReader::new(stdout).lines(),
            stderr,
        })
    }

    pub async fn send(&mut self, number: u64, task: &Task) -> Result<()> {
        self.write(format!("{number} {}\n", serde_json::to_string(task)?).as_bytes()).await;
        Ok(())
    }

    /// Lets an adaptive cluster see how many more tasks are to come.
    pub async fn send_backlog(&mut self, tasks: u64) {
        self.write(format!("backlog {tasks}\n").as_bytes()).await;
    }

    pub async fn next_event(&mut self) -> Result<DriverEvent> {
        let symptom = match self.stdout.next_line().await? {
            Some(line) => match serde_json::from_str(&line) {
                Ok(event) => return Ok(event),
                Err(_) => format!("printed {}", text::quote(&line)),
            },
            None => format!("ended with {}", sys::describe_exit(self.process.wait().await?)),
        };
        let last_stderr_line = self.last_stderr_line()?;
        let cause = format!("the Dask driver in {} {symptom}{last_stderr_line}", self.python);
        bail!(UsageError::new(cause, PYTHON_REMEDY))
    }

    async fn write(&mut self, bytes: &[u8]) {
        // If the driver is dead, waiting for its next event finds out why.
        let _ = self.stdin.write_all(bytes).await;
    }

    fn last_stderr_line(&mut self) -> Result<String> {
        let mut stderr = Vec::new();
        self.stderr.rewind()?;
        self.stderr.read_to_end(&mut stderr)?;
        let stderr = text::decode(&stderr);
        let last = stderr.trim().lines().next_back();
        Ok(last.map(|line| format!(": {}", text::printable(line))).unwrap_or_default())
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.reaper.kill_and_reap(self.pid);
    }
}
