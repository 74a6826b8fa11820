//! Markov chains over DAGs, which `auto` and the posterior share.
//!
//! Each chain climbs from a start of its own. They then trade the regions that one of them has clearly got
//! better, and sample. Whatever adapts does so between rounds, so that within a round every chain has the
//! posterior as its stationary distribution.

mod candidates;
mod chain;
mod climb;
mod graph;
mod ladder;
mod reversal;
mod weights;

use std::sync::{Mutex, PoisonError};

use synod_data::{Cancelled, Monitor, WorkerPool, random_stream};
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_score::{JointPrior, Scorer, StructurePrior};

use self::candidates::Candidates;
use self::chain::Chain;
use self::graph::Graph;
use self::ladder::Ladder;
use self::weights::Weights;

/// A peak that is lower than another by this much, in logarithms, holds next to none of the posterior.
const CLEAR_MARGIN: f64 = 5.0;
/// The restarts of a chain times the square of the variables. A large table has its errors mended by trade.
const RESTART_ALLOWANCE: usize = 6000;
const MOST_RESTARTS: usize = 32;
/// A tempered chain with its companions.
const RUNGS: usize = 6;

pub(crate) struct Sampler<'s, 'a> {
    prior: &'s dyn StructurePrior,
    seed: u64,
    monitor: Monitor<'s>,
    ladders: Vec<Ladder<'s>>,
    candidates: Candidates,
    weights: Weights<'s, 'a>,
    workers: WorkerPool<Weights<'s, 'a>>,
}

/// The graph that a chain is at.
pub(crate) struct Draw<'c, 's>(&'c mut Chain<'s>);

impl<'s> Draw<'_, 's> {
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.graph.arcs()
    }

    /// The graph with the prior that judges it whole, if there is one.
    pub(crate) fn judged(&mut self) -> Option<(&SmallGraph, &mut (dyn JointPrior + 's))> {
        self.0.graph.small.as_ref().zip(self.0.joint.as_deref_mut())
    }
}

impl<'s, 'a> Sampler<'s, 'a> {
    /// Half of the chains start from the required arcs, and half from a graph that the prior favours.
    pub(crate) fn new(
        scorer: &Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
        chains: usize,
        seed: u64,
        monitor: Monitor<'s>,
    ) -> Self {
        let mut weights = Weights::new(scorer.clone(), prior, constraints);
        let favoured = prior.joint().map(|joint| joint.start());
        let is_possible = |dag: &Dag| {
            prior.joint().is_none_or(|mut joint| joint.ln_weight(&dag.into()).is_finite())
        };
        let ladder = |number: usize| {
            let start = match &favoured {
                Some(favoured)
                    if number.is_multiple_of(2) || !is_possible(constraints.required()) =>
                {
                    favoured
                }
                _ => constraints.required(),
            };
            let graph = Graph::new(start, &mut weights, favoured.is_some());
            Ladder::new(Chain::new(graph, prior.joint(), random_stream(seed, "chains", number)))
        };
        let ladders = (0..chains).map(ladder).collect();
        let mut candidates = Candidates::new(constraints.required().node_count());
        favoured.iter().flat_map(Dag::arcs).for_each(|(from, to)| candidates.note(from, to, 0.0));
        let workers = WorkerPool::new(&weights, chains);
        Self { prior, seed, monitor, ladders, candidates, weights, workers }
    }

    /// Brings each chain to a peak, by a path of its own.
    pub(crate) fn find_peaks(&mut self, with_restarts: bool) -> Result<(), Cancelled> {
        let nodes = self.candidates.partners.len().max(1);
        let restarts = (RESTART_ALLOWANCE / (nodes * nodes)).min(if with_restarts {
            MOST_RESTARTS
        } else {
            1
        });
        let monitor = self.monitor;
        let peaks = self.for_each_ladder(|ladder, weights, _| {
            ladder.cold().search(restarts, weights, monitor)?;
            Ok(ladder.cold().graph.clone())
        })?;
        self.trade(&peaks);
        self.explore()
    }

