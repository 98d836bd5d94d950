use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use showdown_plugin_api::showdown::{Abi, Duel, View};

use super::*;
use crate::games::{Commentary, Rules, Standing};
use crate::referee::{Keys, Verdict};

/// A game with no pictures of its own, which adds up its moves.
#[derive(Clone, Default)]
struct Sum {
    total: u32,
    /// Of this state and all its copies.
    steps: Arc<AtomicU32>,
}

#[derive(clap::Args, serde::Serialize, serde::Deserialize)]
struct Options {}

impl Rules for Sum {
    const SEATS: RangeInclusive<usize> = 1..=1;
    const MOVE_TIME: Duration = Duration::ZERO;
    const SURVIVES_PANIC: bool = false;
    const RECORD_BYTES: usize = 0;
    const DRILLS: &'static [&'static str] = &[];
    type Abi = Abi;
    type Move = u32;
    type Options = Options;

    fn new(_: &Options, _: usize, _: Keys) -> Self {
        Self::default()
    }
    fn view(&self, seat: usize) -> View {
        Duel::new().view(seat)
    }
    fn accept_move(_: &View, raw: u32) -> Option<u32> {
        Some(raw)
    }
    fn refuse_move(_: &View, _: u32) -> String {
        String::new()
    }
    fn step(&mut self, replies: &[Reply<u32>]) -> Option<Verdict> {
        self.total += replies[0].chosen()?;
        self.steps.fetch_add(1, Relaxed);
        None
    }
    fn shows_ending(&self, _: &Verdict) -> bool {
        false
    }
    fn standing(&self, _: usize) -> Standing {
        Standing::from_iter([("total".into(), self.total.into())])
    }
    fn spar(&self, _: u64, _: &mut [Reply<u32>]) {}
}

impl Commentary for Sum {
    const TURN: &'static str = "sum";

    fn is_notable(&self, turn: u32, _: &[Reply<u32>]) -> bool {
        turn <= 2
    }
    fn narrate(&self, _: u32, replies: &[Reply<u32>], names: &[String]) -> String {
        format!("\x1b[1m{}\x1b[0m adds {}\n", names[0], replies[0])
    }
    fn explain(&self, _: &Verdict, _: &[String]) -> String {
        String::new()
    }
}

impl Screen for Sum {}

/// The moves are 1 to 9 and 0, over and over.
fn counting(turns: u32) -> ReelOf<Sum> {
    let mut reel = ReelOf::new(Sum::default(), 1);
    reel.load((1..=turns).map(|turn| format!("{};", turn % 10)).collect());
    reel
}

fn total_at(reel: &mut ReelOf<Sum>, turn: u32) -> u32 {
    reel.wind_to(turn, &["Ada".into()]).unwrap();
    reel.current.game.total
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 16, ..Default::default() })]

    #[test]
    fn any_winding_gives_the_state_of_that_turn(turns in prop::collection::vec(0..=9000u32, 1..30)) {
        let mut reel = counting(9000);
        for turn in turns.into_iter().flat_map(|turn| [turn, turn.saturating_sub(1)]) {
            prop_assert_eq!(total_at(&mut reel, turn), turn / 10 * 45 + (0..=turn % 10).sum::<u32>());
        }
    }
}

#[test]
fn stepping_back_in_a_long_match_replays_little_and_keeps_few_states() {
    let mut reel = counting(100_000);
    total_at(&mut reel, 100_000);
    let steps = reel.current.game.steps.clone();
    steps.store(0, Relaxed);
    for turn in (99_000..100_000).rev() {
        total_at(&mut reel, turn);
    }
    assert!(steps.load(Relaxed) < 100 * 1000, "{steps:?} turns were replayed for 1000 steps");
    assert!(Arc::strong_count(&steps) < 70);
}

#[test]
fn moves_may_grow_or_begin_again() {
    let mut reel = counting(2);
    assert!(!reel.load("1;2;".into()));
    assert!(reel.load("1;2;30;".into()));
    assert_eq!(total_at(&mut reel, 3), 33);
    assert!(reel.load("7;".into()));
    assert_eq!(total_at(&mut reel, 3), 7);
}

#[test]
fn a_game_with_no_screen_of_its_own_shows_its_standing_and_commentary() {
    let mut reel = counting(5);
    total_at(&mut reel, 2);
    let (names, news) = (&["Ada".into()], reel.news(2).into());
    let scene = Scene { turn: 2, progress: 1., names, winners: None, news };
    let mut buffer = Buffer::empty(Rect::new(0, 0, 16, 5));
    reel.draw(&scene, &mut Camera::default(), &mut Canvas::new(&mut buffer, true));
    let rows = crate::ui::tests::rows(&buffer);
    assert_eq!(rows, ["", " Ada  total 3", "", " 1  Ada adds 1", " 2  Ada adds 2"]);
}
