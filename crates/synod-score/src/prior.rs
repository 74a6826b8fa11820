//! What a search needs to know of a prior over structures.

use synod_graph::{Dag, SmallGraph};

/// A prior over DAGs, up to a constant: a factor for each arc, times one for the whole graph.
pub trait StructurePrior: std::fmt::Debug + Sync {
    /// The logarithm of the factor for having the arc `from -> to`. It must be finite.
    fn ln_arc(&self, _from: usize, _to: usize) -> f64 {
        0.0
    }

    /// The factor that does not decompose, if there is one. Each thread asks for a copy.
    fn joint(&self) -> Option<Box<dyn JointPrior + '_>> {
        None
    }
}

/// The part of a prior that judges whole graphs, by their features.
pub trait JointPrior: Send {
    /// The logarithm of the factor; −∞ for a graph that is ruled out.
    fn ln_weight(&mut self, graph: &SmallGraph) -> f64;

    /// A graph that is not ruled out, and that the prior favours.
    fn start(&self) -> Dag;

    /// How many levels each feature has.
    fn level_counts(&self) -> Vec<usize>;

    /// The level of each feature in `graph`.
    fn levels(&mut self, graph: &SmallGraph) -> &[u8];
}

/// The prior that finds all DAGs equally likely.
#[derive(Clone, Copy, Debug)]
pub struct Uniform;

impl StructurePrior for Uniform {}

/// The sparse reference prior's log penalty for each arc: p(G) ∝ exp(−penalty × arcs).
///
/// It grows with the number of `variables`, so that each expects a few neighbours in a table of any
/// width, and no pair is joined with a probability above a third.
pub fn sparse_arc_charge(variables: usize) -> f64 {
    libm::log(variables.max(8) as f64 / 2.0)
}
