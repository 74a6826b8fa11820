//! Rows of probabilities over the states of one attribute.

/// No probability is let fall below this, so that any can be divided by.
const LEAST: f64 = 1e-40;

/// Equally long rows in one block.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    width: usize,
    cells: Vec<f64>,
}

impl Rows {
    pub(crate) fn filled(rows: usize, width: usize, value: f64) -> Self {
        Self { width, cells: vec![value; rows * width] }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[f64]> {
        self.cells.chunks_exact(self.width)
    }

    #[must_use]
    pub(crate) fn normalised(mut self) -> Self {
        self.cells.chunks_exact_mut(self.width).for_each(normalise);
        self
    }

    /// Moves each cell by this `share` of the way to that of `other`. Returns their mean distance before.
    pub(crate) fn move_towards(&mut self, other: &Self, share: f64) -> f64 {
        let mut distance = 0.0;
        for (own, others) in self.cells.iter_mut().zip(&other.cells) {
            distance += (others - *own).abs();
            *own += share * (others - *own);
        }
        distance / self.cells.len().max(1) as f64
    }
}

impl std::ops::Index<usize> for Rows {
    type Output = [f64];

    #[inline]
    fn index(&self, row: usize) -> &[f64] {
        &self.cells[row * self.width..][..self.width]
    }
}

impl std::ops::IndexMut<usize> for Rows {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.width..][..self.width]
    }
}

/// Scales `weights` to sum to 1. If all are 0, they become equal.
#[inline]
pub(crate) fn normalise(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    let equal = 1.0 / weights.len() as f64;
    for weight in weights {
        *weight = if total > 0.0 { (*weight / total).max(LEAST) } else { equal };
    }
}

/// Multiplies `weights` by `factors`, and normalises them.
#[inline]
pub(crate) fn multiply(weights: &mut [f64], factors: &[f64]) {
    for (weight, factor) in weights.iter_mut().zip(factors) {
        *weight *= factor;
    }
    normalise(weights);
}

/// What `weights` would be without the `factors`.
pub(crate) fn without(weights: &[f64], factors: &[f64]) -> Vec<f64> {
    let mut rest: Vec<_> =
        weights.iter().zip(factors).map(|(weight, factor)| weight / factor).collect();
    normalise(&mut rest);
    rest
}

/// Each probability to the given `power`, normalised. Below 1 that makes them less sure.
pub(crate) fn tempered(probabilities: &[f64], power: f64) -> Vec<f64> {
    let mut powers: Vec<_> = probabilities.iter().map(|&p| libm::pow(p, power)).collect();
    normalise(&mut powers);
    powers
}

#[inline]
pub(crate) fn add(sums: &mut [f64], weight: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += weight * value;
    }
}

/// The first of the largest.
pub(crate) fn likeliest(probabilities: &[f64]) -> usize {
    (0..probabilities.len())
        .rev()
        .max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]))
        .unwrap_or(0)
}
