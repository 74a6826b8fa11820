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
const TARGET_ERROR: f64 = 0.004;
/// It goes past the usual last round only with errors that longer rounds can bring below 0.02.
const REDUCIBLE_ERRORS: std::ops::Range<f64> = 0.018..0.07;
/// Past this standard error, some chain is likely to be stuck.
const STUCK_ERROR: f64 = 0.1;
/// Past this one, the chains seldom pass between some modes.
const SLOW_MIXING_ERROR: f64 = 0.03;
/// About so many moves are made for each node in a sweep.
const MOVES_PER_NODE: usize = 4;
/// Up to this many nodes, chains use parallel tempering: from the start under a joint prior, and
/// otherwise once they mix slowly. Beliefs or constraints that oppose the data make separate modes,
/// which only a heated chain passes between. On more nodes the ladder of temperatures would span
/// too little to be worth its time.
const MAX_TEMPERED_NODES: usize = 20;
/// Past this many nodes, tempered rounds take many seconds. Tempering then waits for a round that is
/// long enough to show slow mixing, and settles for a larger error.
const MAX_CHEAPLY_TEMPERED_NODES: usize = 6;
const TELLING_ROUND: usize = 1 << 18;
const COSTLY_TARGET_ERROR: f64 = 0.012;

/// How long to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SamplerOptions {
    /// The seed.
    pub seed: u64,
    /// The moves of each chain, after a burn-in of as many. By default, until the chains agree.
    pub steps: Option<usize>,
}

impl SamplerOptions {
    /// Samples until the chains agree.
    pub fn new(seed: u64) -> Self {
        Self { seed, steps: None }
    }
}

impl Posterior {
    /// Samples graphs. Only the last round counts. The halves of its chains are the batches whose
    /// means give the standard errors.
    ///
    /// Each chain starts from a local optimum that it has found by itself.
    pub fn sampled(
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        options: SamplerOptions,
        monitor: Monitor<'_>,
    ) -> Result<Self, Cancelled> {
        let nodes = constraints.required().node_count();
        let mut sampler = Sampler::new(scorer, prior, constraints, CHAINS, options.seed, monitor);
        sampler.find_local_optima(true)?;
        let is_tempering_costly = nodes > MAX_CHEAPLY_TEMPERED_NODES;
        let mut is_tempered = prior.joint().is_some() && nodes <= MAX_TEMPERED_NODES;
        if is_tempered {
            sampler.temper();
        }
        let mut moves = options.steps.unwrap_or(FIRST_ROUND);
        let mut rounds = Vec::new();
        loop {
            let sweeps = moves.div_ceil(2 * MOVES_PER_NODE * nodes.max(1)).max(1);
            let zero = || Self::zero(nodes, prior.joint().as_deref());
            let mut halves = sampler.run(sweeps, 1, zero, Self::add_draw)?;
            halves.extend(sampler.run(sweeps, 1, zero, Self::add_draw)?);
            for half in &mut halves {
                half.divide_by(sweeps as f64);
            }
            let (mean, error) = mean_and_error(&halves);
            rounds.push((moves, error));
            let target =
                if is_tempered && is_tempering_costly { COSTLY_TARGET_ERROR } else { TARGET_ERROR };
            let is_done = match options.steps {
                Some(_) => rounds.len() == 2,
                None if moves < USUAL_LAST_ROUND => rounds.len() > 1 && error < target,
                None => moves == VERY_LAST_ROUND || !REDUCIBLE_ERRORS.contains(&error),
            };
            if is_done {
                return Ok(Self { rounds, ..mean });
            }
            if error > STUCK_ERROR {
                sampler.rescue()?;
            }
            let is_too_early =
                is_tempering_costly && options.steps.is_none() && moves < TELLING_ROUND;
            if error > SLOW_MIXING_ERROR && nodes <= MAX_TEMPERED_NODES && !is_too_early {
                is_tempered = true;
                sampler.temper();
            }
            sampler.explore()?;
            moves = options.steps.unwrap_or(2 * moves);
        }
    }

    fn add_draw(&mut self, mut draw: Draw<'_, '_>) {
        match draw.with_joint_prior() {
            Some((graph, joint)) => self.add(graph, Some(joint), 1.0),
            None => {
                for (from, to) in draw.arcs() {
                    self.arcs[from][to] += 1.0;
                }
            }
        }
    }
}

/// The mean of the batches, and the largest standard error of any of its probabilities.
fn mean_and_error(batches: &[Posterior]) -> (Posterior, f64) {
    let count = batches.len() as f64;
    let mut mean = batches[0].clone();
    for batch in &batches[1..] {
        for (sum, value) in mean.values_mut().zip(batch.values()) {
            *sum += value;
        }
    }
    mean.divide_by(count);

    let mut squares = vec![0.0; mean.values().count()];
    for batch in batches {
        for (sum, (mean, value)) in squares.iter_mut().zip(mean.values().zip(batch.values())) {
            *sum += (value - mean).powi(2);
        }
    }
    let largest = squares.into_iter().fold(0.0, f64::max);
    (mean, (largest / (count * (count - 1.0))).sqrt())
}
