//! Bringing a chain to a local optimum, so that it samples where the posterior has its mass.
//!
//! Sliding nodes to their best positions finds dense graphs where single arcs cannot (Andrews et
//! al., 2023).

use rand::seq::SliceRandom;
use synod_data::{Cancelled, Monitor};

use super::chain::{Chain, LONGEST_SLIDE};
use super::graph::{Direction, Graph};
use super::reversal::Odds;
use super::weights::Weights;
use crate::moves::TOLERANCE;

/// A climb ends after this many idle passes in a row.
const IDLE_PASSES: usize = 2;
/// A pass is idle unless it raises the log posterior by more than this.
const LEAST_GAIN: f64 = 1.0;
/// A node slides no further once the log weight has fallen by this much.
const MOST_SLIDE_LOSS: f64 = 60.0;

impl Chain<'_> {
    /// Iterated local search: each restart perturbs the graph, climbs again and keeps the better
    /// regions.
    pub(super) fn climb_with_restarts(
        &mut self,
        restarts: usize,
        weights: &mut Weights<'_, '_>,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled> {
        self.climb(weights, monitor)?;
        for _ in 0..restarts {
            let best = self.graph.clone();
            self.perturb(weights);
            self.climb(weights, monitor)?;
            self.adopt_better_regions(&best, 0.0, weights);
            if self.ln_posterior() < self.ln_posterior_of(&best) {
                self.move_to(best);
            }
        }
        Ok(())
    }

    /// Slides some nodes in a random direction, whatever that loses.
    fn perturb(&mut self, weights: &mut Weights<'_, '_>) {
        let nodes = self.graph.node_count();
        for _ in 0..2 + self.random_below(nodes / 3 + 1) {
            let node = self.random_below(nodes);
            let direction = self.draw_direction();
            for _ in 0..1 + self.random_below(LONGEST_SLIDE) {
                let Some(gain) = self.step_greedily(node, direction, weights) else { break };
                if !self.keep_if_better(gain, f64::NEG_INFINITY) {
                    break;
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
            let before = self.ln_posterior();
            monitor.report("searching", self.graph.arc_count(), None)?;
            order.shuffle(&mut self.rng);
            for &node in &order {
                self.add_best_parent(node, weights);
                self.drop_unhelpful_parents(node, weights);
                self.drop_all_parents(node, weights);
                self.slide_to_best(node, Direction::Up, weights);
                self.slide_to_best(node, Direction::Down, weights);
            }
            let has_gained = self.ln_posterior() > before + LEAST_GAIN;
            idle = if has_gained { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// As [`Chain::climb`], without the search for new parents, which takes most of its time.
    pub(super) fn slide_while_gaining(
        &mut self,
        weights: &mut Weights<'_, '_>,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled> {
        let mut idle = 0;
        while idle < IDLE_PASSES {
            let before = self.ln_posterior();
            for node in 0..self.graph.node_count() {
                monitor.report("searching", self.graph.arc_count(), None)?;
                self.slide_to_best(node, Direction::Up, weights);
                self.slide_to_best(node, Direction::Down, weights);
            }
            let has_gained = self.ln_posterior() > before + LEAST_GAIN;
            idle = if has_gained { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Keeps the pending changes if they gain, with the joint prior, more than `least_gain`.
    /// Undoes them otherwise.
    fn keep_if_better(&mut self, gain: f64, least_gain: f64) -> bool {
        let ln_joint = self.current_ln_joint();
        let is_better = gain + ln_joint - self.ln_joint > least_gain;
        if is_better {
            self.ln_joint = ln_joint;
            self.graph.commit();
        }
        self.graph.roll_back();
        is_better
    }

    fn add_best_parent(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        let candidates =
            weights.candidate_parents(node, self.graph.parents(node), self.graph.key(node));
        for candidate in candidates.iter().take_while(|candidate| candidate.gain > 0.0) {
            if !self.graph.has_path(node, candidate.parent) {
                self.graph.toggle(candidate.parent, node);
                let gain = self.graph.update_weight(node, weights);
                if self.keep_if_better(gain, TOLERANCE) {
                    return;
                }
            }
        }
    }

    fn drop_unhelpful_parents(&mut self, node: usize, weights: &mut Weights<'_, '_>) {
        for position in (0..self.graph.parents(node).len()).rev() {
            let parent = self.graph.parents(node)[position];
            if self.graph.toggle_gain(parent, node, weights) > 0.0 {
                self.graph.toggle(parent, node);
                let gain = self.graph.update_weight(node, weights);
                self.keep_if_better(gain, TOLERANCE);
            }
        }
    }

    /// With so many parents that each row has a cell to itself, a table scores as if it had none.
    /// Dropping any one of them then loses, although dropping all gains.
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
        let gain = self.graph.update_weight(node, weights);
        self.keep_if_better(gain, TOLERANCE);
    }

    /// A tie goes to the farther position, so that equivalent graphs get their turn.
    fn slide_to_best(&mut self, node: usize, direction: Direction, weights: &mut Weights<'_, '_>) {
        let mut gain = 0.0;
        for _ in 0..LONGEST_SLIDE {
            let Some(step) = self.step_greedily(node, direction, weights) else { break };
            gain += step;
            if gain < -MOST_SLIDE_LOSS {
                break;
            }
            let ln_joint = self.current_ln_joint();
            if gain + ln_joint - self.ln_joint > -TOLERANCE {
                self.ln_joint = ln_joint;
                self.graph.commit();
                gain = 0.0;
            }
        }
        self.graph.roll_back();
    }

    /// Reverses a random arc of `node`, with each other parent where it is likeliest. Returns the
    /// gain.
    fn step_greedily(
        &mut self,
        node: usize,
        direction: Direction,
        weights: &mut Weights<'_, '_>,
    ) -> Option<f64> {
        let (from, to) = self.draw_reversal(node, direction, weights)?;
        Some(self.reversal.apply(&mut self.graph, weights, (from, to), likeliest).gain)
    }

    /// Takes from `other` each region in which it is better by more than `margin`. True if there
    /// was one.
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
                let our_parents = self.graph.parents(node).to_vec();
                for parent in symmetric_difference(&our_parents, other.parents(node)) {
                    self.graph.toggle(parent, node);
                }
                self.graph.update_weight(node, weights);
            }
            let has_cycle = region.iter().any(|&node| self.graph.has_path(node, node));
            let gain = if has_cycle { f64::NEG_INFINITY } else { gain };
            has_changed |= self.keep_if_better(gain, margin);
        }
        has_changed
    }
}

/// The index of the highest odds.
fn likeliest(odds: &Odds) -> usize {
    (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b])).unwrap_or(0)
}

/// The nodes that are in just one of the two lists.
fn symmetric_difference<'l>(a: &'l [usize], b: &'l [usize]) -> impl Iterator<Item = usize> {
    a.iter().chain(b).copied().filter(|node| a.contains(node) != b.contains(node))
}

/// The nodes whose parents differ, in groups that differing arcs connect.
fn differing_regions(ours: &Graph, theirs: &Graph) -> Vec<Vec<usize>> {
    let mut needs_region: Vec<bool> =
        (0..ours.node_count()).map(|node| ours.key(node) != theirs.key(node)).collect();
    let mut regions = Vec::new();
    for first in 0..ours.node_count() {
        if !std::mem::take(&mut needs_region[first]) {
            continue;
        }
        // A breadth-first search, with the region as its queue.
        let mut region = vec![first];
        let mut next = 0;
        while let Some(&node) = region.get(next) {
            for direction in [Direction::Up, Direction::Down] {
                let differing = symmetric_difference(
                    ours.neighbors(node, direction),
                    theirs.neighbors(node, direction),
                );
                for neighbor in differing {
                    if std::mem::take(&mut needs_region[neighbor]) {
                        region.push(neighbor);
                    }
                }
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

        chain.drop_unhelpful_parents(0, &mut weights);
        assert!(chain.graph.parents(0).len() > 3, "single removals should not lead out");
        chain.climb(&mut weights, Monitor::default()).unwrap();
        assert_eq!(chain.graph.arc_count(), 0);
    }
}
