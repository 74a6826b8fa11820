//! PC-stable (Colombo and Maathuis, 2014).

use synod_data::{Cancelled, Monitor};
use synod_graph::Pdag;

use super::judge::any_subset;
use super::{Learner, Oriented, without};
use crate::Independence;

impl<T: Independence> Learner<'_, T> {
    /// The essential graph by removing edges with separating sets of growing size.
    pub fn pc_stable(&mut self, monitor: Monitor<'_>) -> Result<Oriented, Cancelled> {
        let (nodes, required) = (self.node_count(), self.constraints.required());
        let mut skeleton = Pdag::new(nodes);
        for node in 0..nodes {
            monitor.report("testing pairs", node, Some(nodes))?;
            self.associated(node)
                .into_iter()
                .for_each(|(_, other)| skeleton.set_undirected(node, other));
        }
        required.arcs().for_each(|(from, to)| skeleton.set_undirected(from, to));

        for size in 1.. {
            if (0..nodes).all(|node| skeleton.undirected(node).len() <= size) {
                break;
            }
            if size > self.judge.max_conditioning {
                self.judge.met_bound = true;
                break;
            }
            // Fixing the neighbours for a whole round makes the order of the variables immaterial.
            let before = skeleton.clone();
            for node in 0..nodes {
                monitor.report("removing edges", (size - 1) * nodes + node, None)?;
                for &other in
                    before.undirected(node).iter().filter(|&&other| !required.adjacent(node, other))
                {
                    let pool = without(before.undirected(node), other);
                    if skeleton.adjacent(node, other)
                        && any_subset(&pool, size..=size, &[], |given| {
                            self.judge.separates(node, other, given)
                        })
                    {
                        skeleton.remove_edge(node, other);
                    }
                }
            }
        }
        Ok(self.orient(&skeleton))
    }
}
