//! The items of `synod-constraint` 0.1.0.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;

use synod_constraint::{
    Bootstrap, Independence, Learner, LocalMethod, Oracle, Oriented, Outcome, PairVotes,
    Strictness, TableTest, Test, TestError, Votes,
};
use synod_data::{Cancelled, Index, Monitor, Table};
use synod_graph::{Constraints, Dag, Edge, Pdag};

use crate::macros::Auto;

fields! {
    open Bootstrap { seed: u64, subsample: Option<f64> }
    open Oriented { graph: Pdag, conflicts: Vec<[usize; 3]>, dropped: Vec<Edge> }
    open Outcome { statistic: f64, df: f64 }
    closed PairVotes { forward: usize, backward: usize, undirected: usize }
    open Strictness { alpha: f64, max_conditioning: usize }
    open Votes {
        graphs: usize, pairs: BTreeMap<(usize, usize), PairVotes>, blanket: BTreeMap<usize, usize>,
        bounded: usize, conflicted: usize,
    }
}

variants! {
    open LocalMethod { Hpc, HpcFdr, InterIapc, Mmpc, GetPc, Hiton }
    open Test { G2, G2Adjusted, X2, X2Adjusted, FisherZ, ConditionalGaussian }
    open TestError { NeedsCategories, NeedsNumbers }
}

implements! {
    [Clone + Debug + Auto] Learner<Oracle>;
    [Clone + Debug + Default + Eq + Auto] Votes;
    [Clone + Debug + Eq + Auto] Oriented;
    [Clone + Debug + Independence + Auto] TableTest;
    [Clone + Eq + std::error::Error + Auto] TestError;
    [Copy + Debug + Default + Eq + Auto] PairVotes;
    [Copy + Debug + Default + PartialEq + Auto] Strictness;
    [Copy + Debug + Eq + Auto] Test;
    [Copy + Debug + Eq + Hash + Auto] LocalMethod;
    [Copy + Debug + Independence + Auto] Oracle;
    [Copy + Debug + PartialEq + Auto] Bootstrap, Outcome;
}

functions! {
    fn Bootstrap::new(seed: u64) -> Bootstrap;
    fn[E: Send] Bootstrap::run<E>(
        this: &Bootstrap, table: &Table, replicates: &[usize],
        learn: impl Fn(&Index) -> Result<Votes, E> + Sync,
    ) -> Result<Votes, E>;
    fn[T: Independence] T::test(this: &mut T, x: usize, y: usize, given: &[usize]) -> Outcome;
    fn[T: Independence] Learner::orient(this: &mut Learner<'_, T>, skeleton: &Pdag) -> Oriented;
    fn[T: Independence] Learner::pc_stable(
        this: &mut Learner<'_, T>, monitor: Monitor<'_>,
    ) -> Result<Oriented, Cancelled>;
    fn['a, T: Independence] Learner::new(
        test: T, constraints: &'a Constraints, strictness: Strictness,
    ) -> Learner<'a, T>;
    fn[T: Independence] Learner::met_bound(this: &Learner<'_, T>) -> bool;
    fn[T: Independence] Learner::neighbors(
        this: &mut Learner<'_, T>, method: LocalMethod, target: usize,
    ) -> Vec<usize>;
    fn[T: Independence + Clone + Send] Learner::skeleton(
        this: &mut Learner<'_, T>, method: LocalMethod, monitor: Monitor<'_>,
    ) -> Result<Pdag, Cancelled>;
    fn[T: Independence + Clone + Send] Learner::rhpc(
        this: &mut Learner<'_, T>, monitor: Monitor<'_>,
    ) -> Result<Oriented, Cancelled>;
    fn['a] Oracle::new(dag: &'a Dag) -> Oracle<'a>;
    [const] fn Outcome::new(statistic: f64, df: f64) -> Outcome;
    fn Outcome::ln_p(this: Outcome) -> f64;
    fn['a] TableTest::new(index: &'a Index, test: Test) -> Result<TableTest<'a>, TestError>;
    fn['a] TableTest::with_power_rule(this: TableTest<'a>, rows_per_cell: f64) -> TableTest<'a>;
    fn['a] TableTest::with_resampled_rows(this: TableTest<'a>, resampled: bool) -> TableTest<'a>;
    fn Votes::of(graph: &Pdag, target: Option<usize>) -> Votes;
    fn Votes::joined(this: Votes, other: Votes) -> Votes;
    fn Votes::share(this: &Votes, count: usize) -> f64;
    fn Votes::direction(this: &Votes, from: usize, to: usize) -> f64;
    fn Votes::adjacency(this: &Votes, a: usize, b: usize) -> f64;
    fn Votes::most_probable(this: &Votes, nodes: usize, threshold: f64) -> Vec<Edge>;
    fn Votes::consensus(this: &Votes, threshold: f64) -> Vec<Edge>;
}
