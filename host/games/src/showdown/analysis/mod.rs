//! Recorded duels, compared with the exact solution.

mod counts;
mod habits;
mod text;
mod turns;

use anyhow::Result;
use showdown_core::analysis::{Analysis, Analyst, HabitReport};
use showdown_core::counters::Counts;
use showdown_core::record::{MatchResult, Record, Records};

use habits::{BotTotals, HabitCounter};

pub struct Solver;

impl Analyst for Solver {
    fn turns(&self, record: &Record, shown: &MatchResult) -> Result<Analysis> {
        let turns = turns::judge(record, Some(shown.turns))?;
        Ok(Analysis {
            text: text::turns(&turns, &shown.names()),
            json: serde_json::to_value(turns)?,
        })
    }

    fn habits(&self, first: &Record, rest: &mut Records) -> Result<Analysis> {
        let mut counter = HabitCounter::default();
        counter.add(first);
        while let Some(record) = rest.read()? {
            counter.add(&record);
        }
        let habits = counter.finish(rest.damaged());
        Ok(Analysis { text: text::habits(&habits), json: serde_json::to_value(habits)? })
    }

    fn count_habits(&self, record: &Record) -> Result<[Counts; 2]> {
        let turns = turns::judge(record, None)?;
        Ok([0, 1].map(|seat| {
            let mut totals = BotTotals::default();
            totals.add(&turns, seat);
            counts::of(&totals)
        }))
    }

    fn describe_habits(&self, counts: &Counts) -> HabitReport {
        text::report(&counts::totals(counts).profile(None))
    }
}
