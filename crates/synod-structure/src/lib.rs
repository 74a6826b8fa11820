//! Synod's commands on the structure of a table.
//!
//! [`learn`] finds a graph, and [`posterior`] the probability of each arc. [`neighbors`], [`test`](fn@test),
//! [`score`], [`check`], [`compare`] and [`inspect`] answer smaller questions. Each reads a [`Sheet`] as a
//! [`Study`] says, has `synod-learn` do the statistics, and returns a result with its summary, tables and report.
//!
//! ```
//! use synod_structure::{LearnOptions, Monitor, Sheet, Study, learn};
//!
//! let rows = (0..60).map(|day| if day % 3 == 0 { ["yes", "wet"] } else { ["no", "dry"] });
//! let sheet = Sheet::from_rows(["rain", "street"], rows)?;
//! let learned = learn(&sheet, &Study::default(), &LearnOptions::default(), Monitor::default())?;
//! assert_eq!(learned.edges.len(), 1);
//! println!("{learned}");
//! # Ok::<(), synod_structure::Error>(())
//! ```

mod background;
mod check;
mod compare;
mod edge_words;
mod independence;
mod inspect;
mod learn;
mod neighbors;
mod posterior;
mod score;

pub use check::{CheckResult, check};
pub use compare::{CompareResult, compare};
pub use independence::{TestResult, test};
pub use inspect::{ColumnContent, ColumnStates, ColumnSummary, InspectResult, inspect};
pub use learn::{
    LatentVariable, LearnOptions, LearnResult, ShardResult, TargetReport, Threshold, learn,
    learn_shard, merge, shard_files,
};
pub use neighbors::{NeighborsResult, neighbors};
pub use posterior::{PosteriorOptions, PosteriorResult, posterior};
pub use score::{ScoreResult, score};

// The types of other crates that the signatures here use.
pub use {
    synod_analysis::{CommandResult, Error, FeatureGraph, PriorOptions, SavedTable},
    synod_data::Monitor,
    synod_infer::Model,
    synod_io::{Dialect, Files, NamedGraph, Sheet, Source, Study},
    synod_learn::{
        ArcProbability, BlanketMember, CheckOptions, JoinedPair, LearnMethod, LearnedEdge,
        Marginals, NamedEdge, NeighborMethod, NeighborsOptions, Note, Prediction, ProbableEdge,
        Quality, ReferenceName, Relation, RelationMeasure, SamplerName, SamplingRound, ScoreName,
        ScoreOptions, SearchName, Sign, TestName, TestOptions, TestingOptions, Violation,
    },
    synod_report::Page,
};
