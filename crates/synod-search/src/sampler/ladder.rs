//! Parallel tempering: hotter chains weigh the data less, so they cross between modes, and pass
//! their graphs down to the cold chain.

use synod_score::sparse_arc_charge;

use super::candidates::Candidates;
use super::chain::Chain;
use super::weights::Weights;

/// The log ratio of neighbouring temperatures, times the square root of the number of nodes.
const TEMPERATURE_STEP: f64 = 1.8;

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

    /// Adds `chain` as the hottest rung. The more nodes, the closer temperatures must be for swaps
    /// to be accepted.
    pub(super) fn add_rung(&mut self, mut chain: Chain<'s>) {
        let nodes = chain.graph.node_count();
        let rung = self.rungs.len() as f64;
        chain.inverse_temperature = libm::exp(-TEMPERATURE_STEP * rung / (nodes as f64).sqrt());
        chain.arc_charge = (1.0 - chain.inverse_temperature) * sparse_arc_charge(nodes);
        self.rungs.push(chain);
    }

    /// Sweeps each rung, then proposes swaps between neighbours: the odd and even pairs in turn.
    pub(super) fn sweep(&mut self, weights: &mut Weights<'_, '_>, candidates: &Candidates) {
        for chain in &mut self.rungs {
            chain.sweep(weights, candidates);
        }
        self.sweeps += 1;
        let (neighbors, _) = self.rungs[self.sweeps % 2..].as_chunks_mut();
        for [colder, hotter] in neighbors {
            propose_swap(colder, hotter);
        }
    }
}

/// The Metropolis step that exchanges the graphs of two chains.
fn propose_swap(colder: &mut Chain<'_>, hotter: &mut Chain<'_>) {
    let gain = hotter.graph.ln_total() - colder.graph.ln_total();
    let arcs_added = hotter.graph.arc_count() as f64 - colder.graph.arc_count() as f64;
    let ln_ratio = (colder.inverse_temperature - hotter.inverse_temperature) * gain
        - (colder.arc_charge - hotter.arc_charge) * arcs_added;
    if ln_ratio >= colder.draw_threshold() {
        std::mem::swap(&mut colder.graph, &mut hotter.graph);
        std::mem::swap(&mut colder.ln_joint, &mut hotter.ln_joint);
    }
}
