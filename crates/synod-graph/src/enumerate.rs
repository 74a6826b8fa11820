//! Visiting every DAG on a few nodes.

use crate::{Dag, SmallGraph};

impl SmallGraph {
    /// The most nodes for which visiting every DAG is quick: 3,781,503 against over a billion on
    /// seven.
    pub const MAX_ENUMERATED: usize = 6;

    /// Calls `visit` once with each DAG on `nodes` nodes.
    pub fn for_each_dag(nodes: usize, mut visit: impl FnMut(&SmallGraph)) {
        let pairs: Vec<_> = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
        visit_completions(&mut Self::new(nodes), &pairs, &mut visit);
    }
}

impl Dag {
    /// Calls `visit` once with each DAG on `nodes` nodes. There are 29,281 on five.
    pub fn for_each(nodes: usize, mut visit: impl FnMut(&Dag)) {
        SmallGraph::for_each_dag(nodes, |graph| visit(&graph.to_dag()));
    }
}

/// Tries no arc and each direction for every one of `pairs`, and visits the acyclic results.
fn visit_completions(
    graph: &mut SmallGraph,
    pairs: &[(usize, usize)],
    visit: &mut impl FnMut(&SmallGraph),
) {
    let Some((&(a, b), rest)) = pairs.split_first() else { return visit(graph) };
    visit_completions(graph, rest, visit);
    for (from, to) in [(a, b), (b, a)] {
        if !graph.reaches(to, from) {
            graph.toggle(from, to);
            visit_completions(graph, rest, visit);
            graph.toggle(from, to);
        }
    }
}
