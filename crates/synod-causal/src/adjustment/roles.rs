//! The variables that must not be adjusted for, by the harm that they do.

use super::Adjustment;
use super::reach::{downstream, upstream};

/// Measured nodes to keep out of an adjustment set. Each list is ascending, and no node is in two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roles {
    /// Those on a directed path from the exposure to the outcome, in some DAG of the graph.
    pub mediators: Vec<usize>,
    /// Colliders and their descendants: common effects of the exposure and the outcome, and nodes that open
    /// a path when added to a valid set.
    pub colliders: Vec<usize>,
    /// The other descendants of the mediators and the outcome.
    pub descendants: Vec<usize>,
}

impl Adjustment<'_> {
    /// The nodes that no valid set holds, and those that would spoil one of `valid_sets`.
    ///
    /// It names none while it is open by which edges the exposure acts.
    pub fn roles(&self, valid_sets: &[Vec<usize>]) -> Roles {
        let mut roles = Roles::default();
        if self.ambiguous_path.is_some() {
            return roles;
        }
        let (exposure, outcome, arcs) = (self.exposure, self.outcome, &self.graph.arcs);
        let after_outcome = downstream(arcs, &[outcome], |node| node == exposure);
        let after_exposure = downstream(arcs, &[exposure], |node| node == outcome);
        let is_ancestor = upstream(arcs, &[exposure, outcome], |_| false);
        let leads_to_outcome = |node| {
            self.graph
                .possibly_directed_path(&[node], &[outcome], |other| other == exposure)
                .is_some()
        };
        let spoils_a_set =
            |node| valid_sets.iter().any(|set| !self.is_valid(&[&set[..], &[node]].concat()));

        let measured = 0..self.graph.measured.node_count();
        for node in measured.filter(|&node| node != exposure && node != outcome) {
            if !self.is_forbidden[node] {
                // An ancestor adds nothing to the moral graph, so it opens no path.
                if !is_ancestor[node] && spoils_a_set(node) {
                    roles.colliders.push(node);
                }
            } else if after_exposure[node] && leads_to_outcome(node) {
                roles.mediators.push(node);
            } else if after_exposure[node] && after_outcome[node] {
                roles.colliders.push(node);
            } else {
                roles.descendants.push(node);
            }
        }
        roles
    }
}
