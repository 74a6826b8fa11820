//! What can go wrong in building, fitting or querying a model.

#![allow(missing_docs, reason = "each message describes its variant")]

use synod_data::{Cancelled, DataError, MAX_TABLE_CELLS};

use crate::MAX_JUNCTION_TREE_CELLS;

/// Parts that do not make a network or a multinet.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error("there are {variables} variables but {tables} tables")]
    TableCount { variables: usize, tables: usize },
    #[error("`{0}` has a parent that is repeated or does not exist")]
    BadParent(String),
    #[error("the arcs form the cycle {0}; remove one of them")]
    Cycle(String),
    #[error(
        "the table of `{variable}` has {found} probabilities, but its states and parents need \
         {expected}"
    )]
    TableSize { variable: String, found: usize, expected: usize },
    #[error(
        "the probabilities of `{variable}`{condition} are {row:?}; they must lie between 0 and 1 \
         and sum to 1"
    )]
    NotADistribution { variable: String, condition: String, row: Vec<f64> },
    #[error("`{variable}`: {cause}")]
    Family { variable: String, cause: DataError },
    #[error(
        "the networks of a multinet must have the same variables and states, in the same order"
    )]
    UnequalVariables,
    #[error("the regression of `{0}` does not suit that variable and its parents")]
    BadRegression(String),
    #[error(
        "the regressions, or the record of the graph, are about other variables than the tables"
    )]
    UnequalViews,
    #[error(transparent)]
    Data(#[from] DataError),
}

/// A question that has no answer, or none within the limits.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    #[error("the evidence {0} is impossible in this model; change or drop part of it")]
    ImpossibleEvidence(String),
    #[error(
        "exact inference needs a junction tree of at least {cells:.3e} cells, and the limit is \
         {MAX_JUNCTION_TREE_CELLS}; ask about fewer variables, or use a model with fewer parents"
    )]
    TreeTooLarge { cells: f64 },
    #[error(
        "the joint table would have {cells:.3e} cells, and the limit is {MAX_TABLE_CELLS}; name \
         fewer variables"
    )]
    JointTooLarge { cells: f64 },
    #[error("`{0}` is asked for twice; name it once")]
    RepeatedVariable(String),
    #[error(
        "none of {draws} draws agreed with the evidence {evidence}, so it is impossible or very rare; \
         drop part of it, or take more draws"
    )]
    EvidenceNeverDrawn { evidence: String, draws: usize },
    #[error(
        "so many draws of so many variables do not fit in memory; take at most {limit}, or name fewer"
    )]
    TooManyDraws { limit: usize },
}

/// Why tables could not be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    #[error("the number of imaginary rows is {0}; give a number from 0 to 1000000")]
    Smoothing(f64),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("`{0}` has no values, so nothing can be learned of it; leave it out")]
    NothingObserved(String),
    #[error("filling in the gaps failed: {0}")]
    Gaps(QueryError),
    #[error(transparent)]
    Inference(QueryError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
