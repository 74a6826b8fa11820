//! What `panel` returns. The fields are the keys of its JSON.

use indexmap::IndexMap;
use serde::Serialize;
use synod_infer::Model;

use crate::output::Marginals;
use crate::{NamedEdge, PanelOptions};

/// The schools of a panel and their consensus. [`to_json`](crate::to_json) gives all of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PanelResult {
    /// The version of Synod.
    pub version: String,
    /// Whether these are the demo's simulated ratings.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    /// The options used.
    pub settings: PanelOptions,
    /// The number of experts.
    pub experts: usize,
    /// The attributes, by name.
    pub variables: Vec<String>,
    /// The number of complete ratings that the skip logic allows, if they were listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub admissible: Option<usize>,
    /// If they were too many and a sample stood for them, the standard error of a divergence, in bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampling_error: Option<f64>,
    /// The summed divergence of the experts from the centres of their schools, in bits.
    pub objective: f64,
    /// The main findings, in sentences.
    pub findings: Vec<String>,
    /// The experts who are far from every school.
    pub outliers: Vec<String>,
    /// The schools, largest first.
    pub clusters: Vec<Cluster>,
    /// The distribution of each attribute in the whole panel.
    pub marginals: Marginals,
    pub(super) selector: String,
    /// For each attribute with skip logic, its state where it does not apply.
    pub(super) not_applicable: IndexMap<String, String>,
    pub(super) by_expert: Vec<Expert>,
    /// Between each two experts, in the order of `by_expert`; empty in a very large panel.
    pub(super) divergences: Vec<Vec<f64>>,
    /// The share of resamples that put each two together.
    pub(super) together: Vec<Vec<f64>>,
    pub(super) evidence: Vec<Evidence>,
    pub(super) intervals: Vec<Intervals>,
    #[serde(flatten)]
    pub(super) items: super::items::Items,
    pub(super) edge_frequencies: Vec<EdgeFrequency>,
    pub(super) shared_edges: Vec<NamedEdge>,
    pub(super) pca: Pca,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) target: Option<Target>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) covariates: Vec<Covariate>,
    /// What the user should know.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(super) study: String,
    #[serde(skip)]
    pub(super) model: Model,
}

impl PanelResult {
    /// The consensus multinet.
    pub fn model(&self) -> &Model {
        &self.model
    }
}

/// One school of thought.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// Its state of the model's `cluster` variable.
    pub id: String,
    /// Its share of the experts.
    pub weight: f64,
    /// The names of its experts.
    pub members: Vec<String>,
    /// The distribution of each attribute in this school.
    pub marginals: Marginals,
    /// Its most probable complete rating.
    pub mode: IndexMap<String, String>,
    /// The probability of that rating.
    pub mode_probability: f64,
    /// How well its membership survives resampling the items, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stability: Option<f64>,
    pub(super) distinctions: Vec<Distinction>,
    pub(super) edges: Vec<NamedEdge>,
}

/// An answer that a school gives more often than the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Distinction {
    pub(super) variable: String,
    pub(super) state: String,
    pub(super) given: IndexMap<String, String>,
    pub(super) probability: f64,
    pub(super) others: f64,
    pub(super) sentence: String,
}

/// The fields of [`synod_experts::Evidence`].
#[derive(Clone, Debug, Serialize)]
pub(super) struct Evidence {
    pub(super) groups: usize,
    pub(super) schools: usize,
    pub(super) explained: f64,
    pub(super) separation: f64,
    pub(super) excess: Option<f64>,
    pub(super) rest_is_chance: bool,
    pub(super) distinct: bool,
    pub(super) best: bool,
}

/// 95% intervals on each attribute, given a state of the target or none, in one school or in all.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Intervals {
    pub(super) target: Option<String>,
    pub(super) cluster: Option<String>,
    pub(super) ends: IndexMap<String, IndexMap<String, [f64; 2]>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Expert {
    pub(super) name: String,
    pub(super) cluster: String,
    pub(super) ratings: Option<usize>,
    pub(super) stability: Option<f64>,
    pub(super) outlier: bool,
    /// From the centre of the school, in bits.
    pub(super) divergence: f64,
    pub(super) parents: IndexMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct EdgeFrequency {
    pub(super) from: String,
    pub(super) to: String,
    /// How many experts have this arc, and their share.
    pub(super) experts: usize,
    pub(super) share: f64,
    /// How many join the two either way.
    pub(super) adjacent: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Pca {
    /// Each component's share of the variance, from 0 to 1.
    pub(super) variance: Vec<f64>,
    pub(super) coordinates: IndexMap<String, Vec<f64>>,
    /// For each component, the complete ratings that weigh most in it.
    pub(super) loadings: Vec<Vec<Loading>>,
    /// For each component, the loadings summed over the ratings with each state.
    pub(super) state_loadings: Vec<Marginals>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Loading {
    pub(super) states: IndexMap<String, String>,
    pub(super) loading: f64,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Target {
    pub(super) variable: String,
    pub(super) states: IndexMap<String, TargetState>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct TargetState {
    pub(super) probability: f64,
    pub(super) definition: Vec<DefiningTrait>,
    pub(super) sentence: String,
    pub(super) overall: Marginals,
    pub(super) by_cluster: IndexMap<String, Marginals>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct DefiningTrait {
    pub(super) variable: String,
    pub(super) state: String,
    pub(super) probability: f64,
    /// In how many schools this is the most probable state.
    pub(super) clusters: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Covariate {
    pub(super) name: String,
    pub(super) measure: &'static str,
    pub(super) strength: f64,
    pub(super) p: f64,
    /// For each school, the count of each state, or the `mean`.
    pub(super) by_cluster: IndexMap<String, IndexMap<String, f64>>,
}
