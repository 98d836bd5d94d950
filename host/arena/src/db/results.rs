//! Results, as totals. They take room for each pair of versions, and none for each match.

use anyhow::Result;
use rusqlite::{Row, params_from_iter};
use serde::Serialize;
use showdown_contest::columns::{Json, count, json};
use showdown_contest::stats::{HeadToHead, Score};
use showdown_core::fault::Fault;
use showdown_runner::tally::FaultCounts;

use super::connection::Db;
use super::versions::VersionId;

/// The matches between two versions, counted for the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairTotals {
    pub score: Score,
    /// The maps among them that were played from both sides, by the half points won.
    mirrored: [u64; 5],
    /// Those of `mirrored` with two draws.
    mirrored_draws: u64,
}

impl PairTotals {
    pub(crate) fn of_score(score: Score) -> Self {
        Self { score, ..Self::default() }
    }

    /// Notes that two matches, with so many half points for the first bot, were on one map. One of
    /// them may be in the score of earlier totals.
    pub(crate) fn count_mirrored(&mut self, half_points: [u8; 2]) {
        self.mirrored[usize::from(half_points[0] + half_points[1])] += 1;
        self.mirrored_draws += u64::from(half_points == [1, 1]);
    }

    pub(crate) fn head_to_head(&self, bots: [usize; 2]) -> HeadToHead {
        let ([both_lost, low, even, high, both_won], drawn) = (self.mirrored, self.mirrored_draws);
        let split = even.saturating_sub(drawn);
        let singles = [
            self.score.losses.saturating_sub(2 * both_lost + low + split),
            self.score.draws.saturating_sub(low + 2 * drawn + high),
            self.score.wins.saturating_sub(split + high + 2 * both_won),
        ];
        HeadToHead { bots, singles, pairs: self.mirrored }
    }

    fn swapped(mut self) -> Self {
        self.mirrored.reverse();
        Self { score: self.score.for_seat(1), ..self }
    }

    /// From the third column on.
    fn of(row: &Row) -> rusqlite::Result<Self> {
        let at = |column| count(row, column);
        Ok(Self {
            score: Score { wins: at(2)?, losses: at(3)?, draws: at(4)? },
            mirrored: [at(5)?, at(6)?, at(7)?, at(8)?, at(9)?],
            mirrored_draws: at(10)?,
        })
    }
}

/// A version's faults of one kind.
#[derive(Serialize)]
pub struct FaultTotal {
    /// In matches.
    pub count: u64,
    /// The first.
    #[serde(flatten)]
    pub example: Fault,
}

impl Db<'_> {
    pub(crate) fn add_results(self, versions: [VersionId; 2], totals: PairTotals) -> Result<()> {
        let [first, second] = versions;
        if first > second {
            return self.add_results([second, first], totals.swapped());
        }
        let counts = |score: Score| [score.wins, score.losses, score.draws].map(u64::cast_signed);
        let mirrored = totals.mirrored.into_iter().chain([totals.mirrored_draws]);
        let values = versions.into_iter().chain(counts(totals.score));
        self.run(
            "INSERT INTO pairs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
            ON CONFLICT DO UPDATE SET wins = wins + ?3, losses = losses + ?4, draws = draws + ?5,
                mirrored_0 = mirrored_0 + ?6, mirrored_1 = mirrored_1 + ?7,
                mirrored_2 = mirrored_2 + ?8, mirrored_3 = mirrored_3 + ?9,
                mirrored_4 = mirrored_4 + ?10, mirrored_draws = mirrored_draws + ?11",
            params_from_iter(values.chain(mirrored.map(u64::cast_signed))),
        )?;
        for (side, version) in versions.into_iter().enumerate() {
            let [wins, losses, draws] = counts(totals.score.for_seat(side));
            self.run(
                "UPDATE versions SET wins = wins + ?, losses = losses + ?, draws = draws + ?
                WHERE id = ?",
                [wins, losses, draws, version],
            )?;
        }
        Ok(())
    }

    /// All that the arena has played.
    pub(crate) fn games(self) -> Result<u64> {
        let sql = "SELECT coalesce(sum(wins + losses + draws), 0) / 2 FROM versions";
        self.value(sql, []).map(i64::unsigned_abs)
    }

    /// The results of a version against each that came after it.
    pub(crate) fn pairs_from(self, first: VersionId) -> Result<Vec<(VersionId, PairTotals)>> {
        let sql = "SELECT * FROM pairs WHERE first = ?";
        self.all(sql, [first], |row| Ok((row.get(1)?, PairTotals::of(row)?)))
    }

    /// The results of a version against each that it has met.
    pub(crate) fn scores_of(self, version: VersionId) -> Result<Vec<(VersionId, Score)>> {
        let sql = "SELECT second, wins, losses, draws FROM pairs WHERE first = ?1
            UNION ALL SELECT first, losses, wins, draws FROM pairs WHERE second = ?1";
        self.all(sql, [version], |row| {
            let score =
                Score { wins: count(row, 1)?, losses: count(row, 2)?, draws: count(row, 3)? };
            Ok((row.get(0)?, score))
        })
    }

    pub(crate) fn add_faults(self, version: VersionId, faults: &FaultCounts) -> Result<()> {
        faults.values().try_for_each(|it| {
            self.run(
                "INSERT INTO faults VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT DO UPDATE SET matches = matches + ?3",
                (version, it.first.kind.to_string(), it.count.cast_signed(), Json(&it.first)),
            )
        })
    }

    /// The commonest first.
    pub(crate) fn faults_of(self, version: VersionId) -> Result<Vec<FaultTotal>> {
        let sql = "SELECT matches, example FROM faults WHERE version = ? ORDER BY matches DESC";
        self.all(sql, [version], |row| {
            Ok(FaultTotal { count: count(row, 0)?, example: json::<Fault>(row, 1)?.printable() })
        })
    }

    /// A match counts once for each kind of fault in it.
    pub(crate) fn fault_count(self, version: VersionId) -> Result<u64> {
        let sql = "SELECT coalesce(sum(matches), 0) FROM faults WHERE version = ?";
        self.value(sql, [version]).map(i64::unsigned_abs)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_match_is_rated_alone_or_with_its_mirror_image_but_not_both(
            lone in prop::collection::vec(0_u8..3, 0..20),
            mirrored in prop::collection::vec([0_u8..3, 0_u8..3], 0..20),
        ) {
            let all = lone.iter().chain(mirrored.iter().flatten());
            let [losses, draws, wins] =
                [0, 1, 2].map(|points| all.clone().filter(|&&it| it == points).count() as u64);
            let mut totals = PairTotals::of_score(Score { wins, losses, draws });
            mirrored.iter().for_each(|&points| totals.count_mirrored(points));
            let mut expected =
                [0, 1, 2].map(|points| lone.iter().filter(|&&it| it == points).count() as u64);
            prop_assert_eq!(totals.head_to_head([0, 1]).singles, expected);
            expected.reverse();
            prop_assert_eq!(totals.swapped().head_to_head([1, 0]).singles, expected);
        }
    }
}
