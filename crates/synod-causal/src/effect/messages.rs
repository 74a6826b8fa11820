//! Why an effect cannot be estimated, and what to know when it can.

use std::fmt;

use synod_data::{Cancelled, UnknownName};
use synod_infer::Unconverged;
use synod_learn::{LearnError, Note};
use synod_words::{Setting, counted, listed, percent};

/// Why there is no estimate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is described by its message")]
pub enum EffectError {
    #[error("`{0}` is both the exposure and the outcome; name two different variables")]
    SameVariable(String),
    #[error(
        "`{0}` never varies in the rows that have both the exposure and the outcome, so they show no effect"
    )]
    NeverVaries(String),
    #[error("{} and {} are the same value; give two different ones", Setting::From, Setting::To)]
    SameValue,
    #[error("{setting} is `{value}`, and the range of `{exposure}` in the table is {} to {}; give a number within it", range[0], range[1])]
    OutOfRange { setting: Setting, value: String, exposure: String, range: [f64; 2] },
    #[error(
        "no row with both the exposure and the outcome has `{variable}` = `{state}`; choose another state"
    )]
    NoRows { variable: String, state: String },
    #[error(
        "`{outcome}` has the states {}; name the one whose risk you want with {}",
        listed(states),
        Setting::Event
    )]
    EventNeeded { outcome: String, states: Vec<String> },
    #[error("`{0}` is a number, whose mean is compared; drop {event}, or give it `cuts` in the study file", event = Setting::Event)]
    EventOfNumber(String),
    #[error(
        "the outcome `{outcome}` comes before the exposure `{exposure}` by your knowledge (an earlier tier, a \
         root or a stated arc), so nothing done to `{exposure}` can change it; swap them, or correct the study file"
    )]
    OutcomeIsEarlier { exposure: String, outcome: String },
    #[error(
        "the graph has a path into or out of `{0}` that goes against the order in the study file; correct one of them"
    )]
    GraphAgainstOrder(String),
    #[error(
        "no set of measured variables is valid{}: a latent variable confounds the effect along the path {}, \
         which none of them blocks; the table cannot give this effect unless that variable is measured",
        if *share < 1.0 { format!(" in {} of the graphs", percent(*share)) } else { String::new() },
        path.join(" - ")
    )]
    NoValidSet { path: Vec<String>, share: f64 },
    #[error("only {} can be used, and the regression needs {needed}", counted(*rows, "row"))]
    TooFewRows { rows: usize, needed: usize },
    #[error(
        "the variables to adjust for make {terms} terms, and the limit is {limit}; merge rare states, or leave a column out"
    )]
    TooManyTerms { terms: usize, limit: usize },
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error(transparent)]
    Learning(#[from] LearnError),
}

impl From<Cancelled> for EffectError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Learning(cancelled.into())
    }
}

/// What the user should know about an estimate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EffectNote {
    /// This share of the rows could hardly have had one of the two values of the exposure.
    PoorOverlap(f64),
    /// A state that is compared or counted has few rows.
    FewRows {
        /// The exposure or the outcome.
        variable: String,
        /// The rows of that state.
        rows: usize,
    },
    /// All rows with one state of the exposure have the event, or none has.
    UniformGroup {
        /// That state.
        state: String,
        /// Which of the two.
        has_event: bool,
    },
    /// The user forbids an arc from the exposure to the outcome.
    ArcForbidden,
    /// So many rows lack the outcome. They count in the average, and not in the fit.
    OutcomePredicted(usize),
    /// Gaps were filled by multiple imputation.
    Imputed {
        /// The rows that had any.
        rows: usize,
        /// The number of copies.
        copies: usize,
    },
    /// In this small share of the graphs no set was valid. They were left out.
    SometimesConfounded(f64),
    /// From learning the graphs.
    OnLearning(Note),
    /// From fitting the model that filled the gaps.
    OnImputation(Unconverged),
}

impl fmt::Display for EffectNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PoorOverlap(share) => write!(
                f,
                "warning: poor overlap: {} of the rows could hardly have had one of the two values of the \
                 exposure, given what is adjusted for; for them the estimate is an extrapolation, so consider \
                 leaving them out of the table",
                percent(*share)
            ),
            Self::FewRows { variable, rows } => write!(
                f,
                "warning: a state of `{variable}` that the estimate rests on has only {}, so the interval may \
                 be too narrow",
                counted(*rows, "row")
            ),
            Self::UniformGroup { state, has_event } => write!(
                f,
                "warning: {} row whose exposure is `{state}` has the event, so the interval is only rough{}",
                if *has_event { "every" } else { "no" },
                if *has_event { "" } else { ", and there is no risk ratio" }
            ),
            Self::ArcForbidden => f.write_str(
                "warning: your knowledge forbids an arc from the exposure to the outcome; the effect was measured \
                 all the same, so by that knowledge it must go by way of other variables",
            ),
            Self::OutcomePredicted(rows) => write!(
                f,
                "the outcome is missing in {}, for which the regression on the others predicts it; that assumes \
                 it to be missing at random, given the exposure and what is adjusted for",
                counted(*rows, "row")
            ),
            Self::Imputed { rows, copies } => write!(
                f,
                "the gaps in {} were filled by multiple imputation with {copies} copies, assuming that values \
                 are missing at random; the interval holds that doubt",
                counted(*rows, "row")
            ),
            Self::SometimesConfounded(share) => write!(
                f,
                "in {} of the graphs a latent variable leaves no valid set; they were left out",
                percent(share.max(0.01))
            ),
            Self::OnLearning(note) => note.fmt(f),
            Self::OnImputation(unconverged) => write!(f, "in filling the gaps, {unconverged}"),
        }
    }
}
