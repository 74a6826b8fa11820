//! Markov blankets, and Inter-IAPC, which prunes one to the parents and children.

use super::{Learner, sort_by_strength, without};
use crate::Independence;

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

    pub(super) fn stays_dependent(
        &mut self,
        target: usize,
        member: usize,
        blanket: &[usize],
    ) -> bool {
        !self.judge.separates(target, member, &[])
            && !self.judge.separable(target, member, &without(blanket, member))
    }

    /// The members in the order of their admission.
    pub(super) fn blanket(
        &mut self,
        target: usize,
        candidates: &[usize],
        growth: Growth,
    ) -> Vec<usize> {
        let (mut blanket, mut visited) = (Vec::new(), Vec::new());
        loop {
            let changed = match growth {
                Growth::Plain => self.grow_and_shrink(target, candidates, &mut blanket),
                Growth::FalseDiscoveryRate => self.step_by_rate(target, candidates, &mut blanket),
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

    fn grow_and_shrink(
        &mut self,
        target: usize,
        candidates: &[usize],
        blanket: &mut Vec<usize>,
    ) -> bool {
        let outside = candidates.iter().filter(|candidate| !blanket.contains(candidate));
        let Some(strongest) = self.judge.strongest(target, outside.copied(), blanket) else {
            return false;
        };
        blanket.push(strongest);
        for place in (0..blanket.len() - 1).rev() {
            if self.judge.separates(target, blanket[place], &without(blanket, blanket[place])) {
                blanket.remove(place);
            }
        }
        true
    }

    /// Removes the weakest member that is no discovery, or else admits the strongest outsider that is.
    fn step_by_rate(
        &mut self,
        target: usize,
        candidates: &[usize],
        blanket: &mut Vec<usize>,
    ) -> bool {
        let outcomes = candidates.iter().map(|&candidate| {
            (self.judge.outcome(target, candidate, &without(blanket, candidate)), candidate)
        });
        let mut ranked: Vec<_> = outcomes
            .filter(|(outcome, _)| outcome.df > 0.0)
            .map(|(outcome, candidate)| (outcome.ln_p(), candidate))
            .collect();
        sort_by_strength(&mut ranked);
        // Benjamini and Yekutieli's bound, which holds for dependent tests.
        let price: f64 = (1..=ranked.len()).map(|rank| ranked.len() as f64 / rank as f64).sum();
        let passes = |rank: &usize| {
            ranked[rank - 1].0 + libm::log(price / *rank as f64) < self.judge.ln_alpha
        };
        let (discoveries, rest) = ranked.split_at((1..=ranked.len()).rfind(passes).unwrap_or(0));
        if let Some(&(_, weakest)) = rest.iter().rfind(|(_, candidate)| blanket.contains(candidate))
        {
            blanket.retain(|&member| member != weakest);
            return true;
        }
        let strongest = discoveries.iter().find(|(_, candidate)| !blanket.contains(candidate));
        blanket.extend(strongest.map(|&(_, candidate)| candidate));
        strongest.is_some()
    }
}
