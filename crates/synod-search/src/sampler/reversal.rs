//! Reversing an arc and reassigning the other parents of its two ends.
//!
//! When two neighbours change places in an order, each may need parents that only the other had,
//! and may do without some of its own. No other family need change (Teyssier and Koller, 2005; Lam
//! et al., 2022).

use super::graph::Graph;
use super::weights::Weights;

/// An arc is left alone if its ends have more other parents between them.
const MOST_REASSIGNED: usize = 48;
/// The same where families are counted in tables, each of which takes a pass over the rows.
const MOST_REASSIGNED_WITH_TABLES: usize = 9;

/// Which ends a parent goes to. The tail and the head are those of the arc in question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Assignment {
    Both,
    Tail,
    Head,
}

impl Assignment {
    const ALL: [Self; 3] = [Self::Both, Self::Tail, Self::Head];
}

/// The unnormalised probability of each assignment of one parent, in the order of
/// `Assignment::ALL`.
pub(super) type Odds = [f64; 3];

/// The outcome of a reversal.
pub(super) struct Reversed {
    /// The change in log weight.
    pub(super) gain: f64,
    /// The log probability of these assignments, if each is drawn in proportion to its odds.
    pub(super) ln_proposal: f64,
}

/// Buffers for reversals.
#[derive(Clone, Debug, Default)]
pub(super) struct Reversal {
    /// The other parents of either end, ascending.
    parents: Vec<usize>,
    family: Vec<usize>,
    /// For each of `parents`, the odds of each assignment.
    odds: Vec<Odds>,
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
        let most = if weights.counts_every_family() {
            MOST_REASSIGNED_WITH_TABLES
        } else {
            MOST_REASSIGNED
        };
        weights.constraints.allows(to, from) && self.parents.len() <= most
    }

    /// Sets the odds of each parent from what each end would lose without it, if both ends had all
    /// the parents.
    fn compute_odds(&mut self, weights: &mut Weights<'_, '_>, tail: usize, head: usize) {
        self.odds.clear();
        self.odds.resize(self.parents.len(), [1.0; 3]);
        if self.parents.is_empty() {
            return;
        }
        let constraints = weights.constraints;
        for (end, other_end_only) in [(tail, Assignment::Head), (head, Assignment::Tail)] {
            self.family.clear();
            self.family
                .extend(self.parents.iter().filter(|&&parent| constraints.allows(parent, end)));
            if end == head {
                self.family.insert(self.family.partition_point(|&parent| parent < tail), tail);
            }
            let drop_odds = weights.drop_odds(end, &self.family);
            // Without the tail, the family lists the allowed parents in the order of
            // `self.parents`.
            let mut drop_odds =
                self.family.iter().zip(drop_odds).filter(|&(&member, _)| member != tail);
            for (&parent, odds) in self.parents.iter().zip(&mut self.odds) {
                if constraints.allows(parent, end) {
                    let (_, odds_of_dropping) = drop_odds.next().expect("it is in the family");
                    odds[other_end_only as usize] *= odds_of_dropping;
                } else {
                    for assignment in Assignment::ALL {
                        odds[assignment as usize] *= f64::from(assignment == other_end_only);
                    }
                }
            }
        }
    }

    /// The log probability that a reversal into `from -> to` would assign the parents as in
    /// `graph`.
    pub(super) fn ln_proposal_of_current(
        &mut self,
        graph: &Graph,
        weights: &mut Weights<'_, '_>,
        from: usize,
        to: usize,
    ) -> f64 {
        self.compute_odds(weights, from, to);
        let mut probability = 1.0;
        for (&parent, odds) in self.parents.iter().zip(&self.odds) {
            let assignment = match (graph.has_arc(parent, from), graph.has_arc(parent, to)) {
                (true, true) => Assignment::Both,
                (true, false) => Assignment::Tail,
                (false, _) => Assignment::Head,
            };
            probability *= odds[assignment as usize] / odds.iter().sum::<f64>();
        }
        libm::log(probability)
    }

    /// Reverses `from -> to`. `pick` chooses each parent's assignment, as an index into its odds.
    pub(super) fn apply(
        &mut self,
        graph: &mut Graph,
        weights: &mut Weights<'_, '_>,
        (from, to): (usize, usize),
        mut pick: impl FnMut(&Odds) -> usize,
    ) -> Reversed {
        let (tail, head) = (to, from);
        self.compute_odds(weights, tail, head);
        graph.toggle(from, to);
        graph.toggle(tail, head);
        let mut probability = 1.0;
        for (&parent, odds) in self.parents.iter().zip(&self.odds) {
            let assignment = Assignment::ALL[pick(odds)];
            probability *= odds[assignment as usize] / odds.iter().sum::<f64>();
            for (end, is_parent) in
                [(tail, assignment != Assignment::Head), (head, assignment != Assignment::Tail)]
            {
                if graph.has_arc(parent, end) != is_parent {
                    graph.toggle(parent, end);
                }
            }
        }
        let gain = graph.update_weight(tail, weights) + graph.update_weight(head, weights);
        Reversed { gain, ln_proposal: libm::log(probability) }
    }
}
