//! The results between each two bots, whatever their seats and rounds.

use crate::stats::{HeadToHead, Score, half_points};
use crate::tournament::Results;
use crate::tournament::totals::Ranges;

/// The matches of each pair that `counts`, as the ratings take them and as they are shown.
///
/// The entrant with the lower index is first. A map played from both sides is one trial.
pub fn pair_totals(
    results: &Results,
    counts: impl Fn([usize; 2]) -> bool,
) -> (Vec<HeadToHead>, Vec<Score>) {
    let sorted = |[one, other]: [usize; 2]| [one.min(other), one.max(other)];
    let mut pairs: Vec<_> = results.seatings().map(|seating| sorted(seating.bots)).collect();
    pairs.retain(|&bots| counts(bots));
    pairs.sort_unstable();
    pairs.dedup();
    let mut head_to_heads: Vec<_> =
        pairs.iter().map(|&bots| HeadToHead { bots, ..HeadToHead::default() }).collect();
    let mut scores = vec![Score::default(); pairs.len()];

    for seating in results.seatings() {
        let Ok(pair) = pairs.binary_search(&sorted(seating.bots)) else { continue };
        let (head_to_head, score) = (&mut head_to_heads[pair], &mut scores[pair]);
        let (seat, mut swapped) = (usize::from(!seating.bots.is_sorted()), None);
        for (&first, totals) in results.ranges_of(seating).iter() {
            *score += totals.score.for_seat(seat);
            if totals.winners.is_empty() {
                head_to_head.singles = [score.losses, score.draws, score.wins];
            }
            for (index, &winners) in (first..).zip(&totals.winners) {
                let swapped = swapped.get_or_insert_with(|| results.ranges_of(seating.swapped()));
                match winners_of(swapped, index) {
                    None => head_to_head.singles[usize::from(half_points(winners, seat))] += 1,
                    Some(twin) if seat == 0 => {
                        let both = half_points(winners, 0) + half_points(twin, 1);
                        head_to_head.pairs[usize::from(both)] += 1;
                    }
                    Some(_) => {}
                }
            }
        }
    }
    (head_to_heads, scores)
}

/// Those of one match, if it has been played and listed.
fn winners_of(ranges: &Ranges, index: u64) -> Option<u8> {
    let (first, totals) = ranges.range(..=index).next_back()?;
    totals.winners.get((index - first) as usize).copied()
}
