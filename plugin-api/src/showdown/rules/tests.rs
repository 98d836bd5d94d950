use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const CHOICES: [Option<Command>; 4] =
    [Some(Command::Shoot), Some(Command::Dodge), Some(Command::Reload), None];

/// One side's turn, as the manual words it.
fn plain_act(Fighter { bullets, dodges }: Fighter, command: Option<Command>) -> (Fighter, Seen) {
    let (bullets, dodges, seen) = match (command, bullets) {
        (Some(Command::Shoot), 0) => (0, dodges, Seen::ShootNoBullet),
        (Some(Command::Shoot), _) => (bullets - 1, dodges, Seen::Shoot),
        (Some(Command::Reload), 6) => (6, dodges, Seen::Reload),
        (Some(Command::Reload), _) => (bullets + 1, dodges, Seen::Reload),
        (Some(Command::Dodge), _) => (bullets, dodges + 1, Seen::Dodge),
        (None, _) => (bullets, dodges, Seen::Stand),
    };
    (Fighter { bullets, dodges }, seen)
}

fn plain_end(turn: u32, [(a, a_did), (b, b_did)]: [(Fighter, Seen); 2]) -> Option<End> {
    match (a_did, b_did) {
        (Seen::Shoot, Seen::Reload | Seen::ShootNoBullet | Seen::Stand) => Some(End::Shot(0)),
        (Seen::Reload | Seen::ShootNoBullet | Seen::Stand, Seen::Shoot) => Some(End::Shot(1)),
        _ if turn < 100 => None,
        _ if a.dodges < b.dodges => Some(End::FewerDodges(0)),
        _ if b.dodges < a.dodges => Some(End::FewerDodges(1)),
        _ => Some(End::Level),
    }
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().flat_map(|&a| items.iter().map(move |&b| [a, b]))
}

#[test]
fn every_step_follows_the_plain_rules() {
    let with_dodges = |bullets| [0, 1, 2, 98, 99].map(|dodges| Fighter { bullets, dodges });
    let fighters: Vec<_> = (0..=6).flat_map(with_dodges).collect();
    for turn in 1..=100 {
        for [me, opponent] in pairs(&fighters) {
            for commands in pairs(&CHOICES) {
                let mut duel = View { turn, me, opponent, heard: 0 }.duel();
                let after = [plain_act(me, commands[0]), plain_act(opponent, commands[1])];
                assert_eq!(duel.step(commands), plain_end(turn, after), "{turn} {after:?}");
                for seat in 0..2 {
                    let (view, (other, did)) = (duel.view(seat), after[1 - seat]);
                    assert_eq!(
                        (view.turn, view.me, view.opponent, view.heard()),
                        (turn + 1, after[seat].0, other, Some(did))
                    );
                }
            }
        }
    }
}

#[test]
fn only_three_exact_words_are_commands() {
    assert_eq!(["shoot", "dodge", "reload"].map(str::parse), Command::ALL.map(Ok));
    for word in ["Shoot", "stand", "shoot_no_bullet", "shoot dodge", "s", ""] {
        assert_eq!(word.parse::<Command>(), Err(UnknownWord), "{word}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn looking_ahead_from_either_seat_foretells_the_duel(
        turns in prop::collection::vec([select(&CHOICES[..]), select(&CHOICES[..])], 100),
    ) {
        let mut duel = Duel::new();
        for [a, b] in turns {
            let (mut same, mut mirrored) = (duel.view(0).duel(), duel.view(1).duel());
            let end = duel.step([a, b]);
            let mirrored_end = mirrored.step([b, a]).map(|end| match end {
                End::Shot(seat) => End::Shot(1 - seat),
                End::FewerDodges(seat) => End::FewerDodges(1 - seat),
                End::Level => End::Level,
            });
            prop_assert_eq!([same.step([a, b]), mirrored_end], [end; 2]);
            prop_assert_eq!([same.view(0), mirrored.view(0)], [duel.view(0), duel.view(1)]);
            if end.is_some() {
                return Ok(());
            }
        }
        prop_assert!(false, "the duel outlasted 100 turns");
    }
}
