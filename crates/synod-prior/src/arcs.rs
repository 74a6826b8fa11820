//! The classic priors, which all come down to a factor for each arc.

use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::{Constraints, Dag, Knowledge, SmallGraph, members};
use synod_score::StructurePrior;

use crate::condition::Condition;
use crate::estimate::CHAINS;
use crate::walk::Walk;

/// p(G) is proportional to the product of a factor for each arc of G.
///
/// A factor of 0 or infinity is a constraint: a search must be given [`ArcPrior::certainties`] as well.
#[derive(Clone, Debug, PartialEq)]
pub struct ArcPrior {
    nodes: usize,
    ln_factors: Vec<f64>,
}

impl ArcPrior {
    fn new(nodes: usize, ln_factor: impl Fn(usize, usize) -> f64) -> Self {
        Self {
            nodes,
            ln_factors: (0..nodes * nodes)
                .map(|cell| ln_factor(cell / nodes, cell % nodes))
                .collect(),
        }
    }

    /// Buntine (1991): each arc that follows `order`, of all nodes, has its own `probability`.
    pub fn buntine(order: &[usize], probability: impl Fn(usize, usize) -> f64) -> Self {
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(own, &node)| place[node] = own);
        Self::new(order.len(), |from, to| {
            if place[from] < place[to] {
                libm::log(probability(from, to)) - libm::log1p(-probability(from, to))
            } else {
                f64::NEG_INFINITY
            }
        })
    }

    /// Heckerman, Geiger and Chickering (1995): a factor `kappa` for each arc that differs from `network`.
    /// A reversed arc counts as `reversal_cost` differences.
    pub fn heckerman(network: &Dag, kappa: f64, reversal_cost: u32) -> Self {
        let differences = |from, to| match (network.has_arc(from, to), network.has_arc(to, from)) {
            (true, _) => -1.0,
            (_, true) => f64::from(reversal_cost) - 1.0,
            _ => 1.0,
        };
        Self::new(network.node_count(), |from, to| differences(from, to) * libm::log(kappa))
    }

    /// Imoto et al. (2003): exp(−`zeta` Σ `energy`) over the arcs present.
    pub fn imoto(nodes: usize, zeta: f64, energy: impl Fn(usize, usize) -> f64) -> Self {
        Self::new(nodes, |from, to| -zeta * energy(from, to))
    }

    /// Werhli and Husmeier (2007): exp(−`beta` Σ |`belief` − G|) over all ordered pairs.
    pub fn werhli(nodes: usize, beta: f64, belief: impl Fn(usize, usize) -> f64) -> Self {
        Self::new(nodes, |from, to| beta * (2.0 * belief(from, to) - 1.0))
    }

    /// The product of two priors on the same nodes, such as two matrices of Werhli and Husmeier.
    #[must_use]
    pub fn times(mut self, other: &Self) -> Self {
        self.ln_factors.iter_mut().zip(&other.ln_factors).for_each(|(own, other)| *own += other);
        self
    }

    /// The prior raised to `exponent`. Certainties stay.
    #[must_use]
    pub fn tempered(mut self, exponent: f64) -> Self {
        self.ln_factors.iter_mut().filter(|ln| ln.is_finite()).for_each(|ln| *ln *= exponent);
        self
    }

    /// The factor of `from -> to`.
    pub fn factor(&self, from: usize, to: usize) -> f64 {
        libm::exp(self.ln_factors[from * self.nodes + to])
    }

    /// The arcs that the prior requires and forbids.
    pub fn certainties(&self) -> Knowledge {
        let with = |ln: f64| {
            (0..self.ln_factors.len())
                .filter(|&cell| self.ln_factors[cell] == ln)
                .map(|cell| (cell / self.nodes, cell % self.nodes))
                .filter(|(from, to)| from != to)
                .collect()
        };
        let mut knowledge = Knowledge::default();
        (knowledge.require, knowledge.forbid) = (with(f64::INFINITY), with(f64::NEG_INFINITY));
        knowledge
    }

    /// About `count` DAGs from Markov chains, on at most [`SmallGraph::MAX_NODES`] nodes. The constraints
    /// must include the certainties.
    pub fn draw(&self, constraints: &Constraints, count: usize, seed: u64) -> Vec<Dag> {
        let (within, spacing) = (Condition::of_constraints(constraints), 100 * self.nodes);
        let chain = |number| {
            let mut walk = Walk::new(
                constraints.required().into(),
                &within,
                0,
                random_stream(seed, "arc draws", number),
            );
            let (mut last, mut cost) = (walk.graph.clone(), 0.0);
            let mut cost_of = |graph: &SmallGraph| {
                for to in 0..self.nodes {
                    for from in members(graph.parents(to) ^ last.parents(to)) {
                        cost += if graph.has_arc(from, to) { -1.0 } else { 1.0 }
                            * self.ln_arc(from, to);
                        last.toggle(from, to);
                    }
                }
                cost
            };
            let mut advance = |moves| {
                (0..moves).for_each(|_| walk.step(1.0, &mut cost_of));
                walk.graph.to_dag()
            };
            advance(self.nodes * spacing);
            (number..count).step_by(CHAINS).map(|_| advance(spacing)).collect::<Vec<_>>()
        };
        (0..CHAINS.min(count)).into_par_iter().flat_map_iter(chain).collect()
    }
}

impl StructurePrior for ArcPrior {
    fn ln_arc(&self, from: usize, to: usize) -> f64 {
        Some(self.ln_factors[from * self.nodes + to]).filter(|ln| ln.is_finite()).unwrap_or(0.0)
    }
}
