//! Gathering the nodes and edges that a file lists.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use synod_files::{ReadError, Source};
use synod_graph::Edge;

use super::latent::project;
use super::named::NamedGraph;

/// As many as a table has columns.
pub(super) const MAX_NODES: usize = 20_000;
pub(super) const MAX_EDGES: usize = 1_000_000;

/// An edge as a file lists it.
#[derive(Deserialize)]
pub(super) struct ListedEdge {
    pub(super) from: String,
    pub(super) to: String,
    pub(super) directed: bool,
    pub(super) confidence: Option<f64>,
}

struct RankedEdge {
    edge: Edge,
    confidence: Option<f64>,
    line: Option<usize>,
}

pub(super) struct GraphBuilder<'a> {
    source: &'a Source,
    names: IndexSet<String>,
    /// Each edge by its lower and its higher node.
    edges: IndexMap<(usize, usize), RankedEdge>,
    latent: BTreeSet<usize>,
    /// The lower and the higher node of each bidirected edge.
    bidirected: BTreeSet<(usize, usize)>,
}

fn pair(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

impl<'a> GraphBuilder<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self {
            source,
            names: IndexSet::new(),
            edges: IndexMap::new(),
            latent: BTreeSet::new(),
            bidirected: BTreeSet::new(),
        }
    }

    /// Returns whether the node is new.
    pub(super) fn add_node(&mut self, name: String) -> bool {
        self.names.insert(name)
    }

    /// The node of this name, which is added if it is new.
    pub(super) fn node(&mut self, name: &str, line: Option<usize>) -> Result<usize, ReadError> {
        if name.is_empty() {
            return Err(self.source.error(line, "a variable has no name; give it one"));
        }
        let (node, _) = self.names.insert_full(name.to_owned());
        if node >= MAX_NODES {
            let message =
                format!("there are more variables than the limit of {MAX_NODES}; keep fewer");
            return Err(self.source.error(line, message));
        }
        Ok(node)
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(name)
    }

    pub(super) fn name(&self, node: usize) -> &str {
        &self.names[node]
    }

    pub(super) fn mark_latent(&mut self, node: usize) {
        self.latent.insert(node);
    }

    /// A pair that is listed both ways is undirected, as in bnlearn's lists of arcs.
    pub(super) fn add_edge(
        &mut self,
        listed: ListedEdge,
        line: Option<usize>,
    ) -> Result<(), ReadError> {
        let ListedEdge { from, to, directed, confidence } = listed;
        self.check_ends(&from, &to, line)?;
        let (from, _) = self.names.insert_full(from);
        let (to, _) = self.names.insert_full(to);
        self.insert(RankedEdge { edge: Edge { from, to, directed }, confidence, line })
    }

    /// An arc of a format that has a mark for undirected edges, so that two opposed arcs are a cycle.
    pub(super) fn add_arrow(
        &mut self,
        from: usize,
        to: usize,
        line: Option<usize>,
    ) -> Result<(), ReadError> {
        let opposed = Edge { from: to, to: from, directed: true };
        if self.edges.get(&pair(from, to)).is_some_and(|known| known.edge == opposed) {
            let (a, b) = (self.name(from), self.name(to));
            let message = format!("the arcs form the cycle {a} -> {b} -> {a}; remove one of them");
            return Err(self.source.error(line, message));
        }
        self.add_between(Edge { from, to, directed: true }, line)
    }

    pub(super) fn add_undirected(
        &mut self,
        from: usize,
        to: usize,
        line: Option<usize>,
    ) -> Result<(), ReadError> {
        self.add_between(Edge { from, to, directed: false }, line)
    }

    /// As [`Self::add_edge`], for nodes that are known.
    pub(super) fn add_between(&mut self, edge: Edge, line: Option<usize>) -> Result<(), ReadError> {
        self.check_ends(self.name(edge.from), self.name(edge.to), line)?;
        self.insert(RankedEdge { edge, confidence: None, line })
    }

    pub(super) fn add_bidirected(
        &mut self,
        a: usize,
        b: usize,
        line: Option<usize>,
    ) -> Result<(), ReadError> {
        self.check_ends(self.name(a), self.name(b), line)?;
        self.bidirected.insert(pair(a, b));
        self.check_size(line)
    }

    pub(super) fn set_confidence(&mut self, a: usize, b: usize, confidence: f64) {
        if let Some(ranked) = self.edges.get_mut(&pair(a, b)) {
            ranked.confidence = Some(confidence);
        }
    }

    /// The error for an edge of a partial ancestral graph, which has this `mark`.
    pub(super) fn circle_error(
        &self,
        a: usize,
        mark: &str,
        b: usize,
        line: Option<usize>,
    ) -> ReadError {
        let message = format!(
            "`{} {mark} {}` has a circle, as in a PAG, which cannot be read; make it a directed, \
             undirected or bidirected edge",
            self.name(a),
            self.name(b)
        );
        self.source.error(line, message)
    }

    fn check_ends(&self, from: &str, to: &str, line: Option<usize>) -> Result<(), ReadError> {
        if from == to || from.is_empty() || to.is_empty() {
            let message =
                format!("`{from} -> {to}` is not an edge; it needs two different variables");
            return Err(self.source.error(line, message));
        }
        Ok(())
    }

    fn insert(&mut self, ranked: RankedEdge) -> Result<(), ReadError> {
        let RankedEdge { edge, line, .. } = ranked;
        let first_listed = self.edges.entry(pair(edge.from, edge.to)).or_insert(ranked);
        if first_listed.edge != edge {
            first_listed.edge.directed = false;
        }
        self.check_size(line)
    }

    fn check_size(&self, line: Option<usize>) -> Result<(), ReadError> {
        if self.edges.len() + self.bidirected.len() > MAX_EDGES {
            let message = format!("there are more edges than the limit of {MAX_EDGES}; keep fewer");
            return Err(self.source.error(line, message));
        }
        Ok(())
    }

    pub(super) fn finish(self, lists_all_nodes: bool) -> Result<NamedGraph, ReadError> {
        let mut edges: Vec<_> = self.edges.into_values().collect();
        // An edge without a confidence counts as certain.
        let confidence = |ranked: &RankedEdge| ranked.confidence.unwrap_or(f64::INFINITY);
        edges.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
        let graph = NamedGraph {
            names: self.names.into_iter().collect(),
            edges: edges.iter().map(|ranked| ranked.edge).collect(),
            confidences: edges.iter().map(|ranked| ranked.confidence).collect(),
            lines: edges.iter().map(|ranked| ranked.line).collect(),
            lists_all_nodes,
            ..NamedGraph::empty()
        };
        if self.latent.is_empty() && self.bidirected.is_empty() {
            return Ok(graph);
        }
        project(&graph, &self.latent, &self.bidirected)
            .map_err(|message| self.source.error(None, message))
    }
}
