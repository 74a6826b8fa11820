//! The result of a search.

use synod_graph::Dag;

/// The best graph that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The graph.
    pub dag: Dag,
    /// Its score, plus the logarithm of its prior up to a constant.
    pub score: f64,
}
