//! From a skeleton to an essential graph.

use synod_graph::{Edge, Pdag};

use super::judge::any_subset;
use super::{Learner, sort_by_strength};
use crate::Independence;

/// A graph with its directions, and what had to give way for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Oriented {
    /// The graph. It meets the constraints, and its arcs form no cycle.
    pub graph: Pdag,
    /// Each collider `[a, middle, b]` that lost to the constraints or to a better supported one.
    pub conflicts: Vec<[usize; 3]>,
    /// Edges that were removed because no direction met the constraints.
    pub dropped: Vec<Edge>,
}

impl<T: Independence> Learner<'_, T> {
    /// Directs the edges of `skeleton` by the constraints, then by colliders, then by Meek's rules.
    pub fn orient(&mut self, skeleton: &Pdag) -> Oriented {
        let constraints = self.constraints;
        let mut graph = skeleton.clone();
        constraints.required().arcs().for_each(|(from, to)| graph.set_arc(from, to));
        let mut dropped = Vec::new();
        for edge in self.strongest_first(&graph).into_iter().filter(|edge| !edge.directed) {
            let (from, to) = if constraints.allows(edge.from, edge.to) {
                (edge.from, edge.to)
            } else {
                (edge.to, edge.from)
            };
            if constraints.allows(to, from) {
                continue;
            }
            if graph.has_directed_path(to, from) {
                graph.remove_edge(from, to);
                dropped.push(edge);
            } else {
                graph.set_arc(from, to);
            }
        }

        let mut conflicts = Vec::new();
        for (_, collider @ [a, middle, b]) in self.colliders(&graph) {
            let parents = graph.parents(middle).len()
                + [a, b].iter().filter(|&&end| !graph.has_arc(end, middle)).count();
            if parents > constraints.max_parents()
                || [a, b].iter().any(|&end| graph.has_directed_path(middle, end))
            {
                conflicts.push(collider);
            } else {
                graph.set_arc(a, middle);
                graph.set_arc(b, middle);
            }
        }
        graph.apply_meek_rules();

        for edge in constraints.trim_parents(&mut self.strongest_first(&graph)) {
            graph.remove_edge(edge.from, edge.to);
            dropped.push(edge);
        }
        Oriented { graph, conflicts, dropped }
    }

    fn strongest_first(&mut self, graph: &Pdag) -> Vec<Edge> {
        let mut ranked: Vec<_> = graph
            .edges()
            .into_iter()
            .map(|edge| (self.judge.outcome(edge.from, edge.to, &[]).ln_p(), edge))
            .collect();
        sort_by_strength(&mut ranked);
        ranked.into_iter().map(|(_, edge)| edge).collect()
    }

    /// The colliders, ranked by how dependent their ends become once the middle is given.
    fn colliders(&mut self, graph: &Pdag) -> Vec<(f64, [usize; 3])> {
        let mut triples = Vec::new();
        for middle in 0..graph.node_count() {
            for a in graph.neighbors(middle) {
                triples.extend(
                    graph
                        .neighbors(middle)
                        .filter(|&b| a < b && !graph.adjacent(a, b))
                        .map(|b| (a, b, middle)),
                );
            }
        }
        triples.sort_unstable();
        let mut colliders = Vec::new();
        for around in triples.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
            let (a, b, _) = around[0];
            let Some(separator) = self.separating_set(graph, a, b) else { continue };
            for &(_, _, middle) in
                around.iter().filter(|(_, _, middle)| !separator.contains(middle))
            {
                colliders.push((
                    self.judge.outcome(a, b, &[&separator[..], &[middle]].concat()).ln_p(),
                    [a, middle, b],
                ));
            }
        }
        sort_by_strength(&mut colliders);
        colliders
    }

    /// Of the smallest separating sets among either variable's neighbours, the one with the highest p.
    ///
    /// Unlike the set that happened to remove the edge, this does not depend on the order of the search.
    fn separating_set(&mut self, graph: &Pdag, a: usize, b: usize) -> Option<Vec<usize>> {
        let pools: [Vec<_>; 2] = [a, b].map(|end| graph.neighbors(end).collect());
        (0..=pools[0].len().max(pools[1].len()).min(self.judge.max_conditioning)).find_map(|size| {
            let mut best: Option<(f64, Vec<usize>)> = None;
            for pool in &pools {
                any_subset(pool, size..=size, &[], |given| {
                    let ln_p = self
                        .judge
                        .separates(a, b, given)
                        .then(|| self.judge.outcome(a, b, given).ln_p());
                    if let Some(ln_p) =
                        ln_p.filter(|&ln_p| best.as_ref().is_none_or(|best| ln_p > best.0))
                    {
                        best = Some((ln_p, given.to_vec()));
                    }
                    false
                });
            }
            best.map(|(_, separator)| separator)
        })
    }
}
