//! Holm's correction for multiple tests.

/// The adjusted p-values, from the logarithms of p-values in ascending order.
pub(super) fn holm(ln_ps: impl ExactSizeIterator<Item = f64>) -> Vec<f64> {
    let tests = ln_ps.len();
    let mut adjusted = Vec::with_capacity(tests);
    let mut largest = 0.0_f64;
    for (rank, ln_p) in ln_ps.enumerate() {
        largest = largest.max(libm::exp(ln_p) * (tests - rank) as f64).min(1.0);
        adjusted.push(largest);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adjusted_values_never_fall_and_never_pass_one() {
        let adjusted = holm([0.005, 0.01, 0.011, 0.6, 0.7].map(libm::log).into_iter());
        for (actual, expected) in adjusted.iter().zip([0.025, 0.04, 0.04, 1.0, 1.0]) {
            assert!((actual - expected).abs() < 1e-12, "{adjusted:?}");
        }
    }
}
