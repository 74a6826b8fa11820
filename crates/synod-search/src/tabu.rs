//! Tabu search: walking on from a local optimum without undoing recent moves.

use std::collections::VecDeque;

use synod_data::Cancelled;

use crate::found::Found;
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

/// Searches on from a local optimum. `best` must have the same score as `position`.
pub(crate) fn search(
    mut best: Found,
    position: &mut Position<'_, '_>,
    options: TabuOptions,
) -> Result<Found, Cancelled> {
    // A small graph would soon have every pair tabu, or be driven to fill up with poor arcs.
    let tenure = options.tenure.min(best.dag.node_count() * 2 / 3);
    let mut tabu_pairs = VecDeque::new();
    let mut moves_since_best = 0;
    while moves_since_best < options.patience {
        let shortfall = best.score - position.score();
        // The aspiration criterion: even a tabu move is allowed if it gives a new best graph.
        let is_allowed =
            |step: Move, gain| gain > shortfall + TOLERANCE || !tabu_pairs.contains(&step.pair());
        let Some(step) = position.best_move(&Change::ALL, f64::MIN, is_allowed) else { break };
        position.apply(step)?;
        tabu_pairs.push_front(step.pair());
        tabu_pairs.truncate(tenure);
        moves_since_best += 1;
        if position.score() > best.score + TOLERANCE {
            best = position.found();
            moves_since_best = 0;
        }
    }
    Ok(best)
}
