//! The graph that a chain stands on, with changes that can be taken back.

use synod_graph::{Dag, SmallGraph};

use super::weights::{Weights, parent_key};

/// Along the arcs, or against them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Up,
    Down,
}

impl Way {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }

    /// The arc between `node` and its neighbour this way.
    pub(super) fn arc(self, node: usize, neighbor: usize) -> (usize, usize) {
        if self == Self::Up { (neighbor, node) } else { (node, neighbor) }
    }
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Arc(usize, usize),
    /// A node's weight before it changed.
    Weight(usize, f64),
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    /// Ascending.
    parents: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
    /// For each node, the sum of its parents' keys.
    keys: Vec<u64>,
    /// For each node, the log weight of its family.
    ln_weights: Vec<f64>,
    arc_count: usize,
    /// The same arcs, if a prior judges whole graphs.
    pub(super) small: Option<SmallGraph>,
    pending: Vec<Change>,
    /// A node has been reached in the present search if its mark is `search`.
    marks: Vec<u64>,
    search: u64,
    frontier: Vec<usize>,
}

impl Graph {
    pub(super) fn new(dag: &Dag, weights: &mut Weights<'_, '_>, keeps_small: bool) -> Self {
        let nodes = dag.node_count();
        let mut graph = Self {
            parents: vec![Vec::new(); nodes],
            children: vec![Vec::new(); nodes],
            keys: vec![0; nodes],
            ln_weights: vec![0.0; nodes],
            arc_count: 0,
            small: keeps_small.then(|| SmallGraph::new(nodes)),
            pending: Vec::new(),
            marks: vec![0; nodes],
            search: 0,
            frontier: Vec::new(),
        };
        dag.arcs().for_each(|(from, to)| graph.toggle(from, to));
        (0..nodes).for_each(|node| _ = graph.reweigh(node, weights));
        graph.commit();
        graph
    }

    pub(super) fn node_count(&self) -> usize {
        self.parents.len()
    }

    pub(super) fn arc_count(&self) -> usize {
        self.arc_count
    }

    pub(super) fn parents(&self, node: usize) -> &[usize] {
        &self.parents[node]
    }

    pub(super) fn neighbors(&self, node: usize, way: Way) -> &[usize] {
        if way == Way::Up { &self.parents[node] } else { &self.children[node] }
    }

    #[inline]
    pub(super) fn has_arc(&self, from: usize, to: usize) -> bool {
        self.parents[to].contains(&from)
    }

    /// Whether the parents of `to` are `from` and its parents.
    pub(super) fn is_covered(&self, from: usize, to: usize) -> bool {
        self.keys[to] == self.keys[from] ^ parent_key(from)
    }

    pub(super) fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        let families = self.parents.iter().enumerate();
        families.flat_map(|(to, parents)| parents.iter().map(move |&from| (from, to)))
    }

    pub(super) fn key(&self, node: usize) -> u64 {
        self.keys[node]
    }

    pub(super) fn ln_weight(&self, node: usize) -> f64 {
        self.ln_weights[node]
    }

    pub(super) fn ln_total(&self) -> f64 {
        self.ln_weights.iter().sum()
    }

    /// What adding or removing the arc would gain, cycles aside.
    #[inline]
    pub(super) fn toggle_gain(&self, from: usize, to: usize, weights: &mut Weights<'_, '_>) -> f64 {
        weights.of_toggled(to, &self.parents[to], self.keys[to], from) - self.ln_weights[to]
    }

    /// Adds the arc if it is absent, and removes it if it is present. Its head must then be reweighed.
    #[inline]
    pub(super) fn toggle(&mut self, from: usize, to: usize) {
        self.flip(from, to);
        self.pending.push(Change::Arc(from, to));
    }

    fn flip(&mut self, from: usize, to: usize) {
        for (list, member) in [(&mut self.parents[to], from), (&mut self.children[from], to)] {
            match list.binary_search(&member) {
                Ok(place) => _ = list.remove(place),
                Err(place) => list.insert(place, member),
            }
        }
        self.arc_count =
            if self.has_arc(from, to) { self.arc_count + 1 } else { self.arc_count - 1 };
        self.keys[to] ^= parent_key(from);
        if let Some(small) = &mut self.small {
            small.toggle(from, to);
        }
    }

    /// Brings the weight of `node` up to date, and returns what it gained.
    #[inline]
    pub(super) fn reweigh(&mut self, node: usize, weights: &mut Weights<'_, '_>) -> f64 {
        let new = weights.of(node, &self.parents[node], self.keys[node]);
        let old = std::mem::replace(&mut self.ln_weights[node], new);
        self.pending.push(Change::Weight(node, old));
        new - old
    }

    /// A point among the pending changes, to go back to.
    pub(super) fn checkpoint(&self) -> usize {
        self.pending.len()
    }

    pub(super) fn restore(&mut self, checkpoint: usize) {
        while self.pending.len() > checkpoint {
            match self.pending.pop().expect("there are pending changes") {
                Change::Arc(from, to) => self.flip(from, to),
                Change::Weight(node, old) => self.ln_weights[node] = old,
            }
        }
    }

    pub(super) fn commit(&mut self) {
        self.pending.clear();
    }

    /// Marks the nodes that lie at least one step beyond those of the frontier. Stops at `goal`.
    fn spread(&mut self, way: Way, goal: Option<usize>) -> bool {
        self.search += 1;
        let lists = if way == Way::Up { &self.parents } else { &self.children };
        while let Some(node) = self.frontier.pop() {
            for &next in &lists[node] {
                if Some(next) == goal {
                    self.frontier.clear();
                    return true;
                }
                if std::mem::replace(&mut self.marks[next], self.search) != self.search {
                    self.frontier.push(next);
                }
            }
        }
        false
    }

    /// Whether a directed path of one arc or more leads from `from` to `to`.
    pub(super) fn has_path(&mut self, from: usize, to: usize) -> bool {
        !self.children[from].is_empty() && {
            self.frontier.push(to);
            self.spread(Way::Up, Some(from))
        }
    }

    /// Fills `found` with the parents or children of `node` whose arc is the only path between the two.
    pub(super) fn reversible(&mut self, node: usize, way: Way, found: &mut Vec<usize>) {
        found.clear();
        found.extend_from_slice(self.neighbors(node, way));
        if found.len() > 1 {
            self.frontier.extend_from_slice(found);
            self.spread(way, None);
            found.retain(|&neighbor| self.marks[neighbor] != self.search);
        }
    }
}
