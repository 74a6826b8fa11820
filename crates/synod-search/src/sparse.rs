//! The sparse prior as model averaging uses it.

use synod_graph::Dag;
use synod_score::{JointPrior, Scorer, StructurePrior, sparse_arc_charge};

/// A variable counts as connected if one parent gains this much more than the usual arc charge.
const CLEAR_GAIN: f64 = 2.0;
/// The usual charge stands while at least this share of the variables are connected.
const USUAL_SHARE: f64 = 0.5;
/// The most that is added to the charge when fewer are.
const MAX_SURCHARGE: f64 = 2.5;

/// A prior with a further charge for each arc.
#[derive(Debug)]
pub(crate) struct ChargedPrior<'p> {
    inner: &'p dyn StructurePrior,
    charge: f64,
    /// An arc is exempt from the charge if `inner` gives it a higher log factor than this.
    exempt_above: f64,
    /// A graph that the expert believes in. The pairs that it joins are exempt too.
    believed: Option<Dag>,
}

impl<'p> ChargedPrior<'p> {
    /// The sparse prior's charge on top of the arcs' factors of `inner`.
    pub(crate) fn sparse(inner: &'p dyn StructurePrior, nodes: usize) -> Self {
        Self {
            inner,
            charge: sparse_arc_charge(nodes),
            exempt_above: f64::INFINITY,
            believed: None,
        }
    }

    /// Empirical Bayes: makes a `sparse` prior sparser still if few variables depend on any other.
    ///
    /// The usual charge expects a few neighbours for each variable, and in a table of noise
    /// would take chance associations for them. Arcs that an expert believes in keep their probability.
    pub(crate) fn fitted(sparse: &'p dyn StructurePrior, scorer: &mut Scorer<'_>) -> Self {
        let nodes = scorer.index().variable_count();
        let usual_charge = sparse_arc_charge(nodes);
        let mut connected = 0;
        for child in 0..nodes {
            let others: Vec<usize> = (0..nodes).filter(|&other| other != child).collect();
            let threshold = scorer.family(child, &[]) + usual_charge + CLEAR_GAIN;
            let one_parent_scores = scorer.extensions(child, &[], &others);
            if one_parent_scores.into_iter().any(|score| score > threshold) {
                connected += 1_usize;
            }
        }
        // A pseudocount of one keeps the share above zero.
        let share = (connected + 1) as f64 / nodes as f64;
        Self {
            inner: sparse,
            charge: libm::log(USUAL_SHARE / share).clamp(0.0, MAX_SURCHARGE),
            exempt_above: 1e-9 - usual_charge,
            believed: sparse.joint().map(|joint| joint.start()),
        }
    }
}

impl StructurePrior for ChargedPrior<'_> {
    fn ln_arc(&self, from: usize, to: usize) -> f64 {
        let ln_factor = self.inner.ln_arc(from, to);
        let is_believed = self.believed.as_ref().is_some_and(|dag| dag.adjacent(from, to));
        if is_believed || ln_factor > self.exempt_above {
            ln_factor
        } else {
            ln_factor - self.charge
        }
    }

    fn joint(&self) -> Option<Box<dyn JointPrior + '_>> {
        self.inner.joint()
    }
}
