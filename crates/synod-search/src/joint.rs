//! What a move gains under a joint prior, which does not decompose by family.

use synod_graph::{Dag, SmallGraph};
use synod_score::JointPrior;

use crate::moves::{Change, Move};

/// The log weight that a joint prior gives the current graph of a search.
pub(crate) struct JointWeight<'s> {
    prior: Box<dyn JointPrior + 's>,
    graph: SmallGraph,
    ln_weight: f64,
}

impl<'s> JointWeight<'s> {
    pub(crate) fn new(mut prior: Box<dyn JointPrior + 's>, dag: &Dag) -> Self {
        let graph = SmallGraph::from(dag);
        Self { ln_weight: prior.ln_weight(&graph), prior, graph }
    }

    pub(crate) fn ln_weight(&self) -> f64 {
        self.ln_weight
    }

    /// The move must keep the graph acyclic.
    pub(crate) fn gain(&mut self, step: Move) -> f64 {
        self.toggle(step);
        let ln_weight = self.prior.ln_weight(&self.graph);
        self.toggle(step);
        ln_weight - self.ln_weight
    }

    pub(crate) fn apply(&mut self, step: Move) {
        self.toggle(step);
        self.ln_weight = self.prior.ln_weight(&self.graph);
    }

    /// Makes the move, or undoes it if it was just made.
    fn toggle(&mut self, Move { change, from, to }: Move) {
        self.graph.toggle(from, to);
        if change == Change::Reverse {
            self.graph.toggle(to, from);
        }
    }
}
