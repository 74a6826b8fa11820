//! Numeric columns as an [`Index`](crate::Index) keeps them.

use std::sync::OnceLock;

use crate::linear_algebra::sum_of;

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
        // Unlike `max`, a comparison is one instruction, and it passes over NaN too.
        let larger =
            |largest: f64, value: &f64| if value.abs() > largest { value.abs() } else { largest };
        let largest = values.iter().fold(f64::MIN_POSITIVE, larger);
        // A power of two scales without rounding, and keeps the squares from overflowing.
        let scale = libm::scalbn(1.0, libm::ilogb(largest));
        for value in &mut values {
            *value *= scale.recip();
        }
        let count = values.iter().filter(|value| !value.is_nan()).count().max(1) as f64;
        // Summing differences from the first value makes the mean of a constant column exact.
        let first = values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0);
        let mean = first + sum_of(&values, |value| zero_for_gap(value - first)) / count;
        let variance = sum_of(&values, |value| zero_for_gap(value - mean).powi(2)) / count;
        let deviation = if variance > 0.0 { variance.sqrt() } else { 1.0 };
        for value in &mut values {
            *value = (*value - mean) / deviation;
        }
        Self { values, ln_unit: libm::log(scale) + libm::log(deviation), products: OnceLock::new() }
    }
}

#[inline]
fn zero_for_gap(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value }
}
