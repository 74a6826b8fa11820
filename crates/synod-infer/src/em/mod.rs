//! Expectation maximisation (EM), for rows with missing values.

mod cluster;
mod gaps;
mod leap;

use synod_data::{Monitor, Variable};
use synod_graph::Dag;

use self::cluster::{Cluster, Scratch};
use self::gaps::linked_gaps;
use self::leap::leap;
use crate::estimate::{Smoothing, estimate};
use crate::{FitError, Network, Unconverged};

/// EM ends when no expected count changes by this much, or after this many rounds.
const TOLERANCE: f64 = 1e-4;
const MOST_ROUNDS: usize = 500;
/// Past so many rows the tolerance grows as the counts do. It stops growing, as a rare stratum's counts stay small.
const ROWS_OF_TOLERANCE: f64 = 1000.0;
const LARGEST_TOLERANCE: f64 = 0.005;
/// The rounds that may end in a leap. The first ones find the peak to climb, and the last mend any harm.
const LEAPING_ROUNDS: std::ops::Range<usize> = 6..200;

/// `complete_counts` has each family's counts in the rows where that family is complete.
pub(crate) fn expectation_maximisation(
    variables: &[Variable],
    dag: &Dag,
    complete_counts: &[Vec<f64>],
    columns: &[&[u8]],
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Network, FitError> {
    // EM can never leave a probability of zero, so the start is always smoothed.
    let mut network = estimate(variables, dag, complete_counts.to_vec(), Smoothing::PerTable(1.0))?;
    let state_counts: Vec<_> = variables.iter().map(Variable::state_count).collect();
    let mut clusters = Vec::new();
    for gaps in linked_gaps(&network, columns) {
        clusters.push(Cluster::new(&network, &state_counts, gaps)?);
    }
    let rows = columns.first().map_or(0, |codes| codes.len());
    let tolerance =
        (TOLERANCE * rows as f64 / ROWS_OF_TOLERANCE).clamp(TOLERANCE, LARGEST_TOLERANCE);
    let mut scratch = Scratch::default();
    let mut previous = complete_counts.to_vec();
    let mut since_leap = Vec::new();
    let mut still_changing = Vec::new();
    for round in 0..MOST_ROUNDS {
        monitor.report("filling in gaps", round, None)?;
        let mut expected = complete_counts.to_vec();
        for cluster in &clusters {
            cluster.add_expected_counts(&network, &state_counts, &mut scratch, &mut expected);
        }
        network = estimate(variables, dag, expected.clone(), smoothing)?;
        let has_converged = |node: usize| {
            expected[node].iter().zip(&previous[node]).all(|(a, b)| (a - b).abs() < tolerance)
        };
        still_changing = (0..variables.len()).filter(|&node| !has_converged(node)).collect();
        if still_changing.is_empty() {
            return Ok(network);
        }
        if LEAPING_ROUNDS.contains(&round) {
            since_leap.push(expected.clone());
        }
        if let Some(three_rounds) = since_leap.first_chunk() {
            expected = leap(three_rounds, complete_counts);
            network = estimate(variables, dag, expected.clone(), smoothing)?;
            since_leap.clear();
        }
        previous = expected;
    }
    let names = still_changing.into_iter().map(|node| variables[node].name().to_owned()).collect();
    network.unconverged.push(Unconverged::ExpectationMaximisation(names));
    Ok(network)
}
