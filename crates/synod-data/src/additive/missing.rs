//! Covariances from rows with gaps, by expectation maximisation (EM) under a normal model.

use super::Layout;
use super::matrix::Matrix;

const MOST_STEPS: usize = 300;
/// EM ends once no covariance moves by more than this share of its standard error.
const SETTLED: f64 = 0.03;
/// So many imaginary rows without any correlation keep the regressions on collinear terms finite.
const RIDGE_ROWS: f64 = 1.0;
/// Extra terms get this share of their variance as well. Past the range in which a column was measured,
/// nothing else would hold its curves.
const RIDGE_OF_EXTRAS: f64 = 0.05;
/// A gap is predicted from at most so many terms, and from no more than one for each two rows.
const GROUP_TERMS: std::ops::RangeInclusive<usize> = 12..=160;

/// The variables, as EM needs them.
#[derive(Clone, Copy)]
pub(super) struct Incomplete<'a> {
    pub(super) rows: usize,
    /// For each variable, the rows that lack it, and its place among the columns.
    pub(super) gaps: &'a [Vec<usize>],
    pub(super) layout: &'a [Layout],
}

impl Incomplete<'_> {
    /// The covariances of `columns`, whose gaps hold 0, and whether EM converged.
    pub(super) fn covariances(self, mut columns: Vec<Vec<f64>>) -> (Matrix, bool) {
        let mut doubt = Vec::new();
        let mut converged = true;
        for group in self.groups(&columns) {
            if group.iter().all(|&variable| self.gaps[variable].is_empty()) {
                continue;
            }
            let terms: Vec<usize> =
                group.iter().flat_map(|&variable| self.layout[variable].all()).collect();
            let mut own: Vec<_> =
                terms.iter().map(|&term| std::mem::take(&mut columns[term])).collect();
            let (own_doubt, settled) =
                fill(&mut own, &self.gaps_by_row(&group), &self.ridge(&group));
            terms.iter().zip(own).for_each(|(&term, column)| columns[term] = column);
            converged &= settled;
            doubt.push((terms, own_doubt));
        }
        let (_, mut covariances) = moments(&columns);
        for (terms, own_doubt) in doubt {
            for (a, &row) in terms.iter().enumerate() {
                for (b, &column) in terms.iter().enumerate() {
                    covariances[(row, column)] += own_doubt[(a, b)];
                }
            }
        }
        (covariances, converged)
    }

    /// What is added to the variance of each term of `group` before it predicts others.
    fn ridge(self, group: &[usize]) -> Vec<f64> {
        let least = RIDGE_ROWS / self.rows as f64;
        let of_variable = |&variable: &usize| {
            let Layout { main, extra } = self.layout[variable].clone();
            main.map(move |_| least).chain(extra.map(move |_| least + RIDGE_OF_EXTRAS))
        };
        group.iter().flat_map(of_variable).collect()
    }

    /// For each row, the places of the terms that it lacks among those of `group`.
    fn gaps_by_row(self, group: &[usize]) -> Vec<Vec<usize>> {
        let (mut lacking, mut first) = (vec![Vec::new(); self.rows], 0);
        for &variable in group {
            let places = first..first + self.layout[variable].all().len();
            self.gaps[variable].iter().for_each(|&row| lacking[row].extend(places.clone()));
            first = places.end;
        }
        lacking
    }

    /// Sets of variables that are small enough for EM. The most correlated pairs are joined first.
    fn groups(self, columns: &[Vec<f64>]) -> Vec<Vec<usize>> {
        let variables = self.layout.len();
        let most_terms = (self.rows / 2).clamp(*GROUP_TERMS.start(), *GROUP_TERMS.end());
        if columns.len() <= most_terms {
            return vec![(0..variables).collect()];
        }
        let (_, rough) = moments(columns);
        let mut pairs = Vec::new();
        for a in 0..variables {
            for b in 0..a {
                let (ours, theirs) = (self.layout[a].all(), self.layout[b].all());
                let by_chance = (ours.len() * theirs.len() + 3) as f64 / self.rows as f64;
                let strength = rough.sum_of_squares(ours, theirs) - by_chance;
                if strength > 0.0 {
                    pairs.push((strength, a, b));
                }
            }
        }
        pairs.sort_by(|one, other| other.0.total_cmp(&one.0));

        let mut groups: Vec<Vec<usize>> = (0..variables).map(|variable| vec![variable]).collect();
        let mut group_of: Vec<usize> = (0..variables).collect();
        let mut sizes: Vec<usize> = self.layout.iter().map(|own| own.all().len()).collect();
        for (_, a, b) in pairs {
            let (kept, joined) = (group_of[a], group_of[b]);
            if kept != joined && sizes[kept] + sizes[joined] <= most_terms {
                let members = std::mem::take(&mut groups[joined]);
                members.iter().for_each(|&member| group_of[member] = kept);
                groups[kept].extend(members);
                sizes[kept] += sizes[joined];
            }
        }
        groups
    }
}

