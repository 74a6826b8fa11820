//! Gathering the nodes and edges that a file lists.

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use synod_files::{ReadError, Source};
use synod_graph::Edge;

use super::named::NamedGraph;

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
}

pub(super) struct GraphBuilder<'a> {
    source: &'a Source,
    names: IndexSet<String>,
    /// Each edge by its lower and its higher node.
    edges: IndexMap<(usize, usize), RankedEdge>,
}

impl<'a> GraphBuilder<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, names: IndexSet::new(), edges: IndexMap::new() }
    }

    /// Returns whether the node is new.
    pub(super) fn add_node(&mut self, name: String) -> bool {
        self.names.insert(name)
    }

    /// A pair that is listed both ways is undirected, as in bnlearn's lists of arcs.
    pub(super) fn add_edge(
        &mut self,
        listed: ListedEdge,
        line: Option<usize>,
    ) -> Result<(), ReadError> {
        let ListedEdge { from, to, directed, confidence } = listed;
        if from == to || from.is_empty() || to.is_empty() {
            let message =
                format!("`{from} -> {to}` is not an edge; it needs two different variables");
            return Err(self.source.error(line, message));
        }
        let (from, _) = self.names.insert_full(from);
        let (to, _) = self.names.insert_full(to);
        let edge = Edge { from, to, directed };
        let pair = (from.min(to), from.max(to));
        let first_listed = self.edges.entry(pair).or_insert(RankedEdge { edge, confidence });
        if first_listed.edge != edge {
            first_listed.edge.directed = false;
        }
        Ok(())
    }

    pub(super) fn finish(self, lists_all_nodes: bool) -> NamedGraph {
        let mut edges: Vec<_> = self.edges.into_values().collect();
        // An edge without a confidence counts as certain.
        let confidence = |ranked: &RankedEdge| ranked.confidence.unwrap_or(f64::INFINITY);
        edges.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
        NamedGraph {
            names: self.names.into_iter().collect(),
            edges: edges.iter().map(|ranked| ranked.edge).collect(),
            confidences: edges.iter().map(|ranked| ranked.confidence).collect(),
            lists_all_nodes,
            variables: Vec::new(),
            numbers: Vec::new(),
            record: None,
            latent: Vec::new(),
            is_learned: false,
        }
    }
}
