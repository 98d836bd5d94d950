//! The bot's side of the protocol, for a strategy in a table.

use std::str::FromStr;

use anyhow::{Context, Result};
use showdown_plugin_api::generals::{Score, View};

use super::name::with_prefix;
use super::sighting::Sighting;
use crate::bot::Guest;
use crate::games::generals::Generals;
use crate::text;

/// Joins a duel, and plays it until the referee hangs up.
pub fn play(guest: &mut Guest<Generals>) -> Result<()> {
    let (mut sighting, mut fate) = (Sighting::default(), View::PLAYING);
    while let Some(event) = guest.hear()? {
        match event.as_str() {
            "connect" => guest.say(&introduction(guest.name()))?,
            "game_start" => {
                if std::mem::replace(&mut fate, View::PLAYING) != View::PLAYING {
                    guest.start_again()?;
                }
                read_start(guest, &mut sighting)?;
            }
            "game_update" => {
                read_update(guest, &mut sighting)?;
                guest.answer(&sighting.view(fate).context("an update does not fit its game")?)?;
            }
            "game_won" | "game_lost" => {
                fate = if event == "game_won" { View::WON } else { row::<_, 1>(guest)?[0] };
                guest.say("leave_game\nquit")?;
            }
            "disconnect" => break,
            _ => anyhow::bail!("a referee never says {}", text::quote(&event)),
        }
    }
    Ok(())
}

fn introduction(name: &str) -> String {
    let user_id = format!("{:x}", rand::random::<u64>());
    format!("set_username {user_id} {}\njoin_1v1 {user_id}", with_prefix(name))
}

fn read_start(guest: &mut Guest<Generals>, sighting: &mut Sighting) -> Result<()> {
    [sighting.me] = row(guest)?;
    let (_replay_id, _chat_room) = (line(guest)?, line(guest)?);
    // Only its not being a number tells of a team's chat room.
    let players = line(guest)?.parse().or_else(|_| row(guest).map(|[players]| players))?;
    (0..players).try_for_each(|_: usize| line(guest).map(drop))?;
    sighting.teams = numbers(guest, 1)?;
    Ok(())
}

fn read_update(guest: &mut Guest<Generals>, sighting: &mut Sighting) -> Result<()> {
    [sighting.turn] = row(guest)?;
    [sighting.height, sighting.width] = row(guest)?;
    sighting.armies = numbers(guest, sighting.height)?;
    sighting.owners = numbers(guest, sighting.height)?;
    let (width, players) = (sighting.width as i32, sighting.teams.len());
    let tiles = |guest: &mut _, count| -> Result<Vec<i32>> {
        let tile =
            |[row, column]: [i32; 2]| row.saturating_mul(width).saturating_add(column).max(-1);
        (0..count).map(|_| row(guest).map(tile)).collect()
    };
    let [cities] = row(guest)?;
    sighting.cities = tiles(guest, cities)?.into_iter().map(i32::cast_unsigned).collect();
    sighting.generals = tiles(guest, players)?;
    let scores =
        (0..players).map(|_| row(guest).map(|[player, army, land]| Score { player, army, land }));
    sighting.scores = scores.collect::<Result<_>>()?;
    Ok(())
}

fn line(guest: &mut Guest<Generals>) -> Result<String> {
    guest.hear()?.context("the referee hung up in the middle of an event")
}

fn row<T: FromStr, const N: usize>(guest: &mut Guest<Generals>) -> Result<[T; N]> {
    numbers(guest, 1)?.try_into().ok().with_context(|| format!("a line of {N} numbers is due"))
}

/// All the numbers on the next so many lines.
fn numbers<T: FromStr>(guest: &mut Guest<Generals>, lines: usize) -> Result<Vec<T>> {
    let mut numbers = Vec::new();
    for _ in 0..lines {
        for word in line(guest)?.split_ascii_whitespace() {
            let number = word.parse().ok();
            numbers.push(number.with_context(|| format!("{} is no number", text::quote(word)))?);
        }
    }
    Ok(numbers)
}
