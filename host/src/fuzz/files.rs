//! Files that no one game owns.

use super::{assert_harmless, save};
use crate::entrant;
use crate::record::{self, Replay};
use crate::report::single;
use crate::tournament::roster;

/// A record or an official replay, through all that `showdown replay` does with it.
pub fn record(bytes: &[u8]) {
    let record = match record::open(&save("match", bytes), None, None) {
        Ok((record, _)) => record,
        Err(error) => return assert_harmless(&format!("{error:#}")),
    };
    let play = |last| {
        let replay = Replay::of(&record, last).ok()?;
        assert_harmless(&(single::faults(&replay) + &single::verdict(&replay)));
        assert_harmless(&replay.story);
        replay.playback.board();
        Some(replay)
    };
    play(Some(bytes.len() as u32 % 8));
    if let Some(format) = play(None).and_then(|replay| replay.game.facts().replay_format) {
        let exported = format.export(&record, "out.gioreplay".as_ref()).expect("it has replayed");
        format.import(&mut exported.as_slice()).expect("an export can be read");
    }
}

/// Both a bot's folder and a tournament.
pub fn toml(bytes: &[u8]) {
    let path = save("bot.toml", bytes);
    let refusals = [
        entrant::read_command(path.parent().expect("a folder"), "bot").err(),
        roster::File::read(&path, &["game", "games", "move-time", "teams", "sandbox"]).err(),
    ];
    refusals.iter().flatten().for_each(|refusal| assert_harmless(&refusal.to_string()));
}
