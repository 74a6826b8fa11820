//! Forward selection of neighbours: MMPC, GetPC and HITON-PC, each before its check of symmetry.

use super::Learner;
use super::ranking::{Ranked, sort_by_strength};
use super::subsets::{any_subset, without};
use crate::independence::Independence;

/// When the max-min search removes false positives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pruning {
    /// Once all candidates are admitted or rejected, as in MMPC.
    AtEnd,
    /// After each admission too, as in GetPC.
    Interleaved,
}

impl<T: Independence> Learner<'_, T> {
    /// The max-min heuristic: admits the candidate whose weakest dependence, over the subsets of
    /// those admitted, is strongest.
    pub(super) fn max_min(&mut self, target: usize, pruning: Pruning) -> Vec<usize> {
        let mut candidates = self.associated(target);
        let mut admitted = Vec::new();
        while !candidates.is_empty() {
            let newest = candidates.remove(0).item;
            admitted.push(newest);
            if pruning == Pruning::Interleaved {
                self.prune(target, &mut admitted);
            }
            if self.test.max_conditioning > 0 {
                let earlier = without(&admitted, newest);
                candidates.retain_mut(|candidate| self.retest(target, candidate, newest, &earlier));
                sort_by_strength(&mut candidates);
            }
        }
        self.prune(target, &mut admitted);
        admitted
    }

    /// Tests `candidate` given `newest` and each subset of `earlier`, and records its weakest
    /// dependence. Returns false if one of those sets separates it from `target`.
    fn retest(
        &mut self,
        target: usize,
        candidate: &mut Ranked<usize>,
        newest: usize,
        earlier: &[usize],
    ) -> bool {
        let sizes = 0..=self.test.max_conditioning - 1;
        let is_separated = any_subset(earlier, sizes, &[newest], |given| {
            if let Some(ln_p) = self.test.dependence(target, candidate.item, given) {
                candidate.ln_p = ln_p.max(candidate.ln_p);
            }
            self.test.separates(target, candidate.item, given)
        });
        !is_separated
    }

    /// Admits candidates in the order of their marginal dependence, unless those admitted separate them.
    pub(super) fn hiton(&mut self, target: usize) -> Vec<usize> {
        let mut admitted = Vec::new();
        for Ranked { item: candidate, .. } in self.associated(target) {
            if !self.test.separable(target, candidate, &admitted) {
                admitted.push(candidate);
            }
        }
        self.prune(target, &mut admitted);
        admitted
    }

    /// Removes each member that some of the others separate, the last admitted first.
    fn prune(&mut self, target: usize, admitted: &mut Vec<usize>) {
        for place in (0..admitted.len()).rev() {
            if self.test.separable(target, admitted[place], &without(admitted, admitted[place])) {
                admitted.remove(place);
            }
        }
    }
}
