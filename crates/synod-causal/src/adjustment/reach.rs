//! Reachability in petgraph's graphs, by node number.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, IntoNeighbors, Reversed, Visitable};

/// Arcs between numbered nodes. They may form cycles.
pub(super) type Arcs = DiGraph<(), ()>;

pub(super) fn arcs_of(nodes: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Arcs {
    let mut arcs = Arcs::with_capacity(nodes, nodes);
    for _ in 0..nodes {
        arcs.add_node(());
    }
    for (from, to) in pairs {
        arcs.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    }
    arcs
}

/// Marks `starts` and all that the arcs lead to. A node where the search `stops` is marked, but not left.
pub(super) fn downstream(
    arcs: &Arcs,
    starts: &[usize],
    stops: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let passable = EdgeFiltered::from_fn(arcs, |arc| !stops(arc.source().index()));
    search(&passable, arcs.node_count(), starts)
}

/// As [`downstream`], against the arcs.
pub(super) fn upstream(arcs: &Arcs, starts: &[usize], stops: impl Fn(usize) -> bool) -> Vec<bool> {
    let passable = EdgeFiltered::from_fn(Reversed(arcs), |arc| !stops(arc.source().index()));
    search(&passable, arcs.node_count(), starts)
}

fn search<G>(graph: G, nodes: usize, starts: &[usize]) -> Vec<bool>
where
    G: IntoNeighbors<NodeId = NodeIndex> + Visitable,
{
    let mut reached = vec![false; nodes];
    let mut dfs = Dfs::empty(graph);
    dfs.stack.extend(starts.iter().map(|&start| NodeIndex::new(start)));
    while let Some(node) = dfs.next(graph) {
        reached[node.index()] = true;
    }
    reached
}

/// The nodes that are marked, ascending.
pub(super) fn marked(marks: &[bool]) -> Vec<usize> {
    (0..marks.len()).filter(|&node| marks[node]).collect()
}

/// A mark for each of `count` nodes, set for the `members`.
pub(super) fn marks_of(count: usize, members: &[usize]) -> Vec<bool> {
    let mut marks = vec![false; count];
    for &member in members {
        marks[member] = true;
    }
    marks
}
