//! The classic priors, which all come down to a factor for each arc.

use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::{Constraints, Dag, Knowledge, SmallGraph, members};
use synod_score::StructurePrior;

use crate::condition::Condition;
use crate::reference::Reference;
use crate::walk::{CHAINS, Walk};

/// p(G) is proportional to the product of a factor for each arc of G.
///
/// Each factor is that of a [`Reference`] prior, times one for what is believed of the arc. The classic
/// forms come on the uniform reference, as they were published.
///
/// A factor of 0 or infinity is a constraint: a search must be given [`ArcPrior::certainties`] as well.
#[derive(Clone, Debug, PartialEq)]
pub struct ArcPrior {
    nodes: usize,
    /// The log factor of each arc over the reference's, at `from * nodes + to`. Empty if nothing is
    /// believed, as a table may be very wide.
    ln_factors: Vec<f64>,
    reference: Reference,
    arc_charge: f64,
}

impl ArcPrior {
    fn new(nodes: usize, ln_factor: impl Fn(usize, usize) -> f64) -> Self {
        Self::relative_to(Reference::Uniform, nodes, ln_factor)
    }

    /// The number of nodes that it is about.
    #[doc(hidden)]
    pub fn node_count(&self) -> usize {
        self.nodes
    }

    /// The `reference` alone.
    pub fn neutral(nodes: usize, reference: Reference) -> Self {
        Self { nodes, ln_factors: Vec::new(), reference, arc_charge: reference.arc_charge(nodes) }
    }

    /// The `reference`, with the odds of each arc multiplied by exp(`ln_factor`).
    pub fn relative_to(
        reference: Reference,
        nodes: usize,
        ln_factor: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let cells = 0..nodes * nodes;
        Self {
            ln_factors: cells.map(|cell| ln_factor(cell / nodes, cell % nodes)).collect(),
            ..Self::neutral(nodes, reference)
        }
    }

    /// Buntine (1991): each arc that follows `order`, of all nodes, has its own `probability`.
    pub fn buntine(order: &[usize], probability: impl Fn(usize, usize) -> f64) -> Self {
        Self::buntine_on(Reference::Uniform, order, |from, to| Some(probability(from, to)))
    }

