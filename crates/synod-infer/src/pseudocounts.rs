//! Pseudocounts from a regression, for a table with more cells than the data can fill.

use synod_data::{Column, Table};

use crate::Regressor;

/// A table is sparse below this many rows for each of its cells.
const FEWEST_ROWS_PER_CELL: usize = 5;
/// The prior strengths that are tried: the sum of the pseudocounts in one configuration of the
/// parents.
const STRENGTHS: [f64; 7] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0];

pub(crate) struct Pseudocounts {
    /// One for each cell of the table.
    pub(crate) cells: Vec<f64>,
    /// Whether the regression that they follow converged.
    pub(crate) converged: bool,
}

/// For a sparse table of `counts`, pseudocounts that follow a regression on the parents' main
/// effects. Their strength is chosen by leave-one-out likelihood.
pub(crate) fn guided_pseudocounts(
    table: &Table,
    child: usize,
    parents: &[usize],
    counts: &[f64],
) -> Option<Pseudocounts> {
    if parents.len() < 2 || table.row_count() >= FEWEST_ROWS_PER_CELL * counts.len() {
        return None;
    }
    let child = &table.columns()[child];
    let parents: Vec<_> = parents.iter().map(|&parent| &table.columns()[parent]).collect();
    let (child_variable, _) = child.categories().ok()?;
    let states = child_variable.state_count();
    // Sorted rows keep the sums of the regression independent of the order of the file.
    let family = Table::new(parents.iter().copied().chain([child]).cloned().collect()).ok()?;
    let regressor = Regressor::fit(child, &parents, &family.sorted_rows());

    let configuration_count = counts.len() / states;
    let configurations = all_configurations(&parents, configuration_count)?;
    let configurations: Vec<_> = configurations.iter().collect();
    let prior_means: Vec<_> =
        (0..configuration_count).flat_map(|row| regressor.predict(&configurations, row)).collect();

    let (strength, _) = STRENGTHS
        .into_iter()
        .map(|strength| (strength, leave_one_out(counts, &prior_means, states, strength)))
        .max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(Pseudocounts {
        cells: prior_means.into_iter().map(|p| strength * p).collect(),
        converged: regressor.converged(),
    })
}

/// Columns like the `parents` with a row for each of their `count` configurations, the last parent
/// varying fastest.
fn all_configurations(parents: &[&Column], count: usize) -> Option<Vec<Column>> {
    let mut columns = Vec::new();
    let mut stride = count;
    for parent in parents {
        let (variable, _) = parent.categories().ok()?;
        stride /= variable.state_count();
        let codes = (0..count).map(|row| (row / stride % variable.state_count()) as u8).collect();
        columns.push(Column::categorical(variable.clone(), codes).ok()?);
    }
    Some(columns)
}

/// The log likelihood of each observation given all the others, summed.
fn leave_one_out(counts: &[f64], prior_means: &[f64], states: usize, strength: f64) -> f64 {
    let mut ln_likelihood = 0.0;
    for (counts, prior_means) in counts.chunks_exact(states).zip(prior_means.chunks_exact(states)) {
        let others = counts.iter().sum::<f64>() - 1.0;
        for (&count, p) in counts.iter().zip(prior_means) {
            if count > 0.0 {
                ln_likelihood +=
                    count * libm::log((count - 1.0 + strength * p) / (others + strength));
            }
        }
    }
    ln_likelihood
}
