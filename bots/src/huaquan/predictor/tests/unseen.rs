//! Opponents that no model or constant may be chosen by, or they would test nothing.

use super::{Habit, Outcome};

/// Its commonest hand comes one time in four, so even a bot that knew it would average 625.
pub const TOO_FAINT: Habit =
    ("the sum of two small dice", |m| (m.rng.below(3) + m.rng.below(4)) as u32);

pub const HABITS: [Habit; 10] = [
    ("counts up for 100 throws and down for 100, 45%", |m| {
        m.note += if (m.now() / 100).is_multiple_of(2) { 1 } else { 5 };
        m.mostly(0.45, m.note)
    }),
    ("the higher of two hands", |m| m.rng.below(6).max(m.rng.below(6)) as u32),
    ("a favourite, 30%, and else never the hand last guessed", |m| {
        let (favourite, guessed) = (m.secret(0), m.other().call - m.other().fingers);
        let rest: Vec<_> = (0..6).filter(|&hand| hand != favourite && hand != guessed).collect();
        if m.rng.chance(0.3) { favourite } else { m.rng.pick(&rest) }
    }),
    ("a cycle of 37 that skips a place one time in 20", |m| {
        m.note += 1 + u32::from(m.rng.chance(0.05));
        m.secret(m.note % 37)
    }),
    ("a cycle of 11 rounds, 60%", |m| m.mostly(0.6, m.secret(m.rounds % 11))),
    ("a sine wave of 400 throws, give or take 1.5", |m| {
        let middle = 2.5 + 2.0 * (f64::from(m.now()) * std::f64::consts::TAU / 400.0).sin();
        (middle + 3.0 * (m.rng.fraction() - 0.5)).round().clamp(0.0, 5.0) as u32
    }),
    ("a favourite, 35%, that wanders a step every 150 throws or so", |m| {
        if m.rng.chance(1.0 / 150.0) {
            m.note += m.rng.pick(&[1, 5]);
        }
        m.mostly(0.35, m.note)
    }),
    ("the gap between the last calls, 45%", |m| {
        m.mostly(0.45, m.own().call.abs_diff(m.other().call))
    }),
    ("a rule for each result, 40%", |m| {
        let hand = match m.result {
            Outcome::Win => 5 - m.own().fingers,
            Outcome::Lose => m.other().call / 2,
            Outcome::Tie => m.own().fingers + m.other().fingers,
        };
        m.mostly(0.4, hand)
    }),
    ("a table of the other's last fingers, 50%, new every 500 throws", |m| {
        m.mostly(0.5, m.secret(m.now() / 500 * 6 + m.other().fingers))
    }),
];
