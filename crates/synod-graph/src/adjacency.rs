//! Sorted neighbour lists, so that graphs of any size lend their neighbours as slices.

use std::collections::VecDeque;

/// For each node, an ascending list of other nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Adjacency(Vec<Vec<usize>>);

impl Adjacency {
    pub(crate) fn new(nodes: usize) -> Self {
        Self(vec![Vec::new(); nodes])
    }

    pub(crate) fn node_count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn of(&self, node: usize) -> &[usize] {
        &self.0[node]
    }

    pub(crate) fn contains(&self, node: usize, other: usize) -> bool {
        self.0[node].binary_search(&other).is_ok()
    }

    pub(crate) fn insert(&mut self, node: usize, other: usize) {
        if let Err(place) = self.0[node].binary_search(&other) {
            self.0[node].insert(place, other);
        }
    }

    pub(crate) fn remove(&mut self, node: usize, other: usize) {
        if let Ok(place) = self.0[node].binary_search(&other) {
            self.0[node].remove(place);
        }
    }

    /// Every node with each entry of its list, ascending.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(node, others)| others.iter().map(move |&other| (node, other)))
    }

    /// Marks `starts` and every node that the lists lead to from them.
    pub(crate) fn closure(&self, starts: &[usize]) -> Vec<bool> {
        let mut reached = vec![false; self.node_count()];
        let mut pending = starts.to_vec();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                pending.extend(self.of(node));
            }
        }
        reached
    }

    /// A shortest path, with both ends.
    pub(crate) fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        if from != to && self.of(from).is_empty() {
            return None;
        }
        let mut previous = vec![None; self.node_count()];
        let mut pending = VecDeque::from([from]);
        while let Some(node) = pending.pop_front() {
            if node == to {
                let mut path: Vec<_> =
                    std::iter::successors(Some(to), |&step| previous[step]).collect();
                path.reverse();
                return Some(path);
            }
            for &next in self.of(node) {
                if next != from && previous[next].is_none() {
                    previous[next] = Some(node);
                    pending.push_back(next);
                }
            }
        }
        None
    }
}
