//! The moves of one Markov chain over DAGs. Each leaves the posterior invariant.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_score::JointPrior;

use super::candidates::Candidates;
use super::graph::{Direction, Graph};
use super::reversal::{Odds, Reversal};
use super::weights::Weights;

/// A slide reverses at most so many arcs.
pub(super) const LONGEST_SLIDE: usize = 12;
/// A slide gives up once its log ratio is this far below the acceptance threshold.
const SHALLOW_SLIDE_DEPTH: f64 = 6.0;
const DEEP_SLIDE_DEPTH: f64 = 40.0;

pub(super) struct Chain<'s> {
    pub(super) graph: Graph,
    pub(super) joint: Option<Box<dyn JointPrior + 's>>,
    /// The log weight of the last accepted graph under the joint prior.
    pub(super) ln_joint: f64,
    pub(super) rng: ChaCha8Rng,
    /// The power of the families' weights: 1 for the posterior, and less for a flatter
    /// distribution.
    pub(super) inverse_temperature: f64,
    /// The log penalty for each arc that keeps the graphs of a hot chain sparse.
    pub(super) arc_charge: f64,
    /// While this is set, moves ignore the joint prior and stay pending.
    is_on_excursion: bool,
    pub(super) reversal: Reversal,
    /// A buffer for the neighbours that a slide can pass next.
    reversible: Vec<usize>,
}

impl<'s> Chain<'s> {
    pub(super) fn new(
        graph: Graph,
        joint: Option<Box<dyn JointPrior + 's>>,
        rng: ChaCha8Rng,
    ) -> Self {
        let mut chain = Self {
            graph,
            joint,
            ln_joint: 0.0,
            rng,
            inverse_temperature: 1.0,
            arc_charge: 0.0,
            is_on_excursion: false,
            reversal: Reversal::default(),
            reversible: Vec::new(),
        };
        chain.ln_joint = chain.current_ln_joint();
        chain
    }

    /// The log weight of the graph, pending changes included, under the joint prior. It stays
    /// frozen during an excursion.
    pub(super) fn current_ln_joint(&mut self) -> f64 {
        match (&mut self.joint, &self.graph.small) {
            (Some(joint), Some(small)) if !self.is_on_excursion => joint.ln_weight(small),
            _ => self.ln_joint,
        }
    }

    /// The log posterior of another graph, up to a constant.
    pub(super) fn ln_posterior_of(&mut self, graph: &Graph) -> f64 {
        let ln_joint = match (&mut self.joint, &graph.small) {
            (Some(joint), Some(small)) => joint.ln_weight(small),
            _ => 0.0,
        };
        graph.ln_total() + ln_joint
    }

    /// The log posterior of the chain's graph, up to a constant. No changes may be pending.
    pub(super) fn ln_posterior(&self) -> f64 {
        self.graph.ln_total() + self.ln_joint
    }

    /// Returns the graph that it leaves.
    pub(super) fn move_to(&mut self, graph: Graph) -> Graph {
        let left = std::mem::replace(&mut self.graph, graph);
        self.ln_joint = self.current_ln_joint();
        left
    }

    #[inline]
    pub(super) fn random_below(&mut self, count: usize) -> usize {
        synod_data::random_below(count, &mut self.rng)
    }

    #[inline]
    fn one_in(&mut self, count: usize) -> bool {
        self.random_below(count) == 0
    }

    #[inline]
    pub(super) fn draw_direction(&mut self) -> Direction {
        if self.one_in(2) { Direction::Up } else { Direction::Down }
    }

    /// The acceptance threshold: the log of a uniform draw, which a move's log ratio must reach.
    #[inline]
    pub(super) fn draw_threshold(&mut self) -> f64 {
        libm::log(1.0 - self.rng.random::<f64>())
    }

    /// The change in log density at this chain's temperature.
    #[inline]
    fn tempered(&self, gain: f64, arcs_added: f64) -> f64 {
        self.inverse_temperature * gain - self.arc_charge * arcs_added
    }

    /// About one move of each kind for each node.
    pub(super) fn sweep(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        let nodes = self.graph.node_count();
        if nodes < 2 {
            return;
        }
        let pair_moves = (candidates.pairs.len() / (3 * nodes)).clamp(2, 8);
        // A slide meets many new families, which is slow where each must be counted.
        let sweeps_per_slide = if weights.counts_every_family() { 4 } else { 2 };
        for node in 0..nodes {
            for _ in 0..pair_moves {
                self.change_pair(weights, candidates);
            }
            self.rewire(node, weights, candidates);
            self.reverse_covered(node, weights);
            if self.one_in(sweeps_per_slide) {
                self.slide(node, weights);
            }
            if self.joint.is_some() && self.one_in(4) {
                self.make_excursion(weights, candidates);
            }
        }
    }

