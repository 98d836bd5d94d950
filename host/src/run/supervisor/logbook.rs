//! Reads a worker's stderr: what its plugins print, and its notes for `--log` and `--stderr`.

use std::fs::OpenOptions;
use std::io::Write;

use anyhow::{Context, Result};
use tokio::io::AsyncReadExt;
use tokio::process::ChildStderr;

use super::site::Site;
use crate::bot::Tail;
use crate::report::{self, style::DIM};
use crate::run::notes::{Entry, LOG_LIMIT, NOTE_MARK, Note};
use crate::{sys, text};

/// As much as a pipe holds.
const READ_SIZE: usize = 64 * 1024;

pub struct Logbook<'site> {
    site: &'site Site<'site>,
    pipe: Option<ChildStderr>,
    buffer: Vec<u8>,
    /// What has come since the last newline.
    unfinished: Vec<u8>,
    tail: Tail,
    /// The seat of the plugin that was called last.
    speaker: Option<usize>,
    seats: Vec<SeatLog>,
}

#[derive(Clone, Default)]
struct SeatLog {
    index: u64,
    stderr: LogFile,
    transcript: LogFile,
    /// The start of a line that is to be shown live.
    unshown: Vec<u8>,
}

#[derive(Clone, Default)]
struct LogFile {
    unwritten: Vec<u8>,
    length: usize,
    exists: bool,
}

impl<'site> Logbook<'site> {
    pub fn new(site: &'site Site, pipe: Option<ChildStderr>) -> Self {
        Self {
            site,
            pipe,
            buffer: vec![0; READ_SIZE],
            unfinished: Vec::new(),
            tail: Tail::default(),
            speaker: None,
            seats: Vec::new(),
        }
    }

    /// Waits for more output and deals with it. It may be cancelled.
    pub async fn read(&mut self) -> Result<()> {
        let Some(pipe) = &mut self.pipe else {
            return std::future::pending().await;
        };
        let length = pipe.read(&mut self.buffer).await?;
        self.digest(length)
    }

    /// Deals with everything that the worker has written so far.
    pub fn drain(&mut self) -> Result<()> {
        let pipe = self.pipe.as_ref();
        if let Some(bytes) = pipe.and_then(|pipe| sys::read_now(pipe, &mut self.buffer)) {
            let length = bytes.len();
            self.digest(length)?;
        }
        let rest = std::mem::take(&mut self.unfinished);
        self.plugin_output(&rest);
        (0..self.seats.len()).for_each(|seat| self.show_lines(seat, true));
        self.save()
    }

    /// The last lines that any plugin printed.
    pub fn tail(&self) -> String {
        self.tail.lines()
    }

    fn digest(&mut self, length: usize) -> Result<()> {
        if length == 0 {
            self.pipe = None;
        }
        let mut bytes = std::mem::take(&mut self.unfinished);
        bytes.extend_from_slice(&self.buffer[..length]);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !line.ends_with(b"\n") && line.len() < READ_SIZE {
                self.unfinished = line.into();
                break;
            }
            let mark = line.windows(NOTE_MARK.len()).rposition(|part| part == NOTE_MARK);
            let (printed, note) = line.split_at(mark.unwrap_or(line.len()));
            self.plugin_output(printed);
            if let Some(Ok(note)) = note.strip_prefix(NOTE_MARK).map(serde_json::from_slice) {
                self.take_note(note)?;
            }
        }
        self.save()
    }

    fn plugin_output(&mut self, bytes: &[u8]) {
        self.tail.push(bytes);
        if let Some(seat) = self.speaker {
            self.stderr(seat, bytes);
        }
    }

    fn take_note(&mut self, Note { index, seat, entry }: Note) -> Result<()> {
        match entry {
            // Seats begin in order, and a note for any other is a plugin's doing.
            Entry::Begin if seat <= self.seats.len() && seat < self.site.plan.entrants.len() => {
                self.save()?;
                self.speaker = None;
                self.seats.resize_with(self.seats.len().max(seat + 1), SeatLog::default);
                self.show_lines(seat, true);
                self.seats[seat] = SeatLog { index, ..SeatLog::default() };
            }
            _ if seat >= self.seats.len() => {}
            Entry::Begin | Entry::Claim => self.speaker = Some(seat),
            Entry::Stderr(bytes) => self.stderr(seat, &bytes),
            Entry::Transcript(line) => drop(self.seats[seat].transcript.add(line.as_bytes())),
        }
        Ok(())
    }

    fn stderr(&mut self, seat: usize, bytes: &[u8]) {
        let log = &mut self.seats[seat];
        let kept = log.stderr.add(bytes);
        if self.site.plan.logging.live_stderr {
            log.unshown.extend_from_slice(kept);
            self.show_lines(seat, false);
        }
    }

    fn show_lines(&mut self, seat: usize, even_unfinished: bool) {
        let unshown = &mut self.seats[seat].unshown;
        let whole_lines = unshown.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let end = if even_unfinished { unshown.len() } else { whole_lines };
        let label = text::printable(&self.site.plan.entrants[seat].label);
        for line in text::decode(unshown.drain(..end).as_slice()).lines() {
            report::print_aside(&format!(
                "{DIM}[{seat} {label}]{DIM:#} {}\n",
                text::printable(line)
            ));
        }
    }

    /// No file stays open, so that many jobs need no more descriptors.
    fn save(&mut self) -> Result<()> {
        let plan = self.site.plan;
        for (seat, log) in self.seats.iter_mut().enumerate() {
            for (kind, file) in [("stderr", &mut log.stderr), ("transcript", &mut log.transcript)] {
                let bytes = std::mem::take(&mut file.unwritten);
                let is_due =
                    log.index < plan.logging.files_below && !(bytes.is_empty() && file.exists);
                let Some(folder) = self.site.log_folder.filter(|_| is_due) else { continue };
                let path =
                    folder.join(format!("{}-{}-seat{seat}.{kind}.log", plan.seed, log.index));
                let is_new = !std::mem::replace(&mut file.exists, true);
                OpenOptions::new()
                    .create(true)
                    .write(true)
                    .truncate(is_new)
                    .append(!is_new)
                    .open(&path)
                    .and_then(|mut file| file.write_all(&bytes))
                    .with_context(|| format!("cannot write the log {}", path.display()))?;
            }
        }
        Ok(())
    }
}

impl LogFile {
    /// Adds as much as the limit allows, and gives what was added.
    fn add(&mut self, bytes: &[u8]) -> &[u8] {
        let start = self.unwritten.len();
        if let Some(room) = LOG_LIMIT.checked_sub(self.length) {
            self.unwritten.extend(bytes.iter().take(room));
            self.length += bytes.len();
            if self.length > LOG_LIMIT {
                self.unwritten.extend(b"\n[cut: this log has reached its limit]\n");
            }
        }
        &self.unwritten[start..]
    }
}
