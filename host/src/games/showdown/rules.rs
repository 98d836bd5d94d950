//! The duel as the referee plays it: the rules that plugins know, plus timeouts and the coin.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use showdown_plugin_api::showdown::{Abi, Command, Duel, End, MAX_TURNS, View};

use crate::games::{Rules, Standing};
use crate::referee::{Answer, Keys, Reply, Seats, Verdict};

pub const SHOT: &str = "shot";
pub const TIMEOUT: &str = "timeout";
pub const DODGES: &str = "dodges";
pub const COIN: &str = "coin";

#[derive(Clone)]
pub struct Showdown {
    pub(super) duel: Duel,
    keys: Keys,
}

#[derive(clap::Args, Serialize, Deserialize)]
#[group(skip)]
pub struct Options {}

impl Showdown {
    pub(super) fn went_the_distance(&self) -> bool {
        self.duel.view(0).turn > MAX_TURNS
    }

    #[inline]
    fn verdict(&self, end: End) -> Verdict {
        let (winner, reason) = match end {
            End::Shot(winner) => (winner, SHOT),
            End::FewerDodges(winner) => (winner, DODGES),
            End::Level => ((self.keys.game() & 1) as usize, COIN),
        };
        Verdict { winners: Seats::only(winner), reason }
    }
}

impl Rules for Showdown {
    const SEATS: RangeInclusive<usize> = 2..=2;
    const MOVE_TIME: Duration = Duration::from_secs(1);
    const SURVIVES_PANIC: bool = false;
    const RECORD_BYTES: usize = MAX_TURNS as usize * "!invalid,!invalid;".len();
    const DRILLS: &'static [&'static str] = &[
        "a full-length game of plain moves",
        "an opponent that stands",
        "an opponent with an empty gun",
    ];

    type Abi = Abi;
    type Move = Command;
    type Options = Options;

    #[inline]
    fn new(_: &Options, _seats: usize, keys: Keys) -> Self {
        Self { duel: Duel::new(), keys }
    }

    #[inline]
    fn view(&self, seat: usize) -> View {
        self.duel.view(seat)
    }

    #[inline]
    fn accept_move(_: &View, raw: u32) -> Option<Command> {
        match raw {
            1 => Some(Command::Shoot),
            2 => Some(Command::Dodge),
            3 => Some(Command::Reload),
            _ => None,
        }
    }

    fn refuse_move(_: &View, raw: u32) -> String {
        format!("{raw}, but the moves are 1 shoot, 2 dodge and 3 reload")
    }

    #[inline(always)]
    fn step(&mut self, replies: &[Reply<Command>]) -> Option<Verdict> {
        let end = match [0, 1].map(|seat| replies[seat].is_late()) {
            [false, false] => {
                (self.duel).step([0, 1].map(|seat| replies[seat].chosen().copied()))?
            }
            [true, true] => self.duel.tie_break(),
            [first_is_late, _] => {
                return Some(Verdict {
                    winners: Seats::only(usize::from(first_is_late)),
                    reason: TIMEOUT,
                });
            }
        };
        Some(self.verdict(end))
    }

    /// Nothing is sent after a fatal turn.
    #[inline]
    fn shows_ending(&self, verdict: &Verdict) -> bool {
        self.went_the_distance() && verdict.reason != SHOT
    }

    fn standing(&self, seat: usize) -> Standing {
        let me = self.duel.view(seat).me;
        Standing::from_iter([
            ("bullets".into(), me.bullets.into()),
            ("dodges".into(), me.dodges.into()),
        ])
    }

    fn spar(&self, drill: u64, replies: &mut [Reply<Command>]) {
        let wish = match drill {
            0 => Some(Command::ALL[self.duel.view(1).turn as usize % Command::ALL.len()]),
            1 => None,
            _ => Some(Command::Shoot),
        };
        let pupil = replies[0].chosen().copied();
        let is_fatal = matches!({ self.duel }.step([pupil, wish]), Some(End::Shot(_)));
        let command = if is_fatal { Some(Command::Dodge) } else { wish };
        replies[1] = command.map_or(Answer::Invalid, Answer::Move).into();
    }
}
