//! From a graph to a discrete network.

use serde::{Deserialize, Serialize};
use synod_data::{Monitor, Table, USUAL_BINS};
use synod_graph::{Constraints, Dag, Edge, resolve};
use synod_infer::{Model, Smoothing};

use crate::diagnose::gap_note;
use crate::prepare::{convert_for, with_bins};
use crate::{GapTreatment, LearnError, NamedEdge, Note, Purpose};

/// A numeric variable can have more parents than a table of their bins can hold.
const MOST_CELLS: f64 = (1 << 20) as f64;

/// How probabilities are estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FitOptions {
    /// The equivalent sample size: pseudocounts spread evenly over each table; 0 gives maximum likelihood.
    /// By default it is 1, and a sparse table is also drawn towards a regression on its parents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ess: Option<f64>,
    /// The bins of equal size for each numeric column; three if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
}

/// Fits a network with the graph `dag`, whose nodes are the columns of `table`. Numbers are cut into bins.
pub fn fit_network(
    table: &Table,
    dag: &Dag,
    options: &FitOptions,
    monitor: Monitor<'_>,
) -> Result<(Model, Vec<Note>), LearnError> {
    if dag.node_count() != table.columns().len() {
        return Err(LearnError::KnowledgeOfAnotherTable);
    }
    let mut notes = Vec::new();
    let table = convert_for(Purpose::Model, with_bins(table.clone(), options.bins)?, &mut notes)?;
    notes.extend(gap_note(&table, GapTreatment::ExpectedCounts));
    let smoothing = options.ess.map_or(Smoothing::Guided, Smoothing::PerTable);
    Ok((fit_categories(&table, dag, smoothing, monitor)?, notes))
}

pub(crate) fn fit_categories(
    table: &Table,
    dag: &Dag,
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Model, LearnError> {
    monitor.report("fitting", 0, None)?;
    Ok(synod_infer::fit(table, dag, smoothing, monitor)?.into())
}

/// One DAG for a learned graph, and the table to fit it to. Fitting can take long, so it waits until it is
/// asked for.
#[derive(Clone, Debug)]
pub struct UnfittedNetwork {
    dag: Dag,
    /// With its numbers in bins.
    table: Table,
    changes: Vec<Note>,
}

impl UnfittedNetwork {
    /// `edges` has the most trusted first.
    pub(crate) fn new(edges: &[Edge], constraints: &Constraints, table: &Table) -> Self {
        let table = table.binned(USUAL_BINS).expect("quantiles are valid cuts");
        let (dag, changes) = fittable_dag(edges, constraints, &table);
        Self { dag, table, changes }
    }

    /// The DAG, whose nodes are the columns of the table.
    pub fn dag(&self) -> &Dag {
        &self.dag
    }

    /// Where the DAG differs from the learned graph, which need not have one.
    pub fn changes(&self) -> &[Note] {
        &self.changes
    }

    /// Estimates the probabilities.
    pub fn fit(&self, monitor: Monitor<'_>) -> Result<Model, LearnError> {
        fit_categories(&self.table, &self.dag, Smoothing::Guided, monitor)
    }
}

/// One DAG for `edges`, which has the most trusted first, and a note for every change.
pub fn choose_dag(edges: &[Edge], constraints: &Constraints, names: &[&str]) -> (Dag, Vec<Note>) {
    let (dag, repairs) = resolve(edges, constraints);
    let note = |(edge, repair)| Note::Repaired { edge: NamedEdge::new(edge, names), repair };
    (dag, repairs.into_iter().map(note).collect())
}

/// As [`choose_dag`], without the least trusted parents of a node whose table would be too large.
pub(crate) fn fittable_dag(
    edges: &[Edge],
    constraints: &Constraints,
    table: &Table,
) -> (Dag, Vec<Note>) {
    let names = table.names();
    let (mut dag, mut changes) = choose_dag(edges, constraints, &names);
    let state_count = |&node: &usize| match table.columns()[node].categories() {
        Ok((variable, _)) => variable.state_count() as f64,
        Err(_) => 1.0,
    };
    for &edge in edges.iter().rev() {
        let is_as_listed = dag.has_arc(edge.from, edge.to);
        let (parent, child) =
            if is_as_listed { (edge.from, edge.to) } else { (edge.to, edge.from) };
        let cells: f64 = dag.parents(child).iter().chain([&child]).map(state_count).product();
        let is_removable =
            dag.has_arc(parent, child) && !constraints.required().has_arc(parent, child);
        if cells > MOST_CELLS && is_removable {
            dag.remove_arc(parent, child);
            let edge = NamedEdge::new(edge, &names);
            changes.push(Note::TableTooLarge { edge, child: names[child].to_owned() });
        }
    }
    (dag, changes)
}
