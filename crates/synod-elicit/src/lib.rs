//! Synod's commands on an expert's beliefs about the structure of a network, after Stefanini (2014).
//!
//! An [`Interview`] asks one [`Question`] after another, and ends in a belief file. [`review_prior`] works out
//! what such a file amounts to, as a [`ReviewResult`]. [`pool_priors`] merges the files of several experts
//! into a [`PoolResult`]. Each takes a [`Scope`], which says what the variables are.
//!
//! ```
//! use synod_elicit::{Monitor, ReviewOptions, Scope, Source, Study, review_prior};
//!
//! let text = r#"
//!     variables = ["diet", "bmi", "stroke"]
//!
//!     [features]
//!     direct = { kind = "arc", from = "diet", to = "bmi" }
//!
//!     [[stage]]
//!     features = ["direct"]
//!     odds = { direct = 3 }
//! "#;
//! let beliefs = Source::new("beliefs.toml", text)?;
//! let study = Study::default();
//! let scope = Scope::new(None, &study);
//!
//! let review = review_prior(&beliefs, scope, &ReviewOptions::default(), Monitor::default())?;
//! assert!((review.features["direct"]["true"] - 0.75).abs() < 1e-12);
//! # Ok::<(), synod_elicit::Error>(())
//! ```

mod interview;
mod pool;
mod review;
mod scope;
mod words;

pub use interview::{Interview, Question};
pub use pool::{ExpertDisagreement, PoolOptions, PoolResult, pool_priors};
pub use review::{
    ArcFactor, BeliefClash, DrawnGraph, FeaturePair, GraphClass, ReviewOptions, ReviewResult,
    review_prior,
};
pub use scope::Scope;

// The types of other crates that the signatures here use.
pub use {
    indexmap::IndexMap,
    synod_analysis::{CommandResult, Error, FeatureGraph, FeatureIndependence, PoolName},
    synod_data::Monitor,
    synod_io::{Files, Sheet, Source, Study},
    synod_learn::{Marginals, ReferenceName},
    synod_report::Page,
};
