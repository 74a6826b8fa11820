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
        let scale = libm::scalbn(1.0, libm::ilogb(largest));
        for value in &mut values {
            *value /= scale;
        }
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        let count = present().count().max(1) as f64;
        // Summing differences from the first value makes the mean of a constant column exact.
        let first = present().next().unwrap_or(0.0);
        let mean = first + present().map(|value| value - first).sum::<f64>() / count;
        let variance = present().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
        let deviation = if variance > 0.0 { variance.sqrt() } else { 1.0 };
        for value in &mut values {
            *value = (*value - mean) / deviation;
        }
        Self { values, ln_unit: libm::log(scale) + libm::log(deviation), products: OnceLock::new() }
    }
}
