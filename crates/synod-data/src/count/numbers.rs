//! Numeric columns as an [`Index`](crate::Index) keeps them.

use std::sync::OnceLock;

/// A numeric column with mean 0 and variance 1, so that sums of products lose no precision.
#[derive(Clone, Debug)]
pub(super) struct Standardised {
    pub(super) values: Vec<f64>,
    /// The logarithm of the standard deviation that was divided out.
    pub(super) ln_unit: f64,
    /// The sum of products with each variable, made when first needed.
    pub(super) products: OnceLock<Vec<f64>>,
}

impl Standardised {
    pub(super) fn new(mut values: Vec<f64>) -> Self {
        let largest =
            values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        // A power of two scales without rounding, and keeps the squares from overflowing.
        let range = libm::scalbn(1.0, libm::ilogb(largest));
        let present = || values.iter().filter(|value| !value.is_nan()).map(|value| value / range);
        let (count, first) = (present().count().max(1) as f64, present().next().unwrap_or(0.0));
        let mean = first + present().map(|value| value - first).sum::<f64>() / count;
        let variance = present().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
        let spread = if variance > 0.0 { variance.sqrt() } else { 1.0 };
        values.iter_mut().for_each(|value| *value = (*value / range - mean) / spread);
        Self { values, ln_unit: libm::log(range) + libm::log(spread), products: OnceLock::new() }
    }
}

/// The sum of products. Four fixed lanes let the compiler vectorise this, with the same bits on every CPU.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
