//! Fitting one score to the levels of a category whose order is not known.
//!
//! Answers such as never, sometimes and always have an order that their spelling does not show. It shows in
//! how they go with the other variables, as in correspondence analysis. Only variables that clearly depend
//! on the category have a say, so that noise is not fitted.

use std::ops::Range;

use super::block::{self, Block};
use super::matrix::Matrix;
use super::overlap::Overlap;
use super::{Layout, Terms};
use crate::dot;

/// A relation counts if chance would give one as strong in about this share of tables.
const LEVEL: f64 = 0.3;
/// The leading eigenvector is taken from the 2^SQUARINGS-th power of its matrix.
const SQUARINGS: usize = 10;

impl Terms {
    /// Makes a fitted score the main term of a category, if there is one that beats its stated order.
    pub(super) fn fit_level_scores(&mut self, variable: usize, block: &mut Block) {
        if block.is_numeric() || block.terms.len() < 2 {
            return;
        }
        let Some(fitted) = fit(variable, &self.layout, &self.correlations, &self.overlap) else {
            return;
        };
        let keeps_stated_order = block.has_score && self.fit_shares[variable].is_empty();
        let charge = (block.terms.len() - 1) as f64 * libm::log(self.rows());
        if keeps_stated_order && fitted.advantage < charge {
            return;
        }
        let score_of = |level: usize| {
            block.terms.iter().zip(&fitted.direction).map(|(term, along)| along * term[level]).sum()
        };
        let scores = (0..block.counts.len()).map(score_of).collect();
        let turned = block::of_category(&block.counts, Some(scores));
        if turned.len() != block.terms.len() {
            return;
        }
        let in_old_terms = |new: &Vec<f64>| {
            block.terms.iter().map(|old| block::mean_product(&block.counts, new, old)).collect()
        };
        let rotation: Vec<Vec<f64>> = turned.iter().map(in_old_terms).collect();
        let own = self.layout[variable].all();
        self.rotate(own.clone(), &rotation);
        self.layout[variable].main = own.start..own.start + 1;
        self.layout[variable].extra = own.start + 1..own.end;
        self.fit_shares[variable] = fitted.shares;
        (block.terms, block.has_score) = (turned, true);
    }

    /// Replaces the terms `own` by the combinations of them in the rows of `rotation`.
    fn rotate(&mut self, own: Range<usize>, rotation: &[Vec<f64>]) {
        let size = self.layout.last().map_or(0, |last| last.extra.end);
        let turn = |old: &[f64]| rotation.iter().map(|row| dot(row, old)).collect::<Vec<_>>();
        let half_turned: Vec<_> =
            (0..size).map(|term| turn(&self.correlations.row(term)[own.clone()])).collect();
        for (term, row) in half_turned.iter().enumerate() {
            for (new, &value) in own.clone().zip(row) {
                self.correlations.set_both(term, new, value);
            }
        }
        for (place, new) in own.clone().enumerate() {
            let column: Vec<f64> = half_turned[own.clone()].iter().map(|row| row[place]).collect();
            for (other, value) in own.clone().zip(turn(&column)) {
                self.correlations.set_both(other, new, value);
            }
        }
    }
}

/// A score for the levels, as a unit vector over the category's present terms.
struct FittedScore {
    direction: Vec<f64>,
    /// Twice the log likelihood that it gains over the present first term.
    advantage: f64,
    /// The variables that it was fitted to, each with its share of the fit.
    shares: Vec<(usize, f64)>,
}

/// Whether a χ² statistic passes the normal deviate `bound`, by Wilson and Hilferty's cube root.
fn is_significant(statistic: f64, df: f64, bound: f64) -> bool {
    let variance = 2.0 / (9.0 * df);
    df > 0.0 && statistic / df > (1.0 - variance + bound * variance.sqrt()).powi(3)
}

/// The score for the levels of `variable` that goes best with the others, if any depends on it.
fn fit(
    variable: usize,
    layout: &[Layout],
    correlations: &Matrix,
    overlap: &Overlap,
) -> Option<FittedScore> {
    let own = layout[variable].all();
    let pairs = (layout.len() * (layout.len() - 1) / 2).max(10) as f64;
    let bound = -super::normal_scores::normal_quantile(LEVEL / pairs);

    // The terms of other variables that count, each with its variable and rows.
    let mut partners = Vec::new();
    for (other, theirs) in layout.iter().enumerate().filter(|&(other, _)| other != variable) {
        let rows = overlap.pair_rows(variable, other);
        let related = [theirs.main.clone(), theirs.all()].into_iter().find(|terms| {
            let statistic = rows * correlations.sum_of_squares(own.clone(), terms.clone());
            is_significant(statistic, (own.len() * terms.len()) as f64, bound)
        });
        partners.extend(related.into_iter().flatten().map(|term| (term, other, rows)));
    }
    if partners.is_empty() {
        return None;
    }

    let mut scatter = Matrix::zero(own.len(), own.len());
    for &(term, _, rows) in &partners {
        let along = &correlations.row(term)[own.clone()];
        for a in 0..own.len() {
            for b in 0..own.len() {
                scatter[(a, b)] += rows * along[a] * along[b];
            }
        }
    }
    let direction = leading_eigenvector(&scatter, own.len());
    let mut shares = Vec::new();
    for terms in partners.chunk_by(|a, b| a.1 == b.1) {
        let explained = |&(term, _, rows): &(usize, usize, f64)| {
            rows * dot(&correlations.row(term)[own.clone()], &direction).powi(2)
        };
        shares.push((terms[0].1, terms.iter().map(explained).sum::<f64>()));
    }
    let total: f64 = shares.iter().map(|&(_, explained)| explained).sum();
    shares.iter_mut().for_each(|(_, explained)| *explained /= total);
    Some(FittedScore { direction, advantage: total - scatter[(0, 0)], shares })
}

/// Where two eigenvalues are too close to part, any mixture of their vectors serves as well.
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
