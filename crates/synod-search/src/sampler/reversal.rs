//! Reversing an arc while its two ends share out their other parents anew.
//!
//! When two neighbours change places in an order, each may need parents that only the other had, and may do
//! without some of its own. No other family need change (Teyssier and Koller, 2005; Lam et al., 2022).

use super::graph::Graph;
use super::weights::Weights;

/// An arc is left alone if its ends have more other parents between them.
const MOST_SHARED_OUT: usize = 48;
/// The same where families are counted in tables, each of which takes a pass over the rows.
const MOST_SHARED_OUT_OF_TABLES: usize = 9;

/// Which ends a parent goes to. The tail and the head are those of the arc in question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Share {
    Both,
    Tail,
    Head,
}

impl Share {
    const ALL: [Self; 3] = [Self::Both, Self::Tail, Self::Head];
}

/// Buffers for reversals.
#[derive(Clone, Debug, Default)]
pub(super) struct Reversal {
    /// The other parents of either end, ascending.
    parents: Vec<usize>,
    family: Vec<usize>,
    /// For each of `parents`, the odds of each share.
    odds: Vec<[f64; 3]>,
}

impl Reversal {
    /// Collects the other parents of the ends of `from -> to`. False if the arc must stay as it is.
    pub(super) fn prepare(
        &mut self,
        graph: &Graph,
        weights: &Weights<'_, '_>,
        from: usize,
        to: usize,
    ) -> bool {
        self.parents.clear();
        self.parents.extend(graph.parents(to).iter().filter(|&&parent| parent != from));
        self.parents.extend(graph.parents(from));
        self.parents.sort_unstable();
        self.parents.dedup();
        let most =
            if weights.counts_every_family() { MOST_SHARED_OUT_OF_TABLES } else { MOST_SHARED_OUT };
        weights.constraints.allows(to, from) && self.parents.len() <= most
    }

    /// Judges each parent by what each end would lose without it, had both ends all of them.
    fn weigh_shares(&mut self, weights: &mut Weights<'_, '_>, tail: usize, head: usize) {
        self.odds.clear();
        self.odds.resize(self.parents.len(), [1.0; 3]);
        if self.parents.is_empty() {
            return;
        }
        let constraints = weights.constraints;
        for (end, other_alone) in [(tail, Share::Head), (head, Share::Tail)] {
            self.family.clear();
            self.family
                .extend(self.parents.iter().filter(|&&parent| constraints.allows(parent, end)));
            if end == head {
                self.family.insert(self.family.partition_point(|&parent| parent < tail), tail);
            }
            let drop_odds = weights.drop_odds(end, &self.family);
            let mut drop_odds = self.family.iter().zip(&*drop_odds).filter(|own| *own.0 != tail);
            for (&parent, odds) in self.parents.iter().zip(&mut self.odds) {
                if constraints.allows(parent, end) {
                    odds[other_alone as usize] *= drop_odds.next().expect("it is in the family").1;
                } else {
                    *odds = Share::ALL
                        .map(|share| f64::from(share == other_alone) * odds[share as usize]);
                }
            }
        }
    }

    /// The log chance that a reversal into `from -> to` would share out the parents as `graph` has them.
    pub(super) fn ln_chance_of_present(
        &mut self,
        graph: &Graph,
        weights: &mut Weights<'_, '_>,
        from: usize,
        to: usize,
    ) -> f64 {
        self.weigh_shares(weights, from, to);
        let mut chance = 1.0;
        for (&parent, odds) in self.parents.iter().zip(&self.odds) {
            let share = match (graph.has_arc(parent, from), graph.has_arc(parent, to)) {
                (true, true) => Share::Both,
                (true, false) => Share::Tail,
                (false, _) => Share::Head,
            };
            chance *= odds[share as usize] / odds.iter().sum::<f64>();
        }
        libm::log(chance)
    }

    /// Turns `from -> to` round. `pick` chooses a place among each parent's odds. Returns the gain in log
    /// weight, and the log chance that picks in proportion to the odds would be these.
    pub(super) fn apply(
        &mut self,
        graph: &mut Graph,
        weights: &mut Weights<'_, '_>,
        (from, to): (usize, usize),
        mut pick: impl FnMut(&[f64; 3]) -> usize,
    ) -> (f64, f64) {
        let (tail, head) = (to, from);
        self.weigh_shares(weights, tail, head);
        graph.toggle(from, to);
        graph.toggle(tail, head);
        let mut chance = 1.0;
        for (&parent, odds) in self.parents.iter().zip(&self.odds) {
            let share = Share::ALL[pick(odds)];
            chance *= odds[share as usize] / odds.iter().sum::<f64>();
            for (end, has_it) in [(tail, share != Share::Head), (head, share != Share::Tail)] {
                if graph.has_arc(parent, end) != has_it {
                    graph.toggle(parent, end);
                }
            }
        }
        (graph.reweigh(tail, weights) + graph.reweigh(head, weights), libm::log(chance))
    }
}
