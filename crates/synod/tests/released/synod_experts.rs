//! The items of `synod-experts` 0.1.0.

use std::collections::BTreeMap;
use std::fmt::Debug;

use synod_data::{Cancelled, Column, DataError, Monitor, Table, Variable};
use synod_experts::{
    Agreement, Association, Component, Consensus, Contrast, Distribution, Evidence, Intervals,
    ItemAnswers, MOST_PAIRED_EXPERTS, PanelError, Pool, Profile, PublishedOptions, Ratings,
    RefinedOptions, Representative, School, SkipLogic, SkipRule, Trait, Uncertainty, association,
    cluster, contrasts, network_consensus, overlap_between_schools, principal_components, profiles,
    published_consensus, refined_consensus,
};
use synod_graph::{Conflict, Constraints, Edge};
use synod_infer::{FitError, Model, ModelError, Network, QueryError};

use crate::macros::Auto;

constants! {
    MOST_PAIRED_EXPERTS: usize;
}

fields! {
    open Agreement { kappa: Option<f64>, alpha: Option<f64> }
    open Association { known: Vec<usize>, totals: Vec<Vec<f64>>, strength: f64, p: f64 }
    open Component { variance: f64, scores: Vec<f64>, loadings: Vec<f64> }
    open Consensus {
        networks: Vec<Network>, outcomes: Table, joints: Vec<Distribution>,
        sampling_error: Option<f64>, schools: Vec<School>, model: Model, evidence: Vec<Evidence>,
        outliers: Vec<usize>, uncertainty: Option<Uncertainty>,
    }
    open Contrast { answer: (usize, u8), given: Option<(usize, u8)>, own: f64, others: f64 }
    open Evidence {
        groups: usize, schools: usize, explained: f64, separation: f64, excess: Option<f64>,
        rest_is_chance: bool, is_distinct: bool, is_best: bool,
    }
    open Intervals { given: Option<u8>, school: Option<usize>, ends: Vec<Vec<[f64; 2]>> }
    open Profile {
        state: u8, probability: f64, overall: Vec<Vec<f64>>, by_school: Vec<Option<Vec<Vec<f64>>>>,
        traits: Vec<Trait>,
    }
    open PublishedOptions { pool: Pool, representative: Representative, draws: usize, seed: u64 }
    open RefinedOptions {
        clusters: Option<usize>, pool: Pool, samples: Option<usize>, resamples: usize,
        target: Option<usize>, seed: u64,
    }
    open School { members: Vec<usize>, centre: Distribution, divergences: Vec<f64> }
    closed SkipRule { gates: Vec<(usize, Vec<u8>)>, not_applicable: u8 }
    open Trait { variable: usize, state: u8, probability: f64, schools: usize }
    open Uncertainty {
        resamples: usize, stability: Vec<f64>, together: Vec<Vec<f64>>, intervals: Vec<Intervals>,
    }
}

variants! {
    open PanelError {
        CircularSkipLogic(String), BrokenSkipLogic { row: usize, message: String },
        NothingAdmissible, ClusterCount { clusters: usize, experts: usize },
        TooManyCombinations { limit: usize }, DrawCount(usize), SampleCount(usize),
        ResampleCount(usize), Gates(Conflict), Data(DataError), Model(ModelError), Fit(FitError),
        Query(QueryError), Cancelled(Cancelled),
    }
    open Pool { Logarithmic, Linear }
    open Representative { Proportional, Centre, Ratings }
}

implements! {
    [AsRef<[f64]>] Distribution;
    [Clone + Debug + Auto] Consensus, ItemAnswers, Ratings;
    [Clone + Debug + Eq + Auto] SkipRule;
    [Clone + Debug + PartialEq + Auto] Association, Component, Distribution, Evidence, Intervals,
        Profile, School, SkipLogic, Uncertainty;
    [Clone + PartialEq + std::error::Error + Auto] PanelError;
    [Copy + Debug + Default + Eq + Auto] Pool, PublishedOptions, RefinedOptions, Representative;
    [Copy + Debug + Default + PartialEq + Auto] Agreement;
    [Copy + Debug + PartialEq + Auto] Contrast, Trait;
    [From<Cancelled>] PanelError;
    [From<Conflict>] PanelError;
    [From<DataError>] PanelError;
    [From<FitError>] PanelError;
    [From<ModelError>] PanelError;
    [From<QueryError>] PanelError;
}

