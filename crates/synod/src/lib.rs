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
mod compare;
mod convert;
mod demo;
mod diagnose;
mod error;
mod fit;
mod gaps;
mod gather;
mod independence;
mod inspect;
mod learn;
mod neighbors;
mod output;
mod panel;
mod place;
mod posterior;
mod predict;
mod prepare;
mod prior;
mod query;
mod report;
mod sample;
mod saving;
mod score;
mod show;
mod structure;
mod testing;

pub use choices::{
    Choice, LearnMethod, NeighborMethod, PanelMethod, PoolName, QueryKind, ReferenceName,
    RepresentativeName, SamplerName, ScoreName, SearchName, TestName,
};
pub use compare::{CompareResult, compare};
pub use convert::{ConvertOptions, ConvertResult, convert};
pub use demo::{DemoResult, demo};
pub use error::Error;
pub use fit::{FitOptions, FitResult, fit};
pub use gather::{join_ratings, model_files, named_models, rating_files, shard_files};
pub use independence::{TestOptions, TestResult, test};
pub use indexmap::IndexMap;
pub use inspect::{InspectResult, inspect};
pub use learn::{
    BlanketMember, LatentVariable, LearnOptions, LearnResult, LearnedEdge, Prediction, Quality,
    ShardResult, TargetReport, Threshold, learn, learn_shard, merge,
};
pub use neighbors::{NeighborsOptions, NeighborsResult, neighbors};
pub use output::{Marginals, to_json};
pub use panel::{Cluster, PanelOptions, PanelResult, panel, panel_of_networks};
pub use place::{PlaceResult, Placement, place};
pub use posterior::{ArcProbability, PosteriorOptions, PosteriorResult, posterior};
pub use predict::{PredictOptions, PredictResult, predict};
pub use prior::{
    Interview, PoolOptions, PoolResult, PriorOptions, Question, ReviewOptions, ReviewResult, Scope,
    pool_priors, review_prior,
};
pub use query::{JointRow, QueryOptions, QueryResult, query};
pub use sample::{sample, sample_codes};
pub use saving::SavedTable;
pub use score::{ScoreOptions, ScoreResult, score};
pub use show::{ModelDescription, draw, show};
pub use structure::NamedEdge;
pub use synod_data::{Monitor, Progress};
pub use synod_infer::Model;
pub use synod_io::{Dialect, Files, NamedGraph, Sheet, Source, Study, encode_model, parse_model};
pub use synod_report::Page;
pub use testing::TestingOptions;

/// The seed of every run that is given none.
pub const DEFAULT_SEED: u64 = 1;

const VERSION: &str = env!("CARGO_PKG_VERSION");
