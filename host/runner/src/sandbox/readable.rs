//! What a bot in the sandbox may read.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::runtimes;
use crate::spec::{BotSpec, Transport};

/// They mean something else in each process. The rest of /proc would show the referee's command
/// line, and with it the seed.
const OWN_PROC_ENTRIES: &str = "/proc/self";
const REFEREE: &str = "/proc/self/exe";

/// No path here holds a link.
#[derive(Clone, Serialize, Deserialize)]
pub struct Readable {
    /// Files, and folders with all that they hold.
    roots: Vec<PathBuf>,
    /// What is left out where it lies inside one of the roots.
    hidden: Vec<PathBuf>,
    /// Whether the launcher's own program is among them.
    has_referee: bool,
}

impl Readable {
    /// For the one of `bots` in `seat`, which may not read `private` or any other's scratch folder.
    pub fn of(bots: &[BotSpec], seat: usize, private: &[PathBuf], scratch_root: &Path) -> Self {
        let spec = &bots[seat];
        let own: Vec<_> = files_of(spec).collect();
        let mut hidden: Vec<_> = bots.iter().flat_map(files_of).collect();
        // A rival may name by its path the interpreter that this bot needs too.
        hidden.retain(|path| !own.contains(path) && !runtimes::is_program_of_installation(path));
        hidden.extend_from_slice(private);

        let mut roots = runtimes::installed(&spec.origin.folder);
        if let Transport::Process(program) = &spec.transport {
            roots.extend(runtimes::needed_by(&program.path));
        }
        roots.retain(|root| !hidden.iter().any(|hidden_path| root.starts_with(hidden_path)));
        roots.extend_from_slice(&own);
        roots.extend(spec.library().and_then(|copy| copy.canonicalize().ok()));
        roots.retain(|root| root.to_str().is_some());
        roots.sort();
        roots.dedup();

        // These can lie inside a system folder, as /usr/src/app does.
        let working_folder = spec.origin.folder.canonicalize().ok();
        hidden.extend(working_folder.filter(|at| !own.iter().any(|own| at.starts_with(own))));
        hidden.push(scratch_root.into());
        Self { roots, hidden, has_referee: true }
    }

    /// For a build, which gets installed software and `toolchains`, but nothing `private`.
    pub fn of_build(toolchains: Vec<PathBuf>, private: Vec<PathBuf>) -> Self {
        let working_folder = env::current_dir().unwrap_or_default();
        let mut roots = [runtimes::installed(&working_folder), toolchains].concat();
        roots.retain(|root| !private.iter().any(|hidden_path| root.starts_with(hidden_path)));
        roots.retain(|root| root.to_str().is_some());
        let mut hidden = private;
        // These can lie inside a system folder. Other builds are in the second.
        hidden.extend(
            [working_folder, env::temp_dir()].iter().filter_map(|it| it.canonicalize().ok()),
        );
        hidden.retain(|path| path.to_str().is_some());
        Self { roots, hidden, has_referee: true }.without_referee()
    }

    pub fn without_referee(mut self) -> Self {
        if let Some(referee) = env::current_exe().ok().filter(|path| path.to_str().is_some()) {
            self.roots.retain(|root| *root != referee);
            self.hidden.push(referee);
        }
        Self { has_referee: false, ..self }
    }

    /// The files and folders to grant to this process.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![OWN_PROC_ENTRIES.into()];
        paths.extend(self.has_referee.then(|| REFEREE.into()));
        for root in &self.roots {
            self.add_around_hidden(root, &mut paths);
        }
        paths
    }

    /// Landlock has no exceptions, so a folder with something to hide is granted entry by entry.
    fn add_around_hidden(&self, root: &Path, paths: &mut Vec<PathBuf>) {
        if !self
            .hidden
            .iter()
            .any(|hidden_path| hidden_path != root && hidden_path.starts_with(root))
        {
            return paths.push(root.into());
        }
        for entry in fs::read_dir(root).into_iter().flatten().flatten() {
            let path = entry.path();
            // A grant would follow a link to wherever its author likes.
            if !path.is_symlink() && !self.hidden.contains(&path) {
                self.add_around_hidden(&path, paths);
            }
        }
    }
}

/// Where a bot's files really are.
pub fn files_of(spec: &BotSpec) -> impl Iterator<Item = PathBuf> {
    spec.origin.files.iter().filter_map(|file| file.path.canonicalize().ok())
}
