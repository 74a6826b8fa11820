//! The sparse prior as model averaging uses it.

use synod_graph::Dag;
use synod_score::{JointPrior, Scorer, StructurePrior, sparse_arc_charge};

/// A variable is connected if some single parent beats the usual charge for an arc by this much.
const CLEAR_GAIN: f64 = 2.0;
/// The usual charge stands while at least this share of the variables are connected.
const USUAL_SHARE: f64 = 0.5;
const GREATEST_SURCHARGE: f64 = 2.5;

/// A prior with a further charge for each arc.
#[derive(Debug)]
pub(crate) struct Charged<'p> {
    inner: &'p dyn StructurePrior,
    charge: f64,
    /// An arc is spared if `inner` gives it a higher log factor than this, or `believed` has it.
    spared_above: f64,
    believed: Option<Dag>,
}

impl<'p> Charged<'p> {
    /// The sparse prior's charge on top of the arcs' factors of `inner`.
    pub(crate) fn sparse(inner: &'p dyn StructurePrior, nodes: usize) -> Self {
        Self {
            inner,
            charge: sparse_arc_charge(nodes),
            spared_above: f64::INFINITY,
            believed: None,
        }
    }

    /// A `sparse` prior that is sparser still if few variables depend on any other, as in empirical Bayes.
    ///
    /// The usual charge expects a few neighbours for each variable, and would take the strongest accidents of
    /// a table of noise for them. Arcs that an expert believes in keep their probability.
    pub(crate) fn fitted(sparse: &'p dyn StructurePrior, scorer: &mut Scorer<'_>) -> Self {
        let nodes = scorer.index().variable_count();
        let usual = sparse_arc_charge(nodes);
        let is_connected = |&child: &usize| {
            let others: Vec<usize> = (0..nodes).filter(|&other| other != child).collect();
            let bar = scorer.family(child, &[]) + usual + CLEAR_GAIN;
            scorer.extensions(child, &[], &others).into_iter().any(|score| score > bar)
        };
        let share = ((0..nodes).filter(is_connected).count() + 1) as f64 / nodes as f64;
        Self {
            inner: sparse,
            charge: libm::log(USUAL_SHARE / share).clamp(0.0, GREATEST_SURCHARGE),
            spared_above: 1e-9 - usual,
            believed: sparse.joint().map(|joint| joint.start()),
        }
    }
}

impl StructurePrior for Charged<'_> {
    fn ln_arc(&self, from: usize, to: usize) -> f64 {
        let ln_factor = self.inner.ln_arc(from, to);
        let is_believed = self.believed.as_ref().is_some_and(|dag| dag.adjacent(from, to));
        if is_believed || ln_factor > self.spared_above {
            ln_factor
        } else {
            ln_factor - self.charge
        }
    }

    fn joint(&self) -> Option<Box<dyn JointPrior + '_>> {
        self.inner.joint()
    }
}
