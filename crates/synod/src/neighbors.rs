//! `synod neighbors`: the graph around one variable.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_data::{Index, Monitor};
use synod_io::{Sheet, Study};
use synod_report::{Graph, Link, Node, Role};

use crate::diagnose::{dependent_roots_note, diagnose, gaussian_note};
use crate::gaps::{convergence_note, treatment_note};
use crate::output::{Grid, counted, row};
use crate::prepare::{in_canonical_order, with_bins};
use crate::structure::NamedEdge;
use crate::{Choice, Error, NeighborMethod, TestingOptions, VERSION};

/// Whose neighbours to find, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NeighborsOptions {
    /// The variable.
    pub variable: String,
    /// The method.
    pub method: NeighborMethod,
    /// 1 for its neighbours, 2 for theirs as well, and so on.
    pub depth: usize,
    /// The tests.
    #[serde(flatten)]
    pub testing: TestingOptions,
    /// Cuts each numeric column into this many bins of equal size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
}

impl NeighborsOptions {
    /// The direct neighbours of `variable`, by HPC.
    pub fn new(variable: impl Into<String>) -> Self {
        Self {
            variable: variable.into(),
            method: NeighborMethod::default(),
            depth: 1,
            testing: TestingOptions::default(),
            bins: None,
        }
    }
}

/// A local graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NeighborsResult {
    /// The version of Synod.
    pub version: String,
    /// The options, with their defaults filled in.
    pub settings: NeighborsOptions,
    /// The parents and children of the variable.
    pub neighbors: Vec<String>,
    /// Every variable reached, nearest first.
    pub variables: Vec<String>,
    /// The number of steps to each.
    pub distance: IndexMap<String, usize>,
    /// The edges, each from the variable whose search found it. They have a direction only where the
    /// study leaves just one.
    pub edges: Vec<NamedEdge>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Finds what one column depends on directly, without learning the whole graph.
pub fn neighbors(
    sheet: &Sheet,
    study: &Study,
    options: &NeighborsOptions,
    monitor: Monitor<'_>,
) -> Result<NeighborsResult, Error> {
    if options.depth == 0 {
        return Err(Error::request("--depth is 0; give 1 or more"));
    }
    let reading = sheet.table_with(study, &[&options.variable], &[])?;
    let (table, mut notes) = (with_bins(reading.table, options.bins)?, reading.notes);
    let testing = options.testing.resolve(&table)?;
    let table = in_canonical_order(testing.name.adapt(table, &mut notes)?);
    notes.extend(diagnose(&table));
    notes.extend(gaussian_note(&table, None, Some(testing.name)));
    notes.extend(treatment_note(&table, None, Some(testing.name)));
    notes.extend(dependent_roots_note(&table, study)?);
    let (index, constraints, names) =
        (Index::new(&table), study.constraints(&table, None)?, table.names());
    notes.extend(convergence_note(&index, None, Some(testing.name)));
    let orientations = study.orientations(&table, &constraints)?;
    let mut learner = testing.learner(&index, &constraints)?;

    let target = table.position(&options.variable)?;
    let (mut distance, mut joined, mut edges) =
        (IndexMap::from([(target, 0)]), BTreeSet::new(), Vec::new());
    for searched in 0.. {
        let Some((&node, &steps)) =
            distance.get_index(searched).filter(|&(_, &steps)| steps < options.depth)
        else {
            break;
        };
        monitor.report("finding neighbours", searched, None)?;
        for other in learner.neighbors(options.method.local(), node) {
            distance.entry(other).or_insert(steps + 1);
            if joined.insert((node.min(other), node.max(other))) {
                let is_settled =
                    |from, to| !constraints.allows(to, from) || orientations.contains(&(from, to));
                let (from, to) =
                    if is_settled(other, node) { (other, node) } else { (node, other) };
                edges.push(NamedEdge::new(
                    synod_graph::Edge { from, to, directed: is_settled(from, to) },
                    &names,
                ));
            }
        }
    }
    notes.extend(learner.met_bound().then(|| testing.bound_note()));
    let distance: IndexMap<_, _> =
        distance.into_iter().map(|(node, steps)| (names[node].to_owned(), steps)).collect();
    Ok(NeighborsResult {
        version: VERSION.to_owned(),
        settings: NeighborsOptions { testing: testing.settings(), ..options.clone() },
        neighbors: distance
            .iter()
            .filter(|&(_, &steps)| steps == 1)
            .map(|(name, _)| name.clone())
            .collect(),
        variables: distance.keys().cloned().collect(),
        distance,
        edges,
        notes,
    })
}

impl NeighborsResult {
    /// Draws the local graph as SVG.
    pub fn draw(&self) -> String {
        let mut nodes: Vec<_> = self.variables.iter().map(Node::new).collect();
        nodes.iter_mut().take(1).for_each(|node| node.role = Role::Target);
        let place = |name| {
            self.distance.get_index_of(name).expect("edges join variables that were reached")
        };
        Graph {
            nodes,
            links: self
                .edges
                .iter()
                .map(|edge| Link::new(place(&edge.from), place(&edge.to), edge.directed))
                .collect(),
        }
        .draw()
        .svg()
    }
}

impl fmt::Display for NeighborsResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NeighborsOptions { variable, method, depth, .. } = &self.settings;
        let colon = if self.neighbors.is_empty() { "" } else { ": " };
        writeln!(
            f,
            "{} finds {} of {variable}{colon}{}",
            method.name(),
            counted(self.neighbors.len(), "neighbour"),
            self.neighbors.join(", ")
        )?;
        if *depth > 1 && !self.edges.is_empty() {
            let steps =
                |edge: &NamedEdge| self.distance[&edge.from].min(self.distance[&edge.to]) + 1;
            write!(
                f,
                "\n{}",
                Grid::new(["edge", "depth"], self.edges.iter().map(|edge| row![edge, steps(edge)]))
            )?;
        }
        Ok(())
    }
}
