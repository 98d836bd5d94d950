//! Command lines as a user types them.

use std::path::Path;
use std::process::Command;
use std::{env, fs, iter};

use serde_json::Value;

use crate::{Desk, Ran, binary, fixture, plugin, repository};

impl Desk {
    /// A desk with the stock bots at hand: `bots/`, `scripted.sh` and a `libNAME.so` for each
    /// plugin.
    pub fn stocked() -> Self {
        let desk = Self::new();
        desk.link("bots", &repository("bots"));
        desk.link("scripted.sh", &fixture("showdown/scripted.sh"));
        for name in [
            "conqueror",
            "copycat",
            "expander",
            "faulty",
            "hunter",
            "nash",
            "predictor",
            "randomizer",
            "shuffler",
        ] {
            desk.link(&format!("lib{name}.so"), &plugin(name));
        }
        desk
    }

    /// Makes a symbolic link, and any folders above it.
    pub fn link(&self, name: &str, target: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    /// Runs a line in `sh`, with the built `showdown` first on `PATH`.
    pub fn shell(&self, line: &str) -> Ran {
        self.shell_command(line).output().unwrap().into()
    }

    pub(crate) fn shell_command(&self, line: &str) -> Command {
        let built = Path::new(&binary()).with_file_name("");
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths(iter::once(built).chain(env::split_paths(&inherited))).unwrap();
        let mut shell = self.program("sh");
        shell.args(["-c", line]).env("PATH", path);
        shell
    }

    /// The stdout of a line, which must succeed.
    #[track_caller]
    pub fn shell_text(&self, line: &str) -> String {
        self.shell(line).expect_status(0).stdout
    }

    /// The stdout of a line, which must succeed, as one JSON value.
    #[track_caller]
    pub fn shell_json(&self, line: &str) -> Value {
        self.shell(line).expect_status(0).json()
    }

    /// Reads a file that holds a JSON value on each line.
    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Ran {
    /// The call was refused: status 2, nothing on stdout, and a message that says both things.
    #[track_caller]
    pub fn expect_refusal(self, cause: &str, remedy: &str) {
        let ran = self.expect_status(2);
        let (said, help) = ran.stderr.split_once('\n').unwrap_or_default();
        assert!(said.starts_with("error: ") && said.contains(cause), "no {cause:?} in {ran:#?}");
        assert!(help.contains(remedy), "no {remedy:?} in {ran:#?}");
        assert_eq!(ran.stdout, "");
    }
}
