//! The moral graph, in which blocking paths is cutting nodes.

use petgraph::algo::astar;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::reach::{Arcs, arcs_of, downstream, upstream};

/// The moral graph of some nodes and their ancestors.
///
/// To keep its size linear, the members of a family are not joined pair by pair, but each to a hub. The hub
/// of a node's family has the number `nodes + node`.
pub(super) struct MoralGraph {
    nodes: usize,
    links: Arcs,
}

impl MoralGraph {
    pub(super) fn of_ancestors(arcs: &Arcs, of: &[usize]) -> Self {
        let nodes = arcs.node_count();
        let is_ancestor = upstream(arcs, of, |_| false);
        let parents =
            arcs.edge_references().map(|arc| (arc.source().index(), arc.target().index()));
        let children = (0..nodes).map(|node| (node, node));
        let mut links = Vec::new();
        for (member, child) in parents.chain(children).filter(|&(_, child)| is_ancestor[child]) {
            links.extend([(member, nodes + child), (nodes + child, member)]);
        }
        Self { nodes, links: arcs_of(2 * nodes, links) }
    }

    /// Marks what `starts` reach if the nodes that `is_cut` picks are reached but not passed.
    pub(super) fn reach(&self, starts: &[usize], is_cut: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut reached = downstream(&self.links, starts, |node| node < self.nodes && is_cut(node));
        reached.truncate(self.nodes);
        reached
    }

    /// A shortest path that passes no cut node, as a path of the original graph. Where it goes from one
    /// parent to another, their child is on it as a collider, even if that is cut.
    pub(super) fn path(
        &self,
        from: usize,
        to: usize,
        is_cut: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let is_passable = |node: usize| node >= self.nodes || !is_cut(node);
        let uncut = EdgeFiltered::from_fn(&self.links, |link| is_passable(link.source().index()));
        let (_, steps) =
            astar(&uncut, NodeIndex::new(from), |node| node.index() == to, |_| 1, |_| 0)?;
        let mut path: Vec<_> = steps.iter().map(|step| step.index() % self.nodes).collect();
        path.dedup();
        Some(path)
    }
}
