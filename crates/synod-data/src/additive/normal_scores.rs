//! A column of numbers on the scale of a normal one, whatever its skew and its outliers.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use crate::sorting::rows_by_number;

/// A column is taken as normal while rows × (1 − Shapiro and Francia's W′) is below this. About 98
/// in 100 normal samples are.
const MAX_DEPARTURE: f64 = 4.0;

/// The value below which a standard normal variable falls with probability `share`.
pub fn normal_quantile(share: f64) -> f64 {
    let tail = share.min(1.0 - share);
    // Hastings's approximation, then one step of Halley's method.
    let t = (-2.0 * libm::log(tail)).sqrt();
    let rough = t
        - (2.515_517 + t * (0.802_853 + t * 0.010_328))
            / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)));
    let excess = 0.5 * libm::erfc(rough * FRAC_1_SQRT_2) - tail;
    let step = excess * TAU.sqrt() * libm::exp(0.5 * rough * rough);
    let size = rough + step / (1.0 - 0.5 * rough * step);
    if share < 0.5 { -size } else { size }
}

/// Blom's score for each rank among `count` values.
pub(crate) fn scores_by_rank(count: usize) -> Vec<f64> {
    let score = |rank: usize| normal_quantile((rank as f64 + 0.625) / (count as f64 + 0.25));
    let mut scores: Vec<_> = (0..count.div_ceil(2)).map(score).collect();
    // The upper half mirrors the lower.
    for rank in (0..count / 2).rev() {
        scores.push(-scores[rank]);
    }
    scores
}

/// The normal score of each of the standardised `values`, or the values themselves if they are
/// normal already. Ties share their mean score, and NaN stays. `complete` has the scores of a
/// complete column.
pub(super) fn normal_scores(values: &[f64], complete: &[f64]) -> Vec<f64> {
    scores_unless_normal(values, complete).unwrap_or_else(|| values.to_vec())
}

/// Whether standardised `values` could well be a sample of a normal variable.
pub fn is_nearly_normal(values: &[f64]) -> bool {
    scores_unless_normal(values, &[]).is_none()
}

fn scores_unless_normal(values: &[f64], complete: &[f64]) -> Option<Vec<f64>> {
    let ranked = rows_by_number(values);
    let scores_of_present;
    let by_rank = if ranked.len() == complete.len() {
        complete
    } else {
        scores_of_present = scores_by_rank(ranked.len());
        &scores_of_present
    };

    let mut scores = vec![f64::NAN; values.len()];
    let mut rank = 0;
    let mut products = 0.0;
    for ties in ranked.chunk_by(|&a, &b| values[a] == values[b]) {
        let value = values[ties[0]];
        let total: f64 = by_rank[rank..][..ties.len()].iter().sum();
        let score = total / ties.len() as f64;
        for &row in ties {
            scores[row] = score;
        }
        products += total * value;
        rank += ties.len();
    }
    let count = ranked.len() as f64;
    let shapiro_francia = products * products / (count * crate::dot(by_rank, by_rank));
    if count * (1.0 - shapiro_francia) < MAX_DEPARTURE { None } else { Some(scores) }
}
