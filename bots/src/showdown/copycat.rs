use showdown_plugin_api::showdown::{Command, Gunslinger, Seen, View};
use showdown_plugin_api::{Result, Rng, Setup};

use crate::arguments::take_name_and;

/// Repeats the opponent's last move, or plays its first move when that was no plain move.
#[derive(Clone)]
pub struct Copycat {
    first: Command,
}

impl Gunslinger for Copycat {
    fn new(setup: &mut Setup) -> Result<Self> {
        let first = take_name_and(setup, "FIRST", Command::Dodge)?;
        Ok(Self { first })
    }

    #[inline]
    fn act(&mut self, view: &View, _: &mut Rng) -> Command {
        match view.heard() {
            Some(Seen::Shoot) => Command::Shoot,
            Some(Seen::Dodge) => Command::Dodge,
            Some(Seen::Reload) => Command::Reload,
            Some(Seen::ShootNoBullet | Seen::Stand) | None => self.first,
        }
    }
}
