//! `synod compare`: how a graph differs from a reference.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, row};
use synod_data::natural_order;
use synod_graph::{Comparison, Edge, Pdag};
use synod_io::NamedGraph;
use synod_learn::NamedEdge;
use synod_words::listed;

/// A graph against a reference.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompareResult {
    /// The structural Hamming distance: the pairs on which the essential graphs differ.
    pub shd: usize,
    /// The same between the graphs with the directions that they have, those from the user's knowledge
    /// included. It counts the edges under `turned`, `extra` and `missing`, which are as given too.
    pub shd_as_given: usize,
    /// The share of the graph's edges that the reference has, direction aside.
    pub precision: f64,
    /// The share of the reference's edges that the graph has.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
    /// The number of pairs that both join.
    pub shared: usize,
    /// Edges of the graph that the reference directs otherwise, or that only one of them directs.
    pub turned: Vec<NamedEdge>,
    /// Each of those as the reference has it.
    #[serde(skip)]
    turned_in_reference: Vec<NamedEdge>,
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
    let share_no_name = names.len() == graph.names.len() + reference.names.len();
    if share_no_name && !graph.names.is_empty() && !reference.names.is_empty() {
        return Err(Error::request(format!(
            "the graphs have no variable in common: one has {}, the other {}; make the names agree",
            listed(&graph.names),
            listed(&reference.names)
        )));
    }
    let mut notes = graph.notes.clone();
    notes.extend(reference.notes.iter().filter(|note| !graph.notes.contains(note)).cloned());
    let first = Aligned::new(graph, "the first graph", &names, &mut notes);
    let second = Aligned::new(reference, "the second graph", &names, &mut notes);
    let comparison = Comparison::new(&first.as_given, &second.as_given);
    Ok(CompareResult {
        shd: Comparison::new(&first.essential, &second.essential).distance(),
        shd_as_given: comparison.distance(),
        precision: comparison.precision(),
        recall: comparison.recall(),
        f1: comparison.f1(),
        shared: comparison.shared,
        turned: first.named(&comparison.turned, &names),
        turned_in_reference: second.named(&comparison.turned, &names),
        extra: first.named(&comparison.extra, &names),
        missing: second.named(&comparison.missing, &names),
        notes,
    })
}

/// One of the two graphs, on the variables of both.
struct Aligned {
    /// Each edge as it was written, by its lower and higher end.
    edges: BTreeMap<(usize, usize), Edge>,
    as_given: Pdag,
    essential: Pdag,
}

impl Aligned {
    fn new(graph: &NamedGraph, title: &str, names: &[&str], notes: &mut Vec<String>) -> Self {
        let is_absent =
            |name: &&&str| graph.lists_all_nodes && graph.names.iter().all(|known| known != **name);
        let absent: Vec<_> = names.iter().filter(is_absent).collect();
        if !absent.is_empty() {
            notes.push(format!(
                "{title} lacks {}, which counts there as having no edges",
                listed(absent)
            ));
        }
        let among_all = |node: usize| {
            names.partition_point(|name| natural_order(name, &graph.names[node]).is_lt())
        };
        let renumbered =
            |edge: &Edge| Edge { from: among_all(edge.from), to: among_all(edge.to), ..*edge };
        let edges: Vec<_> = graph.edges.iter().map(renumbered).collect();
        let as_given = Pdag::from_edges(names.len(), &edges);
        let essential = match as_given.extension() {
            Ok(dag) => dag.essential_graph(),
            Err(_) => {
                notes.push(format!(
                    "no DAG matches {title}, so its directions were compared as they stand"
                ));
                as_given.clone()
            }
        };
        Self { edges: edges.iter().map(|edge| (ends(edge), *edge)).collect(), as_given, essential }
    }

    /// This graph's own edge between the ends of each of `pairs`.
    fn named(&self, pairs: &[Edge], names: &[&str]) -> Vec<NamedEdge> {
        pairs.iter().map(|pair| NamedEdge::new(self.edges[&ends(pair)], names)).collect()
    }
}

fn ends(edge: &Edge) -> (usize, usize) {
    (edge.from.min(edge.to), edge.from.max(edge.to))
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
        writeln!(f, "Between the graphs as given it is {}.", self.shd_as_given)?;
        let mut rows = Vec::new();
        rows.extend(self.extra.iter().map(|edge| row![edge, "only in the first"]));
        rows.extend(self.missing.iter().map(|edge| row![edge, "only in the second"]));
        for (edge, other) in self.turned.iter().zip(&self.turned_in_reference) {
            let difference = match (edge.directed, other.directed) {
                (true, true) => "reversed in the second".to_owned(),
                (true, false) => "undirected in the second".to_owned(),
                (false, _) => format!("directed in the second: {other}"),
            };
            rows.push(row![edge, difference]);
        }
        Grid::new(["edge", "difference"], rows).write_after_a_line(f)
    }
}

impl CommandResult for CompareResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
