//! HPC for all variables together, so that each search can use what the others have found.
//!
//! A pair must be in the supersets of both its ends, and a spouse in that of the common child. The
//! decentralised step needs no search of its own, as it is enough that either end finds the other. With a
//! test that is never wrong the result is that of separate searches. On data it has fewer false edges.

use synod_data::{Cancelled, Monitor};

use super::Learner;
use super::blanket::Growth;
use super::hpc::{Screening, Superset};
use super::subsets::without;
use crate::independence::Independence;

/// So few variables that meet the cap on screening are hubs, which can be given all the tests they need.
const MOST_HUBS: usize = 20;

impl<T: Independence + Clone + Send> Learner<'_, T> {
    /// The pairs of neighbours.
    pub(super) fn hpc_edges(
        &mut self,
        growth: Growth,
        monitor: Monitor<'_>,
    ) -> Result<Vec<(usize, usize)>, Cancelled> {
        let (mut supersets, screening) = self.all_supersets(monitor)?;
        make_symmetric(&mut supersets);
        let neighbors = self.map_nodes("finding neighbours", monitor, |learner, target| {
            learner.neighbors_in_superset(target, &supersets, growth, screening)
        })?;
        let mut edges = Vec::new();
        for (target, found) in neighbors.iter().enumerate() {
            for &neighbor in found {
                let is_mutual = neighbors[neighbor].contains(&target);
                if is_mutual || growth == Growth::Plain || self.is_beyond_chance(target, neighbor) {
                    edges.push((target, neighbor));
                }
            }
        }
        Ok(edges)
    }

    /// Each variable's superset, and whether the screenings had to stay capped.
    fn all_supersets(
        &mut self,
        monitor: Monitor<'_>,
    ) -> Result<(Vec<Superset>, Screening), Cancelled> {
        // Without a bound on the separating sets, the caller wants the exact search.
        let is_bounded = self.test.max_conditioning < usize::MAX;
        let screening = if is_bounded { Screening::Capped } else { Screening::Full };
        let mut supersets = self.map_nodes("screening pairs", monitor, |learner, target| {
            learner.parents_and_children_superset(target, screening)
        })?;
        let capped: Vec<_> =
            (0..supersets.len()).filter(|&node| supersets[node].is_capped).collect();
        if capped.len() > MOST_HUBS {
            return Ok((supersets, Screening::Capped));
        }
        for hub in capped {
            supersets[hub] = self.parents_and_children_superset(hub, Screening::Full);
        }
        Ok((supersets, Screening::Full))
    }

    /// Whether the two depend on each other even by Bonferroni's bound for one variable's screening.
    ///
    /// The false discovery rate is controlled only among what the screening leaves, so it overlooks how
    /// many chances there were to get there. Most false edges that remain are found from one end alone.
    fn is_beyond_chance(&mut self, a: usize, b: usize) -> bool {
        let ln_bound = self.test.ln_alpha - libm::log(self.node_count() as f64);
        self.test.outcome(a, b, &[]).ln_p() < ln_bound
    }

    /// The members of the target's superset that Inter-IAPC confirms.
    fn neighbors_in_superset(
        &mut self,
        target: usize,
        supersets: &[Superset],
        growth: Growth,
        screening: Screening,
    ) -> Vec<usize> {
        let scope =
            self.scope(target, &supersets[target], |child| &supersets[child].members, screening);
        let blanket = self.blanket(target, &without(&scope, target), growth);
        let mut neighbors = supersets[target].members.clone();
        neighbors.retain(|&member| {
            blanket.contains(&member) && self.stays_dependent(target, member, &blanket)
        });
        neighbors
    }
}

/// Drops each member whose own search separated it from the target, and copies its separator.
fn make_symmetric(supersets: &mut [Superset]) {
    for target in 0..supersets.len() {
        for member in std::mem::take(&mut supersets[target].members) {
            if let Some(&separator) = supersets[member].separator.get(&target) {
                supersets[target].separator.insert(member, separator);
            } else {
                supersets[target].members.push(member);
            }
        }
    }
}
