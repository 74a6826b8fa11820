//! A network, or a mixture of networks.

use synod_data::{DataError, UnknownName, Variable, position_of};

use crate::network::rescale_if_distribution;
use crate::{GraphRecord, MixedNetwork, ModelError, Network};

/// One network, or a multinet: networks over the same variables, of which a further variable, the
/// selector, picks one. The selector is the last variable, and is queried and given like any other.
///
/// A model that was fitted to numbers also has a [`MixedNetwork`], which keeps them. Its network is then the
/// discrete view, with each number in bins, and the methods here answer from that view.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    variables: Vec<Variable>,
    weights: Vec<f64>,
    networks: Vec<Network>,
    mixed: Option<MixedNetwork>,
    graph_record: Option<GraphRecord>,
}

impl From<Network> for Model {
    fn from(network: Network) -> Self {
        Self {
            variables: network.variables().to_vec(),
            weights: vec![1.0],
            networks: vec![network],
            mixed: None,
            graph_record: None,
        }
    }
}

impl Model {
    /// A multinet of weighted networks, whose `selector` has the states `1`, `2`, …
    pub fn multinet(selector: &str, components: Vec<(f64, Network)>) -> Result<Self, ModelError> {
        let (mut weights, networks): (Vec<_>, Vec<_>) = components.into_iter().unzip();
        let selector =
            Variable::new(selector, (1..=networks.len()).map(|number| number.to_string()))?;
        let mut variables = networks[0].variables().to_vec();
        if networks.iter().any(|network| network.variables() != variables) {
            return Err(ModelError::UnequalVariables);
        }
        let variable = selector.name().to_owned();
        if variables.iter().any(|other| other.name() == variable) {
            return Err(DataError::DuplicateName(variable).into());
        }
        if !rescale_if_distribution(&mut weights) {
            return Err(ModelError::NotADistribution {
                variable,
                condition: String::new(),
                row: weights,
            });
        }
        variables.push(selector);
        Ok(Self { variables, weights, networks, mixed: None, graph_record: None })
    }

    /// This model as the discrete view of `mixed`, which must have the same variables and bins.
    pub fn with_mixed(self, mixed: MixedNetwork) -> Result<Self, ModelError> {
        if mixed.variables() != self.variables || self.selector().is_some() {
            return Err(ModelError::UnequalViews);
        }
        Ok(Self { mixed: Some(mixed), ..self })
    }

    /// This model with a record of the graph that it was made from.
    pub fn with_graph_record(self, record: GraphRecord) -> Result<Self, ModelError> {
        if !record.fits(self.networks[0].variables().len()) {
            return Err(ModelError::UnequalViews);
        }
        Ok(Self { graph_record: Some(record), ..self })
    }

    /// The network that keeps the numbers, if the model has any that are not in bins.
    pub fn mixed(&self) -> Option<&MixedNetwork> {
        self.mixed.as_ref()
    }

    /// The graph that the model was made from, if that is known.
    pub fn graph_record(&self) -> Option<&GraphRecord> {
        self.graph_record.as_ref()
    }

    /// The variables, ending with the selector in a multinet.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The position of the variable called `name`.
    pub fn position(&self, name: &str) -> Result<usize, UnknownName> {
        position_of("variable of the model", name, self.variables.iter().map(Variable::name))
    }

    /// The position of the selector, if this is a multinet.
    pub fn selector(&self) -> Option<usize> {
        let in_each_network = self.networks[0].variables().len();
        (in_each_network < self.variables.len()).then_some(in_each_network)
    }

    /// The networks: just one unless this is a multinet.
    pub fn networks(&self) -> &[Network] {
        &self.networks
    }

    /// The probability of each network before any evidence.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }
}
