//! Gibbs sampling: drawing each hidden node in turn given all the others, with joint moves for those that
//! hold each other in place.

use std::mem::take;
use std::ops::Range;

use rand::{Rng, RngExt};

use super::density::Density;
use super::local::{Factor, Local, Reach};
use super::network::{MixedNetwork, append};
use super::node::softmax;
use super::ridges::Direction;
use crate::sample::quantile;

/// A chain starts from the best of so many weighted draws.
const STARTING_DRAWS: usize = 20;
/// A slice is sought in a window of this width. In normal scores that holds most slices whole, and stepping out
/// from a narrower one would take half as long again.
const SLICE_WINDOW: f64 = 6.0;
/// Along a ridge the unit is a standard deviation of the posterior, and a chain can start hundreds of those
/// away. There the window steps out, at most so many times.
const MOST_STEPS_ALONG_RIDGE: usize = 50;
const MOST_SHRINKINGS: usize = 50;

/// A Markov chain over the missing values of one row.
pub struct RowChain<'n> {
    local: Local<'n>,
    /// The children of the hidden nodes, in the order of those parents.
    children: Vec<Child>,
    ridges: Vec<Direction>,
    /// That of the node that is being drawn, and then those of its children.
    predictors: Vec<f64>,
    shares: Vec<f64>,
    scratch: Vec<f64>,
}

/// The factor of a child of a hidden node.
struct Child {
    parent: usize,
    node: usize,
    /// Its place among the hidden factors followed by the observed ones.
    factor: usize,
    /// The place of the parent among the child's parents.
    place: usize,
    /// Where the child's predictor without that parent is, while the parent is being drawn.
    predictor: Range<usize>,
}

