//! The strategies that are compiled into the referee.

use serde::Serialize;
use showdown_plugin_api::abi::TableOf;

use super::{Game, Rules};

/// It is called through a table, as a plugin is.
pub struct Builtin<G: Rules> {
    pub about: About,
    pub table: TableOf<G::Abi>,
}

impl<G: Rules> Builtin<G> {
    pub(super) const fn new(
        name: &'static str,
        arguments: &'static str,
        plays: &'static str,
        table: TableOf<G::Abi>,
    ) -> Self {
        Self { about: About { name, arguments, plays }, table }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct About {
    pub name: &'static str,
    pub arguments: &'static str,
    pub plays: &'static str,
}

/// The built-in strategy of this name.
pub fn builtin<G: Game>(name: &str) -> Option<TableOf<G::Abi>> {
    let found = G::BUILTINS.iter().find(|bot| bot.about.name == name);
    found.map(|bot| bot.table)
}
