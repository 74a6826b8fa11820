//! The one error type of the commands.

use synod_constraint::TestError;
use synod_data::{Cancelled, DataError, UnknownName};
use synod_experts::PanelError;
use synod_infer::{FitError, ModelError, QueryError};
use synod_io::{ReadError, WriteError};
use synod_score::ScoreError;

/// Why a command failed. Each message names the place and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or holds something wrong.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The options do not fit the data, or the request passes a limit.
    #[error("{0}")]
    Request(String),
    /// The model cannot answer, as with impossible evidence.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A result cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The monitor stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    pub(crate) fn request(message: impl ToString) -> Self {
        Self::Request(message.to_string())
    }
}

macro_rules! as_request {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(source: $source) -> Self {
                Self::request(source)
            }
        }
    )*};
}

as_request!(DataError, ModelError, ScoreError, TestError, UnknownName);

impl From<FitError> for Error {
    fn from(source: FitError) -> Self {
        match source {
            FitError::Cancelled(cancelled) => cancelled.into(),
            other => Self::request(other),
        }
    }
}

impl From<PanelError> for Error {
    fn from(source: PanelError) -> Self {
        match source {
            PanelError::Cancelled(cancelled) => cancelled.into(),
            PanelError::Fit(fit) => fit.into(),
            other => Self::request(other),
        }
    }
}
