//! Synod's commands on a discrete Bayesian network, or a mixture of several.
//!
//! A [`Model`] is read from a [`Source`] by [`parse_model`], or estimated for a given graph by [`fit`].
//! [`query`] answers [`QueryOptions`] with exact probabilities, and [`predict`] does so for each row of a
//! table. [`sample`] simulates rows, [`show`] and [`draw`] describe the model, and [`convert`] gives it another
//! file format. Every result is a [`CommandResult`], and displays as the command's summary.
//!
//! ```
//! use synod_model::{QueryOptions, Source, parse_model, query};
//!
//! let bif = "
//!     network lawn { }
//!     variable rain { type discrete [ 2 ] { no, yes }; }
//!     variable wet { type discrete [ 2 ] { no, yes }; }
//!     probability ( rain ) { table 0.8, 0.2; }
//!     probability ( wet | rain ) { (no) 0.75, 0.25; (yes) 0.0, 1.0; }
//! ";
//! let model = parse_model(&Source::new("lawn.bif", bif)?)?;
//!
//! let mut options = QueryOptions::default();
//! options.given.push(("wet".to_owned(), "yes".to_owned()));
//! let posterior = query(&model, &options)?.posterior.expect("marginals are the default");
//! assert!((posterior["rain"]["yes"] - 0.5).abs() < 1e-12);
//! # Ok::<(), synod_model::Error>(())
//! ```

mod convert;
mod evidence;
mod fit;
mod impute;
mod predict;
mod query;
mod sample;
mod show;

pub use convert::{ConvertOptions, ConvertResult, GraphFormat, convert};
pub use fit::{FitResult, fit};
pub use impute::{ImputeOptions, ImputeResult, impute};
pub use predict::{PredictOptions, PredictResult, predict};
pub use query::{JointRow, Likelihood, NumericAnswer, QueryKind, QueryOptions, QueryResult, query};
pub use sample::{NumberSampler, sample};
pub use show::{
    GraphDescription, ModelDescription, NetworkDescription, NodeDescription, NodeKind,
    RecordedEdge, show,
};

// The types of other crates that the signatures here use, and what reads and draws a model.
pub use {
    indexmap::IndexMap,
    synod_analysis::{CommandResult, Error, draw},
    synod_data::Monitor,
    synod_infer::Model,
    synod_io::{Files, NamedGraph, Sheet, Source, Study, parse_model},
    synod_learn::{FitOptions, Marginals},
};

// For Synod's other crates only.
#[doc(hidden)]
pub use sample::sample_codes;
