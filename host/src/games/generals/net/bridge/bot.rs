//! The bridge's end of the bot's pipes. Nothing here blocks, whatever the bot does.

use std::process::{ExitStatus, Stdio};

use anyhow::{Context, Result, bail};
use tokio::process::{Child, Command};

use super::journal::Journal;
use crate::bot::pipes::{Stderr, Stdin, Stdout};
use crate::bot::{Aside, LINE_LIMIT, Lines};
use crate::entrant::Transport;
use crate::games::Game;
use crate::games::generals::Generals;
use crate::games::generals::net::Keeper;
use crate::sys::{self, Pid};
use crate::text;

/// So many reads empty a pipe, and end even if something that could not be killed keeps it full.
const LAST_READS: usize = 128;

pub struct Bot {
    keeper: Child,
    pid: Pid,
    status: Option<ExitStatus>,
    pub stdin: Stdin,
    stdout: Stdout,
    stderr: Stderr,
    stderr_lines: Lines,
}

pub enum Output {
    /// Trimmed.
    Line(String),
    /// It has ended, and all its lines have been taken.
    Ended(ExitStatus),
}

impl Bot {
    pub fn start(transport: &Transport) -> Result<Self> {
        sys::adopt_orphans()?;
        // In a group of its own, the bot learns of Ctrl-C as `disconnect`.
        let mut keeper = Command::new(sys::own_program()?)
            .arg0("showdown")
            .args(Keeper { bot: transport.clone(), has_asides: true }.arguments()?)
            .env("SHOWDOWN_GAME", Generals::NAME)
            .env("SHOWDOWN_SEED", rand::random::<u64>().to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()
            .context("cannot start the bot")?;
        Ok(Self {
            pid: sys::pid_of(&keeper)?,
            status: None,
            stdin: Stdin::new(keeper.stdin.take()),
            stdout: Stdout::new(keeper.stdout.take()),
            stderr: Stderr::new(keeper.stderr.take()),
            stderr_lines: Lines::default(),
            keeper,
        })
    }

    /// Waits for the bot's next line, and meanwhile feeds its stdin and shows its stderr. May be
    /// cancelled.
    pub async fn hear(&mut self, journal: &Journal) -> Result<Output> {
        loop {
            let Ok(line) = self.stdout.lines.take() else {
                bail!(
                    "the bot printed a line of over {} KiB\n\
                     help: end each line with a newline, and print debug text to stderr",
                    LINE_LIMIT / 1024
                );
            };
            if let Some(line) = line.map(text::decode) {
                if let Some(Aside::Refused(refusal)) = Aside::read(&line) {
                    bail!(refusal.printable());
                }
                return Ok(Output::Line(text::trim(&line).into()));
            }
            match self.status {
                None => self.serve_pipes(journal).await?,
                Some(_) if self.stdout.read_now() => {}
                Some(status) if self.stdout.lines.unfinished().is_empty() => {
                    return Ok(Output::Ended(status));
                }
                // The last line of a program needs no newline.
                Some(_) => self.stdout.lines.feed(b"\n"),
            }
        }
    }

    /// Ends all its processes, and shows the rest of its stderr.
    pub async fn kill(mut self, journal: &Journal) {
        sys::kill_group(self.pid);
        let _ = self.keeper.kill().await;
        sys::kill_children(&[]);
        for _ in 0..LAST_READS {
            let Some(bytes) = self.stderr.read_now() else { break };
            show(bytes, &mut self.stderr_lines, journal);
        }
        if let rest @ [_, ..] = self.stderr_lines.unfinished() {
            journal.show_stderr(rest);
        }
    }

    async fn serve_pipes(&mut self, journal: &Journal) -> Result<()> {
        tokio::select! {
            // Before stderr comes stdout, which tells the journal what to hide.
            biased;
            Some(()) = self.stdin.serve() => {}
            Some(()) = self.stdout.serve() => {}
            status = self.keeper.wait() => self.status = Some(status?),
            Some(bytes) = self.stderr.serve() => show(bytes, &mut self.stderr_lines, journal),
        }
        Ok(())
    }
}

fn show(bytes: &[u8], lines: &mut Lines, journal: &Journal) {
    lines.feed(bytes);
    loop {
        match lines.take() {
            Ok(Some(line)) => journal.show_stderr(line),
            Ok(None) => return,
            Err(_) => return journal.show_stderr(std::mem::take(lines).unfinished()),
        }
    }
}
