//! Estimating the tables of a network from rows.

use synod_data::{GAP, Index, Monitor, Table};
use synod_graph::Dag;

use crate::em::expectation_maximisation;
use crate::estimate::{Smoothing, count_families, estimate};
use crate::pseudocounts::guided_pseudocounts;
use crate::{FitError, ModelError, Network, Unconverged};

/// Fits `dag` to a categorical table, with one node for each column.
///
/// Missing values are handled by expectation maximisation, which assumes that they are missing at
/// random. [`Network::unconverged`] lists any iteration that stopped at its limit.
pub fn fit(
    table: &Table,
    dag: &Dag,
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Network, FitError> {
    let variables = table.variables().map_err(ModelError::from)?;
    let mut counts = count_families(&variables, dag, &Index::new(table))?;
    let mut unconverged = Vec::new();
    if smoothing == Smoothing::Guided {
        for (node, counts) in counts.iter_mut().enumerate() {
            let Some(guided) = guided_pseudocounts(table, node, dag.parents(node), counts) else {
                continue;
            };
            for (count, pseudocount) in counts.iter_mut().zip(guided.cells) {
                *count += pseudocount;
            }
            if !guided.converged {
                unconverged.push(variables[node].name().to_owned());
            }
        }
    }
    let columns = table.codes().map_err(ModelError::from)?;
    let mut network = if columns.iter().any(|codes| codes.contains(&GAP)) {
        expectation_maximisation(&variables, dag, &counts, &columns, smoothing, monitor)?
    } else {
        estimate(&variables, dag, counts, smoothing)?
    };
    if !unconverged.is_empty() {
        network.unconverged.push(Unconverged::Regression(unconverged));
    }
    Ok(network)
}
