//! What `query` returns. The fields are the keys of its JSON.

use indexmap::IndexMap;
use serde::Serialize;
use synod_infer::NumberSummary;
use synod_learn::Marginals;

/// The answer, in the one of `posterior`, `joint` and `map` that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QueryResult {
    /// The evidence, in the model's own states.
    pub given: IndexMap<String, String>,
    /// The numbers among it that were taken as they are, and not by their bins.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub given_numbers: IndexMap<String, f64>,
    /// The variables that were set, in the model's own states. Its key is `do`.
    #[serde(rename = "do", skip_serializing_if = "IndexMap::is_empty")]
    pub interventions: IndexMap<String, String>,
    /// The numbers among them that were taken as they are. Its key is `do_numbers`.
    #[serde(rename = "do_numbers", skip_serializing_if = "IndexMap::is_empty")]
    pub intervention_numbers: IndexMap<String, f64>,
    /// The soft evidence: for each variable, the weight of each state.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub likelihoods: Marginals,
    /// The natural logarithm of the probability of the evidence, with each number in its bin and each
    /// likelihood scaled to a largest weight of 1.
    pub ln_evidence: f64,
    /// For each variable, the probability of each state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub posterior: Option<Marginals>,
    /// Every combination of states, the last variable varying fastest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joint: Option<Vec<JointRow>>,
    /// The most probable combination.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<IndexMap<String, String>>,
    /// Its probability given the evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_probability: Option<f64>,
    /// Beside `posterior`, each numeric variable's distribution in its own units.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub numeric: IndexMap<String, NumericAnswer>,
    /// If the answer was sampled, the largest standard error of any probability.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
    /// The number of those draws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<usize>,
    /// What the user should know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One combination of states.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JointRow {
    /// The state of each variable.
    pub states: IndexMap<String, String>,
    /// Its probability given the evidence.
    pub p: f64,
}

/// The distribution of a number given the evidence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericAnswer {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The median.
    pub median: f64,
    /// The lower end of the interval that holds 95% of the values.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// The standard error of the mean, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
}

impl NumericAnswer {
    pub(super) fn new(summary: NumberSummary) -> Self {
        let NumberSummary { mean, sd, median, low, high, standard_error, .. } = summary;
        Self { mean, sd, median, low, high, standard_error }
    }
}