    /// Accepts the pending changes if `ln_ratio`, with the change in the joint prior, reaches
    /// `threshold`. Otherwise the caller must undo them.
    fn accept_if_above(&mut self, ln_ratio: f64, threshold: f64) -> bool {
        let ln_joint = self.current_ln_joint();
        let is_accepted = ln_ratio + ln_joint - self.ln_joint >= threshold;
        if is_accepted && !self.is_on_excursion {
            self.ln_joint = ln_joint;
            self.graph.commit();
        }
        is_accepted
    }

    /// Whether a move can be rejected without building the graph that it proposes.
    #[inline]
    fn can_reject_early(&self, ln_ratio: f64, threshold: f64) -> bool {
        ln_ratio < threshold && (self.joint.is_none() || ln_ratio == f64::NEG_INFINITY)
    }

    /// Makes a few moves that ignore the joint prior, then accepts or rejects them together. A
    /// prior that rules graphs out could otherwise cut the space into parts that no single move
    /// joins.
    fn make_excursion(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        self.is_on_excursion = true;
        for _ in 0..2 + self.random_below(7) {
            let node = self.random_below(self.graph.node_count());
            match self.random_below(4) {
                0 => self.slide(node, weights),
                _ => self.change_pair(weights, candidates),
            }
        }
        self.is_on_excursion = false;
        let threshold = self.draw_threshold();
        if self.graph.has_pending_changes() && !self.accept_if_above(0.0, threshold) {
            self.graph.roll_back();
        }
    }

    /// Draws an ordered pair. One in eight is uniform, so that every arc can be proposed.
    #[inline]
    fn draw_pair(&mut self, candidates: &Candidates) -> (usize, usize) {
        let nodes = self.graph.node_count();
        let bits: u32 = self.rng.random();
        let is_uniform = bits & 0b111 == 0 || candidates.pairs.is_empty();
        let is_swapped = bits & 0b1000 != 0;
        let (a, b) = if is_uniform {
            (self.random_below(nodes), self.random_below(nodes))
        } else {
            candidates.pairs[self.random_below(candidates.pairs.len())]
        };
        if is_swapped { (b, a) } else { (a, b) }
    }

    /// Proposes to add, remove or reverse the arc between two nodes.
    fn change_pair(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        let (from, to) = self.draw_pair(candidates);
        if !weights.constraints.allows(from, to) {
            return;
        }
        let is_removal = self.graph.has_arc(from, to);
        let is_reversal = self.graph.has_arc(to, from);
        let mut gain = self.graph.toggle_gain(from, to, weights);
        if is_reversal {
            gain += self.graph.toggle_gain(to, from, weights);
        }
        let arcs_added = f64::from(!is_reversal) - 2.0 * f64::from(is_removal);
        let ln_ratio = self.tempered(gain, arcs_added);
        let threshold = self.draw_threshold();
        if self.can_reject_early(ln_ratio, threshold) {
            return;
        }
        let start = self.graph.checkpoint();
        if is_reversal {
            self.graph.toggle(to, from);
            self.graph.update_weight(from, weights);
        }
        let closes_cycle = !is_removal && self.graph.has_path(to, from);
        self.graph.toggle(from, to);
        self.graph.update_weight(to, weights);
        if closes_cycle || !self.accept_if_above(ln_ratio, threshold) {
            self.graph.restore(start);
        }
    }

    /// Reverses a covered arc of `node`: one whose ends have the same other parents. That gives a
    /// Markov equivalent graph.
    fn reverse_covered(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let Some((direction, neighbor)) = self.draw_neighbor(node) else { return };
        let (from, to) = direction.arc(node, neighbor);
        if self.graph.is_covered(from, to) {
            let threshold = self.draw_threshold();
            self.graph.toggle(from, to);
            self.graph.toggle(to, from);
            let gain =
                self.graph.update_weight(from, weights) + self.graph.update_weight(to, weights);
            if !self.accept_if_above(self.tempered(gain, 0.0), threshold) {
                self.graph.roll_back();
            }
        }
    }

    fn draw_neighbor(&mut self, node: usize) -> Option<(Direction, usize)> {
        let parents = self.graph.neighbors(node, Direction::Up).len();
        let children = self.graph.neighbors(node, Direction::Down).len();
        let (direction, position) = match self.random_below(parents + children) {
            position if position < parents => (Direction::Up, position),
            position => (Direction::Down, position - parents),
        };
        Some((direction, *self.graph.neighbors(node, direction).get(position)?))
    }

