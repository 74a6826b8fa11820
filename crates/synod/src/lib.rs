//! Bayesian networks from experts who disagree, and from little data.
//!
//! Each command of the `synod` program is one function here. It takes inputs that were read from
//! [`Source`]s and options with defaults. Its result displays as the command's summary and
//! serialises as its JSON.
//!
//! ```
//! use synod::{Monitor, QueryOptions};
//!
//! let panel = synod::demo(synod::DEFAULT_SEED, Monitor::default())?.panel;
//! let mut question = QueryOptions::default();
//! question.variables = vec!["cluster".into()];
//! question.given = vec![("legible".into(), "no".into())];
//! println!("{}", synod::query(panel.model(), &question)?);
//! # Ok::<(), synod::Error>(())
//! ```

mod choices;
mod demo;
mod error;
mod fit;
mod learn;
mod output;
mod panel;
mod query;
mod sample;
mod score;
mod show;
mod structure;

pub use choices::{
    Choice, LearnMethod, PanelMethod, PoolName, QueryKind, RepresentativeName, ScoreName,
};
pub use demo::{DemoResult, demo};
pub use error::Error;
pub use fit::{FitOptions, FitResult, fit};
pub use learn::{LatentVariable, LearnOptions, LearnResult, LearnedEdge, learn};
pub use output::to_json;
pub use panel::{Cluster, PanelOptions, PanelResult, panel};
pub use query::{JointRow, QueryOptions, QueryResult, query};
pub use sample::sample;
pub use score::{ScoreOptions, ScoreResult, score};
pub use show::{ModelDescription, show};
pub use synod_data::{Monitor, Progress};
pub use synod_infer::Model;
pub use synod_io::{Dialect, Files, NamedGraph, Sheet, Source, Study, encode_model, parse_model};

/// The seed of every run that is given none.
pub const DEFAULT_SEED: u64 = 1;

const VERSION: &str = env!("CARGO_PKG_VERSION");
