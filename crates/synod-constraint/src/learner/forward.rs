//! MMPC, GetPC and HITON-PC, each before its check of symmetry.

use super::judge::any_subset;
use super::{Learner, sort_by_strength, without};
use crate::Independence;

impl<T: Independence> Learner<'_, T> {
    /// Admits the candidate whose weakest dependence, over the subsets of those admitted, is strongest.
    /// MMPC prunes at the end, and GetPC is `interleaved`: it prunes after each admission.
    pub(super) fn max_min(&mut self, target: usize, interleaved: bool) -> Vec<usize> {
        let (mut candidates, mut admitted) = (self.associated(target), Vec::new());
        while !candidates.is_empty() {
            let (_, newest) = candidates.remove(0);
            admitted.push(newest);
            if interleaved {
                self.prune(target, &mut admitted);
            }
            let Some(more) = self.judge.max_conditioning.checked_sub(1) else { continue };
            let earlier = without(&admitted, newest);
            candidates.retain_mut(|(weakest, candidate)| {
                !any_subset(&earlier, 0..=more, &[newest], |given| {
                    *weakest = self
                        .judge
                        .dependence(target, *candidate, given)
                        .map_or(*weakest, |ln_p| ln_p.max(*weakest));
                    self.judge.separates(target, *candidate, given)
                })
            });
            sort_by_strength(&mut candidates);
        }
        self.prune(target, &mut admitted);
        admitted
    }

    /// Admits candidates in the order of their plain dependence, unless those admitted separate them.
    pub(super) fn hiton(&mut self, target: usize) -> Vec<usize> {
        let mut admitted = Vec::new();
        for (_, candidate) in self.associated(target) {
            if !self.judge.separable(target, candidate, &admitted) {
                admitted.push(candidate);
            }
        }
        self.prune(target, &mut admitted);
        admitted
    }

    /// Removes each member that some of the others separate, the last admitted first.
    fn prune(&mut self, target: usize, admitted: &mut Vec<usize>) {
        for place in (0..admitted.len()).rev() {
            if self.judge.separable(target, admitted[place], &without(admitted, admitted[place])) {
                admitted.remove(place);
            }
        }
    }
}
