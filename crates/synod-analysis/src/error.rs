//! The one error type of the commands.

use synod_data::{Cancelled, DataError, UnknownName};
use synod_experts::PanelError;
use synod_infer::{FitError, ModelError, QueryError};
use synod_io::{ReadError, WriteError};
use synod_learn::{LearnError, ScoreError, TestError};
use synod_words::{Hint, hints_in};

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
    /// The options that the message is about or advises on, in its order.
    pub fn hints(&self) -> Vec<Hint> {
        hints_in(&self.to_string())
    }

    #[doc(hidden)]
    pub fn request(message: impl ToString) -> Self {
        Self::Request(message.to_string())
    }
}

/// Programs match [`Error::Request`] for these causes, so they get no variants of their own.
macro_rules! as_request {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::request(cause)
            }
        }
    )*};
}

as_request!(DataError, ModelError, ScoreError, TestError, UnknownName);

impl From<FitError> for Error {
    fn from(cause: FitError) -> Self {
        LearnError::from(cause).into()
    }
}

impl From<LearnError> for Error {
    fn from(cause: LearnError) -> Self {
        match cause {
            LearnError::Cancelled(cancelled) => cancelled.into(),
            LearnError::Query(query) => query.into(),
            other => Self::request(other),
        }
    }
}

impl From<PanelError> for Error {
    fn from(cause: PanelError) -> Self {
        match cause {
            PanelError::Cancelled(cancelled) => cancelled.into(),
            PanelError::Fit(fit) => fit.into(),
            other => Self::request(other),
        }
    }
}