/// The means and the covariances.
fn moments(columns: &[Vec<f64>]) -> (Vec<f64>, Matrix) {
    let rows = columns.first().map_or(1, Vec::len).max(1) as f64;
    let means: Vec<f64> = columns.iter().map(|column| column.iter().sum::<f64>() / rows).collect();
    let mut covariances = Matrix::gram(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>());
    for a in 0..columns.len() {
        for b in 0..columns.len() {
            covariances[(a, b)] = covariances[(a, b)] / rows - means[a] * means[b];
        }
    }
    (means, covariances)
}

/// Puts its expected value in each gap. Returns the covariance that those lack, and whether EM converged.
fn fill(columns: &mut [Vec<f64>], lacking: &[Vec<usize>], ridge: &[f64]) -> (Matrix, bool) {
    let (size, rows) = (columns.len(), lacking.len() as f64);
    let mut doubt = Matrix::zero(size, size);
    lacking.iter().flatten().for_each(|&term| doubt[(term, term)] += 1.0 / rows);
    let mut last = Matrix::zero(size, size);
    for _ in 0..MOST_STEPS {
        let (means, mut covariances) = moments(columns);
        let mut change = 0.0_f64;
        for a in 0..size {
            for b in 0..size {
                covariances[(a, b)] += doubt[(a, b)];
                change = change.max((covariances[(a, b)] - last[(a, b)]).abs());
            }
        }
        if change < SETTLED / rows.sqrt() {
            return (doubt, true);
        }
        last.clone_from(&covariances);
        (0..size).for_each(|term| covariances[(term, term)] += ridge[term]);
        covariances.invert();
        doubt = expect(columns, lacking, &means, &covariances);
    }
    (doubt, false)
}

/// The expectation step: each row's gaps are normal given the rest of the row.
fn expect(
    columns: &mut [Vec<f64>],
    lacking: &[Vec<usize>],
    means: &[f64],
    precision: &Matrix,
) -> Matrix {
    let share = 1.0 / lacking.len() as f64;
    let mut doubt = Matrix::zero(columns.len(), columns.len());
    let (mut deviations, mut pulls, mut covariance) = (Vec::new(), Vec::new(), Matrix::default());
    for (row, lacking) in lacking.iter().enumerate().filter(|(_, lacking)| !lacking.is_empty()) {
        deviations.clear();
        deviations.extend(columns.iter().zip(means).map(|(column, mean)| column[row] - mean));
        lacking.iter().for_each(|&term| deviations[term] = 0.0);
        pulls.clear();
        pulls.extend(lacking.iter().map(|&term| crate::dot(precision.row(term), &deviations)));
        covariance.copy_part(precision, lacking);
        covariance.invert();
        for (place, &term) in lacking.iter().enumerate() {
            columns[term][row] = means[term] - crate::dot(covariance.row(place), &pulls);
            for (&other, cell) in lacking.iter().zip(covariance.row(place)) {
                doubt[(term, other)] += share * cell;
            }
        }
    }
    doubt
}
