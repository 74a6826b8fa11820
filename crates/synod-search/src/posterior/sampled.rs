//! The posterior by several Markov chains, run until they agree.

use synod_data::{Cancelled, Monitor};
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior};

use super::Posterior;
use crate::sampler::{Draw, Sampler};

const CHAINS: usize = 4;
/// Rounds double in length from the first of these, in moves of each chain.
const FIRST_ROUND: usize = 1 << 15;
const USUAL_LAST_ROUND: usize = 1 << 21;
const VERY_LAST_ROUND: usize = 1 << 23;
/// Sampling ends early once no probability has a larger standard error.
const PRECISE: f64 = 0.004;
/// It goes past the usual last round only with errors that longer rounds can bring below 0.02.
const WORTH_MORE: std::ops::Range<f64> = 0.018..0.07;
/// Past this standard error, some chain is likely to be stuck.
const STUCK: f64 = 0.1;
/// Past this one, the chains seldom pass between some modes.
const SLOW: f64 = 0.03;
/// About so many moves are made for each node in a sweep.
const MOVES_PER_NODE: usize = 4;
/// Chains on so many nodes are tempered once they prove slow, and from the start under beliefs. Where those or
/// the constraints oppose the data, only a graph that cares less for the data gets from one compromise to
/// another. On more nodes the companions would span too little heat to be worth their time.
const MOST_TEMPERED: usize = 20;

/// How long to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SamplerOptions {
    /// The seed.
    pub seed: u64,
    /// The moves of each chain that count, after as many that do not. By default, until the chains agree.
    pub steps: Option<usize>,
}

impl SamplerOptions {
    /// Samples until the chains agree.
    pub fn new(seed: u64) -> Self {
        Self { seed, steps: None }
    }
}

impl Posterior {
    /// Samples graphs. Only the last round counts; its half chains give the standard errors.
    ///
    /// Each chain starts from a peak that it has found by a path of its own.
    pub fn sampled(
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        options: SamplerOptions,
        monitor: Monitor<'_>,
    ) -> Result<Self, Cancelled> {
        let nodes = constraints.required().node_count();
        let mut sampler = Sampler::new(scorer, prior, constraints, CHAINS, options.seed, monitor);
        sampler.find_peaks(true)?;
        if prior.joint().is_some() && nodes <= MOST_TEMPERED {
            sampler.temper();
        }
        let (mut moves, mut rounds) = (options.steps.unwrap_or(FIRST_ROUND), Vec::new());
        loop {
            let sweeps = moves.div_ceil(2 * MOVES_PER_NODE * nodes.max(1)).max(1);
            let zero = || Self::zero(nodes, prior.joint().as_deref());
            let mut halves = sampler.run(sweeps, 1, zero, Self::add_draw)?;
            halves.extend(sampler.run(sweeps, 1, zero, Self::add_draw)?);
            halves.iter_mut().flat_map(Self::values_mut).for_each(|sum| *sum /= sweeps as f64);
            let (mean, error) = mean_and_error(&halves);
            rounds.push((moves, error));
            let is_done = match options.steps {
                Some(_) => rounds.len() == 2,
                None if moves < USUAL_LAST_ROUND => rounds.len() > 1 && error < PRECISE,
                None => moves == VERY_LAST_ROUND || !WORTH_MORE.contains(&error),
            };
            if is_done {
                return Ok(Self { rounds, ..mean });
            }
            if error > STUCK {
                sampler.rescue()?;
            }
            if error > SLOW && nodes <= MOST_TEMPERED {
                sampler.temper();
            }
            sampler.explore()?;
            moves = options.steps.unwrap_or(2 * moves);
        }
    }

    fn add_draw(&mut self, mut draw: Draw<'_, '_>) {
        match draw.judged() {
            Some((graph, joint)) => self.add(graph, Some(joint), 1.0),
            None => draw.arcs().for_each(|(from, to)| self.arcs[from][to] += 1.0),
        }
    }
}

fn mean_and_error(batches: &[Posterior]) -> (Posterior, f64) {
    let count = batches.len() as f64;
    let mut mean = batches[0].clone();
    batches[1..].iter().for_each(|batch| {
        mean.values_mut().zip(batch.values()).for_each(|(sum, value)| *sum += value)
    });
    mean.values_mut().for_each(|sum| *sum /= count);
    let mut squares = vec![0.0; mean.values().count()];
    for batch in batches {
        squares
            .iter_mut()
            .zip(mean.values().zip(batch.values()))
            .for_each(|(sum, (mean, value))| *sum += (value - mean).powi(2));
    }
    (mean, (squares.into_iter().fold(0.0, f64::max) / (count * (count - 1.0))).sqrt())
}
