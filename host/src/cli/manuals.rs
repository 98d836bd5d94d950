//! Shell completions and man pages, for the release archive.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::Cli;

#[derive(clap::Args)]
pub struct Args {
    /// Gets the folders `completions` and `man`
    folder: PathBuf,
}

pub fn run(Args { folder }: &Args) -> Result<()> {
    let [completions, pages] = ["completions", "man"].map(|name| folder.join(name));
    [&completions, &pages].into_iter().try_for_each(std::fs::create_dir_all)?;
    for shell in [Shell::Bash, Shell::Fish, Shell::Zsh] {
        clap_complete::generate_to(
            shell,
            &mut without_hidden_commands(),
            "showdown",
            &completions,
        )?;
    }
    Ok(clap_mangen::generate_to(Cli::command(), pages)?)
}

/// The completions would offer them.
fn without_hidden_commands() -> Command {
    let cli = Cli::command();
    let shown = cli.get_subcommands().filter(|command| !command.is_hide_set());
    Command::new("showdown").args(cli.get_arguments()).subcommands(shown)
}
