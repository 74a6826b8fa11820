//! Gibbs sampling: drawing each hidden node in turn given all the others, with joint moves for those that
//! hold each other in place.

use rand::{Rng, RngExt};

use super::local::{Factor, Local, Reach};
use super::network::MixedNetwork;
use super::node::softmax;
use super::ridges::Direction;
use crate::sample::quantile;

/// A chain starts from the best of so many weighted draws.
const STARTING_DRAWS: usize = 20;
/// Slice sampling steps out by this much of a normal score, at most so many times.
const SLICE_STEP: f64 = 2.0;
const MOST_SLICE_STEPS: usize = 50;

/// A Markov chain over the missing values of one row.
pub struct RowChain<'n> {
    local: Local<'n>,
    /// For each hidden node, the factors of its children.
    children: Vec<Vec<Child>>,
    ridges: Vec<Direction>,
    own_predictor: Vec<f64>,
    scratch: Vec<f64>,
}

/// The factor of a child of the node that is being drawn.
struct Child {
    /// Its place among the hidden factors followed by the observed ones.
    factor: usize,
    /// The place of the node among the child's parents.
    place: usize,
    /// The child's predictor without that node.
    predictor: Vec<f64>,
}

impl<'n> RowChain<'n> {
    /// `row` has a state's code or a number's normal score for each node, or NaN where that is missing. The
    /// chain starts at the values of `start` if given, and otherwise near the posterior. `None` if no start
    /// was found that agrees with the row.
    pub fn new(
        network: &'n MixedNetwork,
        row: &[f64],
        start: Option<&[f64]>,
        rng: &mut impl Rng,
    ) -> Option<Self> {
        let missing: Vec<_> = (0..row.len()).filter(|&node| row[node].is_nan()).collect();
        let no_weights = vec![Vec::new(); row.len()];
        let local = Local::of_values(network, &missing, row.to_vec(), no_weights, Reach::Question);
        let mut chain = Self::over(local);
        match start {
            Some(values) => chain.local.values.copy_from_slice(values),
            None => chain.restart(STARTING_DRAWS, rng).then_some(())?,
        }
        Some(chain)
    }

    pub(super) fn over(local: Local<'n>) -> Self {
        let mut children: Vec<Vec<Child>> = local.values.iter().map(|_| Vec::new()).collect();
        for (index, factor) in local.hidden.iter().chain(&local.observed).enumerate() {
            for &place in &factor.hidden_places {
                let parent = local.network.parents(factor.node)[place];
                children[parent].push(Child { factor: index, place, predictor: Vec::new() });
            }
        }
        Self {
            ridges: local.ridges(),
            local,
            children,
            own_predictor: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Starts again from one of so many weighted `draws`. False if none agrees with the evidence.
    pub(super) fn restart(&mut self, draws: usize, rng: &mut impl Rng) -> bool {
        self.local.start_from_draws(draws, rng)
    }

    /// The row with its missing values as they are now.
    pub fn values(&self) -> &[f64] {
        &self.local.values
    }

    /// Draws each missing value once. `visit` gets each category with the probabilities that it was drawn by.
    pub fn sweep(&mut self, rng: &mut impl Rng, mut visit: impl FnMut(usize, &[f64])) {
        let network = self.local.network;
        self.move_together(rng);
        let mut shares = Vec::new();
        for index in 0..self.local.hidden.len() {
            let node = self.local.hidden[index].node;
            self.local.predictor(&self.local.hidden[index], None, &mut self.own_predictor);
            for child in &mut self.children[node] {
                self.local.predictor(
                    factor_at(&self.local, child.factor),
                    Some(node),
                    &mut child.predictor,
                );
            }
            self.local.values[node] = if network.scale(node).is_some() {
                let current = self.local.values[node];
                slice_sample(current, |value| self.ln_conditional(node, value), rng)
            } else {
                shares.clear();
                for state in 0..network.variables()[node].state_count() {
                    shares.push(self.ln_conditional(node, state as f64));
                }
                softmax(&mut shares);
                visit(node, &shares);
                quantile(&shares, rng.random()).into()
            };
        }
    }

    /// The log density of this `value` of `node` given all other nodes, up to a constant.
    fn ln_conditional(&mut self, node: usize, value: f64) -> f64 {
        let Self { local, children, own_predictor, scratch, .. } = self;
        let mut sum =
            local.network.ln_density(node, own_predictor, value) + local.ln_weight(node, value);
        for child in &children[node] {
            let child_node = factor_at(local, child.factor).node;
            scratch.clear();
            scratch.extend_from_slice(&child.predictor);
            local.network.add_parent(child_node, child.place, value, scratch);
            sum += local.network.ln_density(child_node, scratch, local.values[child_node]);
        }
        sum
    }

    fn move_together(&mut self, rng: &mut impl Rng) {
        let Self { local, ridges, scratch, .. } = self;
        if local.hidden.iter().any(|factor| !factor.hidden_places.is_empty()) {
            local.try_fresh_draw(rng, scratch);
        }
        for direction in ridges.iter() {
            let start: Vec<_> = direction.iter().map(|&(node, _)| local.values[node]).collect();
            let mut ln_density_at = |distance: f64| {
                for (&(node, part), from) in direction.iter().zip(&start) {
                    local.values[node] = from + distance * part;
                }
                local.ln_joint(scratch)
            };
            let distance = slice_sample(0.0, &mut ln_density_at, rng);
            // This also leaves the values there.
            ln_density_at(distance);
        }
    }
}

/// Neal's (2003) slice sampler, which needs no tuning to the width of the density.
fn slice_sample(current: f64, mut ln_density: impl FnMut(f64) -> f64, rng: &mut impl Rng) -> f64 {
    let level = ln_density(current) + libm::log(1.0 - rng.random::<f64>());
    let mut low = current - SLICE_STEP * rng.random::<f64>();
    let mut high = low + SLICE_STEP;
    for (end, step) in [(&mut low, -SLICE_STEP), (&mut high, SLICE_STEP)] {
        for _ in 0..MOST_SLICE_STEPS {
            if ln_density(*end) < level {
                break;
            }
            *end += step;
        }
    }
    for _ in 0..MOST_SLICE_STEPS {
        let proposal = low + (high - low) * rng.random::<f64>();
        if ln_density(proposal) >= level {
            return proposal;
        }
        *(if proposal < current { &mut low } else { &mut high }) = proposal;
    }
    current
}

fn factor_at<'l>(local: &'l Local<'_>, index: usize) -> &'l Factor {
    local.hidden.get(index).unwrap_or_else(|| &local.observed[index - local.hidden.len()])
}
