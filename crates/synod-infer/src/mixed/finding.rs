//! What is known of one variable.

/// Evidence on one variable of a [`MixedNetwork`](super::MixedNetwork).
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The state of a category, or the bin of a number.
    State(u8),
    /// The value of a number, in the user's units.
    Number(f64),
    /// Soft evidence: how likely what was seen is under each state or bin. Only the ratios count.
    Likelihood(Vec<f64>),
}
