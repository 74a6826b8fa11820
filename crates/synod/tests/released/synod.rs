//! The items of `synod` 0.1.0.

use std::fmt::{Debug, Display};
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use synod::{
    ArcProbability, BlanketMember, Choice, Cluster, CompareResult, ConvertOptions, ConvertResult,
    DEFAULT_SEED, DemoResult, Dialect, Error, Files, FitOptions, FitResult, IndexMap,
    InspectResult, Interview, JointRow, LatentVariable, LearnMethod, LearnOptions, LearnResult,
    LearnedEdge, Marginals, Model, ModelDescription, Monitor, NamedEdge, NamedGraph,
    NeighborMethod, NeighborsOptions, NeighborsResult, Page, PanelMethod, PanelOptions,
    PanelResult, PlaceResult, Placement, PoolName, PoolOptions, PoolResult, PosteriorOptions,
    PosteriorResult, PredictOptions, PredictResult, Prediction, PriorOptions, Progress, Quality,
    QueryKind, QueryOptions, QueryResult, Question, RepresentativeName, ReviewOptions,
    ReviewResult, SamplerName, SavedTable, Scope, ScoreName, ScoreOptions, ScoreResult, SearchName,
    ShardResult, Sheet, Source, Study, TargetReport, TestName, TestOptions, TestResult,
    TestingOptions, Threshold, compare, convert, demo, draw, encode_model, fit, inspect,
    join_ratings, learn, learn_shard, merge, model_files, named_models, neighbors, panel,
    panel_of_networks, parse_model, place, pool_priors, posterior, predict, query, rating_files,
    review_prior, sample, score, shard_files, show, test, to_json,
};
use synod_constraint::TestError;
use synod_data::{Cancelled, DataError, UnknownName};
use synod_experts::PanelError;
use synod_infer::{FitError, ModelError, QueryError};
use synod_io::{ReadError, WriteError};
use synod_score::ScoreError;

use crate::macros::Auto;

same! {
    Dialect = synod_io::Dialect;
    Files = synod_io::Files;
    IndexMap<u8, u8> = indexmap::IndexMap<u8, u8>;
    Marginals = IndexMap<String, IndexMap<String, f64>>;
    Model = synod_infer::Model;
    Monitor = synod_data::Monitor;
    NamedGraph = synod_io::NamedGraph;
    Page = synod_report::Page;
    Progress = synod_data::Progress;
    Sheet = synod_io::Sheet;
    Source = synod_io::Source;
    Study = synod_io::Study;
}

constants! {
    DEFAULT_SEED: u64;
}

