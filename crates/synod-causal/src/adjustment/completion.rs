//! The directions that follow from those in a graph, even if no DAG matches all of it.

use petgraph::algo::kosaraju_scc;
use synod_graph::{Edge, Pdag};

use super::reach::arcs_of;

/// A graph after Meek's rules.
///
/// The rules assume that the edges can be directed without a cycle or a new collider. Where they cannot,
/// what the rules give depends on their order, so that part of the graph is left as it is.
#[derive(Clone, Debug)]
pub struct Completion {
    /// The graph, with the directions that follow.
    pub graph: Pdag,
    /// For each node, whether it is in a part that no DAG matches.
    pub in_conflict: Vec<bool>,
    /// The other parts, as one of their DAGs directs the undirected edges.
    pub(super) example: Pdag,
}

impl Completion {
    /// Completes each part of `graph` that some DAG matches.
    pub fn of(graph: &Pdag) -> Self {
        let mut completion = Self {
            graph: graph.clone(),
            in_conflict: vec![false; graph.node_count()],
            example: graph.clone(),
        };
        // How one strongly connected part is directed has no bearing on another.
        let ways = graph.edges().into_iter().flat_map(directions);
        for part in strong_components(graph.node_count(), ways) {
            completion.complete_part(graph, &part);
        }
        completion
    }

    fn complete_part(&mut self, graph: &Pdag, part: &[usize]) {
        let (mut local, nodes) = with_parents(graph, part);
        let Ok(example) = local.extension() else {
            for &node in part {
                self.in_conflict[node] = true;
            }
            return;
        };
        for (from, to) in example.arcs() {
            self.example.set_arc(nodes[from], nodes[to]);
        }
        local.apply_meek_rules();
        for arc in local.edges().into_iter().filter(|edge| edge.directed) {
            self.graph.set_arc(nodes[arc.from], nodes[arc.to]);
        }
    }
}

/// The `(from, to)` arcs of `graph` that lie on a directed cycle, ascending.
pub fn arcs_on_cycles(graph: &Pdag) -> Vec<(usize, usize)> {
    let directed = graph.edges().into_iter().filter(|edge| edge.directed);
    let mut arcs: Vec<_> = directed.map(|arc| (arc.from, arc.to)).collect();
    let mut component_of = vec![None; graph.node_count()];
    for (number, members) in strong_components(graph.node_count(), arcs.clone()).iter().enumerate()
    {
        for &node in members {
            component_of[node] = Some(number);
        }
    }
    arcs.retain(|&(from, to)| {
        component_of[from].is_some() && component_of[from] == component_of[to]
    });
    arcs
}

/// The one or two `(from, to)` arcs that an edge may stand for.
pub(super) fn directions(edge: Edge) -> impl Iterator<Item = (usize, usize)> {
    let reverse = (!edge.directed).then_some((edge.to, edge.from));
    [(edge.from, edge.to)].into_iter().chain(reverse)
}

/// The strongly connected components that have more than one node.
pub(super) fn strong_components(
    nodes: usize,
    arcs: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let components = kosaraju_scc(&arcs_of(nodes, arcs));
    let large = components.into_iter().filter(|members| members.len() > 1);
    large.map(|members| members.iter().map(|node| node.index()).collect()).collect()
}

/// The edges within `part` and the arcs into it, on nodes numbered anew, and the old number of each.
fn with_parents(graph: &Pdag, part: &[usize]) -> (Pdag, Vec<usize>) {
    let mut nodes = part.to_vec();
    nodes.extend(part.iter().flat_map(|&node| graph.parents(node)));
    nodes.sort_unstable();
    nodes.dedup();
    let renumbered = |node: usize| nodes.partition_point(|&other| other < node);

    let mut local = Pdag::new(nodes.len());
    for &node in part {
        for &parent in graph.parents(node) {
            local.set_arc(renumbered(parent), renumbered(node));
        }
        for &neighbor in graph.undirected(node) {
            local.set_undirected(renumbered(neighbor), renumbered(node));
        }
    }
    (local, nodes)
}
