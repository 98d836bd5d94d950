use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use showdown_plugin_api::showdown::Command;

use super::*;

const REPLY: &str = "~?(shoot|dodge|reload|!invalid|!panic|!gone|!late)";

fn duel(moves: &str) -> Record {
    let player = json!({"name": "bot", "faults": []});
    let record = json!({
        "version": 1, "game": "showdown", "seed": 7, "index": 0, "turns": 100, "winners": [],
        "reason": null, "players": [player, player], "options": {}, "moves": moves,
    });
    serde_json::from_value(record).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_turn_is_written_as_it_was_read(words in prop::collection::vec(REPLY, 1..=8)) {
        let replies: Vec<Reply<Command>> = words.iter().map(|word| word.parse().unwrap()).collect();
        let mut moves = String::new();
        write_turn(&replies, &mut moves);
        prop_assert_eq!(moves, words.join(",") + ";");
    }

    #[test]
    fn a_reply_with_a_stray_character_is_refused(reply in REPLY, stray in "[ -}江]", at in 0..5_usize) {
        let mut damaged = reply;
        damaged.insert_str(at, &stray);
        prop_assert!(damaged.parse::<Reply<Command>>().is_err());
    }

    #[test]
    fn of_any_moves_exactly_one_beginning_is_a_whole_duel(
        turns in prop::collection::vec([REPLY, REPLY], 12),
    ) {
        let mut turns: Vec<_> = turns.iter().map(|turn| turn.join(",") + ";").collect();
        turns.push("!late,!late;".into());
        let replays = (0..=turns.len()).filter_map(|count| {
            let replay = Replay::of(&duel(&turns[..count].concat()), None).ok()?;
            Some((count, replay.result))
        });
        let whole: Vec<_> = replays.collect();
        prop_assert_eq!(whole.len(), 1);
        let (count, result) = &whole[0];
        prop_assert_eq!((result.turns as usize, result.winners.iter().count()), (*count, 1));
    }
}
