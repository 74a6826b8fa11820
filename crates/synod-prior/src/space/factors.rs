//! The chain rule for the size of a class: a product of shares, one for each feature.

use synod_graph::NodeSet;

use super::partition::Partition;
use crate::level::{Level, combination_count};

/// The most combinations of the local features in a context that cannot hold all earlier ones.
const MAX_CONTEXT_COMBINATIONS: usize = 32;

/// The share of one feature's level, within the class of the levels of some earlier features.
#[derive(Debug)]
pub(super) struct Factor {
    pub(super) feature: usize,
    /// Those earlier features. It is taken as independent of any others.
    pub(super) context: Vec<usize>,
}

impl Factor {
    /// The levels in `class` of the context, and then of the feature.
    pub(super) fn levels(&self, class: &[u8]) -> Vec<Level> {
        let features = self.context.iter().chain([&self.feature]);
        features.map(|&feature| (feature, class[feature])).collect()
    }
}

/// A factor for each feature, the global ones first.
///
/// With up to `max_in_full` combinations of all features, a context holds all earlier features.
/// With more, it holds the global ones and a few local ones.
pub(super) fn factorise(partition: &Partition, max_in_full: f64) -> Vec<Factor> {
    let is_local = |feature: usize| partition.focus(feature).is_some();
    let mut order: Vec<_> = (0..partition.features.len()).collect();
    let is_full = combination_count(&order, &partition.level_counts()) <= max_in_full;
    order.sort_by_key(|&feature| is_local(feature));

    let mut factors = Vec::new();
    for (place, &feature) in order.iter().enumerate() {
        let (mut context, optional): (Vec<usize>, Vec<usize>) =
            order[..place].iter().partition(|&&earlier| is_full || !is_local(earlier));
        context.extend(most_related(partition, feature, optional));
        context.sort_by_key(|&earlier| (is_local(earlier), earlier));
        factors.push(Factor { feature, context });
    }
    factors
}

/// Greedily picks the `candidates` that share most nodes with `feature`, or else with those already
/// picked. Features on the same nodes depend on each other most.
fn most_related(partition: &Partition, feature: usize, mut candidates: Vec<usize>) -> Vec<usize> {
    let nodes_of = |feature: usize| partition.focus(feature).unwrap_or(0);
    let overlap = |feature: usize, nodes: NodeSet| (nodes_of(feature) & nodes).count_ones();
    let level_count = |feature: usize| partition.features[feature].len();

    let feature_nodes = nodes_of(feature);
    let mut covered_nodes = feature_nodes;
    let mut combinations = 1;
    let mut picked = Vec::new();
    loop {
        let eligible = candidates.iter().copied().filter(|&candidate| {
            overlap(candidate, covered_nodes) > 0
                && combinations * level_count(candidate) <= MAX_CONTEXT_COMBINATIONS
        });
        let closeness = |&candidate: &usize| {
            (overlap(candidate, feature_nodes), overlap(candidate, covered_nodes))
        };
        let Some(best) = eligible.max_by_key(closeness) else { return picked };
        candidates.retain(|&candidate| candidate != best);
        covered_nodes |= nodes_of(best);
        combinations *= level_count(best);
        picked.push(best);
    }
}
