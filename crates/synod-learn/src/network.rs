//! From a graph to a model.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_data::{Monitor, Table, USUAL_BINS};
use synod_graph::{Constraints, Dag, Edge, resolve};
use synod_infer::{FitError, GraphRecord, Model, Smoothing};
use synod_mixed::{Design, fit_model};

use crate::diagnose::gap_note;
use crate::prepare::with_bins;
use crate::relations::higher_of_two;
use crate::{Background, GapTreatment, LearnError, NamedEdge, Note};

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
    /// Cuts each numeric column into this many bins of equal size. By default the model keeps the numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
}

/// Fits a network with the graph `dag`, whose nodes are the columns of `table`.
pub fn fit_network(
    table: &Table,
    dag: &Dag,
    options: &FitOptions,
    monitor: Monitor<'_>,
) -> Result<(Model, Vec<Note>), LearnError> {
    if dag.node_count() != table.columns().len() {
        return Err(LearnError::KnowledgeOfAnotherTable);
    }
    fit_network_to(&with_bins(table.clone(), options.bins)?, None, dag, options, monitor)
}

/// As [`fit_network`], with the numbers as they are. The discrete view gets the bins of `binned`, if given.
pub fn fit_network_to(
    table: &Table,
    binned: Option<&Table>,
    dag: &Dag,
    options: &FitOptions,
    monitor: Monitor<'_>,
) -> Result<(Model, Vec<Note>), LearnError> {
    let notes = Vec::from_iter(gap_note(table, GapTreatment::ExpectedCounts));
    let smoothing = options.ess.map_or(Smoothing::Guided, Smoothing::PerTable);
    let mut design = Design::new(dag);
    design.binned = binned;
    Ok((fit_model(table, design, smoothing, monitor)?, notes))
}

/// One DAG for a learned graph, and the table to fit it to. Fitting can take long, so it waits until it is
/// asked for.
#[derive(Clone, Debug)]
pub struct UnfittedNetwork {
    dag: Dag,
    table: Table,
    constraints: Constraints,
    record: GraphRecord,
    seed: u64,
    changes: Vec<Note>,
}

impl UnfittedNetwork {
    /// `edges` has the most trusted first, and `confidence` gives the confidence of each that has one.
    pub(crate) fn new(
        edges: &[Edge],
        confidence: impl Fn(&Edge) -> Option<f64>,
        background: &Background,
        table: &Table,
        seed: u64,
    ) -> Self {
        let constraints = background.constraints.clone();
        let (dag, changes) = fittable_dag(edges, &constraints, table);
        let mut edges = edges.to_vec();
        list_as_in(&dag, &mut edges);
        let record =
            background.record(edges.iter().map(|edge| (*edge, confidence(edge))).collect());
        Self { dag, table: table.clone(), constraints, record, seed, changes }
    }

    pub(crate) fn design(&self) -> Design<'_> {
        learned_design(&self.dag, &self.constraints, self.seed)
    }

    /// The DAG, whose nodes are the columns of the table.
    pub fn dag(&self) -> &Dag {
        &self.dag
    }

    /// The state that signs take as the higher, for every variable with two.
    #[doc(hidden)]
    pub fn higher_of_two(&self) -> IndexMap<String, String> {
        higher_of_two(&self.table)
    }

    /// Where the DAG differs from the learned graph, which need not have one.
    pub fn changes(&self) -> &[Note] {
        &self.changes
    }

    /// Fits a regression or a table for each variable, and the discrete view.
    pub fn fit(&self, monitor: Monitor<'_>) -> Result<Model, LearnError> {
        let model = fit_model(&self.table, self.design(), Smoothing::Guided, monitor)?;
        Ok(model.with_graph_record(self.record.clone()).map_err(FitError::from)?)
    }
}

/// A learned graph lacks the edges that were too weak to report, so its model may add weak arcs.
pub(crate) fn learned_design<'a>(
    dag: &'a Dag,
    constraints: &'a Constraints,
    seed: u64,
) -> Design<'a> {
    let mut design = Design::new(dag);
    design.weak_arcs_within = Some(constraints);
    design.seed = seed;
    design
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
        Err(_) => USUAL_BINS as f64,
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

/// Lists each undirected edge in the direction that `dag` gives it.
pub(crate) fn list_as_in(dag: &Dag, edges: &mut [Edge]) {
    for edge in edges {
        if !edge.directed && dag.has_arc(edge.to, edge.from) {
            std::mem::swap(&mut edge.from, &mut edge.to);
        }
    }
}
