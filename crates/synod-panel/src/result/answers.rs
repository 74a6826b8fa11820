//! What a result says about the answers: how sure their probabilities are, and which define the target.

use indexmap::IndexMap;
use serde::Serialize;
use synod_learn::Marginals;

/// 95% intervals on the probability of every answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnswerIntervals {
    /// The state of the target that is given, if any.
    pub target: Option<String>,
    /// The id of the school, or `None` for the whole panel.
    pub cluster: Option<String>,
    /// For each attribute and state, the lower and the upper end.
    pub ends: IndexMap<String, IndexMap<String, [f64; 2]>>,
}

/// What the panel means by each state of the target attribute.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TargetDefinitions {
    /// The target.
    pub variable: String,
    /// Each of its states that is a possible answer.
    pub states: IndexMap<String, StateDefinition>,
}

/// The answers that go with one state of the target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StateDefinition {
    /// The probability of the state in the whole panel.
    pub probability: f64,
    /// The answers that define it, the surest first.
    pub definition: Vec<DefiningAnswer>,
    /// The definition in words.
    pub sentence: String,
    /// The distribution of each other attribute given the state, in the whole panel.
    pub overall: Marginals,
    /// The same within each school that allows the state.
    pub by_cluster: IndexMap<String, Marginals>,
}

/// An answer with a probability of at least two thirds, given a state of the target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DefiningAnswer {
    /// The attribute.
    pub variable: String,
    /// The answer.
    pub state: String,
    /// That probability, in the whole panel.
    pub probability: f64,
    /// In how many schools this is the most probable answer.
    pub clusters: usize,
}
