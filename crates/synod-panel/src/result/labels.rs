//! What a result says is true of the items, and of the raters' reliability.

use serde::Serialize;

/// The most probable true answer to one attribute on one item.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ItemLabel {
    /// The name of the item.
    pub item: String,
    /// The attribute.
    pub attribute: String,
    /// The state.
    pub label: String,
    /// The probability that it is true.
    pub probability: f64,
    /// The other states that are about as probable.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tied_with: Vec<String>,
}

/// How far one rater can be relied on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RaterReliability {
    /// Their name.
    pub name: String,
    /// The number of items that they rated.
    pub items: usize,
    /// The expected share of their answers that are true, on items that another rater answered too. Without
    /// any, it is 0.5 and its interval is from 0 to 1.
    pub accuracy: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Whether they are clearly no better than chance.
    pub unreliable: bool,
    /// Their commonest errors.
    pub confusions: Vec<RaterConfusion>,
    /// How their answers differ most from the others' on the same items, if they clearly do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaning: Option<RaterLeaning>,
}

/// An answer that a rater gives more often than the others who saw the same items.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RaterLeaning {
    /// The attribute.
    pub attribute: String,
    /// The answer.
    pub answer: String,
    /// Its share of their answers.
    pub share: f64,
    /// Its share of the others' answers.
    pub others: f64,
}

/// An error that a rater often makes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RaterConfusion {
    /// The attribute.
    pub attribute: String,
    /// The true state.
    pub truth: String,
    /// What they answer.
    pub answer: String,
    /// In which share of the items with that truth they do so.
    pub share: f64,
}
