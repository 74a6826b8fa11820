//! The items of `synod-infer` 0.1.0.

use std::fmt::Debug;

use rand::Rng;
use synod_data::{Cancelled, Column, DataError, Monitor, Table, UnknownName, Variable};
use synod_graph::Dag;
use synod_infer::{
    Answer, Cpt, FitError, MAX_JUNCTION_TREE_CELLS, Model, ModelError, Network, QueryError,
    Regressor, Smoothing, fit, simulate_like,
};

use crate::macros::Auto;

constants! {
    MAX_JUNCTION_TREE_CELLS: usize;
}

type ByteAnswer = Answer<u8>;

fields! {
    open ByteAnswer { value: u8, ln_evidence: f64 }
}

variants! {
    open FitError {
        Smoothing(f64), Model(ModelError), Gaps(QueryError), Inference(QueryError),
        Cancelled(Cancelled),
    }
    open ModelError {
        TableCount { variables: usize, tables: usize }, BadParent(String), Cycle(String),
        TableSize { variable: String, found: usize, expected: usize },
        NotADistribution { variable: String, condition: String, row: Vec<f64> },
        Family { variable: String, cause: DataError }, UnequalVariables, Data(DataError),
    }
    open QueryError {
        ImpossibleEvidence(String), TreeTooLarge { cells: f64 }, JointTooLarge { cells: f64 },
        RepeatedVariable(String),
    }
    open Smoothing { PerCell(f64), PerTable(f64), Guided }
}

implements! {
    [Clone + Debug + Auto] Regressor;
    [Clone + Debug + PartialEq + Auto] Answer<u8>, Cpt, Model, Network;
    [Clone + PartialEq + std::error::Error + Auto] FitError, ModelError, QueryError;
    [Copy + Debug + PartialEq + Auto] Smoothing;
    [From<Cancelled>] FitError;
    [From<DataError>] ModelError;
    [From<ModelError>] FitError;
    [From<Network>] Model;
}

functions! {
    fn Cpt::new(parents: Vec<usize>, probabilities: Vec<f64>) -> Cpt;
    fn Cpt::parents(this: &Cpt) -> &[usize];
    fn Cpt::probabilities(this: &Cpt) -> &[f64];
    fn Model::flattened(this: &Model) -> Result<Network, FitError>;
    fn Model::multinet(
        selector: &str, components: Vec<(f64, Network)>,
    ) -> Result<Model, ModelError>;
    fn Model::variables(this: &Model) -> &[Variable];
    fn Model::position(this: &Model, name: &str) -> Result<usize, UnknownName>;
    fn Model::selector(this: &Model) -> Option<usize>;
    fn Model::networks(this: &Model) -> &[Network];
    fn Model::weights(this: &Model) -> &[f64];
    fn Model::ln_evidence(this: &Model, evidence: &[(usize, u8)]) -> Result<f64, QueryError>;
    fn Model::marginals(
        this: &Model, variables: &[usize], evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<Vec<f64>>>, QueryError>;
    fn Model::joint(
        this: &Model, variables: &[usize], evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<f64>>, QueryError>;
    fn Model::most_probable(
        this: &Model, variables: &[usize], evidence: &[(usize, u8)],
    ) -> Result<Answer<(Vec<u8>, f64)>, QueryError>;
    fn Model::states_at(this: &Model, variables: &[usize], cell: usize) -> Vec<u8>;
    fn Model::sample(this: &Model, rows: usize, rng: &mut impl Rng) -> Table;
    fn Network::aligned(this: &Network, variables: &[Variable]) -> Result<Network, String>;
    fn Network::new(variables: Vec<Variable>, tables: Vec<Cpt>) -> Result<Network, ModelError>;
    fn Network::variables(this: &Network) -> &[Variable];
    fn Network::tables(this: &Network) -> &[Cpt];
    fn Network::dag(this: &Network) -> &Dag;
    fn Network::parameter_count(this: &Network) -> usize;
    fn Network::ln_probabilities(this: &Network, columns: &[&[u8]]) -> Vec<f64>;
    fn Network::quantile(
        this: &Network, node: usize, state_of: impl Fn(usize) -> u8, chance: f64,
    ) -> u8;
    fn Regressor::fit(target: &Column, predictors: &[&Column], rows: &[usize]) -> Regressor;
    fn Regressor::predict(this: &Regressor, predictors: &[&Column], row: usize) -> Vec<f64>;
    fn fit(
        table: &Table, dag: &Dag, smoothing: Smoothing, monitor: Monitor<'_>,
    ) -> Result<Network, FitError>;
    fn simulate_like(table: &Table, dag: &Dag, rng: &mut impl Rng) -> Result<Table, FitError>;
}
