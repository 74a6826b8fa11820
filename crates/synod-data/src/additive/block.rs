//! One variable's terms. They have mean 0 and variance 1 and are uncorrelated, over the rows that have it.

use super::Tail;
use super::normal_scores::normal_quantile;
use crate::dot;

/// Squares and cubes are of a score kept within this, so that a few rows cannot decide a curve.
const CLIP: f64 = 2.3;
/// A category has a term for each so many rows, within these bounds. Its rarest levels share one.
const ROWS_PER_LEVEL: f64 = 8.0;
const LEVELS: std::ops::RangeInclusive<usize> = 40..=128;
/// What is left of a term is rounding if it is below this share of its variance.
const EXPLAINED: f64 = 1e-9;

/// One variable's terms: for a number their values in each row, and for a category at each level.
pub(super) struct Block {
    pub(super) terms: Vec<Vec<f64>>,
    /// The rows at each level; empty for a number.
    pub(super) counts: Vec<f64>,
    /// Whether the first term stands for the variable by itself.
    pub(super) has_score: bool,
}

impl Block {
    pub(super) fn is_numeric(&self) -> bool {
        self.counts.is_empty()
    }

    /// The tail of each term. So many rows have the variable.
    pub(super) fn tails(&self, present: usize) -> impl Iterator<Item = Tail> {
        self.terms.iter().enumerate().map(move |(place, term)| {
            let squares: Vec<f64> = term.iter().map(|value| value * value).collect();
            let is_two_sided = self.is_numeric() && place > 0;
            let skewness = match self.is_numeric() {
                true if is_two_sided => (dot(&squares, &squares) / present as f64).sqrt(),
                true => dot(&squares, term) / present as f64,
                false => mean_product(&self.counts, &squares, term),
            };
            Tail { skewness, is_two_sided }
        })
    }
}

/// The terms of a number, with a value for each row; 0 at a gap.
pub(super) fn of_number(scores: &[f64]) -> Vec<Vec<f64>> {
    let weights: Vec<f64> = scores.iter().map(|score| f64::from(!score.is_nan())).collect();
    let term = |shape: fn(f64) -> f64| {
        scores.iter().map(|&score| if score.is_nan() { 0.0 } else { shape(score) }).collect()
    };
    let candidates = [
        term(|score| score),
        term(|score| score.clamp(-CLIP, CLIP).powi(2)),
        term(|score| score.clamp(-CLIP, CLIP).powi(3)),
    ];
    orthonormal(&weights, candidates)
}

/// The terms of a category, with a value for each level. `leading` scores, if any, give the first.
pub(super) fn of_category(counts: &[f64], leading: Option<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut levels: Vec<usize> = (0..counts.len()).filter(|&level| counts[level] > 0.0).collect();
    // The rarest come first, so that each keeps a term nearly to itself and its skew can be allowed for.
    levels.sort_by(|&a, &b| counts[a].total_cmp(&counts[b]));
    let affordable = (counts.iter().sum::<f64>() / ROWS_PER_LEVEL) as usize;
    let apart =
        &levels[levels.len().saturating_sub(affordable.clamp(*LEVELS.start(), *LEVELS.end()))..];
    let indicator = |&own: &usize| (0..counts.len()).map(|level| f64::from(level == own)).collect();
    orthonormal(counts, leading.into_iter().chain(apart.iter().map(indicator)))
}

/// The normal score of each level's middle, for levels that rise with `ranks`.
pub(super) fn scores_in_order(counts: &[f64], ranks: &[f64]) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    let score = |level: usize| {
        let lower = (0..counts.len()).filter(|&other| ranks[other] < ranks[level]);
        let below: f64 = lower.map(|other| counts[other]).sum();
        match counts[level] > 0.0 {
            true => normal_quantile((below + 0.5 * counts[level]) / total),
            false => 0.0,
        }
    };
    (0..counts.len()).map(score).collect()
}

/// The mean of the product of two terms, whose values have the `weights`.
pub(super) fn mean_product(weights: &[f64], a: &[f64], b: &[f64]) -> f64 {
    let products = weights.iter().zip(a).zip(b).map(|((weight, a), b)| weight * a * b);
    products.sum::<f64>() / weights.iter().sum::<f64>().max(1.0)
}

/// Gram and Schmidt's process, after a constant. A candidate that adds nothing is left out.
fn orthonormal(weights: &[f64], candidates: impl IntoIterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
    let total = weights.iter().sum::<f64>().max(1.0);
    let mut terms: Vec<Vec<f64>> = vec![weights.iter().map(|&own| f64::from(own > 0.0)).collect()];
    let mut weighted = vec![0.0; weights.len()];
    let mut weigh = |term: &[f64], other: &[f64]| {
        for ((product, weight), value) in weighted.iter_mut().zip(weights).zip(term) {
            *product = weight * value;
        }
        dot(&weighted, other) / total
    };
    for mut candidate in candidates {
        let size = weigh(&candidate, &candidate);
        for earlier in &terms {
            let slope = weigh(&candidate, earlier);
            for (value, explained) in candidate.iter_mut().zip(earlier) {
                *value -= slope * explained;
            }
        }
        let variance = weigh(&candidate, &candidate);
        if variance > EXPLAINED * size {
            let scale = 1.0 / variance.sqrt();
            candidate.iter_mut().for_each(|value| *value *= scale);
            terms.push(candidate);
        }
    }
    terms.split_off(1)
}
