//! The current graph of a chain, with an undo log for rejected moves.

use synod_graph::{Dag, SmallGraph};

use super::weights::{Weights, parent_key, toggle_sorted};

/// Up to the parents, or down to the children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }

    /// The arc between `node` and its neighbour in this direction.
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
    /// For each node, the exclusive or of its parents' keys.
    keys: Vec<u64>,
    /// For each node, the log weight of its family.
    ln_weights: Vec<f64>,
    arc_count: usize,
    /// The same arcs, in the form that a joint prior reads, if there is one.
    pub(super) small: Option<SmallGraph>,
    /// The undo log: the changes since the last commit.
    pending: Vec<Change>,
    /// A node has been reached in the current search if its mark is `search_number`.
    marks: Vec<u64>,
    search_number: u64,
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
            search_number: 0,
            frontier: Vec::new(),
        };
        for (from, to) in dag.arcs() {
            graph.toggle(from, to);
        }
        for node in 0..nodes {
            graph.update_weight(node, weights);
        }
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

    pub(super) fn neighbors(&self, node: usize, direction: Direction) -> &[usize] {
        if direction == Direction::Up { &self.parents[node] } else { &self.children[node] }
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
        weights.of_toggled(to, &self.parents[to], self.keys[to], &[from]) - self.ln_weights[to]
    }

    /// What replacing the first arc by the second would gain, cycles aside.
    #[inline]
    pub(super) fn replacement_gain(
        &self,
        (old_from, old_to): (usize, usize),
        (from, to): (usize, usize),
        weights: &mut Weights<'_, '_>,
    ) -> f64 {
        if old_to != to {
            return self.toggle_gain(old_from, old_to, weights)
                + self.toggle_gain(from, to, weights);
        }
        weights.of_toggled(to, &self.parents[to], self.keys[to], &[old_from, from])
            - self.ln_weights[to]
    }

    /// Adds the arc if it is absent, and removes it if it is present. The weight of `to` is then
    /// stale until `update_weight`.
    #[inline]
    pub(super) fn toggle(&mut self, from: usize, to: usize) {
        self.toggle_unlogged(from, to);
        self.pending.push(Change::Arc(from, to));
    }

    fn toggle_unlogged(&mut self, from: usize, to: usize) {
        let is_added = toggle_sorted(&mut self.parents[to], from);
        toggle_sorted(&mut self.children[from], to);
        self.arc_count = if is_added { self.arc_count + 1 } else { self.arc_count - 1 };
        self.keys[to] ^= parent_key(from);
        if let Some(small) = &mut self.small {
            small.toggle(from, to);
        }
    }

    /// Brings the weight of `node` up to date, and returns what it gained.
    #[inline]
    pub(super) fn update_weight(&mut self, node: usize, weights: &mut Weights<'_, '_>) -> f64 {
        let new = weights.of(node, &self.parents[node], self.keys[node]);
        let old = std::mem::replace(&mut self.ln_weights[node], new);
        self.pending.push(Change::Weight(node, old));
        new - old
    }

    /// A point among the pending changes, to go back to.
    pub(super) fn checkpoint(&self) -> usize {
        self.pending.len()
    }

    pub(super) fn has_pending_changes(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Undoes all pending changes.
    pub(super) fn roll_back(&mut self) {
        self.restore(0);
    }

    /// Undoes the changes since `checkpoint`.
    pub(super) fn restore(&mut self, checkpoint: usize) {
        while self.pending.len() > checkpoint {
            match self.pending.pop().expect("there are pending changes") {
                Change::Arc(from, to) => self.toggle_unlogged(from, to),
                Change::Weight(node, old) => self.ln_weights[node] = old,
            }
        }
    }

    pub(super) fn commit(&mut self) {
        self.pending.clear();
    }

    /// Marks the nodes that lie at least one step beyond those of the frontier. True, and stops
    /// early, if it reaches `goal`.
    fn mark_reachable(&mut self, direction: Direction, goal: Option<usize>) -> bool {
        self.search_number += 1;
        let lists = if direction == Direction::Up { &self.parents } else { &self.children };
        while let Some(node) = self.frontier.pop() {
            for &next in &lists[node] {
                if Some(next) == goal {
                    self.frontier.clear();
                    return true;
                }
                if std::mem::replace(&mut self.marks[next], self.search_number)
                    != self.search_number
                {
                    self.frontier.push(next);
                }
            }
        }
        false
    }

    /// Whether a directed path of one arc or more leads from `from` to `to`.
    pub(super) fn has_path(&mut self, from: usize, to: usize) -> bool {
        if self.children[from].is_empty() {
            return false;
        }
        self.frontier.push(to);
        self.mark_reachable(Direction::Up, Some(from))
    }

    /// Fills `found` with the parents or children of `node` whose arc is the only path between the
    /// two.
    pub(super) fn reversible_neighbors(
        &mut self,
        node: usize,
        direction: Direction,
        found: &mut Vec<usize>,
    ) {
        found.clear();
        found.extend_from_slice(self.neighbors(node, direction));
        if found.len() > 1 {
            self.frontier.extend_from_slice(found);
            self.mark_reachable(direction, None);
            found.retain(|&neighbor| self.marks[neighbor] != self.search_number);
        }
    }
}
