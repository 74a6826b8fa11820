//! Which parents each variable has, and which more it may have.

use std::borrow::Cow;

use synod_data::{Table, USUAL_BINS};
use synod_graph::{Constraints, Dag};
use synod_infer::ModelError;

/// What to fit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Design<'a> {
    /// The graph, whose nodes are the columns of the table.
    pub dag: &'a Dag,
    /// If given, a regression may also lean on any earlier variable that these constraints allow as a parent.
    /// An edge that is too weak to report can still help to predict. Such slopes are shrunk hard.
    pub weak_arcs_within: Option<&'a Constraints>,
    /// The same table with its numbers in the bins of the discrete view. By default each gets three of equal size.
    pub binned: Option<&'a Table>,
    /// The seed of the draws that stand in for missing values.
    pub seed: u64,
}

impl<'a> Design<'a> {
    /// Exactly this graph.
    pub fn new(dag: &'a Dag) -> Self {
        Self { dag, weak_arcs_within: None, binned: None, seed: 1 }
    }

    pub(crate) fn in_bins(&self, table: &Table) -> Result<Cow<'a, Table>, ModelError> {
        Ok(match self.binned {
            Some(binned) => Cow::Borrowed(binned),
            None => Cow::Owned(table.binned(USUAL_BINS)?),
        })
    }

    /// For each node, the further parents that it may have.
    pub(crate) fn weak_parents(&self) -> Vec<Vec<usize>> {
        let nodes = self.dag.node_count();
        let mut weak = vec![Vec::new(); nodes];
        let Some(constraints) = self.weak_arcs_within else { return weak };
        let order = self.order_within(constraints);
        for (place, &child) in order.iter().enumerate() {
            let is_open = |&parent: &usize| {
                constraints.allows(parent, child) && !self.dag.has_arc(parent, child)
            };
            let open: Vec<_> = order[..place].iter().copied().filter(is_open).collect();
            // A limit on the parents is the user's wish for a small model.
            if self.dag.parents(child).len() + open.len() <= constraints.max_parents() {
                weak[child] = open;
            }
        }
        weak
    }

    /// The nodes, each after its parents. Among those that are ready, one that may have few parents comes
    /// first, so that roots and early tiers can inform the rest.
    fn order_within(&self, constraints: &Constraints) -> Vec<usize> {
        let nodes = self.dag.node_count();
        let possible_parents =
            |child| (0..nodes).filter(|&from| constraints.allows(from, child)).count();
        let ranks: Vec<_> = (0..nodes).map(possible_parents).collect();
        let mut waiting_for: Vec<_> = (0..nodes).map(|node| self.dag.parents(node).len()).collect();
        let mut ready: Vec<_> = (0..nodes).filter(|&node| waiting_for[node] == 0).collect();
        let mut order = Vec::new();
        while let Some(next) = (0..ready.len()).min_by_key(|&at| (ranks[ready[at]], ready[at])) {
            let node = ready.swap_remove(next);
            order.push(node);
            for &child in self.dag.children(node) {
                waiting_for[child] -= 1;
                if waiting_for[child] == 0 {
                    ready.push(child);
                }
            }
        }
        order
    }
}
