//! `synod compare`: how a graph differs from a reference.

use std::fmt;

use serde::Serialize;
use synod_data::natural_order;
use synod_graph::{Comparison, Dag, Edge, Pdag};
use synod_io::NamedGraph;

use crate::output::{Grid, listed, row};
use crate::{Error, NamedEdge};

/// A graph against a reference.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompareResult {
    /// The structural Hamming distance: the pairs on which the essential graphs differ.
    pub shd: usize,
    /// The share of the graph's edges that the reference has, direction aside.
    pub precision: f64,
    /// The share of the reference's edges that the graph has.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
    /// The number of pairs that both join.
    pub shared: usize,
    /// Edges of the graph that the reference directs otherwise.
    pub turned: Vec<NamedEdge>,
    /// Edges that only the graph has.
    pub extra: Vec<NamedEdge>,
    /// Edges that only the reference has.
    pub missing: Vec<NamedEdge>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Compares `graph` with `reference`, matching variables by name.
pub fn compare(graph: &NamedGraph, reference: &NamedGraph) -> Result<CompareResult, Error> {
    let mut names: Vec<_> =
        graph.names.iter().chain(&reference.names).map(String::as_str).collect();
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    if names.len() == graph.names.len() + reference.names.len()
        && !graph.names.is_empty()
        && !reference.names.is_empty()
    {
        let [first, second] =
            [graph, reference].map(|graph| listed(graph.names.iter().map(String::as_str)));
        return Err(Error::request(format!(
            "the graphs have no variable in common: one has {first}, the other {second}; make the names agree"
        )));
    }
    let mut notes = Vec::new();
    let [found, truth] =
        [(graph, "the first graph"), (reference, "the second graph")].map(|(graph, title)| {
            let absent: Vec<_> = names
                .iter()
                .copied()
                .filter(|&name| graph.lists_all_nodes && graph.names.iter().all(|own| own != name))
                .collect();
            if !absent.is_empty() {
                notes.push(format!(
                    "{title} lacks {}, which counts there as having no edges",
                    listed(absent)
                ));
            }
            let node = |own: usize| {
                names.partition_point(|name| natural_order(name, &graph.names[own]).is_lt())
            };
            let edges: Vec<_> = graph
                .edges
                .iter()
                .map(|edge| Edge { from: node(edge.from), to: node(edge.to), ..*edge })
                .collect();
            let as_given = Pdag::from_edges(names.len(), &edges);
            as_given.extension().as_ref().map(Dag::essential_graph).unwrap_or_else(|_| {
                notes.push(format!(
                    "no DAG matches {title}, so its directions were compared as they stand"
                ));
                as_given
            })
        });
    let comparison = Comparison::new(&found, &truth);
    let name = |edges: &[Edge]| edges.iter().map(|&edge| NamedEdge::new(edge, &names)).collect();
    Ok(CompareResult {
        shd: comparison.distance(),
        precision: comparison.precision(),
        recall: comparison.recall(),
        f1: comparison.f1(),
        shared: comparison.shared,
        turned: name(&comparison.turned),
        extra: name(&comparison.extra),
        missing: name(&comparison.missing),
        notes,
    })
}

impl fmt::Display for CompareResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Against the second graph, direction aside: precision {:.3}, recall {:.3}, F1 {:.3}.",
            self.precision, self.recall, self.f1
        )?;
        writeln!(
            f,
            "The structural Hamming distance between the essential graphs is {}.",
            self.shd
        )?;
        let kinds = [
            (&self.extra, "only in the first"),
            (&self.missing, "only in the second"),
            (&self.turned, "directed otherwise in the second"),
        ];
        let rows = kinds
            .into_iter()
            .flat_map(|(edges, kind)| edges.iter().map(move |edge| row![edge, kind]));
        if self.shd > 0 {
            write!(f, "\n{}", Grid::new(["edge", "difference"], rows))
        } else {
            Ok(())
        }
    }
}
