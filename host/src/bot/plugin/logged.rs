//! Gives a plugin the same logs as a process, at a cost that only `--log` and `--stderr` pay.

use anyhow::Result;

use super::PluginBot;
use crate::bot::Bot;
use crate::games::{Game, View};
use crate::referee::{Keys, Reply, Scoresheet};
use crate::run::Notebook;

pub struct Logged<'page, G: Game> {
    pub bot: PluginBot<'page, G>,
    pub notebook: Notebook,
}

impl<G: Game> Logged<'_, G> {
    fn note_view(&mut self, view: &View<'_, G>) {
        let mut lines = String::new();
        G::write_view(view, &mut lines);
        self.notebook.told(&lines);
        self.notebook.claim_output();
    }
}

impl<G: Game> Bot<G> for Logged<'_, G> {
    fn is_in_process(&self) -> bool {
        true
    }

    fn start(&mut self, keys: Keys) -> Result<()> {
        self.notebook.begin_match(keys.index);
        self.notebook.claim_output();
        self.bot.start(keys)
    }

    fn ready(&mut self, sheet: &mut Scoresheet) {
        self.notebook.heard(&sheet.cards()[self.bot.seat].name);
        self.bot.ready(sheet);
    }

    fn ask(&mut self, view: &View<'_, G>, sheet: &mut Scoresheet) -> Reply<G::Move> {
        self.note_view(view);
        let reply = self.bot.ask(view, sheet);
        self.notebook.heard(&reply.to_string());
        reply
    }

    fn finish(&mut self, ending: Option<&View<'_, G>>, sheet: &Scoresheet) {
        if let Some(view) = ending {
            self.note_view(view);
        }
        self.bot.finish(ending, sheet);
    }
}
