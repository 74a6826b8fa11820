//! The share of a class that meets a condition on one pair of nodes, such as having an arc.
//!
//! A pair is unjoined, or joined one way or the other. Given the rest of a graph, the probabilities of those
//! three states are known exactly. Averaging them (Rao-Blackwellisation) is far more precise than
//! counting how often a chain meets the condition, and needs no annealing.

use rand::RngExt;
use rayon::prelude::*;
use synod_graph::SmallGraph;

use super::share::Share;
use crate::condition::Condition;
use crate::walk::{CHAINS, Walk};

/// The moves between two samples of the pair's probabilities.
const SPACING: usize = 8;

/// The arc that joins a pair, if any does.
type State = Option<(usize, usize)>;

/// What one chain found.
struct Run {
    share: f64,
    /// A draw from the narrower class.
    graph: SmallGraph,
}

/// The share of the `walks`' class that meets `target`, a condition on `pair`. `None` if some chain never
/// came within one change of it, as the share is then too small for this method.
pub(super) fn share(
    walks: Vec<Walk<'_>>,
    target: &Condition,
    pair: (usize, usize),
    moves: usize,
) -> Option<Share> {
    let runs: Vec<Run> =
        walks.into_par_iter().map(|walk| run(walk, target, pair, moves)).collect::<Option<_>>()?;
    let mean = runs.iter().map(|run| run.share).sum::<f64>() / CHAINS as f64;
    Some(Share {
        ln: libm::log(mean),
        deviations: std::array::from_fn(|chain| runs[chain].share / mean - 1.0),
        graphs: runs.into_iter().map(|run| run.graph).collect(),
    })
}

fn run(mut walk: Walk<'_>, target: &Condition, pair: (usize, usize), moves: usize) -> Option<Run> {
    let samples = moves.div_ceil(SPACING);
    let burn_in = moves / 8;
    walk.advance(burn_in);
    let mut sum = 0.0;
    let mut kept = None;
    for _ in 0..samples {
        walk.advance(SPACING);
        let current = state_of(&walk.graph, pair);
        for (state, probability) in probabilities(&mut walk, pair) {
            set_state(&mut walk.graph, pair, state);
            if probability > 0.0 && target.holds(&walk.graph) {
                sum += probability;
                // Reservoir sampling keeps each graph in proportion to its probability.
                if walk.rng.random::<f64>() * sum < probability {
                    kept = Some(walk.graph.clone());
                }
            }
        }
        set_state(&mut walk.graph, pair, current);
    }
    Some(Run { share: sum / samples as f64, graph: kept? })
}

/// The probability of each state, given the rest of the walk's graph. It leaves the pair in any state.
fn probabilities(walk: &mut Walk<'_>, pair: (usize, usize)) -> [(State, f64); 3] {
    let weights = states(pair).map(|state| {
        set_state(&mut walk.graph, pair, state);
        if closes_cycle(&walk.graph, state) || !walk.within.holds(&walk.graph) {
            (state, 0.0)
        } else {
            (state, if state.is_some() { walk.arc_factor } else { 1.0 })
        }
    });
    let total: f64 = weights.iter().map(|&(_, weight)| weight).sum();
    weights.map(|(state, weight)| (state, weight / total))
}

/// Changes `pair` so that `graph` meets `target`, unless that would close a cycle.
pub(super) fn impose(graph: &mut SmallGraph, target: &Condition, pair: (usize, usize)) {
    let current = state_of(graph, pair);
    for state in [current].into_iter().chain(states(pair)) {
        set_state(graph, pair, state);
        if target.holds(graph) && !closes_cycle(graph, state) {
            return;
        }
    }
    set_state(graph, pair, current);
}

fn states((a, b): (usize, usize)) -> [State; 3] {
    [None, Some((a, b)), Some((b, a))]
}

fn state_of(graph: &SmallGraph, (a, b): (usize, usize)) -> State {
    [(a, b), (b, a)].into_iter().find(|&(from, to)| graph.has_arc(from, to))
}

/// Removes the pair's arc, if it has one, and adds that of `state`.
fn set_state(graph: &mut SmallGraph, pair: (usize, usize), state: State) {
    for (from, to) in state_of(graph, pair).into_iter().chain(state) {
        graph.toggle(from, to);
    }
}

fn closes_cycle(graph: &SmallGraph, state: State) -> bool {
    state.is_some_and(|(from, to)| graph.reaches(to, from))
}
