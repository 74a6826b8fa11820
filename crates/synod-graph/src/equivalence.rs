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
        self.undirect_reversible(|_, _| true)
    }

    /// The same over the equivalent DAGs without a forbidden arc. This DAG must be one of them.
    pub fn essential_graph_under(&self, constraints: &Constraints) -> Pdag {
        self.undirect_reversible(|from, to| constraints.allows(to, from))
    }

    /// Whether `to` has another parent that is not adjacent to `from`.
    pub(crate) fn is_in_collider(&self, from: usize, to: usize) -> bool {
        self.parents(to).iter().any(|&other| other != from && !self.adjacent(other, from))
    }

    /// Undirects each arc that is in no collider and `may_reverse`, then applies Meek's rules.
    fn undirect_reversible(&self, may_reverse: impl Fn(usize, usize) -> bool) -> Pdag {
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
            if let Some((from, to)) = self.compelled_arc_at(node, &permitted) {
                self.set_arc(from, to);
                // Each rule that uses the new arc directs an edge at its tail, or at or next to its
                // head.
                pending.insert(to);
                pending.extend(self.neighbors(to));
            }
        }
    }

    /// The first permitted arc that a rule makes of an undirected edge at `node`.
    fn compelled_arc_at(
        &self,
        node: usize,
        permitted: impl Fn(&Pdag, usize, usize) -> bool,
    ) -> Option<(usize, usize)> {
        let mut arcs =
            self.undirected(node).iter().flat_map(|&other| [(node, other), (other, node)]);
        arcs.find(|&(from, to)| self.compels(from, to) && permitted(self, from, to))
    }

    /// Whether one of Meek's rules turns the undirected edge `a - b` into `a -> b`.
    fn compels(&self, a: usize, b: usize) -> bool {
        // Each `c` with `a - c -> b`.
        let between = || self.parents(b).iter().copied().filter(|&c| self.has_undirected(a, c));
        // `c -> a`, and `c` is not adjacent to `b`.
        let rule_1 = || self.parents(a).iter().any(|&c| !self.adjacent(c, b));
        // `a -> c -> b`.
        let rule_2 = || self.parents(b).iter().any(|&c| self.has_arc(a, c));
        // `a - c -> b` and `a - d -> b`, and `c` is not adjacent to `d`.
        let rule_3 = || between().any(|c| between().any(|d| c < d && !self.adjacent(c, d)));
        // `a - d -> b` and `c -> d`, and `c` is adjacent to `a` but not to `b`.
        let rule_4 = || {
            let mut grandparents = between().flat_map(|d| self.parents(d));
            grandparents.any(|&c| self.adjacent(a, c) && !self.adjacent(c, b))
        };
        rule_1() || rule_2() || rule_3() || rule_4()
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

    /// Whether all edges at `node` can point into it without making a new collider.
    fn can_be_sink(&self, node: usize) -> bool {
        let shielded = |a: usize| self.neighbors(node).all(|b| a == b || self.adjacent(a, b));
        self.children(node).is_empty() && self.undirected(node).iter().all(|&other| shielded(other))
    }
}
