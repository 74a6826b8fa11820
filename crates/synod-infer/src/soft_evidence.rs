//! Soft evidence for exact inference, as Pearl's virtual children.

use synod_data::Variable;

use crate::{Cpt, Model, ModelError, Network};

/// A model whose evidence includes likelihoods, as further variables that are observed.
#[derive(Clone, Debug)]
pub(crate) struct SoftModel {
    /// The model, with the virtual children after its variables and before any selector.
    pub(crate) model: Model,
    /// The evidence on those children.
    pub(crate) evidence: Vec<(usize, u8)>,
    /// The log probability of any likelihood on the selector, which instead changes the networks' weights.
    pub(crate) ln_evidence: f64,
}

impl Model {
    /// This model with soft evidence: for some variables, a weight for each state, of which one at least is
    /// positive. Each list is scaled so that its largest weight is 1.
    pub(crate) fn with_likelihoods(
        &self,
        likelihoods: &[(usize, Vec<f64>)],
    ) -> Result<SoftModel, ModelError> {
        let mut variables = self.networks()[0].variables().to_vec();
        let mut children = Vec::new();
        let mut evidence = Vec::new();
        let mut network_weights = self.weights().to_vec();
        for (node, weights) in likelihoods {
            let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            let shares = weights.iter().map(|weight| weight / largest);
            if Some(*node) == self.selector() {
                for (weight, share) in network_weights.iter_mut().zip(shares) {
                    *weight *= share;
                }
                continue;
            }
            let mut name = format!("the likelihood of {}", self.variables()[*node].name());
            while variables.iter().chain(self.variables()).any(|other| other.name() == name) {
                name.push('\'');
            }
            evidence.push((variables.len(), 0));
            variables.push(Variable::new(name, ["as given", "otherwise"])?);
            children.push(Cpt::new(vec![*node], shares.flat_map(|p| [p, 1.0 - p]).collect()));
        }

        let total: f64 = network_weights.iter().sum();
        let mut networks = Vec::new();
        for (network, weight) in self.networks().iter().zip(network_weights) {
            let tables = [network.tables(), &children].concat();
            networks.push((weight / total, Network::new(variables.clone(), tables)?));
        }
        let model = match self.selector() {
            Some(selector) => Self::multinet(self.variables()[selector].name(), networks)?,
            None => networks.remove(0).1.into(),
        };
        Ok(SoftModel { model, evidence, ln_evidence: libm::log(total) })
    }
}
