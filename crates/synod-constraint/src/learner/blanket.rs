//! Markov blankets, and Inter-IAPC, which prunes one to the parents and children.

use super::Learner;
use super::cached_test::Caching;
use super::ranking::{Ranked, sort_by_strength};
use super::subsets::without;
use crate::independence::Independence;

/// How a Markov blanket is grown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    /// Inter-IAMB: every test at the level α.
    Plain,
    /// IAMB-FDR (Peña, 2008): the tests of each round together at the false discovery rate α.
    FalseDiscoveryRate,
}

impl<T: Independence> Learner<'_, T> {
    /// The parents and children of `target` among `scope`.
    pub(super) fn inter_iapc(
        &mut self,
        target: usize,
        scope: &[usize],
        growth: Growth,
    ) -> Vec<usize> {
        let blanket = self.blanket(target, &without(scope, target), growth);
        blanket
            .iter()
            .copied()
            .filter(|&member| self.stays_dependent(target, member, &blanket))
            .collect()
    }

    /// Whether no subset of the rest of the blanket separates `member` from `target`.
    pub(super) fn stays_dependent(
        &mut self,
        target: usize,
        member: usize,
        blanket: &[usize],
    ) -> bool {
        !self.test.separates(target, member, &[])
            && !self.test.separable(target, member, &without(blanket, member))
    }

    /// The Markov blanket of `target` among `candidates`, in the order of admission.
    pub(super) fn blanket(
        &mut self,
        target: usize,
        candidates: &[usize],
        growth: Growth,
    ) -> Vec<usize> {
        let mut blanket = Vec::new();
        let mut visited = Vec::new();
        loop {
            let changed = match growth {
                Growth::Plain => self.inter_iamb_step(target, candidates, &mut blanket),
                Growth::FalseDiscoveryRate => self.iamb_fdr_step(target, candidates, &mut blanket),
            };
            let mut members = blanket.clone();
            members.sort_unstable();
            // Tests on data can contradict each other and lead round in a circle.
            if !changed || visited.contains(&members) || visited.len() > 4 * candidates.len() {
                return blanket;
            }
            visited.push(members);
        }
    }

    /// Admits the most dependent candidate, then removes the members that the rest separate from
    /// the target. Returns whether the blanket changed.
    fn inter_iamb_step(
        &mut self,
        target: usize,
        candidates: &[usize],
        blanket: &mut Vec<usize>,
    ) -> bool {
        let outside = candidates.iter().filter(|candidate| !blanket.contains(candidate));
        let Some(strongest) = self.test.strongest(target, outside.copied(), blanket) else {
            return false;
        };
        blanket.push(strongest);
        for place in (0..blanket.len() - 1).rev() {
            if self.test.separates(target, blanket[place], &without(blanket, blanket[place])) {
                blanket.remove(place);
            }
        }
        true
    }

    /// Removes the weakest member that is no discovery, or else admits the strongest outsider that is.
    /// Returns whether the blanket changed.
    fn iamb_fdr_step(
        &mut self,
        target: usize,
        candidates: &[usize],
        blanket: &mut Vec<usize>,
    ) -> bool {
        let mut ranked = Vec::new();
        let mut tests = 0;
        for &member in blanket.iter() {
            let outcome = self.test.outcome(target, member, &without(blanket, member));
            if outcome.df > 0.0 {
                tests += 1;
                ranked.push(Ranked { ln_p: outcome.ln_p(), item: member });
            }
        }
        // An outsider that fails even at the level α is no discovery, and ranks below all that are.
        let mut outsiders = candidates.to_vec();
        outsiders.retain(|candidate| !blanket.contains(candidate));
        tests +=
            self.test.collect_dependent(target, &outsiders, blanket, Caching::Keep, &mut ranked);
        sort_by_strength(&mut ranked);
        let (discoveries, rest) =
            ranked.split_at(discovery_count(&ranked, tests, self.test.ln_alpha));

        if let Some(weakest) = rest.iter().rfind(|candidate| blanket.contains(&candidate.item)) {
            blanket.retain(|&member| member != weakest.item);
            return true;
        }
        if let Some(strongest) =
            discoveries.iter().find(|candidate| !blanket.contains(&candidate.item))
        {
            blanket.push(strongest.item);
            return true;
        }
        false
    }
}

/// How many of the strongest of so many `tests` pass Benjamini and Yekutieli's bound, which holds for
/// dependent tests.
fn discovery_count(ranked: &[Ranked<usize>], tests: usize, ln_alpha: f64) -> usize {
    let correction: f64 = (1..=tests).map(|rank| tests as f64 / rank as f64).sum();
    let passes =
        |&rank: &usize| ranked[rank - 1].ln_p + libm::log(correction / rank as f64) < ln_alpha;
    (1..=ranked.len()).rfind(passes).unwrap_or(0)
}
