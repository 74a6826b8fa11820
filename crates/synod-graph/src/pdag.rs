//! Graphs with both arcs and undirected edges.

use crate::Dag;
use crate::adjacency::Adjacency;

/// A partly directed graph, with at most one edge between two nodes.
///
/// Its arcs are not checked for cycles, because an average over many graphs can have them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pdag {
    parents: Adjacency,
    children: Adjacency,
    undirected: Adjacency,
}

/// One edge of a [`Pdag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The tail of an arc, or one end of an undirected edge.
    pub from: usize,
    /// The other end.
    pub to: usize,
    /// Whether the edge is an arc.
    pub directed: bool,
}

impl Pdag {
    /// A graph without edges.
    pub fn new(nodes: usize) -> Self {
        let empty = Adjacency::new(nodes);
        Self { parents: empty.clone(), children: empty.clone(), undirected: empty }
    }

    /// A graph with the given edges. Of two between the same nodes, the later holds.
    pub fn from_edges(nodes: usize, edges: &[Edge]) -> Self {
        let mut graph = Self::new(nodes);
        for &Edge { from, to, directed } in edges {
            if directed { graph.set_arc(from, to) } else { graph.set_undirected(from, to) }
        }
        graph
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.parents.node_count()
    }

    /// The tails of the arcs into `node`, ascending.
    pub fn parents(&self, node: usize) -> &[usize] {
        self.parents.of(node)
    }

    /// The heads of the arcs out of `node`, ascending.
    pub fn children(&self, node: usize) -> &[usize] {
        self.children.of(node)
    }

    /// The nodes joined to `node` by an undirected edge, ascending.
    pub fn undirected(&self, node: usize) -> &[usize] {
        self.undirected.of(node)
    }

    /// The nodes joined to `node` by an edge of any kind.
    pub fn neighbors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.parents(node).iter().chain(self.children(node)).chain(self.undirected(node)).copied()
    }

    /// Whether the arc `from -> to` is present.
    pub fn has_arc(&self, from: usize, to: usize) -> bool {
        self.parents.contains(to, from)
    }

    /// Whether an undirected edge joins the two.
    pub fn has_undirected(&self, a: usize, b: usize) -> bool {
        self.undirected.contains(a, b)
    }

    /// Whether an edge of any kind joins the two.
    pub fn adjacent(&self, a: usize, b: usize) -> bool {
        self.has_arc(a, b) || self.has_arc(b, a) || self.has_undirected(a, b)
    }

    /// Whether arcs alone lead from `from` to `to`.
    pub fn has_directed_path(&self, from: usize, to: usize) -> bool {
        self.children.path(from, to).is_some()
    }

    /// Every edge once, ascending, an undirected one from its lower end.
    pub fn edges(&self) -> Vec<Edge> {
        let arcs = self.children.pairs().map(|(from, to)| Edge { from, to, directed: true });
        let undirected = self.undirected.pairs().filter(|(a, b)| a < b);
        let mut edges: Vec<_> =
            arcs.chain(undirected.map(|(from, to)| Edge { from, to, directed: false })).collect();
        edges.sort_unstable();
        edges
    }

    /// Joins two different nodes by an arc, in place of any edge they had.
    pub fn set_arc(&mut self, from: usize, to: usize) {
        self.remove_edge(from, to);
        self.parents.insert(to, from);
        self.children.insert(from, to);
    }

    /// Joins two different nodes by an undirected edge, in place of any edge they had.
    pub fn set_undirected(&mut self, a: usize, b: usize) {
        self.remove_edge(a, b);
        self.undirected.insert(a, b);
        self.undirected.insert(b, a);
    }

    /// Removes whatever edge joins two different nodes.
    pub fn remove_edge(&mut self, a: usize, b: usize) {
        assert_ne!(a, b, "an edge joins two different nodes");
        for lists in [&mut self.parents, &mut self.children, &mut self.undirected] {
            lists.remove(a, b);
            lists.remove(b, a);
        }
    }
}

impl From<&Dag> for Pdag {
    fn from(dag: &Dag) -> Self {
        Self {
            parents: dag.parents.clone(),
            children: dag.children.clone(),
            undirected: Adjacency::new(dag.node_count()),
        }
    }
}
