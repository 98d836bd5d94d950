//! A command on a pseudo-terminal, and the screen as a user would see it.

use std::fs::File;
use std::io::Write;
use std::process::Child;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty;
use rustix::termios::{self, LocalModes, Winsize};

use crate::{TestDir, wait_until};

pub struct Terminal {
    child: Child,
    /// `None` after a hang-up.
    master: Option<File>,
    /// The command's end, kept open so that its modes can be read afterwards.
    pub slave: File,
    parser: vt100::Parser,
    /// All that the command has written.
    pub output: Vec<u8>,
}

impl TestDir {
    /// Starts one command on a terminal of 80 by 24.
    pub fn terminal(&self, command: &str) -> Terminal {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let master = File::from(rustix::fs::open("/dev/ptmx", flags, Mode::empty()).unwrap());
        pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).unwrap();
        rustix::io::ioctl_fionbio(&master, true).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let slave = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        set_size(&slave, 80, 24);
        // In a session of its own, it cannot reach the terminal that the tests run in.
        let mut shell = self.shell_command(&format!("exec setsid --ctty {command}"));
        let end = || slave.try_clone().unwrap();
        shell
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .env_remove("CI")
            .stdin(end())
            .stdout(end())
            .stderr(end());
        let (child, parser) = (shell.spawn().unwrap(), vt100::Parser::new(24, 80, 0));
        Terminal { child, master: Some(master), slave, parser, output: Vec::new() }
    }
}

fn set_size(slave: &File, ws_col: u16, ws_row: u16) {
    termios::tcsetwinsize(slave, Winsize { ws_col, ws_row, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
}

impl Terminal {
    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.master.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.read();
        self.parser.screen_mut().set_size(rows, columns);
        set_size(&self.slave, columns, rows);
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        wait_until(&format!("the screen shows {text:?}"), || self.screen().contains(text));
        self
    }

    pub fn screen(&mut self) -> String {
        self.read();
        self.parser.screen().contents()
    }

    /// Waits for the command's end, checks that the terminal is as it was, and gives the screen.
    #[track_caller]
    pub fn finish(&mut self, status: i32) -> String {
        assert_eq!(self.wait(), Some(status), "{}", self.screen());
        let modes = termios::tcgetattr(&self.slave).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG));
        let screen = self.screen();
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
        screen
    }

    /// Closes the window, and gives the command's exit status.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.master = None;
        self.wait()
    }

    fn wait(&mut self) -> Option<i32> {
        wait_until("the command has ended", || {
            self.read();
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap().code()
    }

    fn read(&mut self) {
        let mut buffer = [0; 4096];
        while let Some(Ok(length @ 1..)) =
            self.master.as_ref().map(|it| rustix::io::read(it, &mut buffer))
        {
            self.parser.process(&buffer[..length]);
            self.output.extend(&buffer[..length]);
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The screen:\n{}", self.screen());
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
