//! Bringing a chain to a peak, so that it samples where the posterior has its mass.
//!
//! Sliding nodes to their best places finds dense graphs where single arcs cannot (Andrews et al., 2023).

use rand::seq::SliceRandom;
use synod_data::{Cancelled, Monitor};

use super::chain::{Chain, LONGEST_SLIDE};
use super::graph::{Graph, Way};
use super::weights::Weights;
use crate::moves::TOLERANCE;

/// A climb ends after so many passes in a row that each gain less than that, in logarithms.
const IDLE_PASSES: usize = 2;
const LEAST_GAIN: f64 = 1.0;
/// A node slides no further once the graph has lost this much.
const DEEPEST_VALLEY: f64 = 60.0;

impl Chain<'_> {
    /// Climbs, then `restarts` times shakes the graph up, climbs again and keeps the better regions.
    pub(super) fn search(
        &mut self,
        restarts: usize,
        weights: &mut Weights<'_, '_>,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled> {
        self.climb(weights, monitor)?;
        for _ in 0..restarts {
            let best = self.graph.clone();
            self.shake(weights);
            self.climb(weights, monitor)?;
            self.adopt_better_regions(&best, 0.0, weights);
            if self.graph.ln_total() + self.ln_joint < self.ln_posterior_of(&best) {
                self.move_to(best);
            }
        }
        Ok(())
    }

    /// Slides some nodes a random way, whatever that loses.
    fn shake(&mut self, weights: &mut Weights<'_, '_>) {
        let nodes = self.graph.node_count();
        for _ in 0..2 + self.below(nodes / 3 + 1) {
            let (node, way) =
                (self.below(nodes), if self.below(2) == 0 { Way::Up } else { Way::Down });
            for _ in 0..1 + self.below(LONGEST_SLIDE) {
                match self.step_greedily(node, way, weights) {
                    Some(gain) if self.keep_if_better(gain, f64::NEG_INFINITY) => {}
                    _ => break,
                }
            }
        }
    }

    /// Changes arcs and slides nodes, in a random order, until a few passes gain nothing.
    pub(super) fn climb(
        &mut self,
        weights: &mut Weights<'_, '_>,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled> {
        let mut order: Vec<usize> = (0..self.graph.node_count()).collect();
        let mut idle = 0;
        // Every pass but the idle ones raises the weight of the graph, so this ends.
        while idle < IDLE_PASSES {
            let before = self.graph.ln_total() + self.ln_joint;
            monitor.report("searching", self.graph.arc_count(), None)?;
            order.shuffle(&mut self.rng);
            for &node in &order {
                self.add_best_parent(node, weights);
                self.drop_idle_parents(node, weights);
                self.drop_all_parents(node, weights);
                self.slide_to_best(node, Way::Up, weights);
                self.slide_to_best(node, Way::Down, weights);
            }
            let has_gained = self.graph.ln_total() + self.ln_joint > before + LEAST_GAIN;
            idle = if has_gained { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Keeps the pending changes if they gain, with the prior on whole graphs, more than `least`.
    fn keep_if_better(&mut self, gain: f64, least: f64) -> bool {
        let ln_joint = self.judge();
        let is_better = gain + ln_joint - self.ln_joint > least;
        if is_better {
            self.ln_joint = ln_joint;
            self.graph.commit();
        }
        self.graph.restore(0);
        is_better
    }

    fn add_best_parent(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let prospects = weights.prospects(node, self.graph.parents(node), self.graph.key(node));
        for &(parent, _) in prospects.iter().take_while(|&&(_, gain)| gain > 0.0) {
            if !self.graph.has_path(node, parent) {
                self.graph.toggle(parent, node);
                let gain = self.graph.reweigh(node, weights);
                if self.keep_if_better(gain, TOLERANCE) {
                    return;
                }
            }
        }
    }

    fn drop_idle_parents(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        for place in (0..self.graph.parents(node).len()).rev() {
            let parent = self.graph.parents(node)[place];
            if self.graph.toggle_gain(parent, node, weights) > 0.0 {
                self.graph.toggle(parent, node);
                let gain = self.graph.reweigh(node, weights);
                self.keep_if_better(gain, TOLERANCE);
            }
        }
    }

    /// With so many parents that each row has a cell to itself, a table scores as if it had none. Dropping any
    /// one of them then loses, although dropping all gains.
    fn drop_all_parents(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let required = weights.constraints.required();
        let mut optional = self.graph.parents(node).to_vec();
        optional.retain(|&parent| !required.has_arc(parent, node));
        if optional.len() < 2 {
            return;
        }
        for parent in optional {
            self.graph.toggle(parent, node);
        }
        let gain = self.graph.reweigh(node, weights);
        self.keep_if_better(gain, TOLERANCE);
    }

    /// A tie goes to the farther place, so that equivalent graphs get their turn.
    fn slide_to_best(&mut self, node: usize, way: Way, weights: &mut Weights<'_, '_>) {
        let mut gain = 0.0;
        for _ in 0..LONGEST_SLIDE {
            let Some(step) = self.step_greedily(node, way, weights) else { break };
            gain += step;
            if gain < -DEEPEST_VALLEY {
                break;
            }
            let ln_joint = self.judge();
            if gain + ln_joint - self.ln_joint > -TOLERANCE {
                (self.ln_joint, gain) = (ln_joint, 0.0);
                self.graph.commit();
            }
        }
        self.graph.restore(0);
    }

    /// Reverses a random arc of `node`, with each other parent where it is likeliest. Returns the gain.
    fn step_greedily(
        &mut self,
        node: usize,
        way: Way,
        weights: &mut Weights<'_, '_>,
    ) -> Option<f64> {
        self.graph.reversible(node, way, &mut self.reversible);
        let place = self.below(self.reversible.len());
        let (from, to) = way.arc(node, *self.reversible.get(place)?);
        self.reversal.prepare(&self.graph, weights, from, to).then_some(())?;
        let likeliest =
            |odds: &[f64; 3]| (0..3).max_by(|&a, &b| odds[a].total_cmp(&odds[b])).unwrap_or(0);
        Some(self.reversal.apply(&mut self.graph, weights, (from, to), likeliest).0)
    }

    /// Takes from `other` each region in which that is better by more than `margin`. True if there was one.
    ///
    /// On many variables every climb errs somewhere, and seldom where the others do.
    pub(super) fn adopt_better_regions(
        &mut self,
        other: &Graph,
        margin: f64,
        weights: &mut Weights<'_, '_>,
    ) -> bool {
        let mut has_changed = false;
        for region in differing_regions(&self.graph, other) {
            let gain: f64 =
                region.iter().map(|&node| other.ln_weight(node) - self.graph.ln_weight(node)).sum();
            if gain <= margin && self.joint.is_none() {
                continue;
            }
            for &node in &region {
                let (ours, theirs) = (self.graph.parents(node).to_vec(), other.parents(node));
                let differing = ours
                    .iter()
                    .chain(theirs)
                    .filter(|own| ours.contains(own) != theirs.contains(own));
                differing.for_each(|&parent| self.graph.toggle(parent, node));
                self.graph.reweigh(node, weights);
            }
            let has_cycle = region.iter().any(|&node| self.graph.has_path(node, node));
            has_changed |=
                self.keep_if_better(if has_cycle { f64::NEG_INFINITY } else { gain }, margin);
        }
        has_changed
    }
}

/// The nodes whose parents differ, in groups that differing arcs connect.
fn differing_regions(ours: &Graph, theirs: &Graph) -> Vec<Vec<usize>> {
    let mut is_waiting: Vec<bool> =
        (0..ours.node_count()).map(|node| ours.key(node) != theirs.key(node)).collect();
    let mut regions = Vec::new();
    for first in 0..ours.node_count() {
        if !std::mem::take(&mut is_waiting[first]) {
            continue;
        }
        let (mut region, mut next) = (vec![first], 0);
        while let Some(&node) = region.get(next) {
            for way in [Way::Up, Way::Down] {
                let (own, others) = (ours.neighbors(node, way), theirs.neighbors(node, way));
                let differing =
                    own.iter().chain(others).filter(|at| own.contains(at) != others.contains(at));
                region.extend(
                    differing.filter(|&&neighbor| std::mem::take(&mut is_waiting[neighbor])),
                );
            }
            next += 1;
        }
        regions.push(region);
    }
    regions
}

#[cfg(test)]
mod tests {
    use synod_data::{Index, random_stream};
    use synod_graph::{Constraints, Dag};
    use synod_score::{Score, Scorer, Uniform};
    use synod_testkit::{Kind, Simulation};

    use super::*;
    use crate::sparse::ChargedPrior;

    #[test]
    fn a_climb_leaves_a_family_with_a_cell_for_every_row() {
        let (_, table) = Simulation::new(&[Kind::FivePoint], 12, 1000, 0.0).draw(1);
        let (index, constraints) = (Index::new(&table), Constraints::none(12));
        let prior = ChargedPrior::sparse(&Uniform, 12);
        let scorer = Scorer::new(&index, Score::Adaptive).unwrap();
        let mut weights = Weights::new(scorer, &prior, &constraints);
        let saturated = Dag::from_arcs(12, (1..9).map(|parent| (parent, 0))).unwrap();
        let graph = Graph::new(&saturated, &mut weights, false);
        let mut chain = Chain::new(graph, None, random_stream(1, "test", 0));

        chain.drop_idle_parents(0, &mut weights);
        assert!(chain.graph.parents(0).len() > 3, "single removals should not lead out");
        chain.climb(&mut weights, Monitor::default()).unwrap();
        assert_eq!(chain.graph.arc_count(), 0);
    }
}