/// The node that is being drawn.
struct Turn {
    node: usize,
    /// The length of its predictor.
    outputs: usize,
    /// Where its children are.
    children: Range<usize>,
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
        let local = Local::of_values(network, &missing, row.to_vec(), Vec::new(), Reach::Question);
        let mut chain = Self::over(local);
        match start {
            Some(values) => chain.local.values.copy_from_slice(values),
            None => chain.restart(STARTING_DRAWS, rng).then_some(())?,
        }
        Some(chain)
    }

    pub(super) fn over(local: Local<'n>) -> Self {
        let mut children = Vec::with_capacity(2 * (local.hidden.len() + local.observed.len()));
        for (index, factor) in local.hidden.iter().chain(&local.observed).enumerate() {
            for &place in local.hidden_places(factor) {
                let parent = local.network.parents(factor.node)[place];
                children.push(Child {
                    parent,
                    node: factor.node,
                    factor: index,
                    place,
                    predictor: 0..0,
                });
            }
        }
        children.sort_unstable_by_key(|child| (child.parent, child.factor));
        Self {
            ridges: local.ridges(),
            predictors: Vec::with_capacity(4 * children.len() + 4),
            local,
            children,
            shares: Vec::new(),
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
        self.move_together(rng);
        for index in 0..self.local.hidden.len() {
            let turn = self.prepare(index);
            self.draw(&turn, rng, &mut visit);
        }
    }

    /// Moves on as far as so many `sweeps` would, with less work: one draw is enough for a missing value that
    /// is independent of the others and can be drawn exactly.
    pub fn advance(&mut self, sweeps: usize, rng: &mut impl Rng) {
        let network = self.local.network;
        let mut unsettled = Vec::new();
        for index in 0..self.local.hidden.len() {
            let Factor { node, .. } = self.local.hidden[index];
            if !self.is_alone(index) {
                unsettled.push(index);
                continue;
            }
            let turn = self.prepare(index);
            if network.scale(node).is_none() {
                self.draw(&turn, rng, &mut |_, _| ());
            } else if turn.children.is_empty() {
                self.local.values[node] = network.draw(node, &self.predictors, rng);
            } else {
                self.draw_number(&turn, sweeps, rng);
            }
        }
        for _ in 0..sweeps {
            self.move_together(rng);
            for &index in &unsettled {
                let turn = self.prepare(index);
                self.draw(&turn, rng, &mut |_, _| ());
            }
        }
    }

    /// Whether the hidden node with this `index` shares no factor with another.
    fn is_alone(&self, index: usize) -> bool {
        let Self { local, children, .. } = self;
        let own = &local.hidden[index];
        let has_no_other = |child: &Child| {
            let is_observed = child.factor >= local.hidden.len();
            is_observed && local.hidden_places(factor_at(local, child.factor)).len() == 1
        };
        local.hidden_places(own).is_empty()
            && children[self.children_of(own.node)].iter().all(has_no_other)
    }

    fn children_of(&self, node: usize) -> Range<usize> {
        let start = self.children.partition_point(|child| child.parent < node);
        start..self.children.partition_point(|child| child.parent <= node)
    }

    /// Sets the predictors for drawing the hidden node with this `index`.
    fn prepare(&mut self, index: usize) -> Turn {
        let node = self.local.hidden[index].node;
        let children = self.children_of(node);
        self.local.predictor(&self.local.hidden[index], &mut self.predictors);
        let outputs = self.predictors.len();
        for child in &mut self.children[children.clone()] {
            let start = self.predictors.len();
            let factor = factor_at(&self.local, child.factor);
            self.local.append_predictor(factor, Some(node), &mut self.predictors);
            child.predictor = start..self.predictors.len();
        }
        Turn { node, outputs, children }
    }

    fn draw(&mut self, turn: &Turn, rng: &mut impl Rng, visit: &mut impl FnMut(usize, &[f64])) {
        let (network, node) = (self.local.network, turn.node);
        if network.scale(node).is_some() {
            return self.draw_number(turn, 1, rng);
        }
        let mut shares = take(&mut self.shares);
        shares.clear();
        let states = 0..network.variables()[node].state_count();
        shares.extend(states.map(|state| self.ln_conditional(turn, state as f64)));
        softmax(&mut shares);
        visit(node, &shares);
        self.local.values[node] = quantile(&shares, rng.random()).into();
        self.shares = shares;
    }

    /// Takes so many `draws` by slice sampling, each from the last.
    fn draw_number(&mut self, turn: &Turn, draws: usize, rng: &mut impl Rng) {
        let current = self.local.values[turn.node];
        self.local.values[turn.node] =
            slice_sample(current, draws, 0, |value| self.ln_conditional(turn, value), rng);
    }

    /// The log density of this `value` of the node given all other nodes, up to a constant.
    fn ln_conditional(&mut self, turn: &Turn, value: f64) -> f64 {
        let Self { local, children, predictors, scratch, .. } = self;
        let network = local.network;
        let mut product = Density::ONE;
        network.multiply_in(turn.node, &predictors[..turn.outputs], value, &mut product);
        for child in &children[turn.children.clone()] {
            scratch.clear();
            append(scratch, &predictors[child.predictor.clone()]);
            network.add_parent(child.node, child.place, value, scratch);
            network.multiply_in(child.node, scratch, local.values[child.node], &mut product);
        }
        product.ln() + local.ln_weight(turn.node, value)
    }

    fn move_together(&mut self, rng: &mut impl Rng) {
        let Self { local, ridges, scratch, .. } = self;
        if local.hidden.iter().any(|factor| !local.hidden_places(factor).is_empty()) {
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
            let distance = slice_sample(0.0, 1, MOST_STEPS_ALONG_RIDGE, &mut ln_density_at, rng);
            // This also leaves the values there.
            ln_density_at(distance);
        }
    }
}

/// Neal's (2003) slice sampler, which narrows its window to the density by itself. Returns the last of its `draws`.
fn slice_sample(
    mut current: f64,
    draws: usize,
    most_steps_out: usize,
    mut ln_density: impl FnMut(f64) -> f64,
    rng: &mut impl Rng,
) -> f64 {
    let mut height = ln_density(current);
    for _ in 0..draws {
        let level = height + libm::log(1.0 - rng.random::<f64>());
        let mut low = current - SLICE_WINDOW * rng.random::<f64>();
        let mut high = low + SLICE_WINDOW;
        for (end, step) in [(&mut low, -SLICE_WINDOW), (&mut high, SLICE_WINDOW)] {
            for _ in 0..most_steps_out {
                if ln_density(*end) < level {
                    break;
                }
                *end += step;
            }
        }
        for _ in 0..MOST_SHRINKINGS {
            let proposal = low + (high - low) * rng.random::<f64>();
            let of_proposal = ln_density(proposal);
            if of_proposal >= level {
                (current, height) = (proposal, of_proposal);
                break;
            }
            *(if proposal < current { &mut low } else { &mut high }) = proposal;
        }
    }
    current
}

fn factor_at<'l>(local: &'l Local<'_>, index: usize) -> &'l Factor {
    local.hidden.get(index).unwrap_or_else(|| &local.observed[index - local.hidden.len()])
}
