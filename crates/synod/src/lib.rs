//! Bayesian networks from experts who disagree, and from little data.
//!
//! Each command of the `synod` program is one function here. It takes inputs, such as a [`Sheet`] of cells
//! and a [`Study`] that says how to read them, and options with defaults. Its result has a field for each
//! key of the command's JSON, displays as the command's summary, and is a [`CommandResult`].
//!
//! ```
//! use synod::{LearnOptions, Monitor, QueryOptions, Sheet, Study};
//!
//! let days = (0..60).map(|day| if day % 3 == 0 { ["yes", "wet"] } else { ["no", "dry"] });
//! let sheet = Sheet::from_rows(["rain", "street"], days)?;
//! let learned = synod::learn(&sheet, &Study::default(), &LearnOptions::default(), Monitor::default())?;
//! assert_eq!(learned.edges.len(), 1);
//!
//! let mut question = QueryOptions::default();
//! question.given = vec![("street".into(), "wet".into())];
//! let answer = synod::query(&learned.model(Monitor::default())?, &question)?;
//! assert!(answer.posterior.unwrap()["rain"]["yes"] > 0.9);
//! # Ok::<(), synod::Error>(())
//! ```
//!
//! This crate only re-exports others. The types below the commands are in [`data`], [`graph`], [`infer`] and
//! [`learner`], each of which is a crate that can be used alone.

// The structure of a table.
pub use synod_structure::{
    CheckResult, ColumnContent, ColumnStates, ColumnSummary, CompareResult, InspectResult,
    LatentVariable, LearnOptions, LearnResult, NeighborsResult, PosteriorOptions, PosteriorResult,
    ScoreResult, ShardResult, TargetReport, TestResult, Threshold, check, compare, inspect, learn,
    learn_shard, merge, neighbors, posterior, score, shard_files, test,
};

// Its options and the parts of its results that the learners define.
pub use synod_learn::{
    ArcProbability, BlanketMember, CheckOptions, DEFAULT_SEED, IndexMap, JoinedPair, LearnMethod,
    LearnedEdge, Marginals, NamedEdge, NeighborMethod, NeighborsOptions, Note, Prediction,
    ProbableEdge, Quality, ReferenceName, Relation, RelationMeasure, SamplerName, SamplingRound,
    ScoreName, ScoreOptions, SearchName, Sign, TestName, TestOptions, TestingOptions, Violation,
};

// Causal effects.
pub use synod_effects::{
    AdjustOptions, AdjustResult, AdjustmentSet, Effect, EffectNote, EffectOptions, EffectResult,
    Interval, Level, Unsettled, UnsettledReading, adjust, effect,
};

// Panels of experts.
pub use synod_panel::{
    AgreementCoefficients, AnswerIntervals, AssociationMeasure, AttributeAgreement, Cluster,
    CovariateAssociation, DefiningAnswer, DefiningSign, DemoResult, ExpertArcFrequency,
    ExpertComponents, ItemConsensus, ItemLabel, ItemVerdict, LayoutName, MeasurementLevel,
    PanelExpert, PanelMethod, PanelOptions, PanelResult, PanelWarning, PlaceOptions, PlaceResult,
    Placement, RaterConfusion, RaterLeaning, RaterReliability, RatingLoading, RepeatsName,
    RepresentativeName, SchoolDistinction, SchoolEvidence, SelfAgreement, SplittingItem,
    StateDefinition, TargetDefinitions, demo, join_ratings, model_files, named_models, panel,
    panel_of_networks, place, place_with, rating_files,
};

// An expert's beliefs about structure.
pub use synod_elicit::{
    ArcFactor, BeliefClash, DrawnGraph, ExpertDisagreement, FeaturePair, GraphClass, Interview,
    PoolOptions, PoolResult, Question, ReviewOptions, ReviewResult, Scope, pool_priors,
    review_prior,
};

// Models.
pub use synod_model::{
    ConvertOptions, ConvertResult, FitOptions, FitResult, GraphDescription, GraphFormat,
    ImputeOptions, ImputeResult, JointRow, Likelihood, ModelDescription, NetworkDescription,
    NodeDescription, NodeKind, NumberSampler, NumericAnswer, PredictOptions, PredictResult,
    QueryKind, QueryOptions, QueryResult, RecordedEdge, convert, fit, impute, predict, query,
    sample, show,
};

// What all commands share.
pub use {
    synod_analysis::{
        AsJson, Choice, CommandResult, Error, FeatureGraph, FeatureIndependence, Page, PoolName,
        PriorOptions, SavedTable, draw, to_json,
    },
    synod_data::{Cancelled, Column, Monitor, Progress, Table, UnknownName, Variable},
    synod_graph::Edge,
    synod_infer::{Model, Network, QueryError},
    synod_io::{
        Dialect, Files, NamedGraph, ReadError, Reading, Sheet, Source, Study, WriteError,
        encode_model, forbid_arcs, parse_model, require_arcs,
    },
    synod_words::{Hint, Setting, hints_in, reword},
};

// The crates of the types that those above take or give in turn.
pub use {synod_data as data, synod_graph as graph, synod_infer as infer, synod_learn as learner};

// For the program and the Python package only.
#[doc(hidden)]
pub use {
    synod_analysis::convergence_notes,
    synod_io::{CodedColumn, check_model_name, is_standard_output, is_stream},
    synod_model::sample_codes,
};
