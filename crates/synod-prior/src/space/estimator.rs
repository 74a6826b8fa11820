//! Class sizes by Markov chain Monte Carlo, where the DAGs are too many to visit.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use rand::RngExt;
use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::SmallGraph;

use super::factors::{Factor, factorise};
use super::partition::Partition;
use super::share::Share;
use super::size::Size;
use super::{anneal, pair};
use crate::condition::Condition;
use crate::level::{Level, combination_count};
use crate::reference::Reference;
use crate::uniform::UniformDags;
use crate::walk::{BURN_IN_PER_NODE, CHAINS, Walk};

/// Up to so many combinations, each feature is estimated given all before it.
const MAX_IN_FULL: f64 = 2048.0;
/// The moves of one chain at one β, summed over all combinations.
const MOVE_BUDGET: f64 = 5e5;
/// The same two for learning under the sparse reference, where features on different nodes hardly
/// depend on each other, and a sampler may ask for every class.
const ROUGH_MAX_IN_FULL: f64 = 32.0;
const ROUGH_MOVE_BUDGET: f64 = 5e4;

#[derive(Debug)]
pub(super) struct Estimator {
    factors: Vec<Factor>,
    /// The moves of a chain at one β, for a feature of some nodes.
    local_moves: usize,
    /// The same for a feature of the whole graph.
    global_moves: usize,
    seed: u64,
    /// The results of [`Estimator::share`].
    shares: Mutex<HashMap<Vec<Level>, Arc<Share>>>,
}

impl Estimator {
    pub(super) fn new(partition: &Partition, seed: u64, is_rough: bool) -> Self {
        let (max_in_full, budget) = match partition.reference {
            Reference::Sparse if is_rough => (ROUGH_MAX_IN_FULL, ROUGH_MOVE_BUDGET),
            _ => (MAX_IN_FULL, MOVE_BUDGET),
        };
        let factors = factorise(partition, max_in_full);
        let level_counts = partition.level_counts();
        let contexts: f64 =
            factors.iter().map(|factor| combination_count(&factor.context, &level_counts)).sum();
        let local_moves = (budget / contexts).clamp(600.0, 10_000.0) as usize;
        let pairs = partition.nodes * partition.nodes;
        let global_moves = if is_rough {
            (8 * pairs).clamp(8000, 30_000)
        } else {
            (120 * pairs).clamp(20_000, 140_000)
        };
        Self { factors, local_moves, global_moves, seed, shares: Mutex::default() }
    }

    /// Whether some features were taken as independent of others.
    pub(super) fn is_factorised(&self) -> bool {
        self.factors.iter().enumerate().any(|(earlier, factor)| factor.context.len() < earlier)
    }

    /// The levels in `class` of the features of the whole graph, in the order of their estimation.
    pub(super) fn global_levels(&self, partition: &Partition, class: &[u8]) -> Vec<Level> {
        let levels = self.factors.iter().map(|factor| (factor.feature, class[factor.feature]));
        levels.take_while(|&level| partition.condition(level).focus().is_none()).collect()
    }

    pub(super) fn size(&self, partition: &Partition, class: &[u8]) -> Size {
        let mut ln = 0.0_f64;
        let mut deviations = [0.0; CHAINS];
        let mut found = true;
        let of_factors = self.factors.iter().map(|factor| factor.levels(class));
        for levels in [Vec::new()].into_iter().chain(of_factors) {
            let share = self.share(partition, &levels);
            ln += share.ln;
            for (sum, deviation) in deviations.iter_mut().zip(share.deviations) {
                *sum += deviation;
            }
            found &= !share.graphs.is_empty();
        }
        if partition.reference == Reference::Uniform {
            // A class that exists has at least one DAG.
            ln = ln.max(0.0);
        }
        let squares: f64 = deviations.iter().map(|deviation| deviation * deviation).sum();
        let error = (squares / (CHAINS * (CHAINS - 1)) as f64).sqrt();
        Size { ln, error, found }
    }

