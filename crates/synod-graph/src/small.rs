//! Graphs of up to 128 nodes as bit sets, for Markov chains that make millions of moves.

use crate::Dag;

/// Some nodes of a [`SmallGraph`], one bit each.
pub type NodeSet = u128;

/// The nodes of `set`, ascending.
#[inline]
pub fn members(mut set: NodeSet) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let node = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(node)
    })
}

/// The set of `nodes`.
pub fn node_set(nodes: impl IntoIterator<Item = usize>) -> NodeSet {
    nodes.into_iter().fold(0, |set, node| set | 1 << node)
}

/// A directed graph on few nodes. It may hold cycles, so that a move can be judged before it is
/// checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SmallGraph {
    parents: Vec<NodeSet>,
    children: Vec<NodeSet>,
    parent_counts: Vec<u8>,
    child_counts: Vec<u8>,
}

impl SmallGraph {
    /// The most nodes.
    pub const MAX_NODES: usize = NodeSet::BITS as usize;

    /// A graph without arcs. Panics past [`SmallGraph::MAX_NODES`].
    pub fn new(nodes: usize) -> Self {
        assert!(nodes <= Self::MAX_NODES, "a set has one bit for each node");
        Self {
            parents: vec![0; nodes],
            children: vec![0; nodes],
            parent_counts: vec![0; nodes],
            child_counts: vec![0; nodes],
        }
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.parents.len()
    }

    /// The parents of `node`.
    #[inline]
    pub fn parents(&self, node: usize) -> NodeSet {
        self.parents[node]
    }

    /// The children of `node`.
    #[inline]
    pub fn children(&self, node: usize) -> NodeSet {
        self.children[node]
    }

    /// How many parents each node has.
    #[inline]
    pub fn parent_counts(&self) -> &[u8] {
        &self.parent_counts
    }

    /// How many children each node has.
    #[inline]
    pub fn child_counts(&self) -> &[u8] {
        &self.child_counts
    }

    /// The number of arcs.
    #[inline]
    pub fn arc_count(&self) -> usize {
        self.parent_counts.iter().map(|&count| usize::from(count)).sum()
    }

    /// Whether the arc `from -> to` is present.
    #[inline]
    pub fn has_arc(&self, from: usize, to: usize) -> bool {
        self.parents[to] >> from & 1 == 1
    }

    /// Every `(from, to)` arc, ascending.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.children
            .iter()
            .enumerate()
            .flat_map(|(from, &children)| members(children).map(move |to| (from, to)))
    }

    /// Adds the arc if it is absent, and removes it if it is present.
    #[inline]
    pub fn toggle(&mut self, from: usize, to: usize) {
        let change = if self.has_arc(from, to) { -1 } else { 1 };
        self.parents[to] ^= 1 << from;
        self.children[from] ^= 1 << to;
        self.parent_counts[to] = self.parent_counts[to].wrapping_add_signed(change);
        self.child_counts[from] = self.child_counts[from].wrapping_add_signed(change);
    }

    /// Replaces the parents of `node`.
    #[inline]
    pub fn set_parents(&mut self, node: usize, parents: NodeSet) {
        for from in members(self.parents[node] ^ parents) {
            self.toggle(from, node);
        }
    }

    /// Puts each of two nodes in the other's place.
    pub fn swap_nodes(&mut self, a: usize, b: usize) {
        let both: NodeSet = 1 << a | 1 << b;
        // Only the neighbours of exactly one of the two see a change.
        let changed_children = self.children[a] ^ self.children[b];
        let changed_parents = self.parents[a] ^ self.parents[b];
        for child in members(changed_children) {
            self.parents[child] ^= both;
        }
        for parent in members(changed_parents) {
            self.children[parent] ^= both;
        }
        self.parents.swap(a, b);
        self.children.swap(a, b);
        self.parent_counts.swap(a, b);
        self.child_counts.swap(a, b);
    }

    /// `nodes` and all that directed paths lead to from them.
    #[inline]
    pub fn descendants(&self, nodes: NodeSet) -> NodeSet {
        closure(&self.children, nodes, 0)
    }

    /// `nodes` and all from which directed paths lead to them.
    #[inline]
    pub fn ancestors(&self, nodes: NodeSet) -> NodeSet {
        closure(&self.parents, nodes, 0)
    }

    /// Whether a directed path leads from `from` to `to`. Every node reaches itself.
    #[inline]
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        let goal = self.parents[to] | 1 << to;
        closure(&self.children, 1 << from, goal) & goal != 0
    }

    /// Whether `given` blocks every path between `a` and `b`. The three sets must be disjoint.
    pub fn d_separated(&self, a: NodeSet, b: NodeSet, given: NodeSet) -> bool {
        // The nodes that the Bayes ball has reached from a child, and from a parent.
        let (mut up, mut down) = (a, 0);
        // Those that it reached in the last step.
        let (mut new_up, mut new_down) = (a, 0);
        while new_up | new_down != 0 && (up | down) & b == 0 {
            let going_up = (new_up & !given) | (new_down & given);
            let going_down = (new_up | new_down) & !given;
            new_up = neighbors_of(&self.parents, going_up) & !up;
            new_down = neighbors_of(&self.children, going_down) & !down;
            up |= new_up;
            down |= new_down;
        }
        (up | down) & b == 0
    }

    /// The same graph as a [`Dag`]. Panics on a cycle.
    pub fn to_dag(&self) -> Dag {
        Dag::from_arcs(self.node_count(), self.arcs()).expect("the graph has no cycle")
    }
}

impl From<&Dag> for SmallGraph {
    fn from(dag: &Dag) -> Self {
        let mut graph = Self::new(dag.node_count());
        for (from, to) in dag.arcs() {
            graph.toggle(from, to);
        }
        graph
    }
}

/// The union of the `lists` of `nodes`.
#[inline]
fn neighbors_of(lists: &[NodeSet], nodes: NodeSet) -> NodeSet {
    members(nodes).fold(0, |all, node| all | lists[node])
}

/// `start` and all that `lists` lead to from it. Stops early once it meets a node of `goal`.
#[inline]
fn closure(lists: &[NodeSet], start: NodeSet, goal: NodeSet) -> NodeSet {
    let (mut reached, mut newest) = (start, start);
    while newest != 0 && reached & goal == 0 {
        newest = neighbors_of(lists, newest) & !reached;
        reached |= newest;
    }
    reached
}
