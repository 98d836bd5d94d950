//! generals.io on stdin and stdout. `docs/generals-protocol.md` gives the lines.

pub mod chat;
pub mod command;
mod dialogue;
pub mod events;
mod guest;
pub mod name;
pub mod sighting;

use anyhow::Result;
use showdown_plugin_api::generals::View;

use super::Generals;
use super::orders::Orders;
use crate::bot::Guest;
use crate::games::Wire;

impl Wire for Generals {
    type Dialogue = dialogue::Session;

    /// A result comes before its update here, so that the update completes the view.
    fn write_view(view: &View<'_>, lines: &mut String) {
        if view.turn == 0 {
            let names: Vec<_> = (0..view.teams.len()).map(|seat| format!("seat {seat}")).collect();
            events::Start::local(view, &names).write(lines);
        }
        events::write_result(view.fate, lines);
        events::write_update(view, lines);
    }

    fn read_move(line: &str) -> Result<Orders, String> {
        let orders = line.parse().ok().filter(|orders: &Orders| orders.events.is_empty());
        orders
            .ok_or_else(|| "a plugin must leave the descriptors that it did not open alone".into())
    }

    fn write_move(view: &View<'_>, chosen: &Orders) -> String {
        command::write_tick(view.width(), chosen.march)
    }

    fn play_as_guest(guest: &mut Guest<Self>) -> Result<()> {
        guest::play(guest)
    }
}
