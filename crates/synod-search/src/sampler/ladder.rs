//! Parallel tempering: a chain with companions that heed the data less, and so pass between its modes.

use synod_score::sparse_arc_charge;

use super::candidates::Candidates;
use super::chain::Chain;
use super::weights::Weights;

/// The log ratio of the heat of neighbouring rungs, times the square root of the nodes.
const HEAT_STEP: f64 = 1.8;

/// The chain that samples the posterior, then ever hotter ones.
pub(super) struct Ladder<'s> {
    pub(super) rungs: Vec<Chain<'s>>,
    pub(super) sweeps: usize,
}

impl<'s> Ladder<'s> {
    pub(super) fn new(chain: Chain<'s>) -> Self {
        Self { rungs: vec![chain], sweeps: 0 }
    }

    pub(super) fn cold(&mut self) -> &mut Chain<'s> {
        &mut self.rungs[0]
    }

    /// Makes `chain` the hottest companion. The more nodes, the closer neighbours must be to swap graphs.
    pub(super) fn add_rung(&mut self, mut chain: Chain<'s>) {
        let nodes = chain.graph.node_count();
        chain.coldness = libm::exp(-HEAT_STEP * self.rungs.len() as f64 / (nodes as f64).sqrt());
        chain.arc_charge = (1.0 - chain.coldness) * sparse_arc_charge(nodes);
        self.rungs.push(chain);
    }

    /// Sweeps each rung, and offers the even and the odd pairs of neighbours in turn to swap their graphs.
    pub(super) fn sweep(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        self.rungs.iter_mut().for_each(|chain| chain.sweep(weights, candidates));
        self.sweeps += 1;
        for [colder, hotter] in self.rungs[self.sweeps % 2..].as_chunks_mut().0 {
            let gain = hotter.graph.ln_total() - colder.graph.ln_total();
            let arcs_added = hotter.graph.arc_count() as f64 - colder.graph.arc_count() as f64;
            let ln_ratio = (colder.coldness - hotter.coldness) * gain
                - (colder.arc_charge - hotter.arc_charge) * arcs_added;
            if ln_ratio >= colder.draw_bar() {
                std::mem::swap(&mut colder.graph, &mut hotter.graph);
                std::mem::swap(&mut colder.ln_joint, &mut hotter.ln_joint);
            }
        }
    }
}
