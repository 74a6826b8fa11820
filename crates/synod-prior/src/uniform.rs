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
            let (mut row, mut choices) = (vec![BigUint::ZERO], BigUint::from(1_u8));
            for sources in 1..=size {
                choices = choices * (size - sources + 1) / sources;
                // Each old source needs one of the new as a parent; other nodes take any. By Horner's rule.
                let rest = counts[size - sources].iter().rev().enumerate();
                row.push(
                    rest.fold(BigUint::ZERO, |sum, (others, count)| {
                        (&sum << sources) - &sum + (count << (sources * others))
                    }) * &choices,
                );
            }
            counts.push(row);
        }
        Self { counts }
    }

    /// The logarithm of the number of DAGs.
    pub fn ln_count(&self) -> f64 {
        let count: BigUint = self.counts[self.counts.len() - 1].iter().sum();
        let dropped = count.bits().saturating_sub(64);
        libm::log((count >> dropped).iter_u64_digits().next().unwrap_or(0) as f64)
            + dropped as f64 * std::f64::consts::LN_2
    }

    /// Draws one DAG.
    pub fn draw(&self, rng: &mut impl Rng) -> SmallGraph {
        let nodes = self.counts.len() - 1;
        let mut order: Vec<_> = (0..nodes).collect();
        order.shuffle(rng);
        let (mut graph, mut rest) = (SmallGraph::new(nodes), &order[..]);
        let (mut earlier, mut last_layer): (NodeSet, NodeSet) = (0, 0);
        while !rest.is_empty() {
            let above = last_layer.count_ones() as usize;
            let weight = |(sources, count): (usize, &BigUint)| match above {
                0 => count.clone(),
                _ => {
                    (count * ((BigUint::from(1_u8) << above) - 1_u8).pow(sources as u32))
                        << (above * (rest.len() - sources))
                }
            };
            let layer;
            (layer, rest) = rest.split_at(choose(
                &self.counts[rest.len()].iter().enumerate().map(weight).collect::<Vec<_>>(),
                rng,
            ));
            for &node in layer.iter().filter(|_| above > 0) {
                let mut sets = std::iter::repeat_with(|| rng.random::<NodeSet>() & earlier);
                graph.set_parents(
                    node,
                    sets.find(|set| set & last_layer != 0).expect("the draws never end"),
                );
            }
            last_layer = node_set(layer.iter().copied());
            earlier |= last_layer;
        }
        graph
    }
}

fn choose(weights: &[BigUint], rng: &mut impl Rng) -> usize {
    let total: BigUint = weights.iter().sum();
    let digits = total.bits().div_ceil(32);
    let mut draws = std::iter::repeat_with(|| {
        BigUint::new((0..digits).map(|_| rng.random()).collect()) >> (32 * digits - total.bits())
    });
    let (draw, mut sum) =
        (draws.find(|draw| *draw < total).expect("the draws never end"), BigUint::ZERO);
    weights
        .iter()
        .position(|weight| {
            sum += weight;
            draw < sum
        })
        .expect("the draw is below the total")
}
