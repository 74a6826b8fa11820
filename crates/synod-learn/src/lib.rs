//! Any learner of a Bayesian network's structure, as one call on a typed [`Table`]. It reads no files.
//!
//! [`learn`] takes [`LearnerOptions`] and returns a [`Learned`] graph, with a confidence on each edge and, for
//! a target, a cross-validation. [`learn_with`] also takes [`Background`] knowledge. Whatever the user should
//! know comes back as a [`Note`], and a failure as a [`LearnError`].
//!
//! ```
//! use synod_learn::{Column, LearnerOptions, Monitor, Table, learn};
//!
//! let dose: Vec<f64> = (0..100).map(f64::from).collect();
//! let cured = (0..100).map(|row| if row + row % 5 * 10 > 70 { "yes" } else { "no" });
//! let table = Table::new(vec![Column::numeric("dose", dose)?, Column::of_labels("cured", cured)?])?;
//!
//! let learned = learn(&table, &LearnerOptions::default(), Monitor::default())?;
//! assert_eq!(learned.edges.len(), 1);
//! assert!(learned.edges[0].confidence > Some(0.99));
//! # Ok::<(), synod_learn::LearnError>(())
//! ```
//!
//! [`graph_posterior`], [`find_neighbors`], [`test_independence`], [`score_graph`], [`check_graph`] and
//! [`fit_network`] answer the other questions about a table's structure in the same way.

mod background;
mod check;
mod choice;
mod choices;
mod diagnose;
mod edge;
mod error;
mod imputation;
mod independence;
mod jobs;
mod learner;
mod neighbors;
mod network;
mod notes;
mod options;
mod plan;
mod plausible;
mod posterior;
mod prepare;
mod prepared;
mod prior;
mod prior_averages;
mod purpose;
mod relations;
mod scoring;
mod testing;
mod threshold;
mod validation;

pub use background::Background;
pub use check::{CheckOptions, GraphCheck, Violation, check_graph};
pub use choices::{
    LearnMethod, NeighborMethod, ReferenceName, SamplerName, ScoreName, SearchName, TestName,
};
pub use edge::{JoinedPair, LearnedEdge, NamedEdge};
pub use error::LearnError;
pub use imputation::{Imputed, impute_table};
pub use independence::{TestOptions, Tested, test_independence};
pub use learner::{Learned, learn, learn_with};
pub use neighbors::{Neighborhood, NeighborsOptions, find_neighbors};
pub use network::{FitOptions, UnfittedNetwork, fit_network};
pub use notes::{FoldIteration, GapTreatment, Note, OrientationProblem};
pub use options::{LearnerOptions, ThresholdRule};
pub use posterior::{
    ArcProbability, GraphPosterior, GraphPosteriorOptions, ProbableEdge, SamplingRound,
    graph_posterior,
};
pub use prior::{Marginals, Prior};
pub use purpose::Purpose;
pub use relations::{Relation, RelationMeasure, Sign};
pub use scoring::{GraphScore, ScoreOptions, score_graph};
pub use testing::TestingOptions;
pub use validation::{BlanketMember, Prediction, Quality};

// The types of other crates that the signatures here use.
pub use {
    indexmap::IndexMap,
    synod_constraint::TestError,
    synod_data::{Cancelled, Column, DataError, Monitor, Progress, Table, UnknownName, Variable},
    synod_graph::{Conflict, Constraints, Dag, Knowledge, Repair},
    synod_infer::{FitError, Model, QueryError, Unconverged},
    synod_prior::{self as beliefs, ArcPrior, BeliefError, FeaturePrior},
    synod_score::ScoreError,
    synod_words::Setting,
};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    choice::{Named, find_choice},
    diagnose::{diagnose, gap_note},
    edge::arrow,
    learner::{Learner, WEAKEST_THRESHOLD},
    network::{choose_dag, fit_network_to},
    plausible::{Plausible, plausible_dags},
    posterior::CONVERGED_ERROR,
    prepare::in_canonical_order,
    prepared::PreparedTable,
    prior::{by_level, name_levels, name_margins, ordered_pairs},
    relations::{StateOrder, labels_as_numbers},
};

/// The seed of every run that is given none.
pub const DEFAULT_SEED: u64 = 1;
