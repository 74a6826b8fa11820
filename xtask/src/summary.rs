//! Summaries of lists of numbers.

pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// The largest absolute difference between numbers at the same position.
pub(crate) fn largest_difference(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

pub(crate) fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    libm::exp(mean(values.map(libm::log)))
}
