//! What a result says about the schools.

use indexmap::IndexMap;
use serde::Serialize;
use synod_learn::{Marginals, NamedEdge};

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
    /// What sets it apart from the other schools, the strongest first.
    pub distinctions: Vec<SchoolDistinction>,
    /// The arcs of its network.
    pub edges: Vec<NamedEdge>,
}

/// An answer that a school gives more often than the other experts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SchoolDistinction {
    /// The attribute.
    pub variable: String,
    /// The answer.
    pub state: String,
    /// At most one other attribute and its state, given which the difference is much larger.
    pub given: IndexMap<String, String>,
    /// The probability of the answer in the school, where the question applies.
    pub probability: f64,
    /// Its probability among the other experts.
    pub others: f64,
    /// Its probability in the school with "not applicable" as a state, as in the school's `marginals`. It is
    /// `None` if the question always applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability_of_all: Option<f64>,
    /// All this in words.
    pub sentence: String,
}

/// What speaks for dividing the experts into one number of schools.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SchoolEvidence {
    /// The number of schools tried.
    pub groups: usize,
    /// How many of them have more than one expert.
    pub schools: usize,
    /// The share of the differences between experts that they explain.
    pub explained: f64,
    /// What the last school explains, over the strongest difference that is left. It is near 1 for an
    /// arbitrary cut.
    pub separation: f64,
    /// By how many standard deviations that difference exceeds chance, if this was measured.
    pub excess: Option<f64>,
    /// Whether the excess is small enough to be chance.
    pub rest_is_chance: bool,
    /// Whether the last school stands apart, and does not shade into another.
    pub distinct: bool,
    /// Whether this is the number that the evidence favours.
    pub best: bool,
}

/// How one fact about the experts goes with their schools.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CovariateAssociation {
    /// The column that holds the fact.
    pub name: String,
    /// What `strength` is.
    pub measure: AssociationMeasure,
    /// The strength of the association, from 0 to 1.
    pub strength: f64,
    /// The p-value of a permutation test.
    pub p: f64,
    /// For each school, the count of each state, or the `mean` of a numeric fact.
    pub by_cluster: IndexMap<String, IndexMap<String, f64>>,
}

/// How the association of a fact with the schools is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum AssociationMeasure {
    /// Cramér's V, for a categorical fact.
    #[serde(rename = "cramers_v")]
    CramersV,
    /// The correlation ratio η, for a numeric fact.
    #[serde(rename = "eta")]
    CorrelationRatio,
}
