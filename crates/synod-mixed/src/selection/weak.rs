//! Screening the further parents that a regression may lean on.

use synod_data::dot;

use super::Choice;
use super::groups::main_terms;
use crate::coding::Coding;
use crate::recipe::{Shape, Term};
use crate::rows::Rows;

/// Of more possible weak parents, only those are kept that stand out from chance, and no more than so many.
const MOST_WEAK_PARENTS: usize = 30;
/// A column that is shorter than this is next to nothing.
const SHORTEST: f64 = 1e-6;

/// All the weak parents if they are few. Of many, those that correlate with what the parents leave of the
/// child by more than the largest of as many chance correlations would.
///
/// `family_rows` has the weights, the child and its parents, and `columns` has every variable.
pub(super) fn promising_parents(
    choice: &Choice<'_>,
    family_rows: &Rows,
    columns: &[Vec<f64>],
) -> Vec<usize> {
    let Choice { weak_parents, codings, .. } = *choice;
    if weak_parents.len() <= MOST_WEAK_PARENTS {
        return weak_parents.to_vec();
    }
    let residuals = Residuals::new(choice, family_rows);
    let least = 2.0 * libm::log(weak_parents.len() as f64) / residuals.total_weight;
    let mut promising = Vec::new();
    for &parent in weak_parents {
        let strongest = match codings[parent].scale {
            Some(_) => residuals.strongest_with_number(&columns[parent]),
            None => residuals.strongest_with_category(parent, &codings[parent], &columns[parent]),
        };
        if strongest > least {
            promising.push((strongest, parent));
        }
    }
    promising.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    promising.into_iter().take(MOST_WEAK_PARENTS).map(|(_, parent)| parent).collect()
}

/// What the parents leave of each term of the child.
struct Residuals<'r> {
    /// Each has mean 0 and a weighted sum of squares of 1, and is then multiplied by the weights.
    weighted: Vec<Vec<f64>>,
    weights: &'r [f64],
    total_weight: f64,
}

impl<'r> Residuals<'r> {
    fn new(&Choice { child, parents, codings, .. }: &Choice<'_>, rows: &'r Rows) -> Self {
        let roots: Vec<_> = rows.weights.iter().map(|weight| weight.sqrt()).collect();
        let times_roots = |column: Vec<f64>| -> Vec<f64> {
            column.into_iter().zip(&roots).map(|(value, root)| value * root).collect()
        };
        let columns_of = |node: usize| {
            let terms = main_terms(node, &codings[node]).into_iter();
            terms.map(|term| times_roots(term.centred(codings, rows).0))
        };
        let mut explained = Vec::new();
        for column in parents.iter().flat_map(|&parent| columns_of(parent)) {
            explained.extend(unit_residual(column, &explained));
        }
        let left = columns_of(child).filter_map(|column| unit_residual(column, &explained));
        let weights = &rows.weights;
        Self {
            weighted: left.map(times_roots).collect(),
            weights,
            total_weight: weights.iter().sum(),
        }
    }

    /// The largest squared correlation with a column of normal `scores`.
    fn strongest_with_number(&self, scores: &[f64]) -> f64 {
        self.strongest(scores, self.weights, &self.weighted)
    }

    /// The same with any term of a category. The rows are added up by state, which serves all its terms.
    fn strongest_with_category(&self, node: usize, coding: &Coding, states: &[f64]) -> f64 {
        let by_state = |values: &[f64]| {
            let mut sums = vec![0.0; coding.state_count()];
            for (&state, value) in states.iter().zip(values) {
                sums[usize::from(state as u8)] += value;
            }
            sums
        };
        let weights = by_state(self.weights);
        let residuals: Vec<_> = self.weighted.iter().map(|column| by_state(column)).collect();
        let of_term = |term: Term| match term.shape {
            Shape::OfState(values) => self.strongest(&values, &weights, &residuals),
            Shape::OfNumber(_) => unreachable!("a category has no scores"),
        };
        main_terms(node, coding).into_iter().map(of_term).fold(0.0, f64::max)
    }

    /// The largest squared correlation of `values` with one of the weighted `residuals`.
    fn strongest(&self, values: &[f64], weights: &[f64], residuals: &[Vec<f64>]) -> f64 {
        let weighted: Vec<_> =
            values.iter().zip(weights).map(|(value, weight)| value * weight).collect();
        let squares = dot(values, &weighted) - dot(values, weights).powi(2) / self.total_weight;
        if squares <= SHORTEST * SHORTEST {
            return 0.0;
        }
        residuals.iter().map(|column| dot(column, values).powi(2) / squares).fold(0.0, f64::max)
    }
}

/// What the orthonormal `basis` leaves of `column`, scaled to length 1. `None` if that is next to nothing.
fn unit_residual(mut column: Vec<f64>, basis: &[Vec<f64>]) -> Option<Vec<f64>> {
    for direction in basis {
        let along = dot(&column, direction);
        for (value, part) in column.iter_mut().zip(direction) {
            *value -= along * part;
        }
    }
    let length = dot(&column, &column).sqrt();
    (length > SHORTEST).then(|| column.into_iter().map(|value| value / length).collect())
}
