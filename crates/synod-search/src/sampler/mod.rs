//! Markov chains over DAGs, which `auto` and the posterior share.
//!
//! Each chain first climbs to a local optimum. Where one chain has found a clearly better part of
//! the graph, the others copy it. Then they sample. Proposals adapt only between rounds, so that
//! within a round every chain has the posterior as its stationary distribution.
//!
//! Terms used in this module:
//!
//! - A family's *weight* is its score plus the log prior of its arcs.
//! - The *joint prior* is the part of the prior that depends on the whole graph, if there is one.
//! - A *slide* moves a node up or down the topological order, by reversing one of its arcs after
//!   another.
//! - An *excursion* is a run of moves that ignore the joint prior, accepted or rejected as one.
//! - A *region* is a connected set of nodes whose parents differ between two graphs.
//! - A *sweep* tries about one move of each kind for each node.

mod candidates;
mod chain;
mod climb;
mod graph;
mod ladder;
mod reversal;
mod shared;
mod slider;
mod weights;

use synod_data::{Cancelled, Monitor, WorkerPool, random_stream};
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_score::{JointPrior, Scorer, StructurePrior};

use self::candidates::Candidates;
use self::chain::Chain;
use self::graph::Graph;
use self::ladder::Ladder;
pub(crate) use self::slider::Slider;
use self::weights::Weights;

/// A local optimum this far below another in log posterior holds next to none of the mass.
const CLEAR_MARGIN: f64 = 5.0;
/// The restarts of a chain, times the square of the number of variables. Large tables get few,
/// and rely on chains copying regions from each other.
const RESTART_BUDGET: usize = 6000;
const MOST_RESTARTS: usize = 32;
/// The temperatures of a ladder under parallel tempering, the cold one included.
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
pub(crate) struct Draw<'c, 's> {
    chain: &'c mut Chain<'s>,
}

impl<'s> Draw<'_, 's> {
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.chain.graph.arcs()
    }

    /// The graph with its joint prior, if there is one.
    pub(crate) fn with_joint_prior(&mut self) -> Option<(&SmallGraph, &mut (dyn JointPrior + 's))> {
        self.chain.graph.small.as_ref().zip(self.chain.joint.as_deref_mut())
    }
}

