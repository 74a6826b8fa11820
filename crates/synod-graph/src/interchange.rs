//! To and from petgraph, for its general algorithms.

use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use crate::{Cycle, Dag};

/// Each node's weight is its number.
impl From<&Dag> for DiGraph<usize, ()> {
    fn from(dag: &Dag) -> Self {
        let mut graph = DiGraph::new();
        let nodes: Vec<_> = (0..dag.node_count()).map(|node| graph.add_node(node)).collect();
        graph.extend_with_edges(dag.arcs().map(|(from, to)| (nodes[from], nodes[to])));
        graph
    }
}

/// Nodes keep their indices; weights are dropped.
impl<N, E> TryFrom<&DiGraph<N, E>> for Dag {
    type Error = Cycle;

    fn try_from(graph: &DiGraph<N, E>) -> Result<Self, Cycle> {
        let arcs = graph.edge_references().map(|arc| (arc.source().index(), arc.target().index()));
        Dag::from_arcs(graph.node_count(), arcs)
    }
}
