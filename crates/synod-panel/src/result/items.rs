//! What a result says about the rated items.

use indexmap::IndexMap;
use serde::Serialize;

/// What the whole panel says about one item.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ItemConsensus {
    /// The name of the item.
    pub item: String,
    /// The verdict on each attribute that was answered.
    pub consensus: IndexMap<String, ItemVerdict>,
}

/// The commonest answer to one attribute on one item.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ItemVerdict {
    /// The commonest answer; the first of them in a tie.
    pub label: String,
    /// Its share of the answers.
    pub share: f64,
    /// The number of answers.
    pub answers: u32,
    /// Whether another answer is as common.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tie: bool,
}

/// An item on which the schools' commonest answers differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SplittingItem {
    /// The name of the item.
    pub item: String,
    /// The attribute on which they differ most, or the target if there is one.
    pub variable: String,
    /// What an answer tells of its rater's school, in bits.
    pub split: f64,
    /// The verdict of each school that answered.
    pub by_cluster: IndexMap<String, ItemVerdict>,
}
