//! A Monte Carlo estimate of the share of one class of DAGs within a wider one.

use synod_graph::SmallGraph;

use crate::walk::CHAINS;

#[derive(Clone, Debug)]
pub(super) struct Share {
    /// Its logarithm; an upper bound if no DAG was found.
    pub(super) ln: f64,
    /// How far each chain's own estimate is from `ln`.
    pub(super) deviations: [f64; CHAINS],
    /// For each chain, a DAG of the narrower class. Empty if none was found.
    pub(super) graphs: Vec<SmallGraph>,
}

impl Share {
    /// A share of exactly 1.
    pub(super) fn whole(graphs: Vec<SmallGraph>) -> Self {
        Self { ln: 0.0, deviations: [0.0; CHAINS], graphs }
    }
}
