//! Drawing a DAG of a given class by a Markov chain, where the DAGs are too many to visit.

use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::SmallGraph;

use super::anneal::reach;
use super::estimator::Estimator;
use super::pair;
use super::partition::Partition;
use crate::condition::Condition;
use crate::level::{Level, as_levels};
use crate::reference::Reference;
use crate::walk::{BURN_IN_PER_NODE, CHAINS, Walk};

/// The cost of an arc while a class is sought among sparse graphs.
const SPARSE_SEARCH_ARC_COST: f64 = 0.4;

/// A DAG of each of `classes`, where one is found.
pub(super) fn by_walking(
    partition: &Partition,
    estimator: &Estimator,
    classes: &[Vec<u8>],
    seed: u64,
) -> Vec<Option<SmallGraph>> {
    // Estimating first keeps several threads from estimating the same share at once.
    let shares: Vec<_> = classes
        .iter()
        .map(|class| estimator.share(partition, &estimator.global_levels(partition, class)))
        .collect();
    let draw = |job: usize| {
        let start = shares[job].graphs.get(job % CHAINS)?;
        let global_levels = estimator.global_levels(partition, &classes[job]);
        let rng = random_stream(seed, "class draws", job);
        walk_into_class(partition, &classes[job], start, &global_levels, rng)
    };
    (0..classes.len()).into_par_iter().map(draw).collect()
}

/// Anneals from `start`, which has the `global_levels` of `class`, until the other features have
/// their levels too. Then burns in within the class.
fn walk_into_class(
    partition: &Partition,
    class: &[u8],
    start: &SmallGraph,
    global_levels: &[Level],
    rng: ChaCha8Rng,
) -> Option<SmallGraph> {
    let nodes = partition.nodes;
    let charge = partition.arc_charge();
    let within_global = partition.all_of(global_levels);
    let within_class = partition.all_of(&as_levels(class));
    let (sparse_graph, imposed) = sparse_start(partition, class);
    let mut focus = 0;
    for feature in 0..partition.features.len() {
        focus |= partition.focus(feature).unwrap_or(0);
    }

    let mut walk = Walk::new(start.clone(), &within_global, focus, rng).with_arc_charge(charge);
    let mut burn_in = BURN_IN_PER_NODE * nodes;
    if !reach(&mut walk, &within_class, 0.0, 4 * nodes) {
        // In a dense graph many arcs stand in each other's way, so try again through sparse ones:
        // first briefly, then at length.
        walk = Walk::new(sparse_graph, &imposed, focus, walk.rng);
        let is_reached = reach(&mut walk, &within_class, SPARSE_SEARCH_ARC_COST, nodes)
            || reach(&mut walk, &within_class, SPARSE_SEARCH_ARC_COST, 10 * nodes * nodes);
        if !is_reached {
            return None;
        }
        if partition.reference == Reference::Uniform {
            // The graph has yet to become as dense as a uniform draw.
            burn_in += 10 * nodes * nodes;
        }
    }
    let mut walk = Walk::new(walk.graph, &within_class, focus, walk.rng).with_arc_charge(charge);
    walk.advance(burn_in);
    Some(walk.graph)
}

/// A graph with few arcs from which to seek `class`, and the part of the class that it is made to meet.
/// A walk that charges for arcs is slow to hit on particular ones, so those are put in.
fn sparse_start(partition: &Partition, class: &[u8]) -> (SmallGraph, Condition) {
    if partition.reference == Reference::Uniform {
        return (SmallGraph::new(partition.nodes), Condition::ALWAYS);
    }
    let mut graph = partition.required.clone();
    let mut imposed = Vec::new();
    for level in class.iter().copied().enumerate() {
        let condition = partition.condition(level);
        if let Some(nodes) = condition.pair() {
            pair::impose(&mut graph, condition, nodes);
            imposed.push(condition.clone());
        }
    }
    imposed.retain(|condition| condition.holds(&graph));
    (graph, Condition::All(imposed))
}
