//! Counting the families of a graph, and turning the counts into probabilities.

use synod_data::{Counter, Index, Variable};
use synod_graph::Dag;

use crate::{Cpt, FitError, ModelError, Network};

const LARGEST_PSEUDOCOUNT: f64 = 1e6;

/// Pseudocounts (imaginary rows) added to the counts. With none, a configuration never seen gets a
/// uniform distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Smoothing {
    /// This many in every cell; 1 is Laplace's rule.
    PerCell(f64),
    /// This many in each table, spread evenly, as in the BDeu score.
    PerTable(f64),
    /// One in each table. In [`fit`](crate::fit), a table with few rows for each cell is also
    /// shrunk towards a regression on its parents, which predicts configurations that were seldom
    /// seen.
    Guided,
}

/// Each node's counts, laid out as its [`Cpt`], from the rows where its family is complete.
pub(crate) fn count_families(
    variables: &[Variable],
    dag: &Dag,
    index: &Index,
) -> Result<Vec<Vec<f64>>, ModelError> {
    assert_eq!(dag.node_count(), variables.len(), "the graph is for another table");
    let mut counter = Counter::new(index);
    let mut tables = Vec::with_capacity(variables.len());
    for (node, variable) in variables.iter().enumerate() {
        let counts = counter
            .contingency_table(&[dag.parents(node), &[node]].concat())
            .map_err(|cause| ModelError::Family { variable: variable.name().to_owned(), cause })?;
        tables.push(counts.into_iter().map(f64::from).collect());
    }
    Ok(tables)
}

/// The network whose tables are the smoothed and normalised `counts`.
pub(crate) fn estimate(
    variables: &[Variable],
    dag: &Dag,
    counts: Vec<Vec<f64>>,
    smoothing: Smoothing,
) -> Result<Network, FitError> {
    let pseudocount = match smoothing {
        Smoothing::PerCell(pseudocount) | Smoothing::PerTable(pseudocount) => pseudocount,
        Smoothing::Guided => 1.0,
    };
    if !(0.0..=LARGEST_PSEUDOCOUNT).contains(&pseudocount) {
        return Err(FitError::Smoothing(pseudocount));
    }
    let mut tables = Vec::with_capacity(counts.len());
    for (node, mut cells) in counts.into_iter().enumerate() {
        let per_cell = match smoothing {
            Smoothing::PerCell(_) => pseudocount,
            Smoothing::PerTable(_) | Smoothing::Guided => pseudocount / cells.len() as f64,
        };
        for row in cells.chunks_exact_mut(variables[node].state_count()) {
            for cell in row.iter_mut() {
                *cell += per_cell;
            }
            normalise_or_uniform(row);
        }
        tables.push(Cpt::new(dag.parents(node).to_vec(), cells));
    }
    Ok(Network::new(variables.to_vec(), tables)?)
}

/// Divides `row` by its sum. A row of zeros becomes uniform.
pub(crate) fn normalise_or_uniform(row: &mut [f64]) {
    let total: f64 = row.iter().sum();
    if total > 0.0 {
        for cell in row {
            *cell /= total;
        }
    } else {
        row.fill(1.0 / row.len() as f64);
    }
}
