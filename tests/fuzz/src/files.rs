//! Files that no one game owns.

use showdown_contest::tournament::roster;
use showdown_core::game::GameInfo;
use showdown_core::record::Selection;
use showdown_core::replay::{self, Replay};
use showdown_games::{Generals, Huaquan, Showdown};
use showdown_runner::{linkage, spec};

use crate::{assert_harmless, save};

const GAMES: [&GameInfo; 3] =
    [GameInfo::of::<Showdown>(), GameInfo::of::<Huaquan>(), GameInfo::of::<Generals>()];

/// A record or an official replay, as `showdown replay` tells, judges and exports it.
pub fn record(bytes: &[u8]) {
    let records = replay::open(&save("match", bytes), GAMES, Selection::default());
    let record = match records.and_then(|mut records| records.expect_one()) {
        Ok(record) => record,
        Err(error) => return assert_harmless(&format!("{error:#}")),
    };
    let Some(game) = GAMES.into_iter().find(|game| game.name == record.result.game) else { return };
    let play = |last| {
        let replay = Replay::of(game, &record, last).ok()?;
        assert_harmless(&(replay.describe_faults() + &replay.describe_verdict()));
        assert_harmless(&(replay.describe_entrants() + &replay.commentary));
        replay.replayer.board();
        if let Some(Ok(analysis)) = game.analyst.map(|it| it.turns(&record, &replay.result)) {
            assert_harmless(&analysis.text);
        }
        Some(replay)
    };
    play(Some(bytes.len() as u32 % 8));
    if let Some(format) = play(None).and_then(|replay| replay.game.replay_format) {
        let exported = format.export(&record, "out.gioreplay".as_ref()).expect("it has replayed");
        format.import(&mut exported.as_slice()).expect("an export can be read");
    }
}

/// A bot's folder, a tournament, and its aliases.
pub fn toml(bytes: &[u8]) {
    let path = save("bot.toml", bytes);
    let errors = [
        spec::read_manifest(path.parent().expect("a folder"), "bot").err(),
        roster::File::read(&path, &["game", "games", "move-time", "teams", "sandbox"]).err(),
        showdown_contest::tournament::Aliases::read(&path).err(),
    ];
    errors.iter().flatten().for_each(|error| assert_harmless(&error.to_string()));
}

/// A crashed plugin's stack, and then after a zero the library that it names.
pub fn stack(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let (stack, library) = (parts.next().unwrap_or_default(), parts.next());
    let file = save("library.so", library.unwrap_or_default());
    let _ = (linkage::search_path(&file), linkage::sanitizer_runtime(&file));
    let read = |_: &_| library.map(Vec::from);
    crate::assert_harmless(&showdown_runner::backtrace::describe(
        &String::from_utf8_lossy(stack),
        read,
    ));
}