    /// Replaces a neighbour of `node` by another of its candidates. One of two strongly correlated
    /// variables can thus replace the other, without a step at which both or neither are joined.
    fn rewire(&mut self, node: usize, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        let partners = &candidates.partners[node];
        let Some((old_direction, old)) = self.draw_neighbor(node) else { return };
        let Some(&new) = partners.get(self.random_below(partners.len())) else { return };
        let new_direction = if self.one_in(4) { old_direction.opposite() } else { old_direction };
        let (old_from, old_to) = old_direction.arc(node, old);
        let (from, to) = new_direction.arc(node, new);
        let is_adjacent = self.graph.has_arc(node, new) || self.graph.has_arc(new, node);
        if is_adjacent
            || partners.binary_search(&old).is_err()
            || !weights.constraints.allows(from, to)
        {
            return;
        }
        let threshold = self.draw_threshold();
        let gain = self.graph.replacement_gain((old_from, old_to), (from, to), weights);
        let ln_ratio = self.tempered(gain, 0.0);
        if gain.is_nan() || self.can_reject_early(ln_ratio, threshold) {
            return;
        }
        let start = self.graph.checkpoint();
        self.graph.toggle(old_from, old_to);
        self.graph.toggle(from, to);
        self.graph.update_weight(old_to, weights);
        self.graph.update_weight(to, weights);
        if self.graph.has_path(to, from) || !self.accept_if_above(ln_ratio, threshold) {
            self.graph.restore(start);
        }
    }

    /// Slides `node` past one parent after another, or past its children, and stops at an
    /// acceptable graph.
    ///
    /// The graphs in between may be far worse, which is how this crosses between modes. All are
    /// held to one acceptance threshold, so taking the first or the second that passes keeps
    /// detailed balance (Park and Atchadé, 2020).
    fn slide(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let direction = self.draw_direction();
        let mut acceptable_to_skip = usize::from(self.one_in(4));
        let start = self.graph.checkpoint();
        let threshold = self.draw_threshold();
        // Most slides give up early, as the deep ones cost the most.
        let depth = if self.one_in(4) { DEEP_SLIDE_DEPTH } else { SHALLOW_SLIDE_DEPTH };
        let mut ln_ratio = 0.0;
        for _ in 0..LONGEST_SLIDE {
            let Some(step) = self.step_past_neighbor(node, direction, weights) else { break };
            ln_ratio += step;
            let full_ln_ratio = ln_ratio + self.current_ln_joint() - self.ln_joint;
            if full_ln_ratio >= threshold && acceptable_to_skip == 0 {
                self.accept_if_above(ln_ratio, f64::NEG_INFINITY);
                return;
            }
            acceptable_to_skip -= usize::from(full_ln_ratio >= threshold);
            if full_ln_ratio < threshold - depth {
                break;
            }
        }
        self.graph.restore(start);
    }

    /// Reverses a random arc of `node`, and returns the log Metropolis-Hastings ratio of that step.
    fn step_past_neighbor(
        &mut self,
        node: usize,
        direction: Direction,
        weights: &mut Weights<'_, '_>,
    ) -> Option<f64> {
        let (from, to) = self.draw_reversal(node, direction, weights)?;
        let forward_choices = self.reversible.len();
        let ln_backward = self.reversal.ln_proposal_of_current(&self.graph, weights, from, to);
        let arcs_before = self.graph.arc_count();

        let pick = |odds: &Odds| draw_in_proportion(odds, &mut self.rng);
        let reversed = self.reversal.apply(&mut self.graph, weights, (from, to), pick);

        self.graph.reversible_neighbors(node, direction.opposite(), &mut self.reversible);
        let backward_choices = self.reversible.len();
        let ln_choices = libm::log(forward_choices as f64 / backward_choices as f64);
        let arcs_added = self.graph.arc_count() as f64 - arcs_before as f64;
        let ln_target = self.tempered(reversed.gain, arcs_added);
        let ln_ratio = ln_target + ln_backward - reversed.ln_proposal + ln_choices;
        ln_ratio.is_finite().then_some(ln_ratio)
    }

    /// Draws an arc of `node` whose reversal closes no cycle, and prepares `self.reversal` for it.
    /// `None` if there is no such arc, or the one drawn must stay.
    #[inline]
    pub(super) fn draw_reversal(
        &mut self,
        node: usize,
        direction: Direction,
        weights: &Weights<'_, '_>,
    ) -> Option<(usize, usize)> {
        self.graph.reversible_neighbors(node, direction, &mut self.reversible);
        let position = self.random_below(self.reversible.len());
        let (from, to) = direction.arc(node, *self.reversible.get(position)?);
        self.reversal.prepare(&self.graph, weights, from, to).then_some((from, to))
    }
}

/// A random index into `odds`.
#[inline]
fn draw_in_proportion(odds: &Odds, rng: &mut ChaCha8Rng) -> usize {
    let point = rng.random::<f64>() * odds.iter().sum::<f64>();
    usize::from(point >= odds[0]) + usize::from(point >= odds[0] + odds[1])
}
