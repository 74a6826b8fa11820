//! A whole model: the mixed network, and its discrete view.

use synod_data::{Monitor, Table};
use synod_infer::{Cpt, FitError, MixedNetwork, Model, Network, Node, Smoothing};

use crate::{Design, MixedFit, fit_mixed};

/// Fits a model to `table`. Its discrete view has the graph of `design`, the numbers in bins, and tables with
/// this `smoothing`.
///
/// A table of categories alone needs no second network. It gets no weak arcs, and under [`Smoothing::Guided`] a
/// regression that predicts better than a table is written out as one, so that inference stays exact.
pub fn fit_model(
    table: &Table,
    design: Design<'_>,
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Model, FitError> {
    monitor.report("fitting", 0, None)?;
    let binned = design.in_bins(table)?;
    let design = Design { binned: Some(&binned), ..design };
    let view = synod_infer::fit(&binned, design.dag, smoothing, monitor)?;
    if table.has_numbers() {
        let MixedFit { network, unconverged } = fit_mixed(table, design, monitor)?;
        return Ok(Model::from(view.with_unconverged(unconverged)).with_mixed(network)?);
    }
    let has_empty_column =
        table.columns().iter().any(|column| column.gap_count() == column.row_count());
    // A model in bins is the discrete view of the one that keeps those numbers.
    let has_bins = view.variables().iter().any(|variable| !variable.cuts().is_empty());
    if smoothing != Smoothing::Guided || has_empty_column || has_bins {
        return Ok(view.into());
    }
    let design = Design { weak_arcs_within: None, ..design };
    let mixed = fit_mixed(table, design, monitor)?.network;
    let mut tables = view.tables().to_vec();
    for (node, table) in tables.iter_mut().enumerate() {
        if let Node::Regression(_) = mixed.nodes()[node] {
            *table = written_out(&mixed, node, table.parents());
        }
    }
    let network = Network::new(view.variables().to_vec(), tables)?;
    Ok(network.with_unconverged(view.unconverged().to_vec()).into())
}

/// The regression of `node` on its categorical `parents`, as a table.
fn written_out(network: &MixedNetwork, node: usize, parents: &[usize]) -> Cpt {
    let state_count = |&parent: &usize| network.variables()[parent].state_count();
    let mut states = vec![0.0; network.variables().len()];
    let mut probabilities = Vec::new();
    for configuration in 0..parents.iter().map(state_count).product() {
        let mut rest: usize = configuration;
        for parent in parents.iter().rev() {
            states[*parent] = (rest % state_count(parent)) as f64;
            rest /= state_count(parent);
        }
        probabilities.extend(network.probabilities(node, |parent| states[parent]));
    }
    Cpt::new(parents.to_vec(), probabilities)
}
