//! The items of `synod-prior` 0.1.0.

use std::collections::BTreeSet;
use std::fmt::Debug;

use rand::Rng;
use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag, Knowledge, SmallGraph};
use synod_prior::{
    ArcPrior, BeliefError, Beliefs, Bins, Case, ChainGraph, Clash, Class, Feature, FeaturePrior,
    Level, MAX_FEATURES, PoolRule, Pooled, Review, Size, Stage, UniformDags, pool,
};
use synod_score::StructurePrior;

use crate::macros::Auto;

same! {
    Level = (usize, u8);
}

constants! {
    MAX_FEATURES: usize;
}

fields! {
    open BeliefError { stage: Option<usize>, case: Option<usize> }
    closed Case { when: Vec<Level>, odds: Vec<(Vec<Level>, f64)> }
    open ChainGraph {
        stages: Vec<Vec<usize>>, edges: BTreeSet<(usize, usize)>, arcs: BTreeSet<(usize, usize)>,
    }
    open Clash { levels: Vec<Level>, belief: f64 }
    open Class { levels: Vec<u8>, probability: f64, size: Size }
    open Pooled { beliefs: Beliefs, opinions: Vec<Vec<Option<Vec<f64>>>>, in_groups: bool }
    open Review {
        margins: Vec<Vec<f64>>, pairs: Vec<([usize; 2], Vec<f64>)>, lost: f64, clashes: Vec<Clash>,
        is_sampled: bool,
    }
    open Size { ln: f64, error: f64, found: bool }
    closed Stage { features: Vec<usize>, cases: Vec<Case> }
}

variants! {
    open Feature {
        Arc(usize, usize), Adjacent(usize, usize), Ancestor(usize, usize), Root(usize), Sink(usize),
        Hub(usize, u32), Parents(usize, Bins), Children(usize, Bins), MaxParents(u32),
        MaxChildren(u32), InConnectivity(Vec<f64>), OutConnectivity(Vec<f64>),
        Independent([Vec<usize>; 3]), Order(Vec<usize>), Distance(Dag, u32, Bins),
        All(Vec<(Feature, u8)>), Any(Vec<(Feature, u8)>), Not(Vec<(Feature, u8)>),
    }
    open PoolRule { Linear, Logarithmic }
}

implements! {
    [Clone + Debug + Auto] Beliefs, Pooled, UniformDags;
    [Clone + Debug + Default + Eq + Auto] ChainGraph;
    [Clone + Debug + Default + PartialEq + Auto] Case, Stage;
    [Clone + Debug + Eq + Auto] Bins;
    [Clone + Debug + PartialEq + Auto] Clash, Class, Feature, Review;
    [Clone + Debug + PartialEq + StructurePrior + Auto] ArcPrior;
    [Clone + Eq + std::error::Error + Auto] BeliefError;
    [Copy + Debug + Eq + Auto] PoolRule;
    [Copy + Debug + PartialEq + Auto] Size;
    [Debug + StructurePrior + Auto] FeaturePrior;
}

functions! {
    fn ArcPrior::buntine(order: &[usize], probability: impl Fn(usize, usize) -> f64) -> ArcPrior;
    fn ArcPrior::heckerman(network: &Dag, kappa: f64, reversal_cost: u32) -> ArcPrior;
    fn ArcPrior::imoto(nodes: usize, zeta: f64, energy: impl Fn(usize, usize) -> f64) -> ArcPrior;
    fn ArcPrior::werhli(nodes: usize, beta: f64, belief: impl Fn(usize, usize) -> f64) -> ArcPrior;
    fn ArcPrior::times(this: ArcPrior, other: &ArcPrior) -> ArcPrior;
    fn ArcPrior::tempered(this: ArcPrior, exponent: f64) -> ArcPrior;
    fn ArcPrior::factor(this: &ArcPrior, from: usize, to: usize) -> f64;
    fn ArcPrior::certainties(this: &ArcPrior) -> Knowledge;
    fn ArcPrior::draw(
        this: &ArcPrior, constraints: &Constraints, count: usize, seed: u64,
    ) -> Vec<Dag>;
    fn Beliefs::new(
        variables: Vec<String>, features: Vec<(String, Feature)>, stages: Vec<Stage>,
    ) -> Result<Beliefs, BeliefError>;
    fn Beliefs::tempered(this: Beliefs, exponent: f64) -> Beliefs;
    fn Beliefs::variables(this: &Beliefs) -> &[String];
    fn Beliefs::features(this: &Beliefs) -> &[(String, Feature)];
    fn Beliefs::staged(this: &Beliefs) -> &[(String, Feature)];
    fn Beliefs::stages(this: &Beliefs) -> &[Stage];
    fn Beliefs::chain_graph(this: &Beliefs) -> &ChainGraph;
    fn Beliefs::stated(this: &Beliefs, features: &[usize]) -> Vec<f64>;
    fn Bins::new(labels: Vec<String>, largest: u32) -> Result<Bins, String>;
    fn ChainGraph::cliques(this: &ChainGraph) -> Vec<Vec<usize>>;
    fn ChainGraph::independences(this: &ChainGraph) -> Vec<(usize, Vec<usize>, Vec<usize>)>;
    fn Feature::bins(this: &Feature) -> Option<&[String]>;
    fn Feature::levels(this: &Feature) -> Vec<&str>;
    fn FeaturePrior::new(
        beliefs: Beliefs, constraints: &Constraints, seed: u64,
    ) -> Result<FeaturePrior, BeliefError>;
    fn FeaturePrior::for_learning(
        beliefs: Beliefs, constraints: &Constraints, seed: u64,
    ) -> Result<FeaturePrior, BeliefError>;
    fn FeaturePrior::beliefs(this: &FeaturePrior) -> &Beliefs;
    fn FeaturePrior::is_factorised(this: &FeaturePrior) -> bool;
    fn FeaturePrior::is_doubtful(this: &FeaturePrior) -> bool;
    fn FeaturePrior::draw(this: &FeaturePrior, count: usize) -> Vec<Dag>;
    fn FeaturePrior::review(this: &FeaturePrior) -> Review;
    fn FeaturePrior::classes(
        this: &FeaturePrior, monitor: Monitor<'_>,
    ) -> Result<Vec<Class>, Cancelled>;
    fn Stage::of_odds(odds: &[(usize, f64)]) -> Stage;
    fn UniformDags::new(nodes: usize) -> UniformDags;
    fn UniformDags::ln_count(this: &UniformDags) -> f64;
    fn UniformDags::draw(this: &UniformDags, rng: &mut impl Rng) -> SmallGraph;
    fn pool(priors: &[(FeaturePrior, f64)], rule: PoolRule) -> Result<Pooled, BeliefError>;
}
