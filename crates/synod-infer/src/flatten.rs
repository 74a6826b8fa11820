//! A multinet as one network.

use synod_graph::Dag;

use crate::estimate::normalise_or_uniform;
use crate::network::family_cells;
use crate::{Cpt, FitError, Model, Network};

impl Model {
    /// One network with the same distribution, in which the selector is a parent of every variable.
    ///
    /// Where the networks order variables differently, arcs are reversed exactly, which can add
    /// parents.
    pub fn flattened(&self) -> Result<Network, FitError> {
        let Some(selector) = self.selector() else { return Ok(self.networks()[0].clone()) };
        let order = common_order(self.networks());
        // All but the last of these, which is the selector's, are replaced.
        let mut tables = vec![Cpt::new(Vec::new(), self.weights().to_vec()); selector + 1];
        for (position, &node) in order.iter().enumerate() {
            let parents = needed_parents(self.networks(), node, &order[..position]);
            let family = [&parents[..], &[node]].concat();
            family_cells(self.variables(), node, family.iter().copied().chain([selector]))?;
            let mut probabilities = Vec::new();
            for network in self.networks() {
                let joint = Self::from(network.clone()).joint(&family, &[]);
                probabilities.extend(joint.map_err(FitError::Inference)?.value);
            }
            for row in probabilities.chunks_exact_mut(self.variables()[node].state_count()) {
                normalise_or_uniform(row);
            }
            tables[node] = Cpt::new([&[selector], &parents[..]].concat(), probabilities);
        }
        Ok(Network::new(self.variables().to_vec(), tables)?)
    }
}

/// A topological order of the arcs of all `networks`. Where they conflict, the earlier arc wins.
fn common_order(networks: &[Network]) -> Vec<usize> {
    let mut union = Dag::new(networks[0].variables().len());
    for network in networks {
        for (from, to) in network.dag().arcs() {
            // An arc that would close a cycle is refused.
            _ = union.add_arc(from, to);
        }
    }
    union.topological_order()
}

/// The `predecessors` that, in some network, the other predecessors do not d-separate from `node`.
fn needed_parents(networks: &[Network], node: usize, predecessors: &[usize]) -> Vec<usize> {
    let is_needed = |&candidate: &usize| {
        let others: Vec<_> =
            predecessors.iter().copied().filter(|&other| other != candidate).collect();
        networks.iter().any(|network| !network.dag().d_separated(&[node], &[candidate], &others))
    };
    predecessors.iter().copied().filter(is_needed).collect()
}
