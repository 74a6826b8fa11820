//! Whether a set is valid, and the best one.

use petgraph::visit::EdgeRef;

use super::CausalGraph;
use super::moral::MoralGraph;
use super::reach::{Arcs, arcs_of, downstream, marked, marks_of, upstream};

/// The ways to adjust for the total effect of an exposure on an outcome.
#[derive(Clone, Debug)]
pub struct Adjustment<'a> {
    pub(super) graph: &'a CausalGraph,
    pub(super) exposure: usize,
    pub(super) outcome: usize,
    /// A path that is causal in one DAG and a back door in another.
    pub(super) ambiguous_path: Option<Vec<usize>>,
    /// Marks the nodes after the exposure on its directed paths to the outcome, and their descendants.
    pub(super) is_forbidden: Vec<bool>,
    /// The graph without the first arc of each such path.
    pub(super) back_doors: Arcs,
}

impl<'a> Adjustment<'a> {
    pub(super) fn new(graph: &'a CausalGraph, exposure: usize, outcome: usize) -> Self {
        let arcs = &graph.arcs;
        // Loose edges form cycles, but no path comes back to the exposure.
        let is_exposure = |node| node == exposure;
        let after_exposure = downstream(arcs, &[exposure], |node| node == outcome);
        let before_outcome = upstream(arcs, &[outcome], is_exposure);
        let is_causal =
            |node: usize| node != exposure && after_exposure[node] && before_outcome[node];
        let causal: Vec<_> = (0..arcs.node_count()).filter(|&node| is_causal(node)).collect();

        let pairs = arcs.edge_references().map(|arc| (arc.source().index(), arc.target().index()));
        let not_causal = pairs.filter(|&(from, to)| !(from == exposure && is_causal(to)));
        Self {
            graph,
            exposure,
            outcome,
            ambiguous_path: graph.ambiguous_path(exposure, outcome),
            is_forbidden: downstream(arcs, &causal, is_exposure),
            back_doors: arcs_of(arcs.node_count(), not_causal),
        }
    }

    /// Whether a directed path leads from the exposure to the outcome in some DAG of the graph.
    pub fn may_have_effect(&self) -> bool {
        self.ambiguous_path.is_some() || self.is_forbidden[self.outcome]
    }

    /// Whether adjusting for `set` gives the total effect.
    pub fn is_valid(&self, set: &[usize]) -> bool {
        if self.ambiguous_path.is_some() || !set.iter().all(|&node| self.is_eligible(node)) {
            return false;
        }
        let is_in_set = marks_of(self.back_doors.node_count(), set);
        !self.moral_graph(set).reach(&[self.outcome], |node| is_in_set[node])[self.exposure]
    }

    /// The valid set that gives the most precise estimate, ascending, or `None` if no set is valid.
    ///
    /// It is the O-set of Henckel, Perković and Maathuis (2022): the parents of the mediators and the outcome,
    /// apart from the exposure and the mediators. Where such a parent is latent, the nearest measured nodes
    /// stand in for it; that set is valid, but another may be more precise.
    pub fn optimal(&self) -> Option<Vec<usize>> {
        if self.ambiguous_path.is_some() {
            return None;
        }
        let reached = self.moral_graph(&[]).reach(&[self.outcome], |node| self.is_eligible(node));
        let mut nearest = marked(&reached);
        nearest.retain(|&node| self.is_eligible(node));
        (!reached[self.exposure]).then_some(nearest)
    }

    /// False if loose edges lie upstream of the two, so that a valid set may have been missed.
    pub fn is_exact(&self) -> bool {
        self.loose_edges().is_empty()
    }

    /// The loose edges among the ancestors of the exposure and the outcome.
    pub(super) fn loose_edges(&self) -> Vec<(usize, usize)> {
        let is_ancestor = upstream(&self.graph.arcs, &[self.exposure, self.outcome], |_| false);
        let undirected = self.graph.measured.edges().into_iter().filter(|edge| !edge.directed);
        let pairs = undirected.map(|edge| (edge.from, edge.to));
        pairs.filter(|&(node, _)| self.graph.is_loose[node] && is_ancestor[node]).collect()
    }

    /// Whether `node` may be in a set at all.
    pub(super) fn is_eligible(&self, node: usize) -> bool {
        let is_measured = node < self.graph.measured.node_count();
        is_measured && node != self.exposure && node != self.outcome && !self.is_forbidden[node]
    }

    /// The graph in which `set` must separate the exposure from the outcome. It is the same for all sets of
    /// their ancestors, and one of those is valid if any set is.
    pub(super) fn moral_graph(&self, set: &[usize]) -> MoralGraph {
        MoralGraph::of_ancestors(&self.back_doors, &[set, &[self.exposure, self.outcome]].concat())
    }
}
