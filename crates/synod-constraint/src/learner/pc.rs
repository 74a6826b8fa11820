//! PC-stable (Colombo and Maathuis, 2014).

use synod_data::{Cancelled, Monitor};
use synod_graph::Pdag;

use super::Learner;
use super::orient::Oriented;
use super::subsets::{any_subset, without};
use crate::independence::Independence;

impl<T: Independence> Learner<'_, T> {
    /// The essential graph by removing edges with separating sets of growing size.
    pub fn pc_stable(&mut self, monitor: Monitor<'_>) -> Result<Oriented, Cancelled> {
        let nodes = self.node_count();
        let mut skeleton = Pdag::new(nodes);
        for node in 0..nodes {
            monitor.report("testing pairs", node, Some(nodes))?;
            for other in self.associated(node) {
                skeleton.set_undirected(node, other.item);
            }
        }
        for (from, to) in self.constraints.required().arcs() {
            skeleton.set_undirected(from, to);
        }

        for size in 1.. {
            if (0..nodes).all(|node| skeleton.undirected(node).len() <= size) {
                break;
            }
            if size > self.test.max_conditioning {
                self.test.met_bound = true;
                break;
            }
            self.remove_separated_edges(&mut skeleton, size, monitor)?;
        }
        Ok(self.orient(&skeleton))
    }

    /// One round: removes each edge whose ends are separated by `size` neighbours of one end.
    fn remove_separated_edges(
        &mut self,
        skeleton: &mut Pdag,
        size: usize,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled> {
        let nodes = self.node_count();
        // Fixing the neighbours for a whole round makes the order of the variables immaterial.
        let before = skeleton.clone();
        for node in 0..nodes {
            monitor.report("removing edges", (size - 1) * nodes + node, None)?;
            for &other in before.undirected(node) {
                if self.constraints.required().adjacent(node, other)
                    || !skeleton.adjacent(node, other)
                {
                    continue;
                }
                let pool = without(before.undirected(node), other);
                let separates = |given: &[usize]| self.test.separates(node, other, given);
                if any_subset(&pool, size..=size, &[], separates) {
                    skeleton.remove_edge(node, other);
                }
            }
        }
        Ok(())
    }
}
