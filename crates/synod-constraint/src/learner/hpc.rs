//! Hybrid parents and children (HPC).
//!
//! Tests with small conditioning sets find supersets of the neighbours and of the spouses.
//! Inter-IAPC then searches among those, from the target and from each candidate that it missed.

use foldhash::HashMap;

use super::Learner;
use super::blanket::Growth;
use super::ranking::{Ranked, sort_by_strength};
use super::subsets::without;
use crate::independence::Independence;

/// A superset of the parents and children.
pub(super) struct Superset {
    /// Strongest first.
    pub(super) members: Vec<usize>,
    /// Maps a variable that was removed to the variable that separated it from the target.
    pub(super) separator: HashMap<usize, usize>,
}

impl<T: Independence> Learner<'_, T> {
    pub(super) fn hpc(&mut self, target: usize, growth: Growth) -> Vec<usize> {
        let superset = self.parents_and_children_superset(target);
        let all_nodes = Vec::from_iter(0..self.node_count());
        let scope = self.scope(target, &superset, |_| &all_nodes);
        let mut found = self.inter_iapc(target, &scope, growth);
        // The decentralised step. A candidate's own blanket may be smaller, and its tests stronger.
        for &candidate in &superset.members {
            if !found.contains(&candidate) {
                let blanket = self.blanket(candidate, &without(&scope, candidate), growth);
                if blanket.contains(&target) && self.stays_dependent(candidate, target, &blanket) {
                    found.push(candidate);
                }
            }
        }
        found
    }

    /// The variables that Inter-IAPC searches, ascending: the target, its `superset` and its possible
    /// spouses. The spouses through a child are sought among `spouse_pool(child)`.
    pub(super) fn scope<'n>(
        &mut self,
        target: usize,
        superset: &Superset,
        spouse_pool: impl Fn(usize) -> &'n [usize],
    ) -> Vec<usize> {
        let mut scope = self.spouses_superset(target, superset, spouse_pool);
        scope.extend(superset.members.iter().chain([&target]));
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    /// The step DE-PCS of the paper, which conditions on at most one variable.
    pub(super) fn parents_and_children_superset(&mut self, target: usize) -> Superset {
        let mut members: Vec<_> =
            self.associated(target).iter().map(|ranked| ranked.item).collect();
        let mut separator = HashMap::default();
        if self.test.max_conditioning == 0 {
            return Superset { members, separator };
        }
        // The weakest members are tested first, each given the strongest first.
        for place in (0..members.len()).rev() {
            let member = members[place];
            let separates =
                |&other: &usize| other != member && self.test.separates(target, member, &[other]);
            if let Some(other) = members.iter().copied().find(separates) {
                separator.insert(member, other);
                members.remove(place);
            }
        }
        Superset { members, separator }
    }

    /// The step DE-SPS of the paper, which conditions on at most two variables.
    fn spouses_superset<'n>(
        &mut self,
        target: usize,
        superset: &Superset,
        spouse_pool: impl Fn(usize) -> &'n [usize],
    ) -> Vec<usize> {
        let mut spouses = Vec::new();
        for &child in &superset.members {
            let mut candidates =
                self.dependent_given_child(target, child, superset, spouse_pool(child));
            // The weakest go first, if the child and another candidate separate them.
            for place in (0..candidates.len()).rev() {
                let candidate = candidates[place].item;
                let separates = |other: &Ranked<usize>| {
                    other.item != candidate
                        && self.test.separates(target, candidate, &[child, other.item])
                };
                if candidates.iter().any(separates) {
                    candidates.remove(place);
                }
            }
            spouses.extend(candidates.iter().map(|candidate| candidate.item));
        }
        spouses
    }

    /// The variables of `pool` outside the superset that depend on `target` once `child` is added
    /// to their separating set, strongest first.
    fn dependent_given_child(
        &mut self,
        target: usize,
        child: usize,
        superset: &Superset,
        pool: &[usize],
    ) -> Vec<Ranked<usize>> {
        let mut outsiders = Vec::new();
        for &other in pool {
            if other != target && !superset.members.contains(&other) {
                outsiders.push((superset.separator.get(&other).copied(), other));
            }
        }
        // Variables with the same separator then share one split of the rows.
        outsiders.sort_unstable();

        let mut ranked = Vec::new();
        for (separator, other) in outsiders {
            let given: &[usize] = match separator {
                None => &[child],
                Some(separator) if separator == child => continue,
                Some(separator) => &[child, separator],
            };
            if let Some(ln_p) = self.test.dependence_uncached(target, other, given) {
                ranked.push(Ranked { ln_p, item: other });
            }
        }
        sort_by_strength(&mut ranked);
        ranked
    }
}
