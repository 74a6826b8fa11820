//! The share of a class of DAGs that also meets one more condition, however rare.
//!
//! On top of the reference prior, DAGs are weighed by exp(−β · gap). β rises from 0 in steps small
//! enough for each distribution to overlap the next, until the condition is common. The product of the
//! steps' ratios is the share.

use rand::RngExt;
use rayon::prelude::*;
use synod_graph::SmallGraph;

use crate::condition::Condition;
use crate::walk::Walk;

/// Independent chains. Their scatter gives the standard error.
pub(crate) const CHAINS: usize = 16;
/// Each chain goes on from one of so many graphs of its last run, chosen to suit the next β.
const SNAPSHOTS: usize = 16;
/// The effective share of a run that a step must keep.
const OVERLAP: f64 = 0.6;
const LONGEST_STEP: f64 = 1.5;
const COMMON: f64 = 0.15;
const LAST_BETA: f64 = 16.0;

/// One estimated share.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// Its logarithm; an upper bound if no DAG was found.
    pub(crate) ln: f64,
    /// How far each chain alone would have put it from there.
    pub(crate) deviations: [f64; CHAINS],
    /// For each chain, a DAG of the narrower class, if any was found.
    pub(crate) graphs: Vec<SmallGraph>,
}

struct Run {
    /// The share of the moves spent at each gap.
    histogram: Vec<f64>,
    snapshots: Vec<(f64, SmallGraph)>,
}

/// The `walks` start at draws from their class. Each makes `moves` moves at each β.
pub(crate) fn share(mut walks: Vec<Walk<'_>>, target: &Condition, moves: usize) -> Share {
    let (mut share, mut beta) =
        (Share { ln: 0.0, deviations: [0.0; CHAINS], graphs: Vec::new() }, 0.0);
    while beta < LAST_BETA {
        let runs: Vec<_> =
            walks.par_iter_mut().map(|walk| run(walk, target, beta, moves)).collect();
        let pooled = pool(&runs);
        let lowest = pooled.iter().position(|&time| time > 0.0).unwrap_or(0);
        let seen = runs.iter().flat_map(|run| &run.snapshots).any(|(gap, _)| *gap == 0.0);
        let is_last = seen && (pooled[0] >= COMMON || beta + LONGEST_STEP >= LAST_BETA);
        let step = if is_last { f64::INFINITY } else { longest_step(&pooled[lowest..]) };
        let weight = |gap: f64| {
            if gap == lowest as f64 { 1.0 } else { libm::exp(-step * (gap - lowest as f64)) }
        };

        let mean_weight = |histogram: &[f64]| {
            histogram
                .iter()
                .enumerate()
                .skip(lowest)
                .map(|(gap, time)| time * weight(gap as f64))
                .sum::<f64>()
        };
        let ratio = mean_weight(&pooled);
        share.ln += libm::log(ratio) - if is_last { 0.0 } else { step * lowest as f64 };
        share
            .deviations
            .iter_mut()
            .zip(&runs)
            .for_each(|(deviation, run)| *deviation += mean_weight(&run.histogram) / ratio - 1.0);

        for (chain, walk) in walks.iter_mut().enumerate() {
            // A chain that never met the condition borrows from the next that did.
            let mut lenders = runs.iter().cycle().skip(chain).take(CHAINS);
            if let Some(graph) =
                lenders.find_map(|run| resample(&run.snapshots, weight, walk.rng.random()))
            {
                walk.graph.clone_from(graph);
            }
        }
        if is_last {
            share.graphs = walks.into_iter().map(|walk| walk.graph).collect();
            break;
        }
        beta += step;
    }
    share
}

fn run(walk: &mut Walk<'_>, target: &Condition, beta: f64, moves: usize) -> Run {
    let gap = |graph: &SmallGraph| f64::from(target.gap(graph));
    walk.restart(gap);
    for _ in 0..moves / 8 {
        walk.step(beta, gap);
    }
    let (mut run, spacing) =
        (Run { histogram: Vec::new(), snapshots: Vec::new() }, moves.div_ceil(SNAPSHOTS));
    for _ in 0..SNAPSHOTS {
        for _ in 0..spacing {
            walk.step(beta, gap);
            run.histogram.resize(run.histogram.len().max(walk.cost as usize + 1), 0.0);
            run.histogram[walk.cost as usize] += 1.0;
        }
        run.snapshots.push((walk.cost, walk.graph.clone()));
    }
    run.histogram.iter_mut().for_each(|time| *time /= (SNAPSHOTS * spacing) as f64);
    run
}

fn pool(runs: &[Run]) -> Vec<f64> {
    let longest = runs.iter().map(|run| run.histogram.len()).max().unwrap_or(0);
    (0..longest)
        .map(|gap| {
            runs.iter().filter_map(|run| run.histogram.get(gap)).sum::<f64>() / runs.len() as f64
        })
        .collect()
}

fn longest_step(histogram: &[f64]) -> f64 {
    let moment = |step: f64| {
        (0..)
            .zip(histogram)
            .map(|(gap, time)| time * libm::exp(-step * f64::from(gap)))
            .sum::<f64>()
    };
    let mut steps = std::iter::successors(Some(LONGEST_STEP), |step| Some(0.9 * step));
    steps
        .find(|&step| moment(step).powi(2) >= OVERLAP * moment(2.0 * step))
        .expect("a short enough step loses nothing")
}

fn resample(
    snapshots: &[(f64, SmallGraph)],
    weight: impl Fn(f64) -> f64,
    chance: f64,
) -> Option<&SmallGraph> {
    let mut rest = chance * snapshots.iter().map(|(gap, _)| weight(*gap)).sum::<f64>();
    snapshots
        .iter()
        .find(|(gap, _)| {
            rest -= weight(*gap);
            rest < 0.0
        })
        .map(|(_, graph)| graph)
}

/// Anneals `walk` until it meets `target`, and says whether it did. Each arc costs `arc_price` on the way.
pub(crate) fn reach(walk: &mut Walk<'_>, target: &Condition, arc_price: f64, moves: usize) -> bool {
    let arcs = |graph: &SmallGraph| arc_price * graph.arc_count() as f64;
    let cost = |graph: &SmallGraph| f64::from(target.gap(graph)) + arcs(graph);
    walk.restart(cost);
    (1..=40).any(|stage| {
        (0..moves).any(|_| {
            walk.step(0.25 * f64::from(stage), cost);
            walk.cost < arcs(&walk.graph) + 0.5
        })
    })
}
