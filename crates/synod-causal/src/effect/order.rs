//! What the user's knowledge says comes before the exposure, and what after.

use synod_graph::{Dag, Knowledge};

use super::question::Question;
use super::{Assumptions, EffectError};

/// Tiers are taken as an order in time: no path leads from a later one to an earlier one, even by way of a
/// column that is in no tier.
pub(super) struct TimeOrder {
    /// For each node, whether the exposure cannot be a cause of it.
    pub(super) is_earlier: Vec<bool>,
    /// Whether it cannot be a cause of the exposure, and may be a consequence.
    pub(super) is_later: Vec<bool>,
    /// Whether the outcome cannot be a cause of the exposure.
    pub(super) has_exposure_first: bool,
}

impl TimeOrder {
    pub(super) fn new(
        names: &[&str],
        &Question { exposure, outcome, .. }: &Question,
        Assumptions { knowledge, orientations, .. }: &Assumptions,
    ) -> Result<Self, EffectError> {
        let Knowledge { tiers, roots, require, .. } = knowledge;
        let mut stated = Dag::new(names.len());
        for &(from, to) in require.iter().chain(orientations) {
            // A cycle is reported where the knowledge is checked.
            let _ = stated.add_arc(from, to);
        }
        let mut is_earlier = stated.ancestral_set(&[exposure]);
        let mut is_later = descendants(&stated, exposure);
        if let Some(own) = tiers.iter().position(|tier| tier.contains(&exposure)) {
            for &node in tiers[..own].iter().flatten() {
                is_earlier[node] = true;
            }
            for &node in tiers[own + 1..].iter().flatten() {
                is_later[node] = true;
            }
        }
        for &root in roots {
            is_earlier[root] = true;
        }
        (is_earlier[exposure], is_later[exposure]) = (false, false);
        if is_earlier[outcome] {
            let [exposure, outcome] = [exposure, outcome].map(|node| names[node].to_owned());
            return Err(EffectError::OutcomeIsEarlier { exposure, outcome });
        }
        let has_exposure_first = is_later[outcome] || roots.contains(&exposure);

        // What comes after the outcome is never to be adjusted for, even if the exposure is in no tier.
        if let Some(own) = tiers.iter().position(|tier| tier.contains(&outcome)) {
            for &node in tiers[own + 1..].iter().flatten() {
                is_later[node] = true;
            }
        }
        Ok(Self { is_earlier, is_later, has_exposure_first })
    }
}

/// Marks `node` and all that it leads to.
pub(super) fn descendants(dag: &Dag, node: usize) -> Vec<bool> {
    let mut is_reached = vec![false; dag.node_count()];
    let mut waiting = vec![node];
    while let Some(next) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[next], true) {
            waiting.extend(dag.children(next));
        }
    }
    is_reached
}
