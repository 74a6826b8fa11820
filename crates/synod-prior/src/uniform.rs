//! Exactly uniform DAGs, built by layers of sources (Kuipers and Moffa, 2015).

use num_bigint::BigUint;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use synod_graph::{NodeSet, SmallGraph, node_set};

/// Counts and draws the labelled DAGs on a number of nodes.
#[derive(Clone, Debug)]
pub struct UniformDags {
    /// `[nodes][sources]`: the DAGs with so many nodes, of which so many have no parents.
    counts: Vec<Vec<BigUint>>,
}

impl UniformDags {
    /// Prepares for 1 to [`SmallGraph::MAX_NODES`] nodes.
    pub fn new(nodes: usize) -> Self {
        let mut counts = vec![vec![BigUint::from(1_u8)]];
        for size in 1..=nodes {
            let mut row = vec![BigUint::ZERO];
            let mut binomial = BigUint::from(1_u8);
            for sources in 1..=size {
                binomial = binomial * (size - sources + 1) / sources;
                row.push(count_with_new_sources(&counts[size - sources], sources) * &binomial);
            }
            counts.push(row);
        }
        Self { counts }
    }

    /// The logarithm of the number of DAGs.
    pub fn ln_count(&self) -> f64 {
        let count: BigUint = self.counts[self.counts.len() - 1].iter().sum();
        // The count can overflow a float, so only its highest 64 bits are converted.
        let dropped_bits = count.bits().saturating_sub(64);
        let leading = (count >> dropped_bits).iter_u64_digits().next().unwrap_or(0);
        libm::log(leading as f64) + dropped_bits as f64 * std::f64::consts::LN_2
    }

    /// Draws one DAG.
    pub fn draw(&self, rng: &mut impl Rng) -> SmallGraph {
        let nodes = self.counts.len() - 1;
        let mut order: Vec<_> = (0..nodes).collect();
        order.shuffle(rng);

        let mut graph = SmallGraph::new(nodes);
        let mut unplaced = &order[..];
        let mut placed: NodeSet = 0;
        let mut last_layer: NodeSet = 0;
        while !unplaced.is_empty() {
            let weights = self.layer_weights(unplaced.len(), last_layer.count_ones() as usize);
            let (layer, rest) = unplaced.split_at(weighted_index(&weights, rng));
            if last_layer != 0 {
                for &node in layer {
                    graph.set_parents(node, random_parents(placed, last_layer, rng));
                }
            }
            last_layer = node_set(layer.iter().copied());
            placed |= last_layer;
            unplaced = rest;
        }
        graph
    }

    /// The weight of each size of the next layer, out of the `unplaced` nodes.
    fn layer_weights(&self, unplaced: usize, last_layer_size: usize) -> Vec<BigUint> {
        let counts = &self.counts[unplaced];
        if last_layer_size == 0 {
            return counts.clone();
        }
        // A node of the next layer needs a parent in the last one. Later nodes take any subset of it.
        let non_empty_subsets = (BigUint::from(1_u8) << last_layer_size) - 1_u8;
        let weight = |(size, count): (usize, &BigUint)| {
            (count * non_empty_subsets.pow(size as u32)) << (last_layer_size * (unplaced - size))
        };
        counts.iter().enumerate().map(weight).collect()
    }
}

/// The DAGs made by putting `sources` new nodes above a smaller DAG, so that they are the only
/// sources. `smaller` counts those DAGs by their own sources.
fn count_with_new_sources(smaller: &[BigUint], sources: usize) -> BigUint {
    // Each old source needs a new node as a parent, in 2^sources − 1 ways, and each other node takes
    // any of 2^sources sets. The powers of the first factor are summed by Horner's rule.
    let mut sum = BigUint::ZERO;
    for (non_sources, count) in smaller.iter().rev().enumerate() {
        sum = (&sum << sources) - &sum + (count << (sources * non_sources));
    }
    sum
}

/// A uniform subset of `placed` that has a member of `last_layer`, by rejection.
fn random_parents(placed: NodeSet, last_layer: NodeSet, rng: &mut impl Rng) -> NodeSet {
    loop {
        let parents = rng.random::<NodeSet>() & placed;
        if parents & last_layer != 0 {
            return parents;
        }
    }
}

/// An index, drawn in proportion to its weight.
fn weighted_index(weights: &[BigUint], rng: &mut impl Rng) -> usize {
    let point = random_below(&weights.iter().sum(), rng);
    let mut cumulative = BigUint::ZERO;
    for (index, weight) in weights.iter().enumerate() {
        cumulative += weight;
        if point < cumulative {
            return index;
        }
    }
    unreachable!("the draw is below the total")
}

/// A uniform number below `limit`, by rejection.
fn random_below(limit: &BigUint, rng: &mut impl Rng) -> BigUint {
    let digits = limit.bits().div_ceil(32);
    let spare_bits = 32 * digits - limit.bits();
    loop {
        let number = BigUint::new((0..digits).map(|_| rng.random()).collect()) >> spare_bits;
        if number < *limit {
            return number;
        }
    }
}
