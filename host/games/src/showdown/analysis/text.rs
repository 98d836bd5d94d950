//! The analysis in words.

use showdown_core::analysis::HabitReport;
use showdown_core::style::{DIM, STRONG};
use showdown_core::table::Table;
use showdown_core::text::{count, paragraphs, thousands};

use super::habits::{Habit, Habits, MOST_BOTS, Profile};
use super::turns::{Action, BestMix, Turn};

const HABITS_SHOWN: usize = 5;

/// A small chance is not rounded down to zero.
fn percent(chance: f64) -> String {
    match 100.0 * chance {
        slight if slight > 0.0 && slight < 0.05 => "<0.1%".into(),
        percent => format!("{percent:.1}%"),
    }
}

fn seat_cells(turn: &Turn, seat: usize) -> [String; 3] {
    let BestMix { shoot, dodge, reload } = turn.mix[seat];
    [
        turn.moves[seat].map_or("waits", Action::verb).into(),
        [shoot, dodge, reload].map(|share| format!("{:.0}", 100.0 * share)).join("/"),
        if turn.loss[seat] > 0.0 { percent(turn.loss[seat]) } else { "-".into() },
    ]
}

fn summary(turns: &[Turn], seat: usize, name: &str) -> String {
    let mistakes = || turns.iter().filter(|turn| turn.loss[seat] > 0.0);
    let Some(worst) = mistakes().max_by(|a, b| a.loss[seat].total_cmp(&b.loss[seat])) else {
        return format!("{name} gave nothing away.\n");
    };
    format!(
        "{name} made {}. The worst, in turn {}, gave away {}.\n",
        count(mistakes().count() as u64, "mistake"),
        worst.turn,
        percent(worst.loss[seat]),
    )
}

pub fn turns(turns: &[Turn], names: &[String]) -> String {
    if turns.is_empty() {
        return String::new();
    }
    let of_seats = names.iter().flat_map(|name| [name, "best mix", "loss"]);
    let mut table = Table::new(["turn", "bullets", "chance"].into_iter().chain(of_seats), 0);
    for turn in turns {
        let [left, right] = turn.views.map(|view| view.me.bullets);
        let position = [turn.turn.to_string(), format!("{left}:{right}"), percent(turn.value)];
        table.add([position, seat_cells(turn, 0), seat_cells(turn, 1)].concat());
    }
    let key = format!(
        "{DIM}chance: that {} wins from before the turn, if both play their best\n\
         best mix: shoot/dodge/reload in percent; loss: the chance that the move gave away{DIM:#}\n",
        names[0],
    );
    let summaries = [0, 1].map(|seat| summary(turns, seat, &names[seat])).concat();
    paragraphs(&[&format!("{table}{key}"), &summaries])
}

/// Losses are shown as means, because a sum of chances can pass 100%.
pub fn report(Profile { games, moves, mistakes, loss, habits, .. }: &Profile) -> HabitReport {
    let each_time = |loss_a_match: f64, times: u64| loss_a_match * *games as f64 / times as f64;
    let row = |habit: &Habit| {
        let [share, best, loss] =
            [habit.share, habit.best_share, each_time(habit.loss, habit.count)].map(percent);
        [habit.text.clone(), thousands(habit.count), share, best, loss]
    };
    let matches = count(*games, "match");
    let summary = if habits.is_empty() {
        format!(
            "gave nothing away in {matches}.\nIt may still be predictable, which matches against \
             builtin:hunter would show."
        )
    } else {
        format!(
            "made {} in {} over {matches}.\nOn average, a mistake lowered its chance to win by {}.",
            count(*mistakes, "mistake"),
            count(*moves, "move"),
            percent(each_time(*loss, *mistakes)),
        )
    };
    HabitReport {
        games: *games,
        summary,
        rows: habits.iter().take(HABITS_SHOWN).map(row).collect(),
    }
}

fn profile(profile: &Profile) -> String {
    let (Profile { name, bot, .. }, HabitReport { summary, rows, .. }) = (profile, report(profile));
    let entrant = bot.as_ref().filter(|&bot| bot != name).map(|bot| format!(" [{bot}]"));
    let heading = format!("{STRONG}{name}{STRONG:#}{} {summary}\n", entrant.unwrap_or_default());
    if rows.is_empty() {
        return heading;
    }
    let mut table = Table::new(["costliest habits", "times", "plays", "best", "loss"], 1);
    rows.into_iter().for_each(|row| table.add(row));
    format!("{heading}{table}")
}

/// One match shows no habit, so it gets no profiles.
pub fn habits(habits: &Habits) -> String {
    let (mut parts, mut notes) = (Vec::new(), String::new());
    if habits.games > 1 {
        parts.extend(habits.players.iter().map(profile));
        if habits.players.iter().any(|player| !player.habits.is_empty()) {
            notes += &format!(
                "{DIM}plays, best: how often the bot makes the move there, and how often best play \
                 does\nloss: the chance to win that the move gives away each time, on average{DIM:#}\n"
            );
        }
    }
    if habits.skipped > 0 {
        notes += &format!("Skipped as damaged or no duel: {}.\n", count(habits.skipped, "line"));
    }
    if habits.truncated {
        notes += &format!("Only the first {} are listed.\n", count(MOST_BOTS as u64, "bot"));
    }
    parts.push(notes);
    paragraphs(&parts.iter().map(String::as_str).collect::<Vec<_>>())
}
