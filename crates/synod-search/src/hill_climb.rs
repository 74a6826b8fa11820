//! Hill climbing: making the best move until none improves the score.

use foldhash::HashSet;
use synod_data::Cancelled;

use crate::found::Found;
use crate::moves::{Change, Move, TOLERANCE};
use crate::position::{PREFETCH_BATCH, Position};
use crate::sampler::Slider;

/// Makes the best of the given kinds of move while one gains anything.
///
/// A move is chosen by its expected gain, and kept only if the score of the graph really rises. No
/// graph can then come twice, so the climb ends however a score rounds.
pub(crate) fn climb(position: &mut Position<'_, '_>, changes: &[Change]) -> Result<(), Cancelled> {
    let mut failed = Vec::new();
    while let Some(step) = position.best_move(changes, 0.0, |step, _| !failed.contains(&step)) {
        position.prefetch_before(step);
        let score_before = position.score();
        position.apply(step)?;
        if position.score() > score_before {
            failed.clear();
        } else {
            position.apply(step.inverse())?;
            failed.push(step);
        }
    }
    Ok(())
}

/// Climbs, and climbs again from wherever sliding nodes past their neighbours leads higher.
///
/// An arc that points the wrong way attracts further arcs that make up for it. No single move then
/// gains, but a slide reverses the arc and drops the others at once.
pub(crate) fn climb_and_slide(
    position: &mut Position<'_, '_>,
    slider: &mut Slider<'_, '_>,
) -> Result<Found, Cancelled> {
    let mut best = climb_across_plateaus(position)?;
    if position.has_joint_prior() {
        return Ok(best);
    }
    while let Some(dag) = slider.improved(&best.dag)? {
        position.jump_to(dag)?;
        let found = climb_across_plateaus(position)?;
        // A gain that was only rounding must not lead round in a circle.
        if found.score <= best.score + TOLERANCE {
            position.jump_to(best.dag.clone())?;
            break;
        }
        best = found;
    }
    Ok(best)
}

/// Climbs to a local optimum, then climbs again from each equivalent graph one reversal away.
///
/// Which way an arc first points is often a tie, and would otherwise decide the local optimum.
/// Returns the graph after the last gain, so that a tie that made no difference still goes by name.
fn climb_across_plateaus(position: &mut Position<'_, '_>) -> Result<Found, Cancelled> {
    climb(position, &Change::ALL)?;
    let mut best = position.found();
    // A joint prior can tell equivalent graphs apart, so their tie in score is no plateau.
    if position.has_joint_prior() {
        return Ok(best);
    }
    let mut score_before = f64::NEG_INFINITY;
    while position.score() > score_before + TOLERANCE {
        score_before = position.score();
        explore_plateau(position, &mut best)?;
    }
    Ok(best)
}

/// Tries each reversal that leaves the score as it is, once for each pair, and climbs after it.
fn explore_plateau(position: &mut Position<'_, '_>, best: &mut Found) -> Result<(), Cancelled> {
    let mut tried_pairs = HashSet::default();
    loop {
        let mut reversals = Vec::new();
        for (from, to) in position.dag().arcs() {
            let reversal = Move::reverse(from, to);
            if is_neutral(position, reversal) && tried_pairs.insert(reversal.pair()) {
                reversals.push(reversal);
            }
        }
        if reversals.is_empty() {
            return Ok(());
        }
        for batch in reversals.chunks(PREFETCH_BATCH) {
            position.prefetch(batch, TOLERANCE);
            for &reversal in batch {
                // The moves made since the list was drawn up may have changed this arc or its gain.
                let has_arc = position.dag().has_arc(reversal.from, reversal.to);
                if !has_arc || !is_neutral(position, reversal) {
                    continue;
                }
                position.apply(reversal)?;
                climb(position, &Change::ALL)?;
                if position.score() > best.score + TOLERANCE {
                    *best = position.found();
                }
            }
        }
    }
}

/// Whether the move is legal and leaves the score as it is.
fn is_neutral(position: &Position<'_, '_>, step: Move) -> bool {
    position.gain(step).abs() < TOLERANCE && position.keeps_acyclic(step)
}
