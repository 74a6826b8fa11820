//! Covariances from rows with missing values, by expectation maximisation (EM) under a normal
//! model.

use std::ops::RangeInclusive;

use super::layout::Layout;
use super::matrix::Matrix;
use crate::linear_algebra::{dot, sum_of};

const MAX_STEPS: usize = 300;
/// EM ends once no covariance moves by more than this share of its standard error.
const TOLERANCE: f64 = 0.03;
/// A ridge worth this many uncorrelated rows keeps the regressions on collinear terms finite.
const RIDGE_ROWS: f64 = 1.0;
/// Extra terms get this share of their variance as a further ridge. Without it, nothing would
/// restrain a curve outside the range in which its column was observed.
const RIDGE_OF_EXTRAS: f64 = 0.05;
/// A missing value is predicted from a group of at most one term for every two rows. That limit is
/// kept within this range.
const GROUP_TERMS: RangeInclusive<usize> = 12..=160;

/// The variables, as EM needs them.
#[derive(Clone, Copy)]
pub(super) struct IncompleteData<'a> {
    pub(super) rows: usize,
    /// For each variable, the rows that lack it.
    pub(super) gaps: &'a [Vec<usize>],
    pub(super) layout: &'a [Layout],
}

/// What EM found.
pub(super) struct Estimate {
    pub(super) covariances: Matrix,
    pub(super) converged: bool,
}

/// What EM found for one group, besides the expected values that it put in the columns.
struct Imputation {
    /// The conditional covariance of the missing values, averaged over all rows. The covariances of
    /// the filled columns fall short by this much.
    uncertainty: Matrix,
    converged: bool,
}

/// Two variables that are more correlated than chance would make them.
struct RelatedPair {
    a: usize,
    b: usize,
    strength: f64,
}

impl IncompleteData<'_> {
    /// The covariances of `columns`, which hold 0 for a missing value.
    pub(super) fn covariances(self, mut columns: Vec<Vec<f64>>) -> Estimate {
        let mut imputations = Vec::new();
        for group in self.groups(&columns) {
            if group.iter().all(|&variable| self.gaps[variable].is_empty()) {
                continue;
            }
            let terms: Vec<usize> =
                group.iter().flat_map(|&variable| self.layout[variable].all()).collect();
            let mut group_columns = Vec::new();
            for &term in &terms {
                group_columns.push(std::mem::take(&mut columns[term]));
            }
            let imputation =
                impute(&mut group_columns, &self.gaps_by_row(&group), &self.ridge(&group));
            for (&term, column) in terms.iter().zip(group_columns) {
                columns[term] = column;
            }
            imputations.push((terms, imputation));
        }

        let (_, mut covariances) = moments(&columns);
        let mut converged = true;
        for (terms, imputation) in imputations {
            converged &= imputation.converged;
            for (a, &row) in terms.iter().enumerate() {
                for (b, &column) in terms.iter().enumerate() {
                    covariances[(row, column)] += imputation.uncertainty[(a, b)];
                }
            }
        }
        Estimate { covariances, converged }
    }

    /// What is added to the variance of each term of `group` before it predicts others.
    fn ridge(self, group: &[usize]) -> Vec<f64> {
        let of_main = RIDGE_ROWS / self.rows as f64;
        let mut ridge = Vec::new();
        for &variable in group {
            let Layout { main, extra } = &self.layout[variable];
            ridge.extend(std::iter::repeat_n(of_main, main.len()));
            ridge.extend(std::iter::repeat_n(of_main + RIDGE_OF_EXTRAS, extra.len()));
        }
        ridge
    }

    /// For each row, the positions of its missing terms among those of `group`.
    fn gaps_by_row(self, group: &[usize]) -> Vec<Vec<usize>> {
        let mut missing = vec![Vec::new(); self.rows];
        let mut start = 0;
        for &variable in group {
            let end = start + self.layout[variable].all().len();
            for &row in &self.gaps[variable] {
                missing[row].extend(start..end);
            }
            start = end;
        }
        missing
    }

    /// Sets of variables that are small enough for EM. The most correlated pairs are joined first.
    fn groups(self, columns: &[Vec<f64>]) -> Vec<Vec<usize>> {
        let variables = self.layout.len();
        let max_terms = (self.rows / 2).clamp(*GROUP_TERMS.start(), *GROUP_TERMS.end());
        if columns.len() <= max_terms {
            return vec![(0..variables).collect()];
        }
        let mut groups: Vec<Vec<usize>> = (0..variables).map(|variable| vec![variable]).collect();
        let mut group_of: Vec<usize> = (0..variables).collect();
        let mut sizes: Vec<usize> = self.layout.iter().map(|terms| terms.all().len()).collect();
        for RelatedPair { a, b, .. } in self.related_pairs(columns) {
            let (kept, absorbed) = (group_of[a], group_of[b]);
            if kept != absorbed && sizes[kept] + sizes[absorbed] <= max_terms {
                for member in std::mem::take(&mut groups[absorbed]) {
                    group_of[member] = kept;
                    groups[kept].push(member);
                }
                sizes[kept] += sizes[absorbed];
            }
        }
        groups
    }

    /// The strongest first, judged with each missing value at its mean.
    fn related_pairs(self, columns: &[Vec<f64>]) -> Vec<RelatedPair> {
        let (_, covariances) = moments(columns);
        let mut pairs = Vec::new();
        for a in 0..self.layout.len() {
            for b in 0..a {
                let (a_terms, b_terms) = (self.layout[a].all(), self.layout[b].all());
                let by_chance = (a_terms.len() * b_terms.len() + 3) as f64 / self.rows as f64;
                let strength = covariances.sum_of_squares(a_terms, b_terms) - by_chance;
                if strength > 0.0 {
                    pairs.push(RelatedPair { a, b, strength });
                }
            }
        }
        pairs.sort_by(|one, other| other.strength.total_cmp(&one.strength));
        pairs
    }
}

