//! Hybrid parents and children (HPC).
//!
//! Tests with small conditioning sets find supersets of the neighbours and of the spouses.
//! Inter-IAPC then searches among those, from the target and from each candidate that it missed.

use foldhash::HashMap;

use super::Learner;
use super::blanket::Growth;
use super::cached_test::{Caching, Verdict};
use super::ranking::sort_by_strength;
use super::subsets::without;
use crate::independence::Independence;

/// Where columns share a hidden cause, no one of them separates two others, and a screening would test every
/// pair. A capped one that needs more tests keeps only so many of the strongest, or seeks no further spouses.
const MOST_SCREENING_TESTS: usize = 32_000;
const MEMBERS_WHEN_CAPPED: usize = 48;

/// Whether a screening may drop variables that nothing has separated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Screening {
    Full,
    Capped,
}

impl Screening {
    fn is_spent(self, test_count: usize) -> bool {
        self == Self::Capped && test_count > MOST_SCREENING_TESTS
    }
}

/// A superset of the parents and children.
pub(super) struct Superset {
    /// Strongest first.
    pub(super) members: Vec<usize>,
    /// Maps a variable that was removed to the variable that separated it from the target.
    pub(super) separator: HashMap<usize, usize>,
    /// Whether variables were dropped that nothing had separated.
    pub(super) is_capped: bool,
}

impl<T: Independence> Learner<'_, T> {
    pub(super) fn hpc(&mut self, target: usize, growth: Growth) -> Vec<usize> {
        let superset = self.parents_and_children_superset(target, Screening::Full);
        let all_nodes = Vec::from_iter(0..self.node_count());
        let scope = self.scope(target, &superset, |_| &all_nodes, Screening::Full);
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
        screening: Screening,
    ) -> Vec<usize> {
        let mut scope = self.spouses_superset(target, superset, spouse_pool, screening);
        scope.extend(superset.members.iter().chain([&target]));
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    /// The step DE-PCS of the paper, which conditions on at most one variable.
    pub(super) fn parents_and_children_superset(
        &mut self,
        target: usize,
        screening: Screening,
    ) -> Superset {
        let members: Vec<_> = self.associated(target).iter().map(|ranked| ranked.item).collect();
        if self.test.max_conditioning == 0 {
            return Superset { members, separator: HashMap::default(), is_capped: false };
        }
        self.screen(target, &members, None, screening)
    }

    /// Removes each of the `ranked` variables that another separates from `target`, with `fixed` given too.
    /// The weakest go first, and each is tested given the strongest of the others first.
    fn screen(
        &mut self,
        target: usize,
        ranked: &[usize],
        fixed: Option<usize>,
        screening: Screening,
    ) -> Superset {
        let mut given = Vec::from_iter(fixed.into_iter().chain([target]));
        let last = given.len() - 1;
        let mut separator = HashMap::default();

        // A variable's turn comes before any stronger one is removed. So those tests can be made in
        // any order, and are fastest in runs that share what is given.
        let mut untried = ranked.to_vec();
        untried.sort_unstable();
        let mut left = Vec::new();
        let mut members = Vec::new();
        let mut test_count = 0;
        for &stronger in ranked {
            if let Ok(place) = untried.binary_search(&stronger) {
                members.push(untried.remove(place));
            }
            test_count += untried.len();
            if screening.is_spent(test_count) {
                // The members are stronger than all that are untried.
                members.extend(ranked.iter().filter(|other| untried.binary_search(other).is_ok()));
                members.truncate(MEMBERS_WHEN_CAPPED);
                return Superset { members, separator, is_capped: true };
            }
            given[last] = stronger;
            self.test.for_each_verdict(
                target,
                &untried,
                &given,
                Caching::Keep,
                |weaker, verdict| match verdict {
                    Verdict::Separated => _ = separator.insert(weaker, stronger),
                    _ => left.push(weaker),
                },
            );
            untried.clear();
            untried.append(&mut left);
        }

        let survivors = self.inseparable_by_weaker(target, &members, &mut given);
        // Those runs met the weakest separator of each first. The search for spouses wants the strongest.
        for (place, &member) in members.iter().enumerate() {
            if survivors.contains(&member) {
                continue;
            }
            let mut weaker = members[place + 1..].iter().filter(|other| survivors.contains(other));
            let separates = |&&weaker: &&usize| {
                given[last] = weaker;
                self.test.separates(target, member, &given)
            };
            separator.extend(weaker.find(separates).map(|&weaker| (member, weaker)));
        }
        Superset { members: survivors, separator, is_capped: false }
    }

    /// Those of the `ranked` variables that no weaker one among them separates from `target`. Each takes its
    /// turn as the last of `given`, the weakest first.
    fn inseparable_by_weaker(
        &mut self,
        target: usize,
        ranked: &[usize],
        given: &mut [usize],
    ) -> Vec<usize> {
        let mut survivors = Vec::new();
        let mut stronger = ranked.to_vec();
        let mut left = Vec::new();
        while let Some(weakest) = stronger.pop() {
            survivors.push(weakest);
            given[given.len() - 1] = weakest;
            self.test.for_each_verdict(
                target,
                &stronger,
                given,
                Caching::Keep,
                |other, verdict| {
                    if !matches!(verdict, Verdict::Separated) {
                        left.push(other);
                    }
                },
            );
            stronger.clear();
            stronger.append(&mut left);
        }
        survivors.reverse();
        survivors
    }

    /// The step DE-SPS of the paper, which conditions on at most two variables.
    fn spouses_superset<'n>(
        &mut self,
        target: usize,
        superset: &Superset,
        spouse_pool: impl Fn(usize) -> &'n [usize],
        screening: Screening,
    ) -> Vec<usize> {
        let mut spouses = Vec::new();
        let mut test_count = 0;
        for &child in &superset.members {
            let candidates =
                self.dependent_given_child(target, child, superset, spouse_pool(child));
            test_count += candidates.len().pow(2);
            if screening.is_spent(test_count) {
                break;
            }
            spouses.extend(self.screen(target, &candidates, Some(child), Screening::Full).members);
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
    ) -> Vec<usize> {
        let mut outsiders = Vec::new();
        for &other in pool {
            match superset.separator.get(&other) {
                Some(&separator) if separator == child => {}
                Some(&separator) => outsiders.push((Some(separator), other)),
                None if other == target || superset.members.contains(&other) => {}
                None => outsiders.push((None, other)),
            }
        }
        // Variables with the same separator then share one split of the rows.
        outsiders.sort_unstable();

        let mut ranked = Vec::new();
        let mut others = Vec::new();
        for run in outsiders.chunk_by(|one, other| one.0 == other.0) {
            let given: &[usize] = match run[0].0 {
                None => &[child],
                Some(separator) => &[child, separator],
            };
            others.clear();
            others.extend(run.iter().map(|&(_, other)| other));
            self.test.collect_dependent(target, &others, given, Caching::Skip, &mut ranked);
        }
        sort_by_strength(&mut ranked);
        ranked.iter().map(|ranked| ranked.item).collect()
    }
}
