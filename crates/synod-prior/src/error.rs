//! Why beliefs were refused.

/// Beliefs that make no prior.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct BeliefError {
    /// The stage at fault, from 0.
    pub stage: Option<usize>,
    /// The case at fault within it.
    pub case: Option<usize>,
    message: String,
}

impl BeliefError {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self { stage: None, case: None, message: message.to_string() }
    }

    pub(crate) fn at(stage: usize, case: Option<usize>, message: impl ToString) -> Self {
        Self { stage: Some(stage), case, message: message.to_string() }
    }
}
