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
    /// The answers that usually go with it, the surest first. They may be as usual elsewhere.
    pub definition: Vec<DefiningAnswer>,
    /// The answers that set it apart from the target's other states, the most informative first.
    pub signs: Vec<DefiningSign>,
    /// The first signs in words.
    pub sentence: String,
    /// The distribution of each other attribute given the state, in the whole panel.
    pub overall: Marginals,
    /// The same within each school that allows the state.
    pub by_cluster: IndexMap<String, Marginals>,
}

/// An answer that is commoner with one state of the target than with the others. Its rates are counted in
/// the ratings, if there are any.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DefiningSign {
    /// The attribute.
    pub variable: String,
    /// The answer.
    pub state: String,
    /// Its rate with that state of the target.
    pub inside: f64,
    /// Its rate with the other states.
    pub outside: f64,
    /// `inside` times the bits by which the answer raises the probability of the state.
    pub information: f64,
    /// The ids of the schools in whose ratings it is no commoner with the state than without.
    pub dissenting: Vec<String>,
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
