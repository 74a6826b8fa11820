//! Expectation maximisation (EM), for rows with missing values.

use std::collections::BTreeMap;

use synod_data::{GAP, Monitor, Variable};
use synod_graph::Dag;

use crate::estimate::{Smoothing, estimate};
use crate::junction::{Conditioned, JunctionTree};
use crate::{FitError, Network, Unconverged};

/// EM ends when no expected count changes by this much, or after this many rounds.
const TOLERANCE: f64 = 1e-4;
const MOST_ROUNDS: usize = 500;

/// Distinct rows with their numbers of copies. Sorted, so that sums ignore the order of the file.
type DistinctRows = BTreeMap<Vec<Option<u8>>, f64>;

/// The incomplete rows, by the columns in which they miss a value.
type RowsByPattern = BTreeMap<Vec<usize>, DistinctRows>;

pub(crate) fn incomplete_rows(columns: &[&[u8]], row_count: usize) -> RowsByPattern {
    let incomplete_columns: Vec<_> =
        (0..columns.len()).filter(|&column| columns[column].contains(&GAP)).collect();
    let mut by_pattern = RowsByPattern::new();
    for row in 0..row_count {
        let missing: Vec<_> = incomplete_columns
            .iter()
            .copied()
            .filter(|&column| columns[column][row] == GAP)
            .collect();
        if missing.is_empty() {
            continue;
        }
        let states =
            columns.iter().map(|codes| (codes[row] != GAP).then_some(codes[row])).collect();
        let rows = by_pattern.entry(missing).or_default();
        *rows.entry(states).or_default() += 1.0;
    }
    by_pattern
}

/// `complete_counts` has each family's counts in the rows where that family is complete.
pub(crate) fn expectation_maximisation(
    variables: &[Variable],
    dag: &Dag,
    complete_counts: &[Vec<f64>],
    incomplete_rows: RowsByPattern,
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Network, FitError> {
    // EM can never leave a probability of zero, so the start is always smoothed.
    let mut network = estimate(variables, dag, complete_counts.to_vec(), Smoothing::PerTable(1.0))?;
    let state_counts: Vec<_> = variables.iter().map(Variable::state_count).collect();
    let mut patterns = Vec::new();
    for rows in incomplete_rows.into_values() {
        patterns.push(Pattern::new(&network, &state_counts, rows)?);
    }
    let mut previous = complete_counts.to_vec();
    let mut still_changing = Vec::new();
    for round in 0..MOST_ROUNDS {
        monitor.report("filling in gaps", round, None)?;
        let mut expected = complete_counts.to_vec();
        for pattern in &patterns {
            pattern.add_expected_counts(&network, &state_counts, &mut expected);
        }
        network = estimate(variables, dag, expected.clone(), smoothing)?;
        let has_converged = |node: usize| {
            expected[node].iter().zip(&previous[node]).all(|(a, b)| (a - b).abs() < TOLERANCE)
        };
        still_changing = (0..variables.len()).filter(|&node| !has_converged(node)).collect();
        if still_changing.is_empty() {
            return Ok(network);
        }
        previous = expected;
    }
    let names = still_changing.into_iter().map(|node| variables[node].name().to_owned()).collect();
    network.unconverged.push(Unconverged::ExpectationMaximisation(names));
    Ok(network)
}

/// Rows that miss values in the same columns, and so share a junction tree.
struct Pattern {
    rows: DistinctRows,
    /// For each node, whether its family misses a value.
    is_incomplete: Vec<bool>,
    /// The members of those families.
    incomplete_families: Vec<Vec<usize>>,
    tree: JunctionTree,
}

impl Pattern {
    fn new(
        network: &Network,
        state_counts: &[usize],
        rows: DistinctRows,
    ) -> Result<Self, FitError> {
        let observed = rows.keys().next().expect("a pattern comes from a row");
        let mut is_incomplete = vec![false; state_counts.len()];
        let mut incomplete_families = Vec::new();
        for (node, is_incomplete) in is_incomplete.iter_mut().enumerate() {
            if network.family(node).any(|member| observed[member].is_none()) {
                *is_incomplete = true;
                incomplete_families.push(network.family(node).collect());
            }
        }
        let conditioned = Conditioned { network, state_counts, observed };
        let tree =
            JunctionTree::new(conditioned, &incomplete_families, &[]).map_err(FitError::Gaps)?;
        Ok(Self { rows, is_incomplete, incomplete_families, tree })
    }

    /// The E step for these rows. A row that the network finds impossible adds nothing.
    fn add_expected_counts(
        &self,
        network: &Network,
        state_counts: &[usize],
        counts: &mut [Vec<f64>],
    ) {
        let mut tables: Vec<_> = counts
            .iter_mut()
            .zip(&self.is_incomplete)
            .filter_map(|(table, &is_incomplete)| is_incomplete.then_some(table))
            .collect();
        for (observed, &copies) in &self.rows {
            let conditioned = Conditioned { network, state_counts, observed };
            if let Some(collected) = self.tree.collect(conditioned) {
                collected.add_posteriors(&self.incomplete_families, copies, &mut tables);
            }
        }
    }
}
