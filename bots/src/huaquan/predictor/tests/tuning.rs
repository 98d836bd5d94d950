//! The opponents against which the models and constants were chosen.

use super::{Habit, Outcome};

pub const HABITS: &[Habit] = &[
    ("a favourite, 30%", |m| m.mostly(0.3, m.secret(0))),
    ("a favourite, 40%, new every 200 throws", |m| m.mostly(0.4, m.secret(m.now() / 200))),
    ("a favourite, 30%, new every 1,000 throws", |m| m.mostly(0.3, m.secret(m.now() / 1000))),
    ("a favourite, 50%, new every 30 throws", |m| m.mostly(0.5, m.secret(m.now() / 30))),
    ("a cycle of 7, 35%", |m| m.mostly(0.35, m.secret(m.now() % 7))),
    ("a cycle of 60, 50%", |m| m.mostly(0.5, m.secret(m.now() % 60))),
    ("a cycle of 300, 70%", |m| m.mostly(0.7, m.secret(m.now() % 300))),
    ("a cycle of 1,500", |m| m.secret(m.now() % 1500)),
    ("all six hands in a new order each time", |m| {
        let dealt = &m.own[m.own.len() / 6 * 6..];
        let left: Vec<_> =
            (0..6).filter(|&hand| dealt.iter().all(|it| it.fingers != hand)).collect();
        m.rng.pick(&left)
    }),
    ("the other's last fingers, 30%", |m| m.mostly(0.3, m.other().fingers)),
    ("a table of the other's last call, 40%", |m| m.mostly(0.4, m.secret(m.other().call))),
    ("a table of both last hands, 50%", |m| {
        m.mostly(0.5, m.secret(m.own().fingers * 6 + m.other().fingers))
    }),
    ("stays after a win and else steps on, 40%", |m| {
        m.mostly(0.4, m.own().fingers + u32::from(m.result != Outcome::Win))
    }),
    ("a table of all four last numbers", |m| {
        let [own, other] = [m.own(), m.other()].map(|throw| throw.fingers * 11 + throw.call);
        m.secret(own * 66 + other)
    }),
];
