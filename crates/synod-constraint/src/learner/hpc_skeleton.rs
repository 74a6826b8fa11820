//! HPC for all variables together, so that each search can use what the others have found.
//!
//! A pair must be in the supersets of both its ends, and a spouse in that of the common child. The
//! decentralised step needs no search of its own, as it is enough that either end finds the other. With a
//! test that is never wrong the result is that of separate searches. On data it has fewer false edges.

use synod_data::{Cancelled, Monitor};

use super::blanket::Growth;
use super::{Learner, without};
use crate::Independence;

impl<T: Independence + Clone + Send> Learner<'_, T> {
    /// The pairs of neighbours.
    pub(super) fn hpc_together(
        &mut self,
        growth: Growth,
        monitor: Monitor<'_>,
    ) -> Result<Vec<(usize, usize)>, Cancelled> {
        let mut supersets =
            self.for_each_node("screening pairs", monitor, Self::parents_and_children_superset)?;
        for target in 0..supersets.len() {
            for other in std::mem::take(&mut supersets[target].members) {
                match supersets[other].separator.get(&target) {
                    Some(&separator) => _ = supersets[target].separator.insert(other, separator),
                    None => supersets[target].members.push(other),
                }
            }
        }
        let found = self.for_each_node("finding neighbours", monitor, |own, target| {
            let scope = own.scope(target, &supersets[target], |child| &supersets[child].members);
            let blanket = own.blanket(target, &without(&scope, target), growth);
            let mut found = supersets[target].members.clone();
            found.retain(|member| {
                blanket.contains(member) && own.stays_dependent(target, *member, &blanket)
            });
            found.into_iter().map(move |other| (target, other))
        })?;
        Ok(found.into_iter().flatten().collect())
    }
}
