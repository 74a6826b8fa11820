//! Markov equivalence: from a DAG to its class, and from a class to one of its DAGs.

use std::collections::BTreeSet;

use crate::{Constraints, Dag, Pdag};

/// Every way to direct the undirected edges makes a cycle or a new collider.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the edges cannot be directed without a cycle or a new collider")]
#[non_exhaustive]
pub struct NoExtension;

impl Dag {
    /// The graph that keeps an arc directed only if every equivalent DAG has it.
    pub fn essential_graph(&self) -> Pdag {
        self.pattern(|_, _| true)
    }

    /// The same over the equivalent DAGs without a forbidden arc. This DAG must be one of them.
    pub fn essential_graph_under(&self, constraints: &Constraints) -> Pdag {
        self.pattern(|from, to| constraints.allows(to, from))
    }

    /// Whether `to` has another parent that is not adjacent to `from`.
    pub(crate) fn is_in_collider(&self, from: usize, to: usize) -> bool {
        self.parents(to).iter().any(|&other| other != from && !self.adjacent(other, from))
    }

    fn pattern(&self, may_reverse: impl Fn(usize, usize) -> bool) -> Pdag {
        let mut graph = Pdag::from(self);
        for (from, to) in self.arcs() {
            if !self.is_in_collider(from, to) && may_reverse(from, to) {
                graph.set_undirected(from, to);
            }
        }
        graph.apply_meek_rules_if(|_, _, _| true);
        graph
    }
}

impl Pdag {
    /// Directs every edge that Meek's four rules compel, until none is left.
    ///
    /// Arcs found from data can contradict each other, so an edge that would close a cycle stays
    /// undirected.
    pub fn apply_meek_rules(&mut self) {
        self.apply_meek_rules_if(|graph, from, to| !graph.has_directed_path(to, from));
    }

    fn apply_meek_rules_if(&mut self, permitted: impl Fn(&Pdag, usize, usize) -> bool) {
        let mut pending: BTreeSet<_> =
            (0..self.node_count()).filter(|&node| !self.undirected(node).is_empty()).collect();
        while let Some(node) = pending.pop_first() {
            let mut candidates =
                self.undirected(node).iter().flat_map(|&other| [(node, other), (other, node)]);
            let found =
                candidates.find(|&(from, to)| self.compels(from, to) && permitted(self, from, to));
            drop(candidates);
            if let Some((from, to)) = found {
                self.set_arc(from, to);
                // Each rule that uses the new arc directs an edge at its tail, or at or next to its head.
                pending.insert(to);
                pending.extend(self.neighbors(to));
            }
        }
    }

    /// Whether a rule turns the undirected edge between `a` and `b` into `a -> b`.
    fn compels(&self, a: usize, b: usize) -> bool {
        let into_b = self.parents(b);
        let beside_a = || into_b.iter().copied().filter(|&c| self.has_undirected(a, c));
        let avoids_collider = || self.parents(a).iter().any(|&c| !self.adjacent(c, b));
        let avoids_cycle = || into_b.iter().any(|&c| self.has_arc(a, c));
        let under_collider =
            || beside_a().any(|c| beside_a().any(|d| c < d && !self.adjacent(c, d)));
        let under_chain = || {
            beside_a().any(|d| {
                self.parents(d).iter().any(|&c| self.adjacent(a, c) && !self.adjacent(c, b))
            })
        };
        avoids_collider() || avoids_cycle() || under_collider() || under_chain()
    }

    /// A DAG with these edges, these arcs and no new collider (Dor and Tarsi, 1992).
    pub fn extension(&self) -> Result<Dag, NoExtension> {
        let mut rest = self.clone();
        let mut dag = Dag::new(self.node_count());
        let mut pending: BTreeSet<_> = (0..self.node_count()).collect();
        let mut removed = 0;
        while let Some(node) = pending.pop_last() {
            if !rest.can_be_sink(node) {
                continue;
            }
            for other in rest.neighbors(node).collect::<Vec<_>>() {
                dag.link(other, node);
                rest.remove_edge(other, node);
                pending.insert(other);
            }
            removed += 1;
        }
        if removed == self.node_count() { Ok(dag) } else { Err(NoExtension) }
    }

    fn can_be_sink(&self, node: usize) -> bool {
        let shielded = |a: usize| self.neighbors(node).all(|b| a == b || self.adjacent(a, b));
        self.children(node).is_empty() && self.undirected(node).iter().all(|&other| shielded(other))
    }
}
