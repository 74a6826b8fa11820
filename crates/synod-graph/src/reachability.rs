//! The transitive closure of a DAG.

use crate::Dag;
use crate::bit_matrix::BitMatrix;

/// Answers "is there a directed path?" in constant time, for the inner loops of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reachability {
    nodes: usize,
    descendants: BitMatrix,
}

impl Reachability {
    /// The paths of `dag`.
    pub fn of(dag: &Dag) -> Self {
        let mut descendants = BitMatrix::new(dag.node_count());
        for node in dag.topological_order().into_iter().rev() {
            descendants.set(node, node);
            for &child in dag.children(node) {
                descendants.merge_row(node, child);
            }
        }
        Self { nodes: dag.node_count(), descendants }
    }

    /// Whether a directed path leads from `from` to `to`. Every node reaches itself.
    #[inline]
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        self.descendants.get(from, to)
    }

    /// Adds the paths that a new arc opens. After a removal, start again from [`Reachability::of`].
    pub fn add_arc(&mut self, from: usize, to: usize) {
        for node in 0..self.nodes {
            if self.reaches(node, from) && !self.reaches(node, to) {
                self.descendants.merge_row(node, to);
            }
        }
    }
}