impl<'s, 'a> Sampler<'s, 'a> {
    /// Half of the chains start from the required arcs, and half from a graph that the prior
    /// favours.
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
        let required = constraints.required();
        let mut ladders = Vec::with_capacity(chains);
        for number in 0..chains {
            let start = match &favoured {
                Some(favoured) if number.is_multiple_of(2) || !is_possible(required) => favoured,
                _ => required,
            };
            let graph = Graph::new(start, &mut weights, favoured.is_some());
            let rng = random_stream(seed, "chains", number);
            ladders.push(Ladder::new(Chain::new(graph, prior.joint(), rng)));
        }
        let mut candidates = Candidates::new(required.node_count());
        if let Some(favoured) = &favoured {
            candidates.record_arcs(favoured.arcs());
        }
        let workers = weights.for_threads(chains);
        Self { prior, seed, monitor, ladders, candidates, weights, workers }
    }

    /// Brings each chain to a local optimum, by its own random path.
    pub(crate) fn find_local_optima(&mut self, with_restarts: bool) -> Result<(), Cancelled> {
        let nodes = self.candidates.partners.len().max(1);
        let most_restarts = if with_restarts { MOST_RESTARTS } else { 1 };
        let restarts = (RESTART_BUDGET / (nodes * nodes)).min(most_restarts);
        let monitor = self.monitor;
        let optima = self.for_each_ladder(|ladder, weights| {
            ladder.cold().climb_with_restarts(restarts, weights, monitor)?;
            Ok(ladder.cold().graph.clone())
        })?;
        self.share_better_regions(&optima);
        self.explore()
    }

    /// Runs `work` on the ladders in parallel, and returns the results in their order.
    fn for_each_ladder<R, F>(&mut self, work: F) -> Result<Vec<R>, Cancelled>
    where
        R: Send,
        F: Fn(&mut Ladder<'s>, &mut Weights<'s, 'a>) -> Result<R, Cancelled> + Sync,
    {
        let mut jobs: Vec<_> = self.ladders.iter_mut().map(|ladder| (ladder, None)).collect();
        self.workers.take_turns(&mut self.weights, &mut jobs, 1, |weights, (ladder, result)| {
            *result = Some(work(ladder, weights)?);
            Ok(())
        })?;
        Ok(jobs.into_iter().filter_map(|(_, result)| result).collect())
    }

    /// Lets each chain copy the regions in which another's local optimum is clearly better than its
    /// optimum. A chain that finds none stays where it is. True if any chain moved.
    fn share_better_regions(&mut self, optima: &[Graph]) -> bool {
        let mut has_moved = false;
        for (ladder, optimum) in self.ladders.iter_mut().zip(optima) {
            let chain = ladder.cold();
            let current = chain.move_to(optimum.clone());
            let mut is_better = false;
            // Two passes, as a region that closed a cycle may fit once others have been copied.
            for other in optima.iter().chain(optima) {
                is_better |= chain.adopt_better_regions(other, CLEAR_MARGIN, &mut self.weights);
            }
            if !is_better {
                chain.move_to(current);
            }
            has_moved |= is_better;
        }
        has_moved
    }

    /// Frees the chains that are stuck where the posterior has next to no mass. True if there were
    /// any.
    pub(crate) fn rescue(&mut self) -> Result<bool, Cancelled> {
        let monitor = self.monitor;
        let optima = self.for_each_ladder(|ladder, weights| {
            let chain = ladder.cold();
            let current = chain.graph.clone();
            chain.climb(weights, monitor)?;
            Ok(chain.move_to(current))
        })?;
        Ok(self.share_better_regions(&optima))
    }

    /// Looks for candidate parents of the families that the chains have now.
    pub(crate) fn explore(&mut self) -> Result<(), Cancelled> {
        let mut new_families = Vec::new();
        for ladder in &self.ladders {
            let graph = &ladder.rungs[0].graph;
            self.candidates.record_arcs(graph.arcs());
            for child in 0..graph.node_count() {
                if self.candidates.mark_explored(child, graph.key(child)) {
                    new_families.push((child, graph));
                }
            }
        }
        let found = self.workers.map(&mut self.weights, new_families.len(), |weights, job| {
            let (child, graph) = new_families[job];
            Ok(weights.candidate_parents(child, graph.parents(child), graph.key(child)))
        })?;
        for (&(child, _), candidate_parents) in new_families.iter().zip(found) {
            for candidate in candidate_parents.iter() {
                self.candidates.record(candidate.parent, child, candidate.gain);
            }
        }
        self.candidates.refresh();
        Ok(())
    }

    /// Starts parallel tempering. False if it was running already.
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

    /// Draws `draws` graphs from each chain. Returns a record for each chain, which `start` creates
    /// and `add` extends by one graph.
    pub(crate) fn run<R: Send>(
        &mut self,
        draws: usize,
        sweeps_per_draw: usize,
        start: impl Fn() -> R + Sync,
        add: impl Fn(&mut R, Draw<'_, 's>) + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let mut jobs: Vec<_> = self.ladders.iter_mut().map(|ladder| (ladder, start())).collect();
        self.workers.take_turns(
            &mut self.weights,
            &mut jobs,
            draws,
            |weights, (ladder, record)| {
                self.monitor.report("averaging over graphs", ladder.sweeps, None)?;
                for _ in 0..sweeps_per_draw {
                    ladder.sweep(weights, &self.candidates);
                }
                add(record, Draw { chain: ladder.cold() });
                Ok(())
            },
        )?;
        Ok(jobs.into_iter().map(|(_, record)| record).collect())
    }
}
