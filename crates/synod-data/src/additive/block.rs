//! One variable's terms. They have mean 0 and variance 1 and are uncorrelated, over the rows that
//! have it.

use std::ops::RangeInclusive;

use super::normal_scores::{normal_quantile, normal_scores};
use crate::dot;

/// A score is clipped to ± this before it is squared or cubed, so that a few rows cannot decide a
/// curve.
const CLIP: f64 = 2.3;
/// A category may have one term for every `ROWS_PER_LEVEL` rows, kept within `LEVEL_LIMITS`. If it
/// has more levels, the rarest share a term.
const ROWS_PER_LEVEL: f64 = 8.0;
const LEVEL_LIMITS: RangeInclusive<usize> = 40..=128;
/// A residual variance below this share of the term's mean square is rounding error.
const ROUNDING_SHARE: f64 = 1e-9;

/// One variable's terms.
pub(crate) struct Block {
    /// For each term, a number's value in each row (0 where missing), or a category's at each
    /// level.
    pub(crate) terms: Vec<Vec<f64>>,
    /// The rows at each level; empty for a number.
    pub(super) counts: Vec<f64>,
    /// Whether the first term is the only main one.
    pub(super) has_score: bool,
    /// Whether the order of the levels was declared, so that no other is fitted.
    pub(super) is_ordinal: bool,
}

/// How heavy a term's tail is, and so how much a few rows can sway its correlations.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tail {
    pub(super) skewness: f64,
    /// A number's square and cube are heavy at both ends. Their `skewness` is the root of their
    /// kurtosis.
    pub(super) is_two_sided: bool,
}

impl Block {
    /// The terms of a standardised number. `complete` has the score of each rank in a column
    /// without missing values.
    pub(crate) fn of_number(values: &[f64], complete: &[f64]) -> Self {
        let terms = number_terms(&normal_scores(values, complete));
        Self { terms, counts: Vec::new(), has_score: true, is_ordinal: false }
    }

    /// The terms of a category with `counts` rows at each level. `ranks` rise with its order, if
    /// any.
    pub(crate) fn of_category(counts: Vec<f64>, ranks: Option<&[f64]>, is_ordinal: bool) -> Self {
        let scores = ranks.map(|ranks| scores_in_order(&counts, ranks));
        let has_score = scores.is_some();
        Self { terms: category_terms(&counts, scores), counts, has_score, is_ordinal }
    }

    pub(crate) fn is_numeric(&self) -> bool {
        self.counts.is_empty()
    }

    /// The tail of each term, for a variable that is present in `present` rows.
    pub(super) fn tails(&self, present: usize) -> impl Iterator<Item = Tail> {
        self.terms.iter().enumerate().map(move |(place, term)| {
            let squares: Vec<f64> = term.iter().map(|value| value * value).collect();
            let is_two_sided = self.is_numeric() && place > 0;
            let skewness = if is_two_sided {
                (dot(&squares, &squares) / present as f64).sqrt()
            } else if self.is_numeric() {
                dot(&squares, term) / present as f64
            } else {
                mean_product(&self.counts, &squares, term)
            };
            Tail { skewness, is_two_sided }
        })
    }
}

/// The terms of a number, with a value for each row; 0 where it is missing.
fn number_terms(scores: &[f64]) -> Vec<Vec<f64>> {
    let weights: Vec<f64> = scores.iter().map(|score| f64::from(!score.is_nan())).collect();
    let filled: Vec<f64> =
        scores.iter().map(|&score| if score.is_nan() { 0.0 } else { score }).collect();
    let clipped = || filled.iter().map(|score| score.clamp(-CLIP, CLIP));
    let squares = clipped().map(|score| score.powi(2)).collect();
    let cubes = clipped().map(|score| score.powi(3)).collect();
    orthonormal(&weights, [filled, squares, cubes])
}

/// The terms of a category, with a value for each level. `leading` scores, if any, give the first.
pub(super) fn category_terms(counts: &[f64], leading: Option<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut levels: Vec<usize> = (0..counts.len()).filter(|&level| counts[level] > 0.0).collect();
    // The rarest come first, so that each keeps a term nearly to itself and its skew can be allowed
    // for.
    levels.sort_by(|&a, &b| counts[a].total_cmp(&counts[b]));
    let affordable = (counts.iter().sum::<f64>() / ROWS_PER_LEVEL) as usize;
    let max_levels = affordable.clamp(*LEVEL_LIMITS.start(), *LEVEL_LIMITS.end());
    let commonest = &levels[levels.len().saturating_sub(max_levels)..];
    let indicator =
        |&level: &usize| (0..counts.len()).map(|other| f64::from(other == level)).collect();
    orthonormal(counts, leading.into_iter().chain(commonest.iter().map(indicator)))
}

/// The normal score of each level's middle, for levels that rise with `ranks`.
fn scores_in_order(counts: &[f64], ranks: &[f64]) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    let score = |level: usize| {
        let lower = (0..counts.len()).filter(|&other| ranks[other] < ranks[level]);
        let below: f64 = lower.map(|other| counts[other]).sum();
        if counts[level] > 0.0 {
            normal_quantile((below + 0.5 * counts[level]) / total)
        } else {
            0.0
        }
    };
    (0..counts.len()).map(score).collect()
}

/// The mean of the product of two terms, whose values have the `weights`.
pub(super) fn mean_product(weights: &[f64], a: &[f64], b: &[f64]) -> f64 {
    let products = weights.iter().zip(a).zip(b).map(|((weight, a), b)| weight * a * b);
    products.sum::<f64>() / weights.iter().sum::<f64>().max(1.0)
}

/// Gram–Schmidt orthonormalisation, starting from a constant that is not returned. A candidate that
/// the earlier ones explain is left out.
fn orthonormal(weights: &[f64], candidates: impl IntoIterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
    let total = weights.iter().sum::<f64>().max(1.0);
    let constant: Vec<f64> = weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();
    let mut terms = vec![constant];
    let are_unweighted = weights.iter().all(|&weight| weight == 1.0);
    let mut weighted = Vec::new();
    let mut inner_product = |term: &[f64], other: &[f64]| {
        if are_unweighted {
            return dot(term, other) / total;
        }
        weighted.resize(weights.len(), 0.0);
        for ((product, weight), value) in weighted.iter_mut().zip(weights).zip(term) {
            *product = weight * value;
        }
        dot(&weighted, other) / total
    };
    for mut candidate in candidates {
        let mean_square = inner_product(&candidate, &candidate);
        for earlier in &terms {
            let slope = inner_product(&candidate, earlier);
            for (value, explained) in candidate.iter_mut().zip(earlier) {
                *value -= slope * explained;
            }
        }
        let variance = inner_product(&candidate, &candidate);
        if variance > ROUNDING_SHARE * mean_square {
            let scale = 1.0 / variance.sqrt();
            for value in &mut candidate {
                *value *= scale;
            }
            terms.push(candidate);
        }
    }
    terms.split_off(1)
}
