//! Why a panel cannot be analysed.

use synod_data::{Cancelled, DataError, MAX_STATES};
use synod_infer::{FitError, ModelError, QueryError};

/// Ratings or settings that allow no analysis.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum PanelError {
    #[error("the skip logic goes round in a circle, {0}; remove one of these conditions")]
    CircularSkipLogic(String),
    /// `row` counts from 0; the message leaves the place to the caller, who knows the file.
    #[error("{message}")]
    BrokenSkipLogic { row: usize, message: String },
    #[error("the skip logic allows no complete rating; check its conditions")]
    NothingAdmissible,
    #[error(
        "{clusters} schools were asked for, but there are {experts} experts; ask for 1 to {}",
        MAX_STATES.min(*experts)
    )]
    ClusterCount { clusters: usize, experts: usize },
    #[error(
        "the published method lists every admissible combination of answers, and this form has \
         more than {limit}; ignore some columns"
    )]
    TooManyCombinations { limit: usize },
    #[error("{0} draws for each school were asked for; give 1 to 10000000")]
    DrawCount(usize),
    #[error("{0} samples were asked for; give 1000 to 1000000")]
    SampleCount(usize),
    #[error("{0} resamples were asked for; give at most 100000")]
    ResampleCount(usize),
    #[error("the skip logic makes each gate a parent, but {0}")]
    Gates(#[from] synod_graph::Conflict),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Fit(#[from] FitError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
