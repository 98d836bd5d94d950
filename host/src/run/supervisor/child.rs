//! A worker process, as the supervisor sees it.

use std::ops::Range;
use std::os::fd::OwnedFd;
use std::process::{ExitStatus, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::process::Command;
use tokio::time::MissedTickBehavior;

use super::logbook::Logbook;
use super::site::Site;
use super::watchdog::Watchdog;
use crate::run::page::Position;
use crate::run::plan::{Order, Report, Sheet};
use crate::run::{Block, Page};
use crate::sys::{self, Pid};

/// How long plugins get to close at the end of a run.
const QUIT_TIME: Duration = Duration::from_secs(2);
/// A block that proves slower than the last is cut short, so as not to hold back its results.
const LONGEST_BLOCK: Duration = Duration::from_millis(50);

pub struct Child<'run> {
    site: Rc<Site<'run>>,
    process: tokio::process::Child,
    pid: Pid,
    page: Page,
    socket: Lines<BufReader<UnixStream>>,
    logbook: Logbook<'run>,
    sheet: Sheet,
    is_briefed: bool,
}

pub enum Outcome<'run> {
    Played(Box<Child<'run>>, Block),
    Died(Death),
}

/// All that a dead worker leaves behind.
pub struct Death {
    /// `None` if the supervisor ended it for a call that ran out of time.
    pub status: Option<ExitStatus>,
    pub position: Position,
    pub sheet: Sheet,
    pub moves: String,
    pub stderr: String,
}

impl<'run> Child<'run> {
    pub fn spawn(site: &Rc<Site<'run>>) -> Result<Box<Self>> {
        Self::try_spawn(site).context("cannot start a worker")
    }

    fn try_spawn(site: &Rc<Site<'run>>) -> Result<Box<Self>> {
        let room_for_moves = if site.plan.recording { site.game.facts().record_bytes } else { 0 };
        let (page, page_file) = Page::create(room_for_moves)?;
        let (socket, other_end) = std::os::unix::net::UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let socket = BufReader::new(UnixStream::from_std(socket)?).lines();
        // In a group of its own, a worker is out of the reach of Ctrl-C and can clean up after it.
        let mut process = Command::new(sys::own_program()?)
            .arg0("showdown")
            .arg(crate::cli::WORKER_COMMAND)
            .stdin(OwnedFd::from(other_end))
            .stdout(page_file)
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()?;
        let pid = sys::pid_of(&process)?;
        site.venue.enlist(pid);
        Ok(Box::new(Self {
            site: site.clone(),
            logbook: Logbook::new(site, process.stderr.take()),
            process,
            pid,
            page,
            socket,
            sheet: Sheet::default(),
            is_briefed: false,
        }))
    }

    /// Readies the worker for the matches of `site`, and says whether it can play them.
    pub fn try_move_to(&mut self, site: &Rc<Site<'run>>) -> bool {
        if !Rc::ptr_eq(&self.site, site) && self.site.leaves_no_trace() {
            self.logbook = Logbook::new(site, self.logbook.take_pipe());
            (self.site, self.sheet, self.is_briefed) = (site.clone(), Sheet::default(), false);
        }
        Rc::ptr_eq(&self.site, site)
    }

    /// After [`LONGEST_BLOCK`], the worker stops with the match under way and leaves the rest.
    pub async fn play(mut self: Box<Self>, indexes: Range<u64>) -> Result<Outcome<'run>> {
        let start = Instant::now();
        self.page.begin_match(indexes.start);
        self.page.set_overdue(false);
        self.order(&Order::Play(indexes)).await?;
        let mut watchdog = Watchdog::new(self.site.plan.limits, self.pid);
        let mut laps = tokio::time::interval(self.site.plan.limits.lap());
        laps.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut is_listening = true;
        let (status, hung_at) = loop {
            tokio::select! {
                line = self.socket.next_line(), if is_listening => match line {
                    Ok(Some(line)) => {
                        if let Some(block) = self.take_report(&line)? {
                            self.logbook.drain()?;
                            return Ok(Outcome::Played(self, block));
                        }
                    }
                    _ => is_listening = false,
                },
                read = self.logbook.read() => read?,
                status = self.process.wait() => break (status?, None),
                _ = laps.tick() => {
                    self.page.set_overdue(start.elapsed() > LONGEST_BLOCK);
                    if let Some(spectator) = self.site.venue.spectator {
                        spectator(&self.sheet.cards, &self.page.moves())?;
                    }
                    if let Some(position) = watchdog.look(&self.page) {
                        sys::kill_group(self.pid);
                        self.process.kill().await?;
                        break (self.process.wait().await?, Some(position));
                    }
                }
            }
        };
        // With every holder of the socket gone, reading it comes to an end.
        self.site.venue.bury(self.pid);
        while let Ok(Ok(Some(line))) =
            tokio::time::timeout(QUIT_TIME, self.socket.next_line()).await
        {
            self.take_report(&line)?;
        }
        self.logbook.drain()?;
        let position = self.page.position();
        Ok(Outcome::Died(Death {
            // A call that returned just before the kill was not late after all.
            status: (hung_at != Some(position)).then_some(status),
            position,
            sheet: std::mem::take(&mut self.sheet),
            moves: self.page.moves(),
            stderr: self.logbook.tail(),
        }))
    }

    pub async fn quit(mut self: Box<Self>) -> Result<()> {
        self.order(&Order::Quit).await?;
        let mut deadline = std::pin::pin!(tokio::time::sleep(QUIT_TIME));
        loop {
            tokio::select! {
                read = self.logbook.read() => read?,
                _ = self.process.wait() => break,
                () = &mut deadline => break,
            }
        }
        self.logbook.drain()
    }

    async fn order(&mut self, order: &Order) -> Result<()> {
        let is_briefed = std::mem::replace(&mut self.is_briefed, true);
        let briefing = if is_briefed { "" } else { &self.site.briefing };
        let lines = format!("{briefing}{}\n", serde_json::to_string(order)?);
        // If the worker is dead, waiting for its report finds that out.
        let _ = self.socket.get_mut().write_all(lines.as_bytes()).await;
        Ok(())
    }

    fn take_report(&mut self, line: &str) -> Result<Option<Block>> {
        match serde_json::from_str(line) {
            Ok(Report::Played(block)) => return Ok(Some(block)),
            Ok(Report::Sheet(sheet)) => self.sheet = sheet,
            Ok(Report::Refused(refusal)) => bail!(refusal),
            Ok(Report::Failed(error)) => bail!(error),
            // The last words of a dying worker.
            Err(error) if error.is_eof() => {}
            Err(error) => return Err(error).context("a plugin has garbled its worker's report"),
        }
        Ok(None)
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        self.site.venue.bury(self.pid);
    }
}
