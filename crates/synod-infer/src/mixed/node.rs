//! The distribution of one variable given its parents.

use super::scale::NormalScale;
use crate::Cpt;

/// The terms of a numeric parent with a curve. Without one it has only the first.
pub const CURVE_TERMS: usize = 4;
/// Past this normal score a curve goes on as a straight line, as few rows say how it bends there.
const LAST_BEND: f64 = 2.0;
/// It goes on for so much further. Past the data only the first terms do, so that no curve turns a relation round.
const STRAIGHT_RUN: f64 = 1.5;

/// How one variable of a [`MixedNetwork`](super::MixedNetwork) depends on its parents.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A table of probabilities, in which a numeric parent counts by its bin.
    Table(Cpt),
    /// A regression on the sum of its parents' effects.
    Regression(RegressionNode),
}

/// A regression of one variable on its parents.
#[derive(Clone, Debug, PartialEq)]
pub struct RegressionNode {
    /// How the variable follows from the linear predictor.
    pub link: Link,
    /// One for a number, and one for each state but the first of a category. For a cumulative logit they
    /// are the ascending thresholds.
    pub intercepts: Vec<f64>,
    /// What each parent adds to the predictor.
    pub effects: Vec<ParentEffect>,
}

/// The kind of a regression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    /// The normal score of a number is the predictor, plus normal noise with this standard deviation.
    Normal(f64),
    /// Each state but the first has a predictor: its log odds against the first. With two states this is
    /// logistic regression.
    Logit,
    /// The probability of a state or a lower one is the logistic function of its threshold less the predictor.
    CumulativeLogit,
}

/// What one parent adds to the predictor of a regression.
#[derive(Clone, Debug, PartialEq)]
pub struct ParentEffect {
    /// The parent.
    pub parent: usize,
    /// For each term, a slope for each predictor. A category's terms are its states. A number's is its
    /// normal score, which a curve follows with the standardised number, a square and a cube of the score.
    pub slopes: Vec<f64>,
}

impl RegressionNode {
    /// The number of linear predictors.
    pub fn outputs(&self) -> usize {
        if self.link == Link::Logit { self.intercepts.len() } else { 1 }
    }
}

/// One of the [`CURVE_TERMS`] of a number with this normal `score`. The last two are Hermite polynomials, so
/// that on normal scores they hardly overlap with the first.
#[inline(always)]
pub fn curve_term(term: usize, scale: &NormalScale, score: f64) -> f64 {
    let z = score.clamp(-LAST_BEND, LAST_BEND);
    let beyond = (score - z).clamp(-STRAIGHT_RUN, STRAIGHT_RUN);
    match term {
        0 => score,
        1 => scale.standardised(score),
        2 => (z * z - 1.0 + 2.0 * z * beyond) / 2_f64.sqrt(),
        _ => (z * (z * z - 3.0) + (3.0 * z * z - 3.0) * beyond) / 6_f64.sqrt(),
    }
}

/// 1 / (1 + exp(−x)).
#[inline]
pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

/// Turns log odds into probabilities.
#[inline]
pub fn softmax(values: &mut [f64]) {
    let largest = values.iter().copied().fold(f64::MIN, f64::max);
    for value in values.iter_mut() {
        *value = libm::exp(*value - largest);
    }
    let total: f64 = values.iter().sum();
    for value in values {
        *value /= total;
    }
}
