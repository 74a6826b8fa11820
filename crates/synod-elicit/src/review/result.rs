//! What a review finds.

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::FeatureGraph;
use synod_learn::Marginals;

use super::options::ReviewOptions;

/// The consequences of a belief file.
///
/// A classic prior has a factor for each of its [`arcs`](Self::arcs), and nothing in the fields about features.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ReviewResult {
    /// The version of Synod.
    pub version: String,
    /// The options used.
    pub settings: ReviewOptions,
    /// The variables, by name.
    pub variables: Vec<String>,
    /// For each feature, the probability of each level, once impossible combinations are removed.
    pub features: Marginals,
    /// The belief that was put on those.
    pub lost_belief: f64,
    /// Each feature in plain words.
    pub meanings: IndexMap<String, String>,
    /// The joint distributions of pairs of features.
    pub pairs: Vec<FeaturePair>,
    /// The levels of features that no DAG has together.
    pub clashes: Vec<BeliefClash>,
    /// The combinations of features, the most believed first.
    pub classes: Vec<GraphClass>,
    /// How the beliefs about the features depend on each other.
    pub chain_graph: FeatureGraph,
    /// For a classic prior, the factor of each arc that is allowed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arcs: Vec<ArcFactor>,
    /// DAGs drawn from the prior. There are none if the variables are too many.
    pub samples: Vec<DrawnGraph>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// What the report calls the belief file.
    #[serde(skip)]
    pub(super) data_name: String,
}

impl ReviewResult {
    /// Whether the prior is a classic one, with a factor for each arc in place of beliefs about features.
    pub(super) fn is_classic(&self) -> bool {
        !self.arcs.is_empty()
    }
}

/// The joint distribution of two features under a prior.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeaturePair {
    /// Their names.
    pub features: [String; 2],
    /// The joint probabilities, by the level of the first feature and then by that of the second.
    pub joint: Marginals,
}

/// Levels of features that no DAG has together.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BeliefClash {
    /// The level of each feature involved.
    pub features: IndexMap<String, String>,
    /// The belief that was put on these levels.
    pub lost_belief: f64,
    /// The clash as a rule, such as "direct implies path".
    pub statement: String,
}

/// The DAGs that have one combination of features.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GraphClass {
    /// The level of each feature.
    pub features: IndexMap<String, String>,
    /// The prior probability that these DAGs share.
    pub probability: f64,
    /// The natural logarithm of their number under the uniform reference, and of their probability without
    /// beliefs under the sparse one.
    pub ln_size: f64,
    /// The error of that logarithm; 0 if it is exact.
    pub ln_size_error: f64,
    /// Whether a DAG of the class is known. If none is, its size is an upper bound.
    pub found: bool,
}

/// What a classic prior says of one arc.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ArcFactor {
    /// The parent.
    pub from: String,
    /// The child.
    pub to: String,
    /// The factor by which the arc multiplies the prior of a graph; `None` if the arc is certain.
    pub factor: Option<f64>,
}

/// A DAG drawn from a prior.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DrawnGraph {
    /// Its arcs, each as parent and child.
    pub arcs: Vec<[String; 2]>,
    /// The level of each feature in it.
    pub features: IndexMap<String, String>,
}
