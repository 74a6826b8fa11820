//! Fitting one score to the levels of a category whose order is not known.
//!
//! Answers such as never, sometimes and always have an order that their spelling does not show. It
//! shows in how they go with the other variables, as in correspondence analysis. Only variables
//! that clearly depend on the category are used, so that noise is not fitted.

use std::ops::Range;

use super::block::{self, Block};
use super::matrix::Matrix;
use super::normal_scores::normal_quantile;
use super::terms::{FitShare, Terms};
use crate::dot;

/// The family-wise significance level at which another variable counts as related.
const SIGNIFICANCE: f64 = 0.3;
/// The leading eigenvector is taken from the 2^SQUARINGS-th power of its matrix.
const SQUARINGS: usize = 10;

impl Terms {
    /// Makes a fitted score the main term of a category, if there is one that beats its stated
    /// order.
    pub(super) fn fit_level_scores(&mut self, variable: usize, block: &mut Block) {
        if block.is_numeric() || block.is_ordinal || block.terms.len() < 2 {
            return;
        }
        let Some(fitted) = self.best_score(variable) else {
            return;
        };
        let keeps_stated_order = block.has_score && self.fit_shares[variable].is_empty();
        let penalty = (block.terms.len() - 1) as f64 * libm::log(self.rows());
        if keeps_stated_order && fitted.advantage < penalty {
            return;
        }
        let score_of = |level: usize| {
            block
                .terms
                .iter()
                .zip(&fitted.direction)
                .map(|(term, weight)| weight * term[level])
                .sum()
        };
        let scores = (0..block.counts.len()).map(score_of).collect();
        let rotated = block::category_terms(&block.counts, Some(scores));
        if rotated.len() != block.terms.len() {
            return;
        }
        let in_old_terms = |new: &Vec<f64>| {
            block.terms.iter().map(|old| block::mean_product(&block.counts, new, old)).collect()
        };
        let rotation: Vec<Vec<f64>> = rotated.iter().map(in_old_terms).collect();
        let contrasts = self.layout[variable].all();
        self.rotate(contrasts.clone(), &rotation);
        self.layout[variable].main = contrasts.start..contrasts.start + 1;
        self.layout[variable].extra = contrasts.start + 1..contrasts.end;
        self.fit_shares[variable] = fitted.shares;
        block.terms = rotated;
        block.has_score = true;
    }

    /// The score for the levels of `variable` that goes best with the others, if any depends on it.
    fn best_score(&self, variable: usize) -> Option<FittedScore> {
        let partners = self.partners(variable);
        if partners.is_empty() {
            return None;
        }
        let contrasts = self.layout[variable].all();
        let size = contrasts.len();
        let correlations_with = |term: usize| &self.correlations.row(term)[contrasts.clone()];

        let mut scatter = Matrix::zero(size, size);
        for partner in &partners {
            for term in partner.terms.clone() {
                let correlations = correlations_with(term);
                for a in 0..size {
                    for b in 0..size {
                        scatter[(a, b)] += partner.rows * correlations[a] * correlations[b];
                    }
                }
            }
        }
        let direction = leading_eigenvector(&scatter, size);

        let explained_by = |partner: &Partner| -> f64 {
            let of_term = |term| partner.rows * dot(correlations_with(term), &direction).powi(2);
            partner.terms.clone().map(of_term).sum()
        };
        let explained: Vec<f64> = partners.iter().map(explained_by).collect();
        let total: f64 = explained.iter().sum();
        let mut shares = Vec::new();
        for (partner, explained) in partners.iter().zip(explained) {
            shares.push(FitShare { partner: partner.variable, share: explained / total });
        }
        Some(FittedScore { direction, advantage: total - scatter[(0, 0)], shares })
    }

    /// The variables that are significantly related to `variable`, by their main terms or else by
    /// all.
    fn partners(&self, variable: usize) -> Vec<Partner> {
        let contrasts = self.layout[variable].all();
        let variables = self.layout.len();
        // Bonferroni's correction for all pairs of variables.
        let pairs = (variables * (variables - 1) / 2).max(10) as f64;
        let bound = -normal_quantile(SIGNIFICANCE / pairs);

        let mut partners = Vec::new();
        for (other, layout) in self.layout.iter().enumerate() {
            if other == variable {
                continue;
            }
            let rows = self.pair_rows(variable, other);
            let is_related = |terms: &Range<usize>| {
                let squares = self.correlations.sum_of_squares(contrasts.clone(), terms.clone());
                is_significant(rows * squares, (contrasts.len() * terms.len()) as f64, bound)
            };
            if let Some(terms) = [layout.main.clone(), layout.all()].into_iter().find(is_related) {
                partners.push(Partner { variable: other, terms, rows });
            }
        }
        partners
    }

    /// Replaces the terms `contrasts` by the combinations of them in the rows of `rotation`.
    fn rotate(&mut self, contrasts: Range<usize>, rotation: &[Vec<f64>]) {
        let size = self.term_count();
        let apply = |old: &[f64]| rotation.iter().map(|row| dot(row, old)).collect::<Vec<_>>();
        let half_rotated: Vec<_> =
            (0..size).map(|term| apply(&self.correlations.row(term)[contrasts.clone()])).collect();
        for (term, row) in half_rotated.iter().enumerate() {
            for (new, &value) in contrasts.clone().zip(row) {
                self.correlations.set_both(term, new, value);
            }
        }
        // Among themselves, the terms are rotated on both sides.
        for (place, new) in contrasts.clone().enumerate() {
            let column: Vec<f64> =
                half_rotated[contrasts.clone()].iter().map(|row| row[place]).collect();
            for (other, value) in contrasts.clone().zip(apply(&column)) {
                self.correlations.set_both(other, new, value);
            }
        }
    }
}

/// A variable to which a category's level score is fitted.
struct Partner {
    variable: usize,
    /// Those of its terms that are related to the category.
    terms: Range<usize>,
    /// The rows that inform the pair.
    rows: f64,
}

/// A score for the levels, as a unit vector over the category's current terms.
struct FittedScore {
    direction: Vec<f64>,
    /// Twice the log likelihood that it gains over the current first term.
    advantage: f64,
    /// The variables that it was fitted to, each with its share of the fit.
    shares: Vec<FitShare>,
}

/// Whether a χ² statistic passes the normal deviate `bound`, by Wilson and Hilferty's cube root.
fn is_significant(statistic: f64, df: f64, bound: f64) -> bool {
    let variance = 2.0 / (9.0 * df);
    df > 0.0 && statistic / df > (1.0 - variance + bound * variance.sqrt()).powi(3)
}

/// By the power method. If two eigenvalues are too close to separate, the result mixes their
/// vectors, which serves as well.
fn leading_eigenvector(matrix: &Matrix, size: usize) -> Vec<f64> {
    let mut power = matrix.clone();
    for _ in 0..SQUARINGS {
        let trace: f64 = (0..size).map(|place| power[(place, place)]).sum();
        let mut square = Matrix::zero(size, size);
        for a in 0..size {
            for b in 0..=a {
                square.set_both(a, b, dot(power.row(a), power.row(b)) / (trace * trace));
            }
        }
        power = square;
    }
    let longest = (0..size).max_by(|&a, &b| power[(a, a)].total_cmp(&power[(b, b)]));
    let row = power.row(longest.expect("a category with a score has terms"));
    let length = dot(row, row).sqrt();
    row.iter().map(|cell| cell / length).collect()
}
