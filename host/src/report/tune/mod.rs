//! The report of a tuning run.

mod json;
mod page;

use showdown_contest::stats::Outcomes;
use showdown_contest::tune::{Check, Params, Results, Step, TuneFault, Verdict};
use showdown_core::game::GameInfo;
use showdown_core::style::{BAD, DIM, GOOD, NOTABLE};
use showdown_core::table::Table;
use showdown_core::text::{self, paragraphs};

use super::bulk;
use super::strength::Strength;

/// The command that plays the match with this index again, between bots with these words.
type RerunCommand<'a> = &'a dyn Fn(u64, &[&[String]]) -> String;

pub struct Summary<'a> {
    pub game: &'static GameInfo,
    pub seed: u64,
    pub params: &'a Params,
    /// The bot's, with the values that were found.
    pub words: Vec<String>,
    pub opponents: &'a [&'a [String]],
    pub steps: &'a [Step],
    /// Without those of the check.
    pub games: u64,
    pub seconds: f64,
    /// `None` if the run stopped early.
    pub checks: Option<Vec<bulk::Summary<'a>>>,
    pub results: &'a Results,
    pub rerun: RerunCommand<'a>,
}

impl Summary<'_> {
    pub fn text(&self) -> String {
        let values = format!("{}\nThe tuned bot: {}\n", self.table(), self.command());
        paragraphs(&[&self.faults(), &values, &self.check(), &self.totals(), &self.conclusion()])
    }

    fn found(&self) -> &[f64] {
        self.steps.last().map_or(&[], |step| &step.estimate)
    }

    fn verdict(&self) -> Option<Verdict> {
        // Between equal bots, any gap in the check is chance.
        let verdict = || match self.is_unchanged() {
            true => Verdict::Unclear,
            false => Check::verdict(&self.results.checks),
        };
        self.checks.is_some().then(verdict)
    }

    fn is_unchanged(&self) -> bool {
        self.found() == self.params.starts()
    }

    fn command(&self) -> String {
        text::printable_command(&self.words)
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["parameter", "kind", "range", "start", "found"], 3);
        for (param, found) in self.params.iter().zip(self.found()) {
            let kind = if param.is_whole { "whole" } else { "real" };
            let range = format!("{}..{}", param.min, param.max);
            let values = [param.start, *found].map(|value| value.to_string());
            table.add([param.name.clone(), kind.into(), range].into_iter().chain(values));
        }
        table
    }

    fn name_of(&self, bot: usize) -> String {
        let opponent = bot.checked_sub(1).and_then(|number| self.opponents.get(number));
        opponent.map_or("the tuned bot".into(), |words| text::printable_command(words))
    }

    fn rerun_of(&self, TuneFault { fault, words: [first, second], .. }: &TuneFault) -> String {
        text::printable(&(self.rerun)(fault.first_index, &[first, second]))
    }

    fn faults(&self) -> String {
        let describe = |it: &TuneFault| {
            let how_often = format!(" {}, first", text::count(it.fault.count, "time"));
            let name = self.name_of(it.bot);
            let fault = it.fault.first.printable().describe(&name, &how_often, self.game.turn_noun);
            format!("{fault}  {DIM}play it again:{DIM:#} {}\n", self.rerun_of(it))
        };
        self.results.faults().iter().map(describe).collect()
    }

    fn check(&self) -> String {
        let Some(checks) = &self.checks else { return String::new() };
        let games = checks.iter().map(|check| check.tally.games).sum::<u64>();
        let mut lines = format!("Check on {}", text::count(games, "fresh match"));
        lines += &format!(", with seed {}:\n", Check::seed(self.seed));
        let figures = |outcomes: Outcomes| Strength { outcomes, sprt: None }.brief();
        if let Some(outcomes) = checks.first().and_then(|check| check.totals.outcomes()) {
            lines += &format!("  tuned against the start: {}\n", figures(outcomes));
        }
        if let Some([tuned, start]) = Check::against_opponents(&self.results.checks) {
            let whom = if self.opponents.len() == 1 { "opponent" } else { "opponents" };
            lines += &format!("  tuned against the {whom}: {}\n", figures(tuned));
            lines += &format!("  start against the {whom}: {}\n", figures(start));
        }
        checks.iter().fold(lines, |lines, check| lines + &check.faults())
    }

    fn totals(&self) -> String {
        let games = text::count(self.games, "match");
        format!("Tuned with {games}; {:.2} s in all; seed {}\n", self.seconds, self.seed)
    }

    fn conclusion(&self) -> String {
        let against = match self.opponents {
            [] => "",
            [_] => " against the opponent",
            _ => " against the opponents",
        };
        match self.verdict() {
            None => {
                format!("{NOTABLE}Stopped early:{NOTABLE:#} these values have not been checked.\n")
            }
            Some(Verdict::Gain) => {
                format!(
                    "{GOOD}Gain:{GOOD:#} the tuned values are stronger than the start{against}.\n"
                )
            }
            Some(Verdict::Loss) => format!(
                "{BAD}No gain:{BAD:#} the tuned values are weaker{against}. Keep the starting ones.\n"
            ),
            Some(Verdict::Unclear) if self.is_unchanged() => {
                format!(
                    "{NOTABLE}No gain:{NOTABLE:#} the best values found are the starting ones.\n"
                )
            }
            Some(Verdict::Unclear) => format!(
                "{NOTABLE}No gain{NOTABLE:#} was shown{against}. Keep the starting values, or tune \
                 with more --games.\n"
            ),
        }
    }
}
