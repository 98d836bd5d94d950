//! Huaquan on stdin and stdout: `FINGERS CALL` out, and `FINGERS CALL RESULT` in.

use std::fmt::{self, Write};
use std::str::FromStr;

use anyhow::{Context, Result};
use showdown_plugin_api::huaquan::{MAX_CALL, MAX_FINGERS, Outcome, Throw, View};

use super::Huaquan;
use crate::bot::Guest;
use crate::games::{OneLine, Wire};
use crate::text;

const VOID: &str = "-1 -1 void";

/// A throw whose numbers are in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Legal(Throw);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoThrow {
    #[error("{} {}, but fingers are 0 to {MAX_FINGERS} and calls 0 to {MAX_CALL}", .0.fingers, .0.call)]
    OutOfRange(Throw),
    #[error(
        "a throw is fingers from 0 to {MAX_FINGERS} and a call from 0 to {MAX_CALL}, such as `2 5`; \
         print prompts and debug text to stderr"
    )]
    NotTwoNumbers,
}

impl Legal {
    #[inline]
    pub fn throw(self) -> Throw {
        self.0
    }
}

impl TryFrom<Throw> for Legal {
    type Error = NoThrow;

    #[inline]
    fn try_from(throw: Throw) -> Result<Self, NoThrow> {
        let is_in_range = throw.fingers <= MAX_FINGERS && throw.call <= MAX_CALL;
        if is_in_range { Ok(Self(throw)) } else { Err(NoThrow::OutOfRange(throw)) }
    }
}

impl FromStr for Legal {
    type Err = NoThrow;

    fn from_str(line: &str) -> Result<Self, NoThrow> {
        let mut numbers = line.split_whitespace().map(str::parse);
        match (numbers.next(), numbers.next(), numbers.next()) {
            (Some(Ok(fingers)), Some(Ok(call)), None) => Throw { fingers, call }.try_into(),
            _ => Err(NoThrow::NotTwoNumbers),
        }
    }
}

impl fmt::Display for Legal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.0.fingers, self.0.call)
    }
}

impl Wire for Huaquan {
    type Dialogue = OneLine;

    fn write_view(view: &View, lines: &mut String) {
        let _ = match view.outcome() {
            Some(result) => writeln!(lines, "{} {result}", Legal(view.opponent)),
            None if *view == View::VOID => writeln!(lines, "{VOID}"),
            None => Ok(()),
        };
    }

    fn read_move(line: &str) -> Result<Legal, String> {
        line.parse().map_err(|wrong| match wrong {
            NoThrow::OutOfRange(_) => format!("it is {wrong}"),
            NoThrow::NotTwoNumbers => wrong.to_string(),
        })
    }

    fn play_as_guest(guest: &mut Guest<Self>) -> Result<()> {
        guest.say_name()?;
        let mut view = View::FIRST;
        loop {
            guest.answer(&view)?;
            let Some(line) = guest.hear()? else {
                return Ok(());
            };
            view = read_view(&line)
                .with_context(|| format!("a referee never says {}", text::quote(&line)))?;
        }
    }
}

fn read_view(line: &str) -> Option<View> {
    if line == VOID {
        return Some(View::VOID);
    }
    let (throw, word) = line.rsplit_once(' ')?;
    let result = Outcome::ALL.into_iter().find(|result| result.to_string() == word)?;
    Some(View::after(throw.parse::<Legal>().ok()?.0, result))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_line_is_two_whole_numbers_in_range() {
        assert_eq!("5 \t 10".parse(), Ok(Legal(Throw { fingers: 5, call: 10 })));
        for line in ["", "2", "2 5 7", "2,5", "2.0 5", "-1 5", "6 6", "2 11", "4294967298 5"] {
            assert!(line.parse::<Legal>().is_err(), "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_view_comes_back_from_its_line(line in "[0-5] ([0-9]|10) (win|lose|tie)|-1 -1 void") {
            let mut written = String::new();
            Huaquan::write_view(&read_view(&line).unwrap(), &mut written);
            prop_assert_eq!(written, line + "\n");
        }

        #[test]
        fn only_throws_in_range_are_read(line in "[-+0-9 ]{0,6}|\\PC{0,9}") {
            if let Ok(Legal(throw)) = line.parse() {
                prop_assert!(throw.fingers <= 5 && throw.call <= 10);
            }
        }
    }
}
