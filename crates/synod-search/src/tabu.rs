//! Tabu search: walking on from a local optimum without undoing recent moves.

use std::collections::VecDeque;

use synod_data::Cancelled;

use crate::Found;
use crate::moves::{Change, Move, TOLERANCE};
use crate::position::Position;

/// How far a tabu search looks past a local optimum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TabuOptions {
    /// For how many moves a changed pair of nodes is left alone, unless it gives a new best graph.
    pub tenure: usize,
    /// After how many moves without a new best graph the search ends.
    pub patience: usize,
}

impl Default for TabuOptions {
    fn default() -> Self {
        Self { tenure: 30, patience: 100 }
    }
}

/// `best` scores as `position` does.
pub(crate) fn walk(
    mut best: Found,
    position: &mut Position<'_, '_>,
    options: TabuOptions,
) -> Result<Found, Cancelled> {
    // A small graph would soon have every pair frozen, or be driven to fill up with poor arcs.
    let tenure = options.tenure.min(best.dag.node_count() * 2 / 3);
    let mut recent = VecDeque::new();
    let mut idle = 0;
    while idle < options.patience {
        let shortfall = best.score - position.score();
        let wanted =
            |step: Move, gain| gain > shortfall + TOLERANCE || !recent.contains(&step.pair());
        let Some(step) = position.best_move(&Change::ALL, f64::MIN, wanted) else { break };
        position.apply(step)?;
        recent.push_front(step.pair());
        recent.truncate(tenure);
        idle += 1;
        if position.score() > best.score + TOLERANCE {
            (best, idle) = (position.found(), 0);
        }
    }
    Ok(best)
}
