//! The Python driver, as the referee sees it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::parcel::Parcel;
use crate::error::Refusal;
use crate::{sys, text};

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
struct Opening<'a> {
    #[serde(flatten)]
    settings: Settings<'a>,
    /// The sizes of the files that follow.
    files: BTreeMap<&'a str, usize>,
}

#[derive(Deserialize)]
pub enum News {
    /// How many there are, ready or not. It comes several times a second.
    Workers(usize),
    /// So many more parcels can be played at once.
    Joined(usize),
    Left(usize),
    Unfit {
        worker: String,
        cause: String,
    },
    Returned {
        parcel: u64,
        worker: String,
        outcome: Outcome,
    },
    Failed(Refusal),
}

#[derive(Deserialize)]
pub enum Outcome {
    Printed(String),
    Lost(String),
}

/// The driver ends with this or with the referee, and the cluster then drops its work.
pub struct Link {
    python: String,
    process: Child,
    stdin: ChildStdin,
    stdout: Lines<BufReader<ChildStdout>>,
    stderr: File,
}

impl Link {
    pub async fn open(settings: Settings<'_>, files: BTreeMap<String, Vec<u8>>) -> Result<Self> {
        let mut link = Self::spawn()?;
        let sizes = files.iter().map(|(name, content)| (name.as_str(), content.len())).collect();
        let opening = serde_json::to_string(&Opening { settings, files: sizes })?;
        link.write(format!("{DRIVER}{opening}\n").as_bytes()).await;
        for content in files.into_values() {
            link.write(&content).await;
        }
        Ok(link)
    }

    fn spawn() -> Result<Self> {
        let program = std::env::var_os(PYTHON_VARIABLE).filter(|name| !name.is_empty());
        let program = program.unwrap_or("python3".into());
        let (python, stderr) = (text::quote(&program.to_string_lossy()), sys::memory_file()?);
        // In a group of its own, it is out of the reach of Ctrl-C.
        let spawned = Command::new(program)
            .args(["-c", BOOTSTRAP, &DRIVER.len().to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.try_clone()?)
            .process_group(0)
            .kill_on_drop(true)
            .spawn();
        let mut process = spawned.map_err(|error| {
            let cause = format!("--dask needs Python, and {python} cannot be started: {error}");
            Refusal::new(cause, PYTHON_REMEDY)
        })?;
        let (stdin, stdout) = process.stdin.take().zip(process.stdout.take()).context("no pipe")?;
        Ok(Self { python, process, stdin, stdout: BufReader::new(stdout).lines(), stderr })
    }

    pub async fn send(&mut self, number: u64, parcel: &Parcel) -> Result<()> {
        self.write(format!("{number} {}\n", serde_json::to_string(parcel)?).as_bytes()).await;
        Ok(())
    }

    pub async fn news(&mut self) -> Result<News> {
        let symptom = match self.stdout.next_line().await? {
            Some(line) => match serde_json::from_str(&line) {
                Ok(news) => return Ok(news),
                Err(_) => format!("printed {}", text::quote(&line)),
            },
            None => format!("ended with {}", sys::describe_exit(self.process.wait().await?)),
        };
        let last_words = self.last_words()?;
        let cause = format!("the Dask driver in {} {symptom}{last_words}", self.python);
        bail!(Refusal::new(cause, PYTHON_REMEDY))
    }

    async fn write(&mut self, bytes: &[u8]) {
        // If the driver is dead, waiting for its news finds out why.
        let _ = self.stdin.write_all(bytes).await;
    }

    fn last_words(&mut self) -> Result<String> {
        let mut said = Vec::new();
        self.stderr.rewind()?;
        self.stderr.read_to_end(&mut said)?;
        let said = text::decode(&said);
        let last = said.trim().lines().next_back();
        Ok(last.map(|line| format!(": {}", text::printable(line))).unwrap_or_default())
    }
}
