//! What `learn` returns. The fields are the keys of its JSON.

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::Error;
use synod_data::Monitor;
use synod_infer::Model;
use synod_learn::{
    BlanketMember, JoinedPair, LearnedEdge, Note, Prediction, Relation, UnfittedNetwork,
};

use super::LearnOptions;

/// A learned graph.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearnResult {
    /// The version of Synod.
    pub version: String,
    /// The options, with their defaults filled in.
    pub settings: LearnOptions,
    /// The rows of the table.
    pub rows: usize,
    /// The variables, by name.
    pub variables: Vec<String>,
    /// The edges.
    pub edges: Vec<LearnedEdge>,
    /// The state that signs take as the higher, for each variable with two where that is not obvious.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub higher_states: IndexMap<String, String>,
    /// Variables that the user added to the graph. They are no part of the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub latent: Vec<LatentVariable>,
    /// The score of the graph of the model, unless it is a consensus of resamples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The level of each feature of the prior in the graph of the model.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub features: IndexMap<String, String>,
    /// The share of graphs that a pair had to pass; for `rhpc` and `pc`, that a direction had to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// What bears on the target, if one was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<TargetReport>,
    /// Every pair that some resample or averaged graph joins. `None` if only one graph was learned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Vec<JoinedPair>>,
    /// Where the model differs from the graph, because no DAG matches it.
    pub model_changes: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are not about reading files, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
    /// The edges at the lowest threshold that a report offers.
    #[serde(skip)]
    pub(super) weaker_edges: Vec<LearnedEdge>,
    /// Whether the threshold applies to each direction, and not to the pair.
    #[serde(skip)]
    pub(super) votes_by_direction: bool,
    /// What the report calls the table.
    #[serde(skip)]
    pub(super) data_name: String,
    /// The sentence of the methods on the user's knowledge, if there was any.
    #[serde(skip)]
    pub(super) knowledge: Option<String>,
    /// Each feature of the prior in plain words.
    #[serde(skip)]
    pub(super) meanings: IndexMap<String, String>,
    /// The text of the study file, which the report quotes.
    #[serde(skip)]
    pub(super) study: String,
    #[serde(skip)]
    pub(super) network: UnfittedNetwork,
}

impl LearnResult {
    /// Fits a network with this graph to the table that it was learned from, its numbers in bins.
    pub fn model(&self, monitor: Monitor<'_>) -> Result<Model, Error> {
        Ok(self.network.fit(monitor)?)
    }
}

/// An unmeasured variable that the user believes in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LatentVariable {
    /// Its name.
    pub name: String,
    /// The variables that it acts on.
    pub children: Vec<String>,
}

/// What bears on the target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TargetReport {
    /// The target.
    pub variable: String,
    /// Its Markov blanket in the graph, the most confident first.
    pub blanket: Vec<BlanketMember>,
    /// How it relates to each neighbour, in the units of the table.
    pub relations: Vec<Relation>,
    /// How well it is predicted, unless too few rows have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Prediction>,
}