fields! {
    open ArcProbability { from: String, to: String, probability: f64, prior: f64 }
    open BlanketMember { variable: String, role: &'static str, confidence: Option<f64> }
    open Cluster {
        id: String, weight: f64, members: Vec<String>, marginals: Marginals,
        mode: IndexMap<String, String>, mode_probability: f64, stability: Option<f64>,
    }
    open CompareResult {
        shd: usize, precision: f64, recall: f64, f1: f64, shared: usize, turned: Vec<NamedEdge>,
        extra: Vec<NamedEdge>, missing: Vec<NamedEdge>, notes: Vec<String>,
    }
    open ConvertOptions { per_cluster: bool }
    open ConvertResult { written: Vec<String>, notes: Vec<String>, files: Files }
    open DemoResult { panel: PanelResult }
    open FitOptions { ess: Option<f64>, bins: Option<usize> }
    open FitResult { model: Model, rows: usize, settings: FitOptions, notes: Vec<String> }
    open InspectResult { rows: usize, notes: Vec<String> }
    open JointRow { states: IndexMap<String, String>, p: f64 }
    open LatentVariable { name: String, children: Vec<String> }
    open LearnOptions {
        method: LearnMethod, scoring: ScoreOptions, testing: TestingOptions, beliefs: PriorOptions,
        restrict: Option<NeighborMethod>, maximize: Option<SearchName>, max_parents: Option<usize>,
        bins: Option<usize>, bootstrap: Option<usize>, subsample: Option<f64>,
        threshold: Option<Threshold>, target: Option<String>, seed: u64,
    }
    open LearnResult {
        version: String, settings: LearnOptions, rows: usize, variables: Vec<String>,
        edges: Vec<LearnedEdge>, latent: Vec<LatentVariable>, score: Option<f64>,
        features: IndexMap<String, String>, threshold: Option<f64>, target: Option<TargetReport>,
        model_changes: Vec<String>, notes: Vec<String>,
    }
    open LearnedEdge {
        from: String, to: String, directed: bool, confidence: Option<f64>, forward: Option<f64>,
        backward: Option<f64>, required: bool, oriented_by_user: bool,
    }
    open NamedEdge { from: String, to: String, directed: bool }
    open NeighborsOptions {
        variable: String, method: NeighborMethod, depth: usize, testing: TestingOptions,
        bins: Option<usize>,
    }
    open NeighborsResult {
        version: String, settings: NeighborsOptions, neighbors: Vec<String>, variables: Vec<String>,
        distance: IndexMap<String, usize>, edges: Vec<NamedEdge>, notes: Vec<String>,
    }
    open PanelOptions {
        expert: String, item: Option<String>, tidy: Option<[String; 2]>, method: PanelMethod,
        clusters: Option<usize>, min_ratings: usize, target: Option<String>,
        max_parents: Option<usize>, pool: PoolName, bootstrap: Option<usize>,
        samples: Option<usize>, representative: Option<RepresentativeName>, draws: Option<usize>,
        seed: u64,
    }
    open PanelResult {
        version: String, simulated: bool, settings: PanelOptions, experts: usize,
        variables: Vec<String>, admissible: Option<usize>, sampling_error: Option<f64>,
        objective: f64, findings: Vec<String>, outliers: Vec<String>, clusters: Vec<Cluster>,
        marginals: Marginals, notes: Vec<String>,
    }
    open PlaceResult { experts: Vec<Placement>, notes: Vec<String> }
    open Placement {
        name: String, ratings: usize, cluster: String, probabilities: IndexMap<String, f64>,
        loss: f64,
    }
    open PoolOptions { pool: PoolName, weights: Vec<f64>, seed: u64 }
    open PoolResult {
        version: String, settings: PoolOptions, experts: Vec<String>, features: Marginals,
        beliefs: String, notes: Vec<String>,
    }
    open PosteriorOptions {
        scoring: ScoreOptions, beliefs: PriorOptions, sampler: SamplerName, steps: Option<usize>,
        max_parents: Option<usize>, bins: Option<usize>, seed: u64,
    }
    open PosteriorResult {
        version: String, settings: PosteriorOptions, rows: usize, variables: Vec<String>,
        edges: Vec<ArcProbability>, features: Marginals, prior_features: Marginals, converged: bool,
        error: f64, notes: Vec<String>,
    }
    open PredictOptions { target: String, keep: Vec<String> }
    open PredictResult {
        target: String, states: Vec<String>, predictions: Vec<String>, probabilities: Vec<Vec<f64>>,
        kept: IndexMap<String, Vec<String>>, notes: Vec<String>,
    }
    open Prediction {
        folds: usize, rows: usize, blanket_size: f64, blanket: Quality, regression: Quality,
        network: Option<Quality>, baseline: Quality,
    }
    open PriorOptions { prior: Option<Source>, temper: Option<f64> }
    open Quality {
        accuracy: Option<f64>, log_loss: Option<f64>, auc: Option<f64>, rmse: Option<f64>,
        r2: Option<f64>,
    }
    open QueryOptions { variables: Vec<String>, given: Vec<(String, String)>, kind: QueryKind }
    open QueryResult {
        given: IndexMap<String, String>, ln_evidence: f64, posterior: Option<Marginals>,
        joint: Option<Vec<JointRow>>, map: Option<IndexMap<String, String>>,
        map_probability: Option<f64>,
    }
    open Question { text: String, beliefs: Option<String> }
    open ReviewOptions { temper: Option<f64>, samples: usize, seed: u64 }
    open ReviewResult {
        version: String, settings: ReviewOptions, variables: Vec<String>, features: Marginals,
        lost_belief: f64, notes: Vec<String>,
    }
    open Scope { table: Option<&Sheet>, study: &Study }
    open ScoreOptions { score: Option<ScoreName>, ess: Option<f64> }
    open ScoreResult {
        score: f64, by_variable: IndexMap<String, f64>, rows: usize, settings: ScoreOptions,
        notes: Vec<String>,
    }
    open ShardResult { shard: usize, shards: usize, replicates: usize }
    open TargetReport {
        variable: String, blanket: Vec<BlanketMember>, prediction: Option<Prediction>,
    }
    open TestOptions { x: String, y: String, given: Vec<String>, test: Option<TestName> }
    open TestResult {
        statistic: f64, df: f64, p: f64, ln_p: f64, rows: usize, settings: TestOptions,
        notes: Vec<String>,
    }
    open TestingOptions {
        test: Option<TestName>, alpha: Option<f64>, max_conditioning: Option<usize>,
        min_rows_per_cell: Option<f64>,
    }
}

variants! {
    open Error {
        Read(ReadError), Request(String), Query(QueryError), Write(WriteError),
        Cancelled(Cancelled),
    }
    open LearnMethod { Auto, Rhpc, Pc, Gtt, Hc, Tabu, Mmhc, H2pc, Rsmax2 }
    open NeighborMethod { Hpc, HpcFdr, InterIapc, Mmpc, Getpc, Hiton }
    open PanelMethod { Refined, Published }
    open PoolName { Logarithmic, Linear }
    open QueryKind { Marginals, Joint, Map }
    open RepresentativeName { Proportional, Centre, Ratings }
    open SamplerName { Auto, Exact, Mcmc }
    open ScoreName { K2, Bdeu, Bic, Aic, Qnml, Adaptive, Bge }
    open SearchName { Gtt, Hc, Tabu }
    open TestName { G2, G2Adf, X2, X2Adf, FisherZ, Cg }
    open Threshold { Auto, Share(f64) }
}

implements! {
    [Choice + Copy + Debug + Default + DeserializeOwned + Eq + Serialize + Auto] LearnMethod,
        NeighborMethod, PanelMethod, PoolName, QueryKind, RepresentativeName, SamplerName,
        ScoreName, SearchName, TestName;
    [Clone + Debug + Auto] DemoResult, Interview, SavedTable;
    [Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Auto] LearnOptions,
        PosteriorOptions, PriorOptions;
    [Clone + Debug + Default + Display + PartialEq + Serialize + Auto] QueryResult;
    [Clone + Debug + Default + Display + Serialize + Auto] ConvertResult, ReviewResult;
    [Clone + Debug + Default + Eq + Auto] QueryOptions, Question;
    [Clone + Debug + Default + PartialEq + Serialize + Auto] PoolOptions, Quality;
    [Clone + Debug + DeserializeOwned + PartialEq + Serialize + Auto] NeighborsOptions,
        PanelOptions;
    [Clone + Debug + Display + Eq + Serialize + Auto] NamedEdge;
    [Clone + Debug + Display + PartialEq + Serialize + Auto] CompareResult, InspectResult,
        ModelDescription, NeighborsResult, PlaceResult, PredictResult, ScoreResult, TargetReport,
        TestResult;
    [Clone + Debug + Display + Serialize + Auto] FitResult, LearnResult, PanelResult, PoolResult,
        PosteriorResult, ShardResult;
    [Clone + Debug + Eq + Auto] PredictOptions;
    [Clone + Debug + Eq + Serialize + Auto] TestOptions;
    [Clone + Debug + PartialEq + Serialize + Auto] ArcProbability, BlanketMember, Cluster, JointRow,
        LatentVariable, LearnedEdge, Placement, Prediction;
    [Copy + Debug + Auto] Scope;
    [Copy + Debug + Default + DeserializeOwned + PartialEq + Serialize + Auto] ReviewOptions,
        ScoreOptions, TestingOptions;
    [Copy + Debug + Default + Eq + Auto] ConvertOptions;
    [Copy + Debug + Default + PartialEq + Serialize + Auto] FitOptions;
    [Copy + Debug + DeserializeOwned + PartialEq + Serialize + Auto] Threshold;
    [From<Cancelled> + From<DataError> + From<FitError> + From<ModelError>] Error;
    [From<PanelError> + From<QueryError> + From<ReadError> + From<ScoreError>] Error;
    [From<TestError> + From<UnknownName> + From<WriteError>] Error;
    [FromStr<Err = Error>] Threshold;
    [std::error::Error + Auto] Error;
}

functions! {
    fn[T: Choice] T::name(this: T) -> &'static str;
    fn[T: Choice] T::from_name(name: &str) -> Result<T, Error>;
    fn DemoResult::files(
        this: &DemoResult, folder: &Path, monitor: Monitor<'_>,
    ) -> Result<Files, Error>;
    fn Interview::new(scope: Scope<'_>, seed: u64, transcript: &str) -> Result<Interview, Error>;
    fn Interview::question(this: &Interview) -> Question;
    fn Interview::answer(this: &mut Interview, text: &str) -> Result<(), Error>;
    fn Interview::transcript(this: &Interview) -> String;
    fn LearnResult::report(this: &LearnResult) -> Page;
    fn LearnResult::model(this: &LearnResult, monitor: Monitor<'_>) -> Result<Model, Error>;
    fn LearnResult::files(
        this: &LearnResult, folder: &Path, monitor: Monitor<'_>,
    ) -> Result<Files, Error>;
    fn LearnResult::tables(this: &LearnResult) -> Vec<SavedTable>;
    fn NeighborsOptions::new(variable: impl Into<String>) -> NeighborsOptions;
    fn NeighborsResult::draw(this: &NeighborsResult) -> String;
    fn PanelOptions::new(expert: impl Into<String>) -> PanelOptions;
    fn PanelResult::files(
        this: &PanelResult, folder: &Path, monitor: Monitor<'_>,
    ) -> Result<Files, Error>;
    fn PanelResult::tables(this: &PanelResult) -> Vec<SavedTable>;
    fn PanelResult::report(this: &PanelResult, monitor: Monitor<'_>) -> Result<Page, Error>;
    fn PanelResult::model(this: &PanelResult) -> &Model;
    fn PosteriorResult::report(this: &PosteriorResult) -> Page;
    fn PosteriorResult::model(this: &PosteriorResult, monitor: Monitor<'_>) -> Result<Model, Error>;
    fn PosteriorResult::files(
        this: &PosteriorResult, folder: &Path, monitor: Monitor<'_>,
    ) -> Result<Files, Error>;
    fn PosteriorResult::tables(this: &PosteriorResult) -> Vec<SavedTable>;
    fn PredictOptions::new(target: impl Into<String>) -> PredictOptions;
    fn PredictResult::header(this: &PredictResult) -> Vec<String>;
    fn PredictResult::write_csv(this: &PredictResult, sink: impl Write) -> io::Result<()>;
    fn ReviewResult::files(this: &ReviewResult, folder: &Path) -> Files;
    fn ReviewResult::report(this: &ReviewResult) -> Page;
    fn SavedTable::name(this: &SavedTable) -> &'static str;
    fn SavedTable::rows(this: &SavedTable) -> Option<&[Vec<String>]>;
    fn['a] Scope::new(table: Option<&'a Sheet>, study: &'a Study) -> Scope<'a>;
    fn ShardResult::bytes(this: &ShardResult) -> &[u8];
    fn ShardResult::files(this: &ShardResult, folder: &Path) -> Files;
    fn TestOptions::new(x: impl Into<String>, y: impl Into<String>) -> TestOptions;
    fn compare(graph: &NamedGraph, reference: &NamedGraph) -> Result<CompareResult, Error>;
    fn convert(
        input: &Source, output: &Path, options: &ConvertOptions,
    ) -> Result<ConvertResult, Error>;
    fn demo(seed: u64, monitor: Monitor<'_>) -> Result<DemoResult, Error>;
    fn draw(model: &Model) -> Result<String, Error>;
    fn encode_model(model: &Model, path: &Path) -> Result<(Vec<u8>, Vec<String>), WriteError>;
    fn fit(
        graph: &NamedGraph, sheet: &Sheet, study: &Study, options: &FitOptions,
        monitor: Monitor<'_>,
    ) -> Result<FitResult, Error>;
    fn inspect(sheet: &Sheet, study: &Study) -> Result<InspectResult, Error>;
    fn join_ratings(
        sources: &[Source], dialect: &Dialect, expert: &str, notes: &mut Vec<String>,
    ) -> Result<Sheet, Error>;
    fn learn(
        sheet: &Sheet, study: &Study, options: &LearnOptions, monitor: Monitor<'_>,
    ) -> Result<LearnResult, Error>;
    fn learn_shard(
        sheet: &Sheet, study: &Study, options: &LearnOptions, part: (usize, usize),
        monitor: Monitor<'_>,
    ) -> Result<ShardResult, Error>;
    fn merge(
        shards: &[Source], threshold: Option<Threshold>, monitor: Monitor<'_>,
    ) -> Result<LearnResult, Error>;
    fn model_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error>;
    fn named_models(sources: &[Source]) -> Result<Vec<(String, Model)>, Error>;
    fn neighbors(
        sheet: &Sheet, study: &Study, options: &NeighborsOptions, monitor: Monitor<'_>,
    ) -> Result<NeighborsResult, Error>;
    fn panel(
        ratings: &Sheet, study: &Study, covariates: Option<&Sheet>, options: &PanelOptions,
        monitor: Monitor<'_>,
    ) -> Result<PanelResult, Error>;
    fn panel_of_networks(
        models: &[(String, Model)], study: &Study, covariates: Option<&Sheet>,
        options: &PanelOptions, monitor: Monitor<'_>,
    ) -> Result<PanelResult, Error>;
    fn parse_model(source: &Source) -> Result<Model, ReadError>;
    fn place(
        model: &Model, sheet: &Sheet, study: &Study, expert: Option<&str>,
    ) -> Result<PlaceResult, Error>;
    fn pool_priors(
        beliefs: &[Source], scope: Scope<'_>, options: &PoolOptions, monitor: Monitor<'_>,
    ) -> Result<PoolResult, Error>;
    fn posterior(
        sheet: &Sheet, study: &Study, options: &PosteriorOptions, monitor: Monitor<'_>,
    ) -> Result<PosteriorResult, Error>;
    fn predict(
        model: &Model, sheet: &Sheet, study: &Study, options: &PredictOptions, monitor: Monitor<'_>,
    ) -> Result<PredictResult, Error>;
    fn query(model: &Model, options: &QueryOptions) -> Result<QueryResult, Error>;
    fn rating_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error>;
    fn review_prior(
        beliefs: &Source, scope: Scope<'_>, options: &ReviewOptions, monitor: Monitor<'_>,
    ) -> Result<ReviewResult, Error>;
    fn sample(model: &Model, rows: usize, seed: u64, sink: impl Write) -> io::Result<()>;
    fn score(
        graph: &NamedGraph, sheet: &Sheet, study: &Study, options: &ScoreOptions,
    ) -> Result<ScoreResult, Error>;
    fn shard_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error>;
    fn show(model: &Model, with_tables: bool) -> ModelDescription;
    fn test(sheet: &Sheet, study: &Study, options: &TestOptions) -> Result<TestResult, Error>;
    fn to_json(result: &impl Serialize) -> String;
}
