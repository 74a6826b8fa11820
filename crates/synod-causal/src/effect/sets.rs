//! The variables to adjust for in one DAG.

use std::collections::BTreeSet;

use synod_data::Table;
use synod_graph::Dag;

use super::basis::Bases;
use super::order::TimeOrder;
use super::question::Question;
use crate::CausalGraph;

/// Earlier variables add no more terms than this, however many rows there are.
const MOST_PRECAUTIONARY_TERMS: usize = 40;

/// How a set is chosen.
pub(super) struct SetRule<'a> {
    pub(super) question: &'a Question,
    pub(super) order: &'a TimeOrder,
    pub(super) latent: Vec<Vec<usize>>,
    /// `None` if the graphs are taken at their word. Otherwise they were learned, and may lack the edges of a
    /// weak confounder; these earlier variables are then adjusted for in any case.
    pub(super) precautions: Option<Vec<usize>>,
}

impl SetRule<'_> {
    /// The set, or else a path that no measured variables block. `dag` has a path from the exposure to the outcome.
    pub(super) fn set_in(&self, dag: &Dag) -> Result<Vec<usize>, Vec<usize>> {
        let &Question { exposure, outcome, .. } = self.question;
        let graph = CausalGraph::of_dag(dag, &self.latent);
        let adjustment = graph.adjustment(exposure, outcome);
        let Some(optimal) = adjustment.optimal() else {
            return Err(adjustment.open_path().unwrap_or_default());
        };
        let Some(precautions) = &self.precautions else { return Ok(optimal) };

        let mut guarded: BTreeSet<_> =
            optimal.iter().chain(dag.parents(exposure)).copied().collect();
        guarded.extend(precautions);
        // A later variable may be a mediator whose arc from the exposure was missed.
        guarded.retain(|&node| !self.order.is_later[node]);
        let guarded = Vec::from_iter(guarded);
        // Without latent variables the order in time vouches for the set, even where the learned graph does not.
        Ok(if self.latent.is_empty() || adjustment.is_valid(&guarded) { guarded } else { optimal })
    }
}

/// The variables that come before the exposure, as many as the rows can carry. Those go first that could bias
/// the estimate most, by their correlations with both the exposure and the outcome.
pub(super) fn precautions(
    table: &Table,
    question: &Question,
    order: &TimeOrder,
    bases: &Bases,
) -> Vec<usize> {
    let earlier = (0..order.is_earlier.len()).filter(|&node| order.is_earlier[node]);
    let threat = |node: usize| {
        bases.correlation(table, node, question.exposure)
            * bases.correlation(table, node, question.outcome)
    };
    let mut ranked: Vec<_> = earlier.map(|node| (threat(node), node)).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));

    let mut room = question.room.min(MOST_PRECAUTIONARY_TERMS);
    let mut chosen = Vec::new();
    for (_, node) in ranked {
        let terms = bases.of(node).main.len();
        if (1..=room).contains(&terms) {
            room -= terms;
            chosen.push(node);
        }
    }
    chosen
}
