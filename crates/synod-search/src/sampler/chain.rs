//! The moves of one Markov chain over DAGs. Each leaves the posterior as it is.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_score::JointPrior;

use super::candidates::Candidates;
use super::graph::{Graph, Way};
use super::reversal::Reversal;
use super::weights::Weights;

/// A slide reverses at most so many arcs.
pub(super) const LONGEST_SLIDE: usize = 12;
/// A slide gives up this far below its bar, in logarithms.
const SHALLOW: f64 = 6.0;
const DEEP: f64 = 40.0;

pub(super) struct Chain<'s> {
    pub(super) graph: Graph,
    pub(super) joint: Option<Box<dyn JointPrior + 's>>,
    pub(super) ln_joint: f64,
    pub(super) rng: ChaCha8Rng,
    /// The power of the families' weights: 1 for the posterior, and less for a flatter distribution.
    pub(super) coldness: f64,
    /// What a flatter distribution charges for each arc, so that it stays sparse.
    pub(super) arc_charge: f64,
    /// While this is set, moves ignore the prior on whole graphs and stay pending.
    is_on_excursion: bool,
    pub(super) reversal: Reversal,
    pub(super) reversible: Vec<usize>,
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
            coldness: 1.0,
            arc_charge: 0.0,
            is_on_excursion: false,
            reversal: Reversal::default(),
            reversible: Vec::new(),
        };
        chain.ln_joint = chain.judge();
        chain
    }

    /// The log weight of the present graph under the prior on whole graphs.
    pub(super) fn judge(&mut self) -> f64 {
        match (&mut self.joint, &self.graph.small) {
            (Some(joint), Some(small)) if !self.is_on_excursion => joint.ln_weight(small),
            _ => self.ln_joint,
        }
    }

    /// The log posterior of another graph, up to a constant.
    pub(super) fn ln_posterior_of(&mut self, graph: &Graph) -> f64 {
        let judged = self.joint.as_mut().zip(graph.small.as_ref());
        graph.ln_total() + judged.map_or(0.0, |(joint, small)| joint.ln_weight(small))
    }

    /// Returns the graph that it leaves.
    pub(super) fn move_to(&mut self, graph: Graph) -> Graph {
        let left = std::mem::replace(&mut self.graph, graph);
        self.ln_joint = self.judge();
        left
    }

    /// Uniform to within one part in a million, which is far below the sampling error.
    #[inline]
    pub(super) fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.rng.random::<u32>()) * count as u64) >> 32) as usize
    }

    /// The log ratio that a move must pass to be accepted.
    #[inline]
    pub(super) fn draw_bar(&mut self) -> f64 {
        libm::log(1.0 - self.rng.random::<f64>())
    }

    #[inline]
    fn tempered(&self, gain: f64, arcs_added: f64) -> f64 {
        self.coldness * gain - self.arc_charge * arcs_added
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
            (0..pair_moves).for_each(|_| self.change_pair(weights, candidates));
            self.rewire(node, weights, candidates);
            self.reverse_covered(node, weights);
            if self.below(sweeps_per_slide) == 0 {
                self.slide(node, weights);
            }
            if self.joint.is_some() && self.below(4) == 0 {
                self.make_excursion(weights, candidates);
            }
        }
    }

    /// Keeps the changes since `start` if `ln_ratio` with the prior on whole graphs passes `bar`.
    fn accepts(&mut self, ln_ratio: f64, bar: f64) -> bool {
        let ln_joint = self.judge();
        let is_accepted = ln_ratio + ln_joint - self.ln_joint >= bar;
        if is_accepted && !self.is_on_excursion {
            self.ln_joint = ln_joint;
            self.graph.commit();
        }
        is_accepted
    }

    /// Whether a move can be refused without a look at the graph that it makes.
    #[inline]
    fn is_hopeless(&self, ln_ratio: f64, bar: f64) -> bool {
        ln_ratio < bar && (self.joint.is_none() || ln_ratio == f64::NEG_INFINITY)
    }

    /// Certain beliefs can wall off parts of the space, so a few moves ignore them until the end.
    fn make_excursion(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        self.is_on_excursion = true;
        for _ in 0..2 + self.below(7) {
            let node = self.below(self.graph.node_count());
            match self.below(4) {
                0 => self.slide(node, weights),
                _ => self.change_pair(weights, candidates),
            }
        }
        self.is_on_excursion = false;
        let bar = self.draw_bar();
        if self.graph.checkpoint() > 0 && !self.accepts(0.0, bar) {
            self.graph.restore(0);
        }
    }

    /// Changes how two nodes are joined to one of the two other ways.
    fn change_pair(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        let nodes = self.graph.node_count();
        let bits: u32 = self.rng.random();
        let (a, b) = match bits & 7 == 0 || candidates.pairs.is_empty() {
            true => (self.below(nodes), self.below(nodes)),
            false => candidates.pairs[self.below(candidates.pairs.len())],
        };
        let (from, to) = if bits & 8 == 0 { (a, b) } else { (b, a) };
        if !weights.constraints.allows(from, to) {
            return;
        }
        let (is_removal, is_reversal) =
            (self.graph.has_arc(from, to), self.graph.has_arc(to, from));
        let mut gain = self.graph.toggle_gain(from, to, weights);
        if is_reversal {
            gain += self.graph.toggle_gain(to, from, weights);
        }
        let arcs_added = f64::from(!is_reversal) - 2.0 * f64::from(is_removal);
        let (ln_ratio, bar) = (self.tempered(gain, arcs_added), self.draw_bar());
        if self.is_hopeless(ln_ratio, bar) {
            return;
        }
        let start = self.graph.checkpoint();
        if is_reversal {
            self.graph.toggle(to, from);
            self.graph.reweigh(from, weights);
        }
        let closes_cycle = !is_removal && self.graph.has_path(to, from);
        self.graph.toggle(from, to);
        self.graph.reweigh(to, weights);
        if closes_cycle || !self.accepts(ln_ratio, bar) {
            self.graph.restore(start);
        }
    }

    /// Reverses an arc of `node` whose ends have the same other parents, which gives an equivalent graph.
    fn reverse_covered(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let Some((way, neighbor)) = self.draw_neighbor(node) else { return };
        let (from, to) = way.arc(node, neighbor);
        if self.graph.is_covered(from, to) {
            let bar = self.draw_bar();
            self.graph.toggle(from, to);
            self.graph.toggle(to, from);
            let gain = self.graph.reweigh(from, weights) + self.graph.reweigh(to, weights);
            if !self.accepts(self.tempered(gain, 0.0), bar) {
                self.graph.restore(0);
            }
        }
    }

    fn draw_neighbor(&mut self, node: usize) -> Option<(Way, usize)> {
        let [parents, children] =
            [Way::Up, Way::Down].map(|way| self.graph.neighbors(node, way).len());
        let (way, place) = match self.below(parents + children) {
            place if place < parents => (Way::Up, place),
            place => (Way::Down, place - parents),
        };
        Some((way, *self.graph.neighbors(node, way).get(place)?))
    }

    /// Moves the far end of one of the edges of `node` to another of its partners. Of two variables that
    /// say much the same, either can so take the other's place without a step at which both or neither do.
    fn rewire(&mut self, node: usize, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        let partners = &candidates.partners[node];
        let Some((old_way, old)) = self.draw_neighbor(node) else { return };
        let Some(&new) = partners.get(self.below(partners.len())) else { return };
        let new_way = if self.below(4) == 0 { old_way.opposite() } else { old_way };
        let ((old_from, old_to), (from, to)) = (old_way.arc(node, old), new_way.arc(node, new));
        let is_taken = self.graph.has_arc(node, new) || self.graph.has_arc(new, node);
        if is_taken
            || partners.binary_search(&old).is_err()
            || !weights.constraints.allows(from, to)
        {
            return;
        }
        let (start, bar) = (self.graph.checkpoint(), self.draw_bar());
        self.graph.toggle(old_from, old_to);
        self.graph.toggle(from, to);
        let gain = self.graph.reweigh(old_to, weights) + self.graph.reweigh(to, weights);
        let ln_ratio = self.tempered(gain, 0.0);
        let is_refused =
            gain.is_nan() || self.is_hopeless(ln_ratio, bar) || self.graph.has_path(to, from);
        if is_refused || !self.accepts(ln_ratio, bar) {
            self.graph.restore(start);
        }
    }

    /// Slides `node` past one parent after another, or past its children, and stops at an acceptable graph.
    ///
    /// The graphs on the way may be far worse, which is how this crosses between modes. All are held to one
    /// bar, so taking the first or the second that passes keeps detailed balance (Park and Atchadé, 2020).
    fn slide(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let way = if self.below(2) == 0 { Way::Up } else { Way::Down };
        let mut to_skip = usize::from(self.below(4) == 0);
        let (start, bar) = (self.graph.checkpoint(), self.draw_bar());
        // Most slides give up early, as the deep ones cost the most.
        let depth = if self.below(4) == 0 { DEEP } else { SHALLOW };
        let mut ln_ratio = 0.0;
        for _ in 0..LONGEST_SLIDE {
            let Some(step) = self.step_past_neighbor(node, way, weights) else { break };
            ln_ratio += step;
            let with_joint = ln_ratio + self.judge() - self.ln_joint;
            if with_joint >= bar && to_skip == 0 {
                self.accepts(ln_ratio, f64::NEG_INFINITY);
                return;
            }
            to_skip -= usize::from(with_joint >= bar);
            if with_joint < bar - depth {
                break;
            }
        }
        self.graph.restore(start);
    }

    /// Reverses a random arc of `node`, and returns the log Metropolis-Hastings ratio of that step.
    fn step_past_neighbor(
        &mut self,
        node: usize,
        way: Way,
        weights: &mut Weights<'_, '_>,
    ) -> Option<f64> {
        self.graph.reversible(node, way, &mut self.reversible);
        let choices = self.reversible.len();
        let place = self.below(choices);
        let (from, to) = way.arc(node, *self.reversible.get(place)?);
        self.reversal.prepare(&self.graph, weights, from, to).then_some(())?;
        let ln_back = self.reversal.ln_chance_of_present(&self.graph, weights, from, to);
        let (arcs, rng) = (self.graph.arc_count(), &mut self.rng);
        let pick = |odds: &[f64; 3]| {
            let point = rng.random::<f64>() * odds.iter().sum::<f64>();
            usize::from(point >= odds[0]) + usize::from(point >= odds[0] + odds[1])
        };
        let (gain, ln_forth) = self.reversal.apply(&mut self.graph, weights, (from, to), pick);
        self.graph.reversible(node, way.opposite(), &mut self.reversible);
        let ln_choices = libm::log(choices as f64 / self.reversible.len() as f64);
        let arcs_added = self.graph.arc_count() as f64 - arcs as f64;
        Some(self.tempered(gain, arcs_added) + ln_back - ln_forth + ln_choices)
            .filter(|ln| ln.is_finite())
    }
}
