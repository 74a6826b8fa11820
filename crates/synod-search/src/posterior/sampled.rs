//! The posterior by several Markov chains, run until they agree.

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor, random_stream};
use synod_graph::{Constraints, SmallGraph};
use synod_score::{Scorer, StructurePrior};

use super::Posterior;
use super::chain::{Chain, Target};
use super::lists::List;
use crate::{Search, TabuOptions};

const CHAINS: usize = 4;
/// Rounds double in length from this many moves of each chain, up to that many.
const FIRST_ROUND: usize = 1 << 15;
const LAST_ROUND: usize = 1 << 21;
/// Sampling ends early once no probability has a larger standard error.
const PRECISE: f64 = 0.004;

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
    /// Half of the chains start from the best graph of a search, and half far from it.
    pub fn sampled(
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        options: SamplerOptions,
        monitor: Monitor<'_>,
    ) -> Result<Self, Cancelled> {
        let best = Search::Tabu(TabuOptions::default())
            .run_with_prior(scorer, prior, constraints, monitor)?
            .dag;
        let far =
            prior.joint().map_or_else(|| constraints.required().clone(), |joint| joint.start());
        let tick = monitor.ticker("listing parents", best.node_count());
        let scorer = &*scorer;
        let list = |scorer: &mut Scorer<'_>, node| {
            tick().map(|()| List::new(node, scorer, prior, constraints))
        };
        let lists = (0..best.node_count())
            .into_par_iter()
            .map_init(|| scorer.clone(), list)
            .collect::<Result<Vec<_>, _>>()?;

        let target = Target { prior, constraints, lists: &lists };
        let chain = |number: usize| {
            Chain::new(
                target,
                scorer.clone(),
                SmallGraph::from([&best, &far][number % 2]),
                random_stream(options.seed, "posterior", number),
            )
        };
        let mut chains: Vec<_> = (0..CHAINS).map(chain).collect();
        let doubling = std::iter::successors(Some(FIRST_ROUND), |moves| Some(2 * moves))
            .take_while(|&moves| moves <= LAST_ROUND);
        let lengths: Vec<_> =
            options.steps.map_or_else(|| doubling.collect(), |steps| vec![steps; 2]);

        let (mut mean, mut rounds) = (Self::zero(0, None), Vec::new());
        for (round, &moves) in lengths.iter().enumerate() {
            let halves = |chain: &mut Chain<'_, '_>| {
                [0, 1].map(|_| {
                    monitor
                        .report("sampling graphs", round, None)
                        .map(|()| chain.run(moves.div_ceil(2)))
                })
            };
            let batches =
                chains.par_iter_mut().flat_map_iter(halves).collect::<Result<Vec<_>, _>>()?;
            let error;
            (mean, error) = mean_and_error(&batches);
            rounds.push((moves, error));
            if round > 0 && error < PRECISE {
                break;
            }
        }
        Ok(Self { rounds, ..mean })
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