    /// The share of the last of `levels`, within the class of those before it. With no levels, it
    /// is the size of the class of all DAGs that meet the constraints.
    ///
    /// The result depends on `levels` and the seed alone, so it does not matter who asks first.
    pub(super) fn share(&self, partition: &Partition, levels: &[Level]) -> Arc<Share> {
        let cache = || self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(share) = cache().get(levels) {
            return Arc::clone(share);
        }
        let mut seed = self.seed;
        for &(feature, level) in levels {
            seed = random_stream(seed, "class", feature << 8 | usize::from(level)).random();
        }
        let share = match (levels.split_last(), partition.reference) {
            (None, Reference::Uniform) => self.count_within_constraints(partition, seed),
            (None, Reference::Sparse) => whole_sparse_reference(partition, seed),
            (Some((&last, before)), _) => self.conditional_share(partition, last, before, seed),
        };
        Arc::clone(cache().entry(levels.to_vec()).or_insert(Arc::new(share)))
    }

    /// The number of DAGs that meet the constraints.
    fn count_within_constraints(&self, partition: &Partition, seed: u64) -> Share {
        let all_dags = UniformDags::new(partition.nodes);
        let draw = |chain| all_dags.draw(&mut random_stream(seed, "uniform", chain));
        let graphs: Vec<_> = (0..CHAINS).map(draw).collect();
        let unconstrained = Condition::ALWAYS;
        let mut share = if partition.constraints == unconstrained {
            Share::whole(graphs)
        } else {
            let walks = walks(partition, &graphs, &unconstrained, &partition.constraints, seed);
            anneal::share(walks, &partition.constraints, self.global_moves)
        };
        share.ln += all_dags.ln_count();
        share
    }

    /// The share of the DAGs with the levels `given` that also have `level`.
    fn conditional_share(
        &self,
        partition: &Partition,
        level: Level,
        given: &[Level],
        seed: u64,
    ) -> Share {
        let wider = self.share(partition, given);
        if wider.graphs.is_empty() {
            // There is no graph to start from, and 1 is an upper bound.
            return Share::whole(Vec::new());
        }
        let within = partition.all_of(given);
        let target = partition.condition(level);
        let new_walks = || walks(partition, &wider.graphs, &within, target, seed);
        let moves = if target.focus().is_some() { self.local_moves } else { self.global_moves };
        // The method for pairs needs sparse graphs. In a dense one, the other arcs nearly always
        // fix the direction of a pair.
        if partition.reference == Reference::Sparse
            && let Some(nodes) = target.pair()
            && let Some(share) = pair::share(new_walks(), target, nodes, moves)
        {
            return share;
        }
        anneal::share(new_walks(), target, moves)
    }
}

/// The sparse reference is normalised within the constraints, so only draws from it are needed.
fn whole_sparse_reference(partition: &Partition, seed: u64) -> Share {
    let draw = |chain| {
        let rng = random_stream(seed, "sparse", chain);
        let mut walk = Walk::new(partition.required.clone(), &partition.constraints, 0, rng)
            .with_arc_charge(partition.arc_charge());
        walk.advance(BURN_IN_PER_NODE * partition.nodes);
        walk.graph
    };
    Share::whole((0..CHAINS).into_par_iter().map(draw).collect())
}

/// A chain from each of `starts`, over the reference within a class, to estimate the share of `target`.
fn walks<'c>(
    partition: &Partition,
    starts: &[SmallGraph],
    within: &'c Condition,
    target: &Condition,
    seed: u64,
) -> Vec<Walk<'c>> {
    let focus = target.focus().unwrap_or(0);
    let walk = |(chain, start): (usize, &SmallGraph)| {
        let rng = random_stream(seed, "class size", chain);
        Walk::new(start.clone(), within, focus, rng).with_arc_charge(partition.arc_charge())
    };
    starts.iter().enumerate().map(walk).collect()
}
