//! The bot `human`: a process that prints what a person types, so a match loop sees nothing new.

use std::io::{self, Read};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Entrant, Origin, Program, Transport};
use crate::error::Refusal;
use crate::games::{AnyGame, GAMES};
use crate::sys;

const WORD: &str = "human";
const SOCKET: &str = "moves";

/// Whether `word` names the person. A file or folder of that name comes first.
pub fn is_named(word: &str, folder: &Path) -> bool {
    word == WORD && !folder.join(word).exists()
}

pub(super) fn out_of_place() -> Refusal {
    Refusal::new(
        format!("`{WORD}` can only play a single match, and be named on the command line"),
        format!("play one with: showdown ui {WORD} -vs- builtin:randomizer"),
    )
}

/// The referee's end of the socket through which the person's moves reach the process.
pub struct Human {
    folder: TempDir,
    listener: UnixListener,
    relay: PathBuf,
}

impl Human {
    pub fn new(game: &dyn AnyGame) -> Result<Self, Refusal> {
        if game.staging().controls.is_none() {
            let playable = GAMES.iter().filter(|game| game.staging().controls.is_some());
            let names: Vec<_> = playable.map(|game| game.name()).collect();
            return Err(Refusal::new(
                format!("`{WORD}` cannot play {}", game.name()),
                format!("seat a bot, or play --game {}", names.join(" or ")),
            ));
        }
        let listen = || {
            let folder = TempDir::with_prefix("showdown-")?;
            let listener = UnixListener::bind(folder.path().join(SOCKET))?;
            io::Result::Ok(Self { folder, listener, relay: sys::own_program()? })
        };
        listen().map_err(|error| {
            let remedy = "check that TMPDIR names a folder with room and a short path";
            Refusal::new(format!("cannot seat `{WORD}`: {error}"), remedy)
        })
    }

    /// The words after the first are the person's name.
    pub fn entrant(&self, words: &[String], folder: &Path) -> Entrant {
        let name = if words.len() > 1 { words[1..].join(" ") } else { WORD.into() };
        let socket = self.folder.path().join(SOCKET).to_string_lossy().into_owned();
        let args = vec![crate::cli::HUMAN_COMMAND.into(), "--".into(), socket, name];
        let program = Program::new(self.relay.clone(), args, folder);
        Entrant {
            label: WORD.into(),
            transport: Transport::Process(program),
            origin: Origin::of_words(&words[..1], folder, None),
            is_human: true,
        }
    }

    /// Passes on the lines of `moves` from now on.
    pub fn play(&self, mut moves: impl Read + Send + 'static) -> Result<()> {
        let listener = self.listener.try_clone()?;
        thread::Builder::new().spawn(move || {
            // A match that is begun again has a new process.
            let mut processes = listener.incoming().map_while(Result::ok);
            processes.any(|mut process| io::copy(&mut moves, &mut process).is_ok())
        })?;
        Ok(())
    }
}

/// The process in the person's seat.
pub fn relay(socket: &Path, name: &str) -> Result<()> {
    sys::name_process();
    let mut moves = UnixStream::connect(socket).context("cannot reach the keyboard")?;
    println!("{}", crate::text::printable(name));
    io::copy(&mut moves, &mut io::stdout())?;
    Ok(())
}
