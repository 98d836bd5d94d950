//! Files of records: one line of JSON a match.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::{Record, VERSION};
use crate::error::Refusal;
use crate::text;

/// No match makes a longer line.
const LINE_LIMIT: u64 = 128 << 20;

/// A file that records are appended to.
pub struct RecordFile {
    file: File,
    path: PathBuf,
}

impl RecordFile {
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        let open = || {
            let mut file = OpenOptions::new().append(true).create(true).open(path)?;
            // A line that an earlier run left torn must not take the next one with it.
            if file.metadata()?.is_file() && !ends_with_newline(path)? {
                file.write_all(b"\n")?;
            }
            io::Result::Ok(file)
        };
        let file = open().map_err(|error| {
            let cause = format!("cannot record to {}: {error}", path.display());
            Refusal::new(cause, "name a file in a folder that exists and can be written to")
        })?;
        Ok(Self { file, path: path.into() })
    }

    /// One write, so that two runs can share a file.
    pub fn append(&mut self, records: &[Record]) -> Result<()> {
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, record)?;
            lines.push(b'\n');
        }
        let written = self.file.write_all(&lines);
        written.with_context(|| format!("cannot record to {}", self.path.display()))
    }
}

fn ends_with_newline(path: &Path) -> io::Result<bool> {
    let (file, mut last) = (File::open(path)?, [b'\n']);
    if let Some(offset) = file.metadata()?.len().checked_sub(1) {
        file.read_exact_at(&mut last, offset)?;
    }
    Ok(last == [b'\n'])
}

/// As much of a line as says which match it is.
#[derive(Deserialize)]
struct Heading {
    version: u32,
    seed: Option<u64>,
    index: Option<u64>,
}

pub fn unreadable(path: &Path, error: &io::Error) -> Refusal {
    let cause = format!("cannot read {}: {error}", path.display());
    Refusal::new(cause, "name a file that --record wrote, or an official replay")
}

/// The first record with this index and seed, where `None` stands for any. A damaged line loses
/// only itself.
pub fn find_record(
    file: impl Read,
    path: &Path,
    index: Option<u64>,
    seed: Option<u64>,
) -> Result<Record> {
    let shown = path.display();
    let unreadable = |error| unreadable(path, &error);
    let mut file = BufReader::new(file);
    let (mut line, mut others, mut first_damaged) = (Vec::new(), 0_u64, None);
    for number in 1_u64.. {
        line.clear();
        match (&mut file).take(LINE_LIMIT).read_until(b'\n', &mut line).map_err(unreadable)? {
            0 => break,
            length if length as u64 == LINE_LIMIT => {
                let cause = format!("line {number} is over {} MiB", LINE_LIMIT >> 20);
                bail!(unreadable(io::Error::other(cause)));
            }
            _ => {}
        }
        let json = text::decode(&line);
        match read_if_wanted(text::trim(&json), index, seed) {
            Ok(Line::Wanted(record)) => return Ok(*record),
            Ok(Line::Other) => others += 1,
            Ok(Line::Blank) => {}
            Ok(Line::Newer(version)) => bail!(Refusal::new(
                format!("line {number} of {shown} is a record of version {version}"),
                format!("this release reads version {VERSION}; install a newer one"),
            )),
            Err(error) => first_damaged = first_damaged.or(Some((number, error))),
        }
    }
    let damage = first_damaged.map_or(String::new(), |(number, error)| {
        format!("; line {number} is damaged: {}", text::shorten(&error.to_string(), 100))
    });
    bail!(match others {
        0 => unreadable(io::Error::other(format!("it holds no record{damage}"))),
        _ => Refusal::new(
            format!("{shown} has {}, but not that one{damage}", text::count(others, "match")),
            "--index and --seed choose by the fields of those names in its lines",
        ),
    })
}

enum Line {
    Blank,
    Other,
    Newer(u32),
    Wanted(Box<Record>),
}

fn read_if_wanted(json: &str, index: Option<u64>, seed: Option<u64>) -> serde_json::Result<Line> {
    if json.is_empty() {
        return Ok(Line::Blank);
    }
    let heading: Heading = serde_json::from_str(json)?;
    let differs = |wanted: Option<u64>, found| wanted.is_some() && wanted != found;
    if differs(index, heading.index) || differs(seed, heading.seed) {
        return Ok(Line::Other);
    }
    if heading.version > VERSION {
        return Ok(Line::Newer(heading.version));
    }
    let mut record: Record = serde_json::from_str(json)?;
    // The file may be anybody's.
    for player in &mut record.result.players {
        player.name = text::bot_name(&player.name, "bot");
        for fault in &mut player.faults {
            *fault = fault.printable();
        }
    }
    Ok(Line::Wanted(Box::new(record)))
}
