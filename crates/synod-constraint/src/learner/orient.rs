//! From a skeleton to an essential graph.

use synod_graph::{Edge, Pdag};

use super::Learner;
use super::ranking::{Ranked, sort_by_strength};
use super::subsets::for_each_subset;
use crate::independence::Independence;

/// A graph with its directions, and the colliders and edges that had to be given up.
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
        let mut graph = skeleton.clone();
        let mut dropped = self.orient_by_constraints(&mut graph);
        let conflicts = self.orient_colliders(&mut graph);
        graph.apply_meek_rules();
        for edge in self.constraints.trim_parents(&mut self.strongest_first(&graph)) {
            graph.remove_edge(edge.from, edge.to);
            dropped.push(edge);
        }
        Oriented { graph, conflicts, dropped }
    }

    /// Directs each edge that the constraints allow one way only. Removes and returns those that
    /// would then close a cycle.
    fn orient_by_constraints(&mut self, graph: &mut Pdag) -> Vec<Edge> {
        let constraints = self.constraints;
        for (from, to) in constraints.required().arcs() {
            graph.set_arc(from, to);
        }
        let mut dropped = Vec::new();
        for edge in self.strongest_first(graph) {
            if edge.directed {
                continue;
            }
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
        dropped
    }

    /// Directs the colliders, the best supported first. Returns those that would close a cycle or
    /// give a node too many parents.
    fn orient_colliders(&mut self, graph: &mut Pdag) -> Vec<[usize; 3]> {
        let mut conflicts = Vec::new();
        for collider in self.colliders(graph) {
            let [a, middle, b] = collider.item;
            let new_parents = [a, b].iter().filter(|&&end| !graph.has_arc(end, middle)).count();
            if graph.parents(middle).len() + new_parents > self.constraints.max_parents()
                || graph.has_directed_path(middle, a)
                || graph.has_directed_path(middle, b)
            {
                conflicts.push(collider.item);
            } else {
                graph.set_arc(a, middle);
                graph.set_arc(b, middle);
            }
        }
        conflicts
    }

    /// The edges, ranked by the marginal dependence of their ends.
    fn strongest_first(&mut self, graph: &Pdag) -> Vec<Edge> {
        let mut ranked = Vec::new();
        for edge in graph.edges() {
            let ln_p = self.test.outcome(edge.from, edge.to, &[]).ln_p();
            ranked.push(Ranked { ln_p, item: edge });
        }
        sort_by_strength(&mut ranked);
        ranked.into_iter().map(|ranked| ranked.item).collect()
    }

    /// Each collider `[a, middle, b]`, ranked by how dependent its ends become given the middle.
    fn colliders(&mut self, graph: &Pdag) -> Vec<Ranked<[usize; 3]>> {
        let mut colliders = Vec::new();
        for triples in unshielded_triples(graph).chunk_by(|one, other| one.ends == other.ends) {
            let (a, b) = triples[0].ends;
            let Some(separator) = self.separating_set(graph, a, b) else { continue };
            for &Triple { middle, .. } in triples {
                if !separator.contains(&middle) {
                    let given = [&separator[..], &[middle]].concat();
                    let ln_p = self.test.outcome(a, b, &given).ln_p();
                    colliders.push(Ranked { ln_p, item: [a, middle, b] });
                }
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
        let largest_pool = pools[0].len().max(pools[1].len());
        for size in 0..=largest_pool.min(self.test.max_conditioning) {
            let mut best: Option<Ranked<Vec<usize>>> = None;
            for pool in &pools {
                for_each_subset(pool, size, |given| {
                    if !self.test.separates(a, b, given) {
                        return;
                    }
                    let ln_p = self.test.outcome(a, b, given).ln_p();
                    if best.as_ref().is_none_or(|best| ln_p > best.ln_p) {
                        best = Some(Ranked { ln_p, item: given.to_vec() });
                    }
                });
            }
            if let Some(best) = best {
                return Some(best.item);
            }
        }
        None
    }
}

/// Two nodes, the lower first, and a neighbour of both.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Triple {
    ends: (usize, usize),
    middle: usize,
}

/// The triples whose ends are not adjacent, sorted by their ends.
fn unshielded_triples(graph: &Pdag) -> Vec<Triple> {
    let mut triples = Vec::new();
    for middle in 0..graph.node_count() {
        for a in graph.neighbors(middle) {
            for b in graph.neighbors(middle) {
                if a < b && !graph.adjacent(a, b) {
                    triples.push(Triple { ends: (a, b), middle });
                }
            }
        }
    }
    triples.sort_unstable();
    triples
}
