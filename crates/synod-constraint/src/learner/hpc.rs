//! HPC: cheap tests narrow the field, and a weak learner then searches it from both sides.

use foldhash::HashMap;

use super::blanket::Growth;
use super::{Learner, sort_by_strength, without};
use crate::Independence;

/// A superset of the parents and children.
pub(super) struct Superset {
    /// Strongest first.
    pub(super) members: Vec<usize>,
    /// For each variable that another one separated from the target, that one.
    pub(super) separator: HashMap<usize, usize>,
}

impl<T: Independence> Learner<'_, T> {
    pub(super) fn hpc(&mut self, target: usize, growth: Growth) -> Vec<usize> {
        let superset = self.parents_and_children_superset(target);
        let everyone = Vec::from_iter(0..self.node_count());
        let scope = self.scope(target, &superset, |_| &everyone);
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

    /// The target with both supersets, ascending. Spouses are sought among the nodes `around` each child.
    pub(super) fn scope<'n>(
        &mut self,
        target: usize,
        superset: &Superset,
        around: impl Fn(usize) -> &'n [usize],
    ) -> Vec<usize> {
        let mut scope = self.spouses_superset(target, superset, around);
        scope.extend(superset.members.iter().chain([&target]));
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    /// DE-PCS, which conditions on at most one variable.
    pub(super) fn parents_and_children_superset(&mut self, target: usize) -> Superset {
        let mut members: Vec<_> =
            self.associated(target).into_iter().map(|(_, other)| other).collect();
        let mut separator = HashMap::default();
        for place in
            (0..members.len()).rev().filter(|_| self.judge.max_conditioning > 0).collect::<Vec<_>>()
        {
            let weak = members[place];
            let found = members
                .iter()
                .copied()
                .find(|&strong| strong != weak && self.judge.separates(target, weak, &[strong]));
            if let Some(strong) = found {
                separator.insert(weak, strong);
                members.remove(place);
            }
        }
        Superset { members, separator }
    }

    /// DE-SPS, which conditions on at most two.
    fn spouses_superset<'n>(
        &mut self,
        target: usize,
        superset: &Superset,
        around: impl Fn(usize) -> &'n [usize],
    ) -> Vec<usize> {
        let mut spouses = Vec::new();
        for &child in &superset.members {
            let outside = around(child)
                .iter()
                .filter(|&other| *other != target && !superset.members.contains(other));
            let mut outside: Vec<_> =
                outside.map(|&other| (superset.separator.get(&other).copied(), other)).collect();
            // Variables with the same separator then share one split of the rows.
            outside.sort_unstable();
            let mut ranked = Vec::new();
            for (separator, other) in outside {
                let dependence = match separator {
                    None => self.judge.dependence_once(target, other, &[child]),
                    Some(separator) if separator != child => {
                        self.judge.dependence_once(target, other, &[child, separator])
                    }
                    Some(_) => None,
                };
                ranked.extend(dependence.map(|ln_p| (ln_p, other)));
            }
            sort_by_strength(&mut ranked);
            for place in (0..ranked.len()).rev() {
                let weak = ranked[place].1;
                if ranked.iter().any(|&(_, strong)| {
                    strong != weak && self.judge.separates(target, weak, &[child, strong])
                }) {
                    ranked.remove(place);
                }
            }
            spouses.extend(ranked.into_iter().map(|(_, spouse)| spouse));
        }
        spouses
    }
}