    fn for_each_ladder<R: Send>(
        &mut self,
        work: impl Fn(&mut Ladder<'s>, &mut Weights<'s, 'a>, &Candidates) -> Result<R, Cancelled> + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let ladders: Vec<_> = self.ladders.iter_mut().map(Mutex::new).collect();
        self.workers.map(&mut self.weights, ladders.len(), |weights, number| {
            let mut ladder = ladders[number].lock().unwrap_or_else(PoisonError::into_inner);
            work(&mut ladder, weights, &self.candidates)
        })
    }

    /// Moves each chain whose peak is clearly lower somewhere than another's. True if any was moved.
    fn trade(&mut self, peaks: &[Graph]) -> bool {
        let mut has_moved = false;
        for (ladder, own) in self.ladders.iter_mut().zip(peaks) {
            let chain = ladder.cold();
            let present = chain.move_to(own.clone());
            let mut is_better = false;
            for other in peaks.iter().chain(peaks) {
                is_better |= chain.adopt_better_regions(other, CLEAR_MARGIN, &mut self.weights);
            }
            if !is_better {
                chain.move_to(present);
            }
            has_moved |= is_better;
        }
        has_moved
    }

    /// Frees the chains that are stuck where the posterior has next to no mass. True if there were any.
    pub(crate) fn rescue(&mut self) -> Result<bool, Cancelled> {
        let monitor = self.monitor;
        let peaks = self.for_each_ladder(|ladder, weights, _| {
            let chain = ladder.cold();
            let present = chain.graph.clone();
            chain.climb(weights, monitor)?;
            Ok(chain.move_to(present))
        })?;
        Ok(self.trade(&peaks))
    }

    /// Looks for promising pairs around the families that the chains have now.
    pub(crate) fn explore(&mut self) -> Result<(), Cancelled> {
        let mut families = Vec::new();
        for graph in self.ladders.iter().map(|ladder| &ladder.rungs[0].graph) {
            graph.arcs().for_each(|(from, to)| self.candidates.note(from, to, 0.0));
            let new = (0..graph.node_count())
                .filter(|&node| self.candidates.claim(node, graph.key(node)));
            families.extend(new.map(|node| (node, graph)));
        }
        let found = self.workers.map(&mut self.weights, families.len(), |weights, job| {
            let (node, graph) = families[job];
            Ok(weights.prospects(node, graph.parents(node), graph.key(node)))
        })?;
        for (&(child, _), prospects) in families.iter().zip(found) {
            prospects.iter().for_each(|&(parent, gain)| self.candidates.note(parent, child, gain));
        }
        self.candidates.refresh();
        Ok(())
    }

    /// Gives each chain hotter companions. False if they had them already.
    pub(crate) fn temper(&mut self) -> bool {
        let is_new = self.ladders.iter().all(|ladder| ladder.rungs.len() == 1);
        for (number, ladder) in self.ladders.iter_mut().enumerate() {
            for rung in ladder.rungs.len()..RUNGS {
                let rng = random_stream(self.seed, "hot chains", number * RUNGS + rung);
                let graph = ladder.cold().graph.clone();
                ladder.add_rung(Chain::new(graph, self.prior.joint(), rng));
            }
        }
        is_new
    }

    /// Each chain starts a record, and adds `draws` graphs to it, each after `spacing` sweeps.
    pub(crate) fn run<R: Send>(
        &mut self,
        draws: usize,
        spacing: usize,
        start: impl Fn() -> R + Sync,
        add: impl Fn(&mut R, Draw<'_, 's>) + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let monitor = self.monitor;
        self.for_each_ladder(|ladder, weights, candidates| {
            let mut record = start();
            for _ in 0..draws {
                monitor.report("averaging over graphs", ladder.sweeps, None)?;
                (0..spacing).for_each(|_| ladder.sweep(weights, candidates));
                add(&mut record, Draw(ladder.cold()));
            }
            Ok(record)
        })
    }
}
