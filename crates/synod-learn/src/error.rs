//! Why learning can fail.

use std::fmt;

use synod_constraint::TestError;
use synod_data::{Cancelled, DataError, UnknownName};
use synod_graph::Conflict;
use synod_infer::{FitError, QueryError};
use synod_prior::BeliefError;
use synod_score::ScoreError;
use synod_words::{Setting, counted};

use crate::{LearnMethod, Purpose, SamplerName, ScoreName, TestName};

/// Options that do not fit each other or the table, or work that could not be finished.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum LearnError {
    #[error("{setting} is {value}; give {wanted}")]
    OutOfRange { setting: Setting, value: String, wanted: String },

    #[error("{0} needs resamples; add {hint}", hint = Setting::Bootstrap.to(200))]
    NeedsResamples(Setting),

    #[error("the method {method} {}", Unused(*setting))]
    UnusedOption { method: LearnMethod, setting: Setting },

    #[error(
        "the {0} score has no equivalent sample size; drop {ess} or use {bdeu}",
        ess = Setting::Ess,
        bdeu = Setting::Score.to(ScoreName::Bdeu)
    )]
    NoEquivalentSampleSize(ScoreName),

    #[error(
        "the {score} score and the {test} test need different types of column; drop {}",
        Setting::Test
    )]
    ScoreAndTestDisagree { score: ScoreName, test: TestName },

    #[error(
        "{purpose} needs numbers, and `{column}` has {} that are not; if they have an order, give it \
         `type = \"ordinal\"` and its `states` in a study file, or else leave it out with {}, or use \
         the additive test or score",
        counted(*states, "state"),
        Setting::Ignore
    )]
    NotNumbers { purpose: Purpose, column: String, states: usize },

    #[error("`{0}` is named twice; name each variable once")]
    NamedTwice(String),

    #[error(
        "the table has {variables} variables, and a posterior takes at most {limit}; leave some out, \
         or use `learn`"
    )]
    TooWideForPosterior { variables: usize, limit: usize },

    #[error(
        "the table has {variables} variables, and the exact posterior takes at most {limit}; use {}",
        Setting::Sampler.to(SamplerName::Mcmc)
    )]
    TooWideForExactPosterior { variables: usize, limit: usize },

    #[error(
        "the exact posterior takes no {}; drop it, or use {}",
        Setting::Steps,
        Setting::Sampler.to(SamplerName::Mcmc)
    )]
    StepsForExactPosterior,

    #[error("the prior's certain arcs contradict the constraints: {0}")]
    PriorContradictsConstraints(Conflict),

    #[error(
        "the graph or the knowledge is about a table with other columns; build it from this one"
    )]
    KnowledgeOfAnotherTable,

    #[error("the table has no rows; give it some")]
    EmptyTable,

    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Score(#[from] ScoreError),
    #[error(transparent)]
    Test(#[from] TestError),
    #[error(transparent)]
    Beliefs(#[from] BeliefError),
    #[error(transparent)]
    Fit(FitError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl LearnError {
    #[doc(hidden)]
    pub fn out_of_range(setting: Setting, value: impl ToString, wanted: impl ToString) -> Self {
        Self::OutOfRange { setting, value: value.to_string(), wanted: wanted.to_string() }
    }
}

impl From<FitError> for LearnError {
    fn from(cause: FitError) -> Self {
        match cause {
            FitError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Fit(other),
        }
    }
}

/// Why a method has no use for a setting, and which method has.
struct Unused(Setting);

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(setting) = *self;
        let (reason, method) = match setting {
            Setting::Prior | Setting::Reference => {
                (format!("uses no score, and so no prior; drop {setting}, or"), LearnMethod::H2pc)
            }
            Setting::Score => (
                format!("uses no score; drop {setting} and {}, or", Setting::Ess),
                LearnMethod::H2pc,
            ),
            Setting::Test => (
                format!("uses no tests; drop {setting}, {} and their like, or", Setting::Alpha),
                LearnMethod::Rhpc,
            ),
            _ => (format!("takes no {setting};"), LearnMethod::Rsmax2),
        };
        write!(f, "{reason} use {}", Setting::Method.to(method))
    }
}
