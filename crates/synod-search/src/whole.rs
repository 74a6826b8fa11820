//! What a move gains under a prior that judges whole graphs.

use synod_graph::{Dag, SmallGraph};
use synod_score::JointPrior;

use crate::moves::{Change, Move};

pub(crate) struct Whole<'s> {
    prior: Box<dyn JointPrior + 's>,
    graph: SmallGraph,
    pub(crate) ln_weight: f64,
}

impl<'s> Whole<'s> {
    pub(crate) fn new(mut prior: Box<dyn JointPrior + 's>, dag: &Dag) -> Self {
        let graph = SmallGraph::from(dag);
        Self { ln_weight: prior.ln_weight(&graph), prior, graph }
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

    fn toggle(&mut self, Move { change, from, to }: Move) {
        self.graph.toggle(from, to);
        if change == Change::Reverse {
            self.graph.toggle(to, from);
        }
    }
}
