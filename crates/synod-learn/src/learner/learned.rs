//! What a learner returns.

use indexmap::IndexMap;

use crate::{
    BlanketMember, JoinedPair, LearnedEdge, LearnerOptions, Note, Prediction, Relation,
    UnfittedNetwork,
};

/// A learned graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The options, with their defaults filled in.
    pub settings: LearnerOptions,
    /// The edges; where they have a confidence, the most confident first.
    pub edges: Vec<LearnedEdge>,
    /// The state that signs take as the higher, for each variable with two where that is not obvious.
    pub higher_states: IndexMap<String, String>,
    /// Every pair that some resample or averaged graph joins. `None` if only one graph was learned.
    pub pairs: Option<Vec<JoinedPair>>,
    /// The share of graphs that a pair had to pass; for `rhpc` and `pc`, that a direction had to.
    pub threshold: Option<f64>,
    /// One DAG for the graph, ready to be fitted.
    pub network: UnfittedNetwork,
    /// The score of that DAG, unless the graph is a consensus of resamples.
    pub score: Option<f64>,
    /// The level of each feature of the beliefs in that DAG.
    pub features: IndexMap<String, String>,
    /// The Markov blanket of the target, the most confident first. Empty without a target.
    pub blanket: Vec<BlanketMember>,
    /// How the target relates to each of its neighbours. Empty without a target.
    pub relations: Vec<Relation>,
    /// How well the target is predicted, if one was named and enough rows have it.
    pub prediction: Option<Prediction>,
    /// What the user should know.
    pub notes: Vec<Note>,
    /// The consensus at the weakest threshold that a reader is offered.
    #[doc(hidden)]
    pub weaker_edges: Vec<LearnedEdge>,
    /// Whether the threshold applies to each direction, and not to the pair.
    #[doc(hidden)]
    pub votes_by_direction: bool,
}
