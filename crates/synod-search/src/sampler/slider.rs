//! The chains' slides, lent to hill climbing as a way out of a local optimum.

use synod_data::{Cancelled, Monitor, random_stream};
use synod_graph::{Constraints, Dag};
use synod_score::{Scorer, StructurePrior};

use super::chain::Chain;
use super::graph::Graph;
use super::weights::Weights;
use crate::moves::TOLERANCE;

/// Slides the nodes of a graph. It ignores any joint prior.
pub(crate) struct Slider<'s, 'a> {
    weights: Weights<'s, 'a>,
    monitor: Monitor<'s>,
    rounds: usize,
}

impl<'s, 'a> Slider<'s, 'a> {
    pub(crate) fn new(
        scorer: &Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
        monitor: Monitor<'s>,
    ) -> Self {
        Self { weights: Weights::new(scorer.clone(), prior, constraints), monitor, rounds: 0 }
    }

    /// A graph with a higher score than `dag`, if slides lead to one.
    pub(crate) fn improved(&mut self, dag: &Dag) -> Result<Option<Dag>, Cancelled> {
        let start = Graph::new(dag, &mut self.weights, false);
        // A search takes no seed, so the order of the slides is the same in every run.
        let rng = random_stream(0, "slides", self.rounds);
        self.rounds += 1;
        let mut chain = Chain::new(start.clone(), None, rng);
        chain.slide_while_gaining(&mut self.weights, self.monitor)?;
        if chain.graph.ln_total() <= start.ln_total() + TOLERANCE {
            return Ok(None);
        }
        // Where the slides gained nothing, the old families are kept, whose moves are scored already.
        chain.adopt_better_regions(&start, -TOLERANCE, &mut self.weights);
        let dag = Dag::from_arcs(dag.node_count(), chain.graph.arcs());
        Ok(Some(dag.expect("slides make no cycles")))
    }
}