functions! {
    fn['a] Agreement::of(items: impl IntoIterator<Item = &'a [u32]>) -> Agreement;
    fn Consensus::objective(this: &Consensus) -> f64;
    fn Consensus::divergences(this: &Consensus) -> Vec<Vec<f64>>;
    fn Consensus::arc_counts(this: &Consensus) -> BTreeMap<(usize, usize), usize>;
    fn Consensus::shared_edges(this: &Consensus) -> Vec<Edge>;
    fn Distribution::from_weights(weights: &[f64]) -> Distribution;
    fn Distribution::from_ln_weights(logarithms: Vec<f64>) -> Distribution;
    fn Distribution::probabilities(this: &Distribution) -> &[f64];
    fn Distribution::divergence(this: &Distribution, other: &Distribution) -> f64;
    fn ItemAnswers::new(ratings: &Ratings, schools: &[School], variable: usize) -> ItemAnswers;
    fn ItemAnswers::on(this: &ItemAnswers, item: usize, school: Option<usize>) -> &[u32];
    fn ItemAnswers::agreement(this: &ItemAnswers, school: Option<usize>) -> Agreement;
    fn ItemAnswers::split(this: &ItemAnswers, item: usize) -> f64;
    fn['a] Pool::of(
        this: Pool, members: impl IntoIterator<Item = &'a Distribution>,
    ) -> Distribution;
    fn Ratings::new(
        table: &Table, raters: &[&str], items: &[&str], skip_logic: SkipLogic,
    ) -> Result<Ratings, PanelError>;
    fn Ratings::table(this: &Ratings) -> &Table;
    fn Ratings::skip_logic(this: &Ratings) -> &SkipLogic;
    fn Ratings::experts(this: &Ratings) -> &[String];
    fn Ratings::rows_of(this: &Ratings, expert: usize) -> &[usize];
    fn Ratings::rows_of_all(this: &Ratings, experts: &[usize]) -> Vec<usize>;
    fn Ratings::items(this: &Ratings) -> &[String];
    fn Ratings::rows_on(this: &Ratings, item: usize) -> &[usize];
    fn Ratings::expert_of(this: &Ratings, row: usize) -> usize;
    fn Ratings::usual_count(this: &Ratings) -> usize;
    fn Ratings::shares_items(this: &Ratings) -> bool;
    fn School::objective(this: &School) -> f64;
    fn SkipLogic::new(
        variables: Vec<Variable>, rules: Vec<Option<SkipRule>>,
    ) -> Result<SkipLogic, PanelError>;
    fn SkipLogic::none(variables: Vec<Variable>) -> SkipLogic;
    fn SkipLogic::variables(this: &SkipLogic) -> &[Variable];
    fn SkipLogic::rule(this: &SkipLogic, variable: usize) -> Option<&SkipRule>;
    fn SkipLogic::enforce(this: &SkipLogic, table: &Table) -> Result<Table, PanelError>;
    fn association(fact: &Column, schools: &[School], seed: u64) -> Association;
    fn cluster(
        points: &[Distribution], clusters: usize, pool: Pool, seed: u64, monitor: Monitor<'_>,
    ) -> Result<Vec<School>, PanelError>;
    fn contrasts(
        model: &Model, skip_logic: &SkipLogic, ratings: Option<(&Ratings, &[School])>,
    ) -> Result<Vec<Vec<Contrast>>, QueryError>;
    fn network_consensus(
        networks: Vec<Network>, constraints: &Constraints, options: &RefinedOptions,
        monitor: Monitor<'_>,
    ) -> Result<Consensus, PanelError>;
    fn overlap_between_schools(ratings: &Ratings, schools: &[School]) -> Option<f64>;
    fn principal_components(points: &[impl AsRef<[f64]>], count: usize) -> Vec<Component>;
    fn profiles(
        model: &Model, target: usize, skip_logic: &SkipLogic,
    ) -> Result<Vec<Profile>, QueryError>;
    fn published_consensus(
        ratings: &Ratings, clusters: usize, constraints: &Constraints, options: &PublishedOptions,
        monitor: Monitor<'_>,
    ) -> Result<Consensus, PanelError>;
    fn refined_consensus(
        ratings: &Ratings, constraints: &Constraints, options: &RefinedOptions,
        monitor: Monitor<'_>,
    ) -> Result<Consensus, PanelError>;
}
