//! One turn as a game of three moves against three.

/// The chance of each command, in the order of `Command::ALL`.
pub type Mix = [f64; 3];

/// Chances closer than this differ only by rounding.
const ROUNDING: f64 = 1e-13;
/// Here and in [`PAIRS`] reloading is first, and so wins a tie with the click of an empty gun.
const PURE: [Mix; 3] = [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const PAIRS: [(usize, usize); 3] = [(1, 2), (0, 2), (0, 1)];

/// My chance to win, with a row for each of my commands and a column for each of the opponent's.
pub struct Matrix(pub [[f64; 3]; 3]);

#[derive(Clone, Copy, Default)]
struct Candidate {
    mix: Mix,
    /// My chance against the opponent's best answer.
    worst: f64,
    /// The sum of my chances against all its answers, which its mistakes raise.
    total: f64,
}

/// The mixes among which the best are found.
pub struct Candidates {
    found: [Candidate; 13],
    count: usize,
    /// The chance that best play guarantees.
    pub value: f64,
}

impl Matrix {
    /// Every corner of the set of best mixes is pure, levels two columns with two rows, or levels
    /// all three. Trying each copes with the many matrices that have no inverse.
    pub fn candidates(&self) -> Candidates {
        let mut candidates = Candidates { found: Default::default(), count: 0, value: 0.0 };
        for mix in PURE {
            candidates.add(self, mix);
        }
        let gaps = PAIRS.map(|(left, right)| self.0.map(|row| row[left] - row[right]));
        for gap in &gaps {
            for (upper, lower) in PAIRS {
                let mut weights = [0.0; 3];
                (weights[upper], weights[lower]) = (gap[lower], -gap[upper]);
                candidates.add(self, weights);
            }
        }
        candidates.add(self, cross(gaps[0], gaps[1]));
        candidates
    }
}

impl Candidates {
    /// Adds the mix in these proportions, if there is one.
    #[inline]
    fn add(&mut self, Matrix(rows): &Matrix, [a, b, c]: [f64; 3]) {
        let sum = a + b + c;
        if sum == 0.0 || a * sum < 0.0 || b * sum < 0.0 || c * sum < 0.0 {
            return;
        }
        let mix = [(a / sum).abs(), (b / sum).abs(), (c / sum).abs()];
        let against = |column: usize| dot(mix, [rows[0][column], rows[1][column], rows[2][column]]);
        let (shoot, dodge, reload) = (against(0), against(1), against(2));
        let worst = shoot.min(dodge).min(reload);
        self.found[self.count] = Candidate { mix, worst, total: shoot + dodge + reload };
        self.count += 1;
        self.value = self.value.max(worst);
    }

    fn safe(&self) -> impl Iterator<Item = &Candidate> {
        self.found[..self.count].iter().filter(|it| it.worst >= self.value - ROUNDING)
    }

    /// The mixes that guarantee the value.
    pub fn safe_mixes(&self) -> impl Iterator<Item = Mix> {
        self.safe().map(|it| it.mix)
    }

    /// The safe mix that gains most from the opponent's mistakes.
    pub fn sharpest(&self) -> Mix {
        let sharpest =
            self.safe().reduce(|best, it| if it.total > best.total + ROUNDING { it } else { best });
        sharpest.expect("the value is that of a candidate").mix
    }
}

/// The mean of `chances` under `mix`.
#[inline]
pub fn dot(mix: Mix, chances: [f64; 3]) -> f64 {
    mix[0] * chances[0] + mix[1] * chances[1] + mix[2] * chances[2]
}

fn cross([a, b, c]: [f64; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}
