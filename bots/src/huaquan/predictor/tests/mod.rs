mod tuning;
mod unseen;

use std::time::Instant;

use super::*;

/// A name, and how that bot chooses its fingers. Its calls are random, and never fouls.
type Habit = (&'static str, fn(&mut Mind) -> u32);

/// What a habit bot goes by.
struct Mind {
    rng: Rng,
    /// Differs from match to match.
    key: u64,
    own: Vec<Throw>,
    other: Vec<Throw>,
    result: Outcome,
    rounds: u32,
    /// For the habit to use as it likes.
    note: u32,
}

impl Mind {
    fn now(&self) -> u32 {
        self.own.len() as u32
    }

    fn own(&self) -> Throw {
        self.own.last().copied().unwrap_or_default()
    }

    fn other(&self) -> Throw {
        self.other.last().copied().unwrap_or_default()
    }

    /// A hand from a random table that holds for the match.
    fn secret(&self, entry: u32) -> u32 {
        any_hand(&mut Rng::new(self.key ^ u64::from(entry)))
    }

    /// `hand` with exactly this chance, and otherwise any other.
    fn mostly(&mut self, chance: f64, hand: u32) -> u32 {
        if self.rng.chance(chance) { hand } else { hand + 1 + self.rng.below(5) as u32 }
    }
}

/// Plays 1,000 rounds, and gives the predictor's score and the opponent's mind at the end.
fn play(habit: Habit, seed: u64) -> (u32, Mind) {
    let mut predictor = Predictor::new(&mut Setup::default()).unwrap();
    let mut rng = Rng::new(seed);
    let mut mind = Mind {
        rng: Rng::new(rng.next_u64()),
        key: rng.next_u64(),
        own: Vec::new(),
        other: Vec::new(),
        result: Outcome::Tie,
        rounds: 0,
        note: 0,
    };
    let mut score = 0;
    while mind.rounds < 1000 {
        let mine = predictor.come(&mut rng);
        let theirs = Throw::guessing(habit.1(&mut mind) % 6, any_hand(&mut mind.rng));
        predictor.outcome(theirs, mine.against(theirs));
        mind.own.push(theirs);
        mind.other.push(mine);
        mind.result = theirs.against(mine);
        mind.rounds += u32::from(mind.result != Outcome::Tie);
        score += u32::from(mind.result == Outcome::Lose);
    }
    (score, mind)
}

fn wins_against(habits: &[Habit]) {
    for (&habit, seed) in habits.iter().flat_map(|habit| [(habit, 0), (habit, 1)]) {
        let (score, _) = play(habit, seed);
        assert!(score > 600, "{score} against {} with seed {seed}", habit.0);
    }
}

#[test]
fn it_wins_against_the_habits_it_was_tuned_on() {
    wins_against(tuning::HABITS);
}

#[test]
fn it_wins_against_ten_habits_it_was_not_tuned_on() {
    wins_against(&unseen::HABITS);
}

#[test]
fn its_fingers_owe_nothing_to_the_opponent_and_are_even() {
    let [against_one, against_another] = [0, 1].map(|habit| play(tuning::HABITS[habit], 0).1.other);
    assert!(against_one.iter().zip(&against_another).all(|(a, b)| a.fingers == b.fingers));

    let mut pairs = [0.0_f64; 36];
    for pair in against_one.chunks_exact(2) {
        pairs[(pair[0].fingers * 6 + pair[1].fingers) as usize] += 1.0;
    }
    let even = pairs.iter().sum::<f64>() / 36.0;
    let chi_squared: f64 = pairs.iter().map(|count| (count - even).powi(2) / even).sum();
    assert!(chi_squared < 66.6, "{chi_squared} is past the 0.1% point for 35 degrees of freedom");
}

#[test]
#[ignore = "a measurement, for docs/huaquan.md"]
fn measure_the_predictor() {
    const MATCHES: u64 = 200;
    for &habit in tuning::HABITS.iter().chain(&unseen::HABITS).chain([&unseen::TOO_FAINT]) {
        let (start, mut throws) = (Instant::now(), 0);
        let played = (0..MATCHES).map(|seed| play(habit, seed));
        let scores: Vec<_> =
            played.inspect(|(_, mind)| throws += mind.now()).map(|(score, _)| score).collect();
        println!(
            "won {:3} of {MATCHES}, mean {}, lowest {}, {:.1?} a throw: {}",
            scores.iter().filter(|&&score| score > 600).count(),
            scores.iter().sum::<u32>() / MATCHES as u32,
            scores.iter().min().unwrap(),
            start.elapsed() / throws,
            habit.0,
        );
    }
}
