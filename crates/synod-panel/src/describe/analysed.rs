//! An analysed panel, and the names for its numbers.

use synod_analysis::{Error, name_marginals};
use synod_data::Variable;
use synod_experts::{Consensus, Ratings, SkipLogic};
use synod_graph::Edge;
use synod_learn::{Marginals, NamedEdge};

/// A consensus, with what it was found from.
pub(crate) struct AnalysedPanel<'a> {
    /// The names of the experts.
    pub(crate) experts: &'a [String],
    pub(crate) skip_logic: &'a SkipLogic,
    /// `None` if the experts gave networks.
    pub(crate) ratings: Option<&'a Ratings>,
    /// The same with the raters who were left out of the schools, if there are any.
    pub(crate) with_unreliable: Option<&'a Ratings>,
    /// The node of the attribute whose states are to be defined.
    pub(crate) target: Option<usize>,
    pub(crate) consensus: &'a Consensus,
}

/// Results number the schools from 1.
pub(super) fn cluster_id(school: usize) -> String {
    (school + 1).to_string()
}

impl AnalysedPanel<'_> {
    /// The attributes, which are the model's variables without its selector.
    pub(super) fn variables(&self) -> &[Variable] {
        self.consensus.model.networks()[0].variables()
    }

    /// The nodes of the attributes.
    pub(super) fn nodes(&self) -> Vec<usize> {
        (0..self.variables().len()).collect()
    }

    /// The node whose states are the schools. It comes last.
    pub(super) fn selector(&self) -> usize {
        self.variables().len()
    }

    pub(super) fn variable_name(&self, node: usize) -> String {
        self.variables()[node].name().to_owned()
    }

    pub(super) fn state_name(&self, node: usize, state: impl Into<usize>) -> String {
        self.variables()[node].states()[state.into()].clone()
    }

    pub(super) fn expert_names(&self, experts: &[usize]) -> Vec<String> {
        experts.iter().map(|&expert| self.experts[expert].clone()).collect()
    }

    pub(super) fn named_edges(&self, edges: impl IntoIterator<Item = Edge>) -> Vec<NamedEdge> {
        let names: Vec<_> = self.variables().iter().map(Variable::name).collect();
        edges.into_iter().map(|edge| NamedEdge::new(edge, &names)).collect()
    }

    /// The distribution of each attribute in the consensus, given the `evidence`.
    pub(super) fn marginals(&self, evidence: &[(usize, u8)]) -> Result<Marginals, Error> {
        let marginals = self.consensus.model.marginals(&self.nodes(), evidence)?.value;
        Ok(name_marginals(self.variables().iter().zip(&marginals)))
    }

    /// The mean stability of these experts, if the items were resampled.
    pub(super) fn stability(&self, experts: &[usize]) -> Option<f64> {
        let by_expert = &self.consensus.uncertainty.as_ref()?.stability;
        let total: f64 = experts.iter().map(|&expert| by_expert[expert]).sum();
        Some(total / experts.len() as f64)
    }
}
