//! How features divide the DAGs that meet the constraints into classes.

use synod_graph::{Constraints, NodeSet, SmallGraph};

use crate::condition::{Condition, level_in};
use crate::level::Level;
use crate::reference::Reference;

#[derive(Debug)]
pub(super) struct Partition {
    pub(super) nodes: usize,
    pub(super) constraints: Condition,
    /// The smallest graph that meets the constraints.
    pub(super) required: SmallGraph,
    /// For each feature, the condition of each level.
    pub(super) features: Vec<Vec<Condition>>,
    pub(super) reference: Reference,
}

impl Partition {
    pub(super) fn new(
        features: Vec<Vec<Condition>>,
        constraints: &Constraints,
        reference: Reference,
    ) -> Self {
        let required = SmallGraph::from(constraints.required());
        Self {
            nodes: required.node_count(),
            constraints: Condition::of_constraints(constraints),
            required,
            features,
            reference,
        }
    }

    /// Writes the level of each feature in `graph` to `class`.
    pub(super) fn classify(&self, graph: &SmallGraph, class: &mut Vec<u8>) {
        class.clear();
        class.extend(self.features.iter().map(|levels| level_in(graph, levels)));
    }

    pub(super) fn condition(&self, (feature, level): Level) -> &Condition {
        &self.features[feature][usize::from(level)]
    }

    /// The condition of having all these levels and meeting the constraints.
    pub(super) fn all_of(&self, levels: &[Level]) -> Condition {
        let conditions = levels.iter().rev().map(|&level| self.condition(level));
        Condition::All(conditions.chain([&self.constraints]).cloned().collect())
    }

    /// The nodes that a feature is about; `None` if it is global, that is, about the whole graph.
    pub(super) fn focus(&self, feature: usize) -> Option<NodeSet> {
        self.features[feature][0].focus()
    }

    pub(super) fn level_counts(&self) -> Vec<usize> {
        self.features.iter().map(Vec::len).collect()
    }

    pub(super) fn arc_charge(&self) -> f64 {
        self.reference.arc_charge(self.nodes)
    }
}