    /// The same, where an arc without a stated `probability` keeps the odds of `reference`.
    pub fn buntine_on(
        reference: Reference,
        order: &[usize],
        probability: impl Fn(usize, usize) -> Option<f64>,
    ) -> Self {
        let mut place = vec![0; order.len()];
        for (position, &node) in order.iter().enumerate() {
            place[node] = position;
        }
        let charge = reference.arc_charge(order.len());
        Self::relative_to(reference, order.len(), |from, to| {
            if place[from] < place[to] {
                probability(from, to).map_or(0.0, |p| libm::log(p) - libm::log1p(-p) + charge)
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

    /// A prior on the sparse reference from the `share` of some graphs, such as a panel's, that have each arc.
    /// The two shares of a pair must not add up to more than 1.
    ///
    /// An arc of those graphs is trusted with probability tanh(`beta` / 2), and otherwise the reference
    /// decides. So an arc's probability is close to its share, and one in no graph keeps the reference.
    pub fn of_shares(nodes: usize, beta: f64, share: impl Fn(usize, usize) -> f64) -> Self {
        // Frequencies never make an arc certain, as two certain arcs could clash.
        let trust = libm::tanh(beta / 2.0).min(1.0 - 1e-12);
        let odds = libm::exp(-Reference::Sparse.arc_charge(nodes));
        let chance_by_reference = odds / (1.0 + 2.0 * odds);
        Self::relative_to(Reference::Sparse, nodes, |from, to| {
            let left_to_reference = 1.0 - trust * (share(from, to) + share(to, from)).min(1.0);
            libm::log1p(trust * share(from, to) / (left_to_reference * chance_by_reference))
        })
    }

    /// The same opinions on `reference`, for factors that state odds and mean "no opinion" by 1, as those of
    /// Heckerman and of Werhli do.
    ///
    /// Such odds are read as a source that knows the answer with some probability, and otherwise leaves the
    /// arc to the reference. So a factor of 1 leaves the reference as it is, a large one keeps about its
    /// odds, and one below 1 makes the arc less likely than the reference does.
    #[must_use]
    pub fn restated_on(self, reference: Reference) -> Self {
        if reference == Reference::Uniform && self.reference == reference {
            return self;
        }
        let charge = reference.arc_charge(self.nodes);
        // The combined log odds of an outcome, from those of the source and of the reference.
        let blend = |ln_odds: f64, ln_reference_odds: f64| {
            let reference_odds = libm::exp(ln_reference_odds);
            ln_odds
                + libm::log(
                    ((reference_odds + 1.0) + (reference_odds - 1.0) * libm::exp(-ln_odds)) / 2.0,
                )
        };
        Self::relative_to(reference, self.nodes, |from, to| match self.ln_belief(from, to) {
            ln if ln > 0.0 => charge + blend(ln, -charge),
            ln if ln < 0.0 => charge - blend(-ln, charge),
            _ => 0.0,
        })
    }

    /// The product of two priors on the same nodes, such as two matrices of Werhli and Husmeier. The
    /// reference, which is that of the first, counts once.
    #[must_use]
    pub fn times(self, other: &Self) -> Self {
        Self::relative_to(self.reference, self.nodes, |from, to| {
            self.ln_belief(from, to) + other.ln_belief(from, to)
        })
    }

    /// The beliefs raised to `exponent`, so that 0 leaves the reference. Certainties stay.
    #[must_use]
    pub fn tempered(mut self, exponent: f64) -> Self {
        for ln_factor in &mut self.ln_factors {
            if ln_factor.is_finite() {
                *ln_factor *= exponent;
            }
        }
        self
    }

    /// The factor of `from -> to`.
    pub fn factor(&self, from: usize, to: usize) -> f64 {
        libm::exp(self.ln_belief(from, to) - self.arc_charge)
    }

    /// The logarithm of that factor over the reference's.
    fn ln_belief(&self, from: usize, to: usize) -> f64 {
        if self.is_neutral() { 0.0 } else { self.ln_factors[from * self.nodes + to] }
    }

    /// Whether this was made by [`ArcPrior::neutral`].
    pub fn is_neutral(&self) -> bool {
        self.ln_factors.is_empty()
    }

    /// The reference prior in use.
    pub fn reference(&self) -> Reference {
        self.reference
    }

    /// The arcs that the prior requires and forbids.
    pub fn certainties(&self) -> Knowledge {
        let mut knowledge = Knowledge::default();
        for (cell, &ln_factor) in self.ln_factors.iter().enumerate() {
            let (from, to) = (cell / self.nodes, cell % self.nodes);
            if from == to {
                continue;
            }
            if ln_factor == f64::INFINITY {
                knowledge.require.push((from, to));
            } else if ln_factor == f64::NEG_INFINITY {
                knowledge.forbid.push((from, to));
            }
        }
        knowledge
    }

    /// About `count` DAGs from Markov chains, on at most [`SmallGraph::MAX_NODES`] nodes. The constraints
    /// must include the certainties.
    pub fn draw(&self, constraints: &Constraints, count: usize, seed: u64) -> Vec<Dag> {
        let within = Condition::of_constraints(constraints);
        let spacing = 100 * self.nodes;
        let burn_in = self.nodes * spacing;
        let draws_of_chain = |chain| {
            let rng = random_stream(seed, "arc draws", chain);
            let mut walk = Walk::new(constraints.required().into(), &within, 0, rng);
            let mut running = RunningCost { prior: self, graph: walk.graph.clone(), cost: 0.0 };
            let mut advance = |moves| {
                for _ in 0..moves {
                    walk.step(1.0, |graph| running.update(graph));
                }
                walk.graph.to_dag()
            };
            advance(burn_in);
            (chain..count).step_by(CHAINS).map(|_| advance(spacing)).collect::<Vec<_>>()
        };
        (0..CHAINS.min(count)).into_par_iter().flat_map_iter(draws_of_chain).collect()
    }
}

/// The negative log prior of a graph up to a constant, kept up to date from the arcs that change.
struct RunningCost<'p> {
    prior: &'p ArcPrior,
    graph: SmallGraph,
    cost: f64,
}

impl RunningCost<'_> {
    /// Moves on to `graph`, and returns its cost.
    fn update(&mut self, graph: &SmallGraph) -> f64 {
        for to in 0..self.prior.nodes {
            for from in members(graph.parents(to) ^ self.graph.parents(to)) {
                if graph.has_arc(from, to) {
                    self.cost -= self.prior.ln_arc(from, to);
                } else {
                    self.cost += self.prior.ln_arc(from, to);
                }
                self.graph.toggle(from, to);
            }
        }
        self.cost
    }
}

impl StructurePrior for ArcPrior {
    fn ln_arc(&self, from: usize, to: usize) -> f64 {
        let ln_belief = self.ln_belief(from, to);
        // Certainties are left to the constraints.
        let ln_belief = if ln_belief.is_finite() { ln_belief } else { 0.0 };
        ln_belief - self.arc_charge
    }
}
