//! Estimates by annealing the share of a class of DAGs that meets one more condition, however rare.
//!
//! On top of the reference prior, DAGs are weighted by exp(−β · violation), where the violation is 0
//! if the condition holds. β rises from 0 in steps small enough for each distribution to overlap the
//! next, until the condition is common. The share is the product of the ratios of successive
//! normalising constants.

use rand::RngExt;
use rayon::prelude::*;
use synod_graph::SmallGraph;

use super::share::Share;
use crate::condition::Condition;
use crate::walk::{CHAINS, Walk};

/// A run keeps this many graphs. The next run starts from one of them, resampled to suit its β.
const SNAPSHOTS: usize = 16;
/// A step in β must keep this share of the effective sample size.
const MIN_OVERLAP: f64 = 0.6;
const MAX_BETA_STEP: f64 = 1.5;
const MAX_BETA: f64 = 16.0;
/// Once this share of the graphs meet the condition, it is common enough to be counted directly.
const COMMON_SHARE: f64 = 0.15;

/// What one chain saw at one β.
struct Run {
    /// The share of the moves spent at each violation.
    histogram: Vec<f64>,
    snapshots: Vec<Snapshot>,
}

struct Snapshot {
    violation: f64,
    graph: SmallGraph,
}

/// The importance weights that lead from one β to the next.
#[derive(Clone, Copy)]
struct Reweighting {
    /// The rise in β. If it is infinite, only the graphs with the lowest violation keep any weight.
    step: f64,
    /// The lowest violation seen. Weights are relative to its weight, so that they do not underflow.
    lowest: usize,
}

impl Reweighting {
    fn weight(self, violation: f64) -> f64 {
        let lowest = self.lowest as f64;
        if violation == lowest { 1.0 } else { libm::exp(-self.step * (violation - lowest)) }
    }

    fn mean_weight(self, histogram: &[f64]) -> f64 {
        let bins = histogram.iter().enumerate().skip(self.lowest);
        bins.map(|(violation, frequency)| frequency * self.weight(violation as f64)).sum()
    }

    /// Picks a snapshot in proportion to its weight. `uniform` is a random number from 0 to 1.
    fn resample(self, snapshots: &[Snapshot], uniform: f64) -> Option<&SmallGraph> {
        let total: f64 = snapshots.iter().map(|snapshot| self.weight(snapshot.violation)).sum();
        let mut remaining = uniform * total;
        for snapshot in snapshots {
            remaining -= self.weight(snapshot.violation);
            if remaining < 0.0 {
                return Some(&snapshot.graph);
            }
        }
        None
    }
}

/// The share of the `walks`' class that meets `target`. The walks must start at draws from their
/// class. Each makes `moves` moves at each β.
pub(super) fn share(mut walks: Vec<Walk<'_>>, target: &Condition, moves: usize) -> Share {
    let mut share = Share::whole(Vec::new());
    let mut beta = 0.0;
    while beta < MAX_BETA {
        let runs: Vec<_> =
            walks.par_iter_mut().map(|walk| run(walk, target, beta, moves)).collect();
        let histogram = mean_histogram(&runs);
        let lowest = histogram.iter().position(|&frequency| frequency > 0.0).unwrap_or(0);
        let has_example =
            runs.iter().flat_map(|run| &run.snapshots).any(|snapshot| snapshot.violation == 0.0);
        let is_last =
            has_example && (histogram[0] >= COMMON_SHARE || beta + MAX_BETA_STEP >= MAX_BETA);
        let step = if is_last { f64::INFINITY } else { longest_step(&histogram[lowest..]) };
        let reweighting = Reweighting { step, lowest };

        let ratio = reweighting.mean_weight(&histogram);
        let ln_offset = if is_last { 0.0 } else { step * lowest as f64 };
        share.ln += libm::log(ratio) - ln_offset;
        for (deviation, run) in share.deviations.iter_mut().zip(&runs) {
            *deviation += reweighting.mean_weight(&run.histogram) / ratio - 1.0;
        }

        restart_from_snapshots(&mut walks, &runs, reweighting);
        if is_last {
            share.graphs = walks.into_iter().map(|walk| walk.graph).collect();
            break;
        }
        beta += step;
    }
    share
}

fn run(walk: &mut Walk<'_>, target: &Condition, beta: f64, moves: usize) -> Run {
    let cost = |graph: &SmallGraph| f64::from(target.violation(graph));
    walk.reset_cost(cost);
    let burn_in = moves / 8;
    for _ in 0..burn_in {
        walk.step(beta, cost);
    }

    let spacing = moves.div_ceil(SNAPSHOTS);
    let mut histogram = Vec::new();
    let mut snapshots = Vec::new();
    for _ in 0..SNAPSHOTS {
        for _ in 0..spacing {
            walk.step(beta, cost);
            let violation = walk.cost as usize;
            if histogram.len() <= violation {
                histogram.resize(violation + 1, 0.0);
            }
            histogram[violation] += 1.0;
        }
        snapshots.push(Snapshot { violation: walk.cost, graph: walk.graph.clone() });
    }
    for frequency in &mut histogram {
        *frequency /= (SNAPSHOTS * spacing) as f64;
    }
    Run { histogram, snapshots }
}

fn mean_histogram(runs: &[Run]) -> Vec<f64> {
    let bins = runs.iter().map(|run| run.histogram.len()).max().unwrap_or(0);
    let mean_at = |violation: usize| {
        let sum: f64 = runs.iter().filter_map(|run| run.histogram.get(violation)).sum();
        sum / runs.len() as f64
    };
    (0..bins).map(mean_at).collect()
}

/// The longest step in β whose importance weights keep [`MIN_OVERLAP`] of the effective sample size.
fn longest_step(histogram: &[f64]) -> f64 {
    let mean_weight = |step| Reweighting { step, lowest: 0 }.mean_weight(histogram);
    let mut steps = std::iter::successors(Some(MAX_BETA_STEP), |step| Some(0.9 * step));
    steps
        .find(|&step| mean_weight(step).powi(2) >= MIN_OVERLAP * mean_weight(2.0 * step))
        .expect("a short enough step loses nothing")
}

/// Moves each walk to one of its snapshots. If none has any weight, it takes one of the next chain's.
fn restart_from_snapshots(walks: &mut [Walk<'_>], runs: &[Run], reweighting: Reweighting) {
    for (chain, walk) in walks.iter_mut().enumerate() {
        for run in runs.iter().cycle().skip(chain).take(CHAINS) {
            if let Some(graph) = reweighting.resample(&run.snapshots, walk.rng.random()) {
                walk.graph.clone_from(graph);
                break;
            }
        }
    }
}

/// Anneals `walk` until it meets `target`, and says whether it did. On the way, each arc adds
/// `arc_cost` to the cost.
pub(super) fn reach(walk: &mut Walk<'_>, target: &Condition, arc_cost: f64, moves: usize) -> bool {
    const STAGES: u32 = 40;
    const BETA_STEP: f64 = 0.25;
    let cost_of_arcs = |graph: &SmallGraph| arc_cost * graph.arc_count() as f64;
    let cost = |graph: &SmallGraph| f64::from(target.violation(graph)) + cost_of_arcs(graph);
    walk.reset_cost(cost);
    for stage in 1..=STAGES {
        for _ in 0..moves {
            walk.step(BETA_STEP * f64::from(stage), cost);
            // The violation is a whole number, so this means that it is 0.
            if walk.cost < cost_of_arcs(&walk.graph) + 0.5 {
                return true;
            }
        }
    }
    false
}