/// The means and the covariances.
fn moments(columns: &[Vec<f64>]) -> (Vec<f64>, Matrix) {
    let rows = columns.first().map_or(1, Vec::len).max(1) as f64;
    let means: Vec<f64> =
        columns.iter().map(|column| sum_of(column, |value| value) / rows).collect();
    let mut covariances = Matrix::gram(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>());
    for a in 0..columns.len() {
        for b in 0..columns.len() {
            covariances[(a, b)] = covariances[(a, b)] / rows - means[a] * means[b];
        }
    }
    (means, covariances)
}

/// Replaces each missing value by its expectation. `missing` lists the missing terms of each row.
fn impute(columns: &mut [Vec<f64>], missing: &[Vec<usize>], ridge: &[f64]) -> Imputation {
    let size = columns.len();
    let rows = missing.len() as f64;
    let mut uncertainty = Matrix::zero(size, size);
    // At first each missing value has the full variance of its term, which is 1.
    for &term in missing.iter().flatten() {
        uncertainty[(term, term)] += 1.0 / rows;
    }
    let mut previous = Matrix::zero(size, size);
    for _ in 0..MAX_STEPS {
        let (means, mut covariances) = moments(columns);
        let mut change = 0.0_f64;
        for a in 0..size {
            for b in 0..size {
                covariances[(a, b)] += uncertainty[(a, b)];
                change = change.max((covariances[(a, b)] - previous[(a, b)]).abs());
            }
        }
        if change < TOLERANCE / rows.sqrt() {
            return Imputation { uncertainty, converged: true };
        }
        previous.clone_from(&covariances);
        let mut precision = covariances;
        for (term, ridge) in ridge.iter().enumerate() {
            precision[(term, term)] += ridge;
        }
        precision.invert();
        uncertainty = expectation_step(columns, missing, &means, &precision);
    }
    Imputation { uncertainty, converged: false }
}

/// The expectation step: a row's missing values are normal given the rest of the row. Writes their
/// means to `columns`, and returns [`Imputation::uncertainty`].
fn expectation_step(
    columns: &mut [Vec<f64>],
    missing: &[Vec<usize>],
    means: &[f64],
    precision: &Matrix,
) -> Matrix {
    let share = 1.0 / missing.len() as f64;
    let mut uncertainty = Matrix::zero(columns.len(), columns.len());
    let mut deviations = Vec::new();
    let mut gradient = Vec::new();
    let mut covariance = Matrix::default();
    for (row, missing) in missing.iter().enumerate() {
        if missing.is_empty() {
            continue;
        }
        deviations.clear();
        deviations.extend(columns.iter().zip(means).map(|(column, mean)| column[row] - mean));
        for &term in missing {
            deviations[term] = 0.0;
        }
        // With precision P, missing terms m and observed terms o, the conditional covariance is the
        // inverse of P[m, m], and the conditional mean is lower by that times P[m, o] ×
        // deviations[o].
        gradient.clear();
        gradient.extend(missing.iter().map(|&term| dot(precision.row(term), &deviations)));
        covariance.copy_part(precision, missing);
        covariance.invert();
        for (place, &term) in missing.iter().enumerate() {
            columns[term][row] = means[term] - dot(covariance.row(place), &gradient);
            for (&other, cell) in missing.iter().zip(covariance.row(place)) {
                uncertainty[(term, other)] += share * cell;
            }
        }
    }
    uncertainty
}
