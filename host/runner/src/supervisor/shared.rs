//! What all the jobs of a run share, and what must be cleared away after it.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use showdown_core::game::GameInfo;
use showdown_core::match_log::SoFar;

use super::library_copy;
use crate::context::RunContext;
use crate::run_dir::{self, RunDir};
use crate::spec::BotSpec;
use crate::sys::{IsolationReason, Tool};

/// Is shown a match in progress, again and again. Its error ends the run.
pub type Spectator<'a> = &'a dyn Fn(SoFar) -> Result<()>;

pub struct Shared<'run> {
    pub context: &'run RunContext,
    pub game: &'static GameInfo,
    pub spectator: Option<Spectator<'run>>,
    /// Made when it is first needed.
    pub scratch: RefCell<Option<RunDir>>,
    /// Each library's copy.
    copies: RefCell<HashMap<PathBuf, PathBuf>>,
    /// By each bot's folder and words.
    histories: RefCell<HashMap<(PathBuf, Vec<String>), BotHistory>>,
    has_warned_of_tool: Cell<bool>,
}

/// What the run has learnt of a bot.
#[derive(Default)]
pub struct BotHistory {
    /// If so, a later failure to start is a lost match, and no error.
    pub has_started: bool,
    /// Why the plugin gets a process of its own, if it does.
    pub isolation: Option<IsolationReason>,
    /// Whether the user has been warned about it.
    pub is_reported: bool,
    /// It has failed in a batch, and either is confined or did not fail so one match at a time.
    pub fails_in_batches: bool,
}

impl<'run> Shared<'run> {
    pub fn new(
        context: &'run RunContext,
        game: &'static GameInfo,
        spectator: Option<Spectator<'run>>,
        bots: &[BotSpec],
    ) -> Self {
        let (scratch, copies, histories, has_warned_of_tool) = Default::default();
        let shared =
            Self { context, game, spectator, scratch, copies, histories, has_warned_of_tool };
        for library in bots.iter().filter_map(BotSpec::library) {
            // It is tried again, and reported, when the bot is to play.
            let _ = shared.copy_library(library);
        }
        shared
    }

    pub fn copy_library(&self, library: &Path) -> io::Result<PathBuf> {
        let mut copies = self.copies.borrow_mut();
        if let Some(copy) = copies.get(library) {
            return Ok(copy.clone());
        }
        let root = run_dir::private_folder(&self.scratch_folder()?, "plugin-")?.keep();
        let copy = library_copy::copy(library, &root)?;
        copies.insert(library.into(), copy.clone());
        Ok(copy)
    }

    pub fn scratch_folder(&self) -> io::Result<PathBuf> {
        let mut scratch = self.scratch.borrow_mut();
        let folder = scratch.take().map_or_else(RunDir::new, Ok)?;
        Ok(scratch.insert(folder).path().into())
    }

    /// Warns, once, of a tool that would find nothing wrong because it sees no plugin.
    pub fn warn_of_blind_tool(&self) {
        if let Some(tool) = Tool::find().filter(|tool| tool.sees_one_process())
            && !self.has_warned_of_tool.replace(true)
        {
            self.context.reporter.warn(&format!(
                "{tool} does not see the plugins, which play in other processes; play a single \
                 match or `bulk`, without --sandbox, --memory, --restart and --log"
            ));
        }
    }

    pub fn history(&self, BotSpec { origin, .. }: &BotSpec) -> RefMut<'_, BotHistory> {
        RefMut::map(self.histories.borrow_mut(), |all| {
            all.entry((origin.folder.clone(), origin.words.clone())).or_default()
        })
    }
}
