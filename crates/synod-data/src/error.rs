//! What can be wrong with variables and tables.

use crate::{MAX_STATES, MAX_TABLE_CELLS};

/// A variable, column or table that cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum DataError {
    #[error("`{variable}` has {states} states; a variable needs between 1 and {MAX_STATES}")]
    StateCount { variable: String, states: usize },
    #[error("`{variable}` lists the state `{state}` twice; keep one")]
    DuplicateState { variable: String, state: String },
    #[error("two variables are named `{0}`; rename one")]
    DuplicateName(String),
    #[error("the cuts of `{0}` must be one or more finite numbers in ascending order")]
    BadCuts(String),
    #[error("row {row} of `{column}` holds a value that the column cannot have")]
    BadValue { column: String, row: usize },
    #[error("`{column}` has {rows} rows, but the columns before it have {expected}")]
    UnequalLengths { column: String, rows: usize, expected: usize },
    #[error("`{0}` is numeric, and this needs categories; cut it into bins first")]
    NotCategorical(String),
    #[error(
        "its table would need {cells:.3e} cells, and the limit is {MAX_TABLE_CELLS}; \
         allow fewer parents or states"
    )]
    TableTooLarge { cells: f64 },
}
