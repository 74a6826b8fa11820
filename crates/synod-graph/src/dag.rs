//! Directed acyclic graphs.

use crate::adjacency::Adjacency;

/// A directed acyclic graph. Methods panic on a node that is not below [`Dag::node_count`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dag {
    pub(crate) parents: Adjacency,
    pub(crate) children: Adjacency,
}

/// The directed cycle that an arc would have closed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the arcs form a cycle through nodes {0:?}")]
pub struct Cycle(Vec<usize>);

impl Cycle {
    /// The nodes in order; the last has an arc to the first.
    pub fn nodes(&self) -> &[usize] {
        &self.0
    }

    /// The cycle as `a -> b -> a`.
    pub fn describe(&self, names: &[impl AsRef<str>]) -> String {
        let closed_path = self.0.iter().chain(self.0.first());
        closed_path.map(|&node| names[node].as_ref()).collect::<Vec<_>>().join(" -> ")
    }
}

impl Dag {
    /// A graph without arcs.
    pub fn new(nodes: usize) -> Self {
        Self { parents: Adjacency::new(nodes), children: Adjacency::new(nodes) }
    }

    /// A graph with the given `(from, to)` arcs.
    pub fn from_arcs(
        nodes: usize,
        arcs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Cycle> {
        let mut dag = Self::new(nodes);
        for (from, to) in arcs {
            dag.link(from, to);
        }
        // One sort checks all arcs at once; the cycle is sought only if that fails.
        if dag.topological_order().len() == nodes {
            return Ok(dag);
        }
        let path = dag.arcs().find_map(|(from, to)| dag.children.path(to, from));
        Err(Cycle(path.expect("a graph that cannot be sorted has a cycle")))
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.parents.node_count()
    }

    /// The parents of `node`, ascending.
    pub fn parents(&self, node: usize) -> &[usize] {
        self.parents.of(node)
    }

    /// The children of `node`, ascending.
    pub fn children(&self, node: usize) -> &[usize] {
        self.children.of(node)
    }

    /// Whether the arc `from -> to` is present.
    pub fn has_arc(&self, from: usize, to: usize) -> bool {
        self.parents.contains(to, from)
    }

    /// Whether an arc joins the two, in either direction.
    pub fn adjacent(&self, a: usize, b: usize) -> bool {
        self.has_arc(a, b) || self.has_arc(b, a)
    }

    /// Every `(from, to)` arc, ascending.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.children.pairs()
    }

    /// Adds an arc, unless it would close a cycle.
    pub fn add_arc(&mut self, from: usize, to: usize) -> Result<(), Cycle> {
        if let Some(path) = self.children.path(to, from) {
            return Err(Cycle(path));
        }
        self.link(from, to);
        Ok(())
    }

    /// Removes an arc if it is present.
    pub fn remove_arc(&mut self, from: usize, to: usize) {
        self.parents.remove(to, from);
        self.children.remove(from, to);
    }

    /// The nodes with every parent before its children.
    pub fn topological_order(&self) -> Vec<usize> {
        let nodes = 0..self.node_count();
        let mut unplaced_parents: Vec<_> =
            nodes.clone().map(|node| self.parents(node).len()).collect();
        let mut order: Vec<_> = nodes.filter(|&node| unplaced_parents[node] == 0).collect();
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            for &child in self.children(node) {
                unplaced_parents[child] -= 1;
                if unplaced_parents[child] == 0 {
                    order.push(child);
                }
            }
            next += 1;
        }
        order
    }

    /// For each node, whether it is one of `nodes` or an ancestor of one.
    pub fn ancestral_set(&self, nodes: &[usize]) -> Vec<bool> {
        self.parents.closure(nodes)
    }

    /// Adds an arc that the caller knows to close no cycle.
    pub(crate) fn link(&mut self, from: usize, to: usize) {
        self.parents.insert(to, from);
        self.children.insert(from, to);
    }
}
