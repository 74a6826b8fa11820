//! The prior that holds wherever beliefs are silent.

use synod_score::sparse_arc_charge;

/// A prior without beliefs: p(G) ∝ exp(−charge × arcs), over the DAGs that meet the constraints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reference {
    /// All DAGs are equally likely, as in Stefanini (2014). Nearly all of them are dense.
    #[default]
    Uniform,
    /// Each arc is charged, so that a node expects a few neighbours however many nodes there are.
    Sparse,
}

impl Reference {
    /// What one arc among so many nodes costs, in logarithms.
    pub fn arc_charge(self, nodes: usize) -> f64 {
        match self {
            Self::Uniform => 0.0,
            Self::Sparse => sparse_arc_charge(nodes),
        }
    }
}
