//! The probability of each arc and feature, averaged over all graphs.

mod exact;
mod sampled;

use synod_graph::{Dag, SmallGraph};
use synod_score::{JointPrior, StructurePrior};

pub use self::sampled::SamplerOptions;

/// Posterior probabilities on at most [`SmallGraph::MAX_NODES`] nodes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Posterior {
    /// `arcs[from][to]`.
    pub arcs: Vec<Vec<f64>>,
    /// For each feature of the prior, the probability of each level.
    pub features: Vec<Vec<f64>>,
    /// After each round of sampling, the moves of one chain and the largest standard error of any
    /// probability. Empty where the result is exact.
    pub rounds: Vec<(usize, f64)>,
}

impl Posterior {
    /// The share of `dags`, on `nodes` nodes, that have each arc and each level of the prior's features.
    pub fn of_draws(dags: &[Dag], prior: &dyn StructurePrior, nodes: usize) -> Self {
        let mut joint = prior.joint();
        let mut sums = Self::zero(nodes, joint.as_deref());
        for dag in dags {
            sums.add(&dag.into(), joint.as_deref_mut(), 1.0);
        }
        sums.divide_by(dags.len().max(1) as f64);
        sums
    }

    fn zero(nodes: usize, joint: Option<&(dyn JointPrior + '_)>) -> Self {
        let level_counts = joint.map(JointPrior::level_counts).unwrap_or_default();
        Self {
            arcs: vec![vec![0.0; nodes]; nodes],
            features: level_counts.iter().map(|&levels| vec![0.0; levels]).collect(),
            rounds: Vec::new(),
        }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.arcs.iter().chain(&self.features).flatten().copied()
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.arcs.iter_mut().chain(&mut self.features).flatten()
    }

    fn divide_by(&mut self, divisor: f64) {
        for value in self.values_mut() {
            *value /= divisor;
        }
    }

    /// Adds `weight` to each arc of `graph`, and to the level that each feature has in it.
    fn add(&mut self, graph: &SmallGraph, joint: Option<&mut (dyn JointPrior + '_)>, weight: f64) {
        for (from, to) in graph.arcs() {
            self.arcs[from][to] += weight;
        }
        if let Some(joint) = joint {
            for (sums, &level) in self.features.iter_mut().zip(joint.levels(graph)) {
                sums[usize::from(level)] += weight;
            }
        }
    }
}
