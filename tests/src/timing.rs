//! What the benchmarks share.

pub fn median<const N: usize>(mut rates: [f64; N]) -> f64 {
    rates.sort_by(f64::total_cmp);
    rates[N / 2]
}
