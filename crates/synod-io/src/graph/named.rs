//! A graph with names, as every format gives and takes it.

use synod_data::Variable;
use synod_graph::{Dag, Edge};
use synod_infer::{GraphRecord, Network};

/// The bytes of a file, and notes on what its format cannot hold.
pub(super) type Encoded = (Vec<u8>, Vec<String>);

/// A graph whose nodes have names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedGraph {
    /// The name of each node.
    pub names: Vec<String>,
    /// The edges, the most confident first. They may form cycles.
    pub edges: Vec<Edge>,
    /// The confidence of each edge, as far as the file gives them.
    pub confidences: Vec<Option<f64>>,
    /// False for an edge list, which cannot mention a node without edges.
    pub lists_all_nodes: bool,
    /// The variables with their states, if the graph came from a model; otherwise empty.
    pub variables: Vec<Variable>,
    /// The names of those variables whose numbers that model keeps beside their bins.
    pub numbers: Vec<String>,
    /// The graph that a model was made from, if it records one. `edges` is then the model's DAG.
    pub record: Option<GraphRecord>,
    /// The unmeasured variables that the file has, each with its children.
    pub latent: Vec<(String, Vec<usize>)>,
    /// Whether the file shows that the graph was learned from data.
    pub is_learned: bool,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
    /// The line of each edge, as far as the file has them.
    pub(super) lines: Vec<Option<usize>>,
}

impl From<&Network> for NamedGraph {
    fn from(network: &Network) -> Self {
        let names = network.variables().iter().map(|variable| variable.name().to_owned()).collect();
        let edges =
            network.dag().arcs().map(|(from, to)| Edge { from, to, directed: true }).collect();
        Self { names, edges, variables: network.variables().to_vec(), ..Self::empty() }
    }
}

impl NamedGraph {
    pub(super) fn empty() -> Self {
        Self {
            names: Vec::new(),
            edges: Vec::new(),
            confidences: Vec::new(),
            lists_all_nodes: true,
            variables: Vec::new(),
            numbers: Vec::new(),
            record: None,
            latent: Vec::new(),
            is_learned: false,
            notes: Vec::new(),
            lines: Vec::new(),
        }
    }

    /// Whether the edges have confidences, by which a cycle can be resolved.
    pub fn is_ranked(&self) -> bool {
        self.confidences.iter().any(Option::is_some)
    }

    /// The edges as they were learned or given, each with any confidence. A model's DAG directs them all, so
    /// its record is the better source.
    #[doc(hidden)]
    pub fn stated_edges(&self) -> Vec<(Edge, Option<f64>)> {
        match &self.record {
            Some(record) => record.edges.clone(),
            None => self.edges_with_confidence().collect(),
        }
    }

    /// The stated edges for a program that refuses cycles, and a note on each arc that was reversed.
    pub(super) fn edges_without_cycles(&self) -> (Vec<Edge>, Vec<String>) {
        let mut stated = self.stated_edges();
        // The least confident arc of a cycle comes last, and so is the one that closes it.
        let confidence = |(_, share): &(Edge, Option<f64>)| share.unwrap_or(f64::INFINITY);
        stated.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
        let mut dag = Dag::new(self.names.len());
        let mut edges = Vec::new();
        let mut notes = Vec::new();
        for (mut edge, _) in stated {
            let Edge { from, to, directed } = edge;
            if directed && dag.add_arc(from, to).is_err() {
                let (a, b) = (&self.names[from], &self.names[to]);
                notes.push(format!("{a} -> {b} closes a cycle, and was reversed"));
                // A path leads that way already, so the reversed arc closes no cycle now or later.
                edge = Edge { from: to, to: from, directed };
            }
            edges.push(edge);
        }
        (edges, notes)
    }

    pub(super) fn edges_with_confidence(&self) -> impl Iterator<Item = (Edge, Option<f64>)> {
        let confidence = |index: usize| self.confidences.get(index).copied().flatten();
        self.edges.iter().enumerate().map(move |(index, &edge)| (edge, confidence(index)))
    }

    pub(super) fn has_undirected_edge(&self) -> bool {
        self.edges.iter().any(|edge| !edge.directed)
    }
}
