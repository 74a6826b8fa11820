//! The graph around one variable.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_data::{Index, Monitor, Table};
use synod_graph::Edge;
use synod_words::Setting;

use crate::diagnose::{
    convergence_note, dependent_roots_note, diagnose, normality_note, treatment_note,
};
use crate::prepare::{convert_for, in_canonical_order, with_bins};
use crate::{
    Background, LearnError, NamedEdge, NeighborMethod, Note, Purpose, TestName, TestingOptions,
};

/// Whose neighbours to find, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NeighborsOptions {
    /// The variable.
    pub variable: String,
    /// The method.
    #[serde(default)]
    pub method: NeighborMethod,
    /// 1 for its neighbours, 2 for theirs as well, and so on.
    #[serde(default = "usual_depth")]
    pub depth: usize,
    /// The tests.
    #[serde(flatten)]
    pub testing: TestingOptions,
    /// Cuts each numeric column into this many bins of equal size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
}

fn usual_depth() -> usize {
    1
}

impl NeighborsOptions {
    /// The direct neighbours of `variable`, by HPC.
    pub fn new(variable: impl Into<String>) -> Self {
        Self {
            variable: variable.into(),
            method: NeighborMethod::default(),
            depth: usual_depth(),
            testing: TestingOptions::default(),
            bins: None,
        }
    }
}

/// The graph around one variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighborhood {
    /// The options, with their defaults filled in.
    pub settings: NeighborsOptions,
    /// Every variable reached, nearest first, with the number of steps to it.
    pub distance: IndexMap<String, usize>,
    /// The edges. They have a direction only where the user's knowledge leaves just one.
    pub edges: Vec<NamedEdge>,
    /// What the user should know.
    pub notes: Vec<Note>,
}

/// Finds what one column depends on directly, without learning the whole graph.
pub fn find_neighbors(
    table: &Table,
    options: &NeighborsOptions,
    background: &Background,
    monitor: Monitor<'_>,
) -> Result<Neighborhood, LearnError> {
    if options.depth == 0 {
        return Err(LearnError::out_of_range(Setting::Depth, 0, "1 or more"));
    }
    background.check_columns(table)?;
    let table = with_bins(table.clone(), options.bins)?;
    let testing = options.testing.resolve(TestName::usual_for(&table))?;
    let mut notes = Vec::new();
    let table = in_canonical_order(convert_for(Purpose::Test(testing.name), table, &mut notes)?);
    notes.extend(diagnose(&table));
    notes.extend(normality_note(&table, None, Some(testing.name)));
    notes.extend(treatment_note(&table, None, Some(testing.name)));
    notes.extend(dependent_roots_note(&table, &background.roots)?);
    let index = Index::new(&table);
    notes.extend(convergence_note(&index, None, Some(testing.name)));
    let mut learner = testing.learner(&index, &background.constraints)?;

    // A breadth-first search, whose queue is the part of `distance` that is not yet searched.
    let mut distance = IndexMap::from([(table.position(&options.variable)?, 0)]);
    let mut searched = 0;
    let mut joined = BTreeSet::new();
    let mut edges = Vec::new();
    while let Some((&node, &steps)) = distance.get_index(searched)
        && steps < options.depth
    {
        monitor.report("finding neighbours", searched, None)?;
        for neighbor in learner.neighbors(options.method.local_method(), node) {
            distance.entry(neighbor).or_insert(steps + 1);
            if joined.insert((node.min(neighbor), node.max(neighbor))) {
                edges.push(edge_as_known(node, neighbor, background));
            }
        }
        searched += 1;
    }
    if learner.met_bound() {
        notes.push(testing.limit_note(None));
    }

    let names = table.names();
    Ok(Neighborhood {
        settings: NeighborsOptions { testing: testing.settings(), ..options.clone() },
        distance: distance.iter().map(|(&node, &steps)| (names[node].to_owned(), steps)).collect(),
        edges: edges.into_iter().map(|edge| NamedEdge::new(edge, &names)).collect(),
        notes,
    })
}

/// The edge from `node` to its `neighbor`, directed only if the user's knowledge settles which way.
fn edge_as_known(node: usize, neighbor: usize, background: &Background) -> Edge {
    let is_settled = |from, to| {
        !background.constraints.allows(to, from) || background.orientations.contains(&(from, to))
    };
    let (from, to) = if is_settled(neighbor, node) { (neighbor, node) } else { (node, neighbor) };
    Edge { from, to, directed: is_settled(from, to) }
}
