//! What counts of wins, losses and draws say about strength. `docs/reference/statistics.md` defines
//! it all.

mod outcomes;
mod ratings;
mod score;
mod sprt;
mod sprt_monitor;
#[cfg(test)]
mod tests;

pub(crate) use outcomes::half_points;
pub use outcomes::{Outcome, Outcomes};
pub use ratings::{HeadToHead, Ratings};
pub use score::Score;
pub use sprt::{Decision, ErrorRate, Sprt};
pub(crate) use sprt_monitor::SprtMonitor;

/// Half of a 95% interval, in standard deviations.
const Z_95: f64 = 1.959964;
/// Strengths are reckoned in natural logarithms of the odds, and reported in Elo.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// A rating or its error for a table.
pub fn elo(figure: Option<f64>) -> String {
    figure.map_or("·".into(), |figure| format!("{:.0}", figure.round() + 0.0))
}

/// The points a match of a bot that leads by so many logits.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
