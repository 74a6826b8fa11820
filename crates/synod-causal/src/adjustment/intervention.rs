//! What an intervention in one DAG takes on trust.

use synod_graph::{Dag, Pdag};

use super::CausalGraph;
use super::completion::directions;
use super::reach::{arcs_of, downstream, upstream};

/// The edges of `graph` whose direction in `dag` is only a choice, and bears on what becomes of `targets` when
/// the nodes in `set` are set. Each is given once, from its lower end.
///
/// Among equivalent DAGs only the parents of the set nodes matter (Perković, 2020). Where `dag` is not one of
/// the DAGs of `graph`, any edge along the way may.
pub fn chosen_directions(
    graph: &Pdag,
    dag: &Dag,
    set: &[usize],
    targets: &[usize],
) -> Vec<(usize, usize)> {
    let causal = CausalGraph::new(graph, &[]);
    let mut chosen: Vec<_> =
        set.iter().flat_map(|&node| causal.ambiguous_edges(node, set, targets)).collect();

    let edges = causal.measured.edges();
    let ways = edges.iter().copied().flat_map(directions).chain(dag.arcs());
    let ways = arcs_of(dag.node_count(), ways.filter(|(_, to)| !set.contains(to)));
    let after_set = downstream(&ways, set, |_| false);
    let before_targets = upstream(&ways, targets, |_| false);
    let is_on_the_way = |node: usize| after_set[node] && before_targets[node];
    for edge in edges.iter().filter(|edge| is_on_the_way(edge.from) || is_on_the_way(edge.to)) {
        let is_repaired = if edge.directed {
            !dag.has_arc(edge.from, edge.to)
        } else {
            causal.is_loose[edge.from] || !dag.adjacent(edge.from, edge.to)
        };
        if is_repaired {
            chosen.push((edge.from, edge.to));
        }
    }

    let mut chosen: Vec<_> = chosen.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

/// Whether a latent variable with these `children` may bias a model of `dag` that was fitted without it, in
/// what it says of `targets` when the nodes in `set` are set.
///
/// It does so through a node that passes the effect on, if it is a cause of both that and one of its ancestors.
pub fn confounds(children: &[usize], dag: &Dag, set: &[usize], targets: &[usize]) -> bool {
    let cut = arcs_of(dag.node_count(), dag.arcs().filter(|(_, to)| !set.contains(to)));
    let after_set = downstream(&cut, set, |_| false);
    let before_targets = upstream(&cut, targets, |_| false);
    let passes_effect =
        |node: usize| after_set[node] && before_targets[node] && !set.contains(&node);
    children.iter().filter(|&&child| passes_effect(child)).any(|&child| {
        let is_ancestor = dag.ancestral_set(dag.parents(child));
        children.iter().any(|&other| is_ancestor[other])
    })
}
