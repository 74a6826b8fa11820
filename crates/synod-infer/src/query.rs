//! Queries of a model: the probability of evidence, posteriors, and most probable states.
//!
//! Evidence is a list of `(variable, state)`. A position that is out of range panics.

use std::sync::OnceLock;

use synod_data::{DataError, Variable, ln_sum_exp, table_cells};
use synod_words::name_with_state;

use crate::junction::{Conditioned, JunctionTree, Plan, argmax, zero_tables};
use crate::{Model, Network, QueryError};

/// The answer to a query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer<T> {
    /// What was asked for.
    pub value: T,
    /// The natural logarithm of the probability of the evidence.
    pub ln_evidence: f64,
}

/// One network of a model, which the evidence on the selector does not rule out.
struct Component<'a> {
    number: usize,
    network: &'a Network,
    ln_weight: f64,
    /// The evidence, with the selector set to this network.
    observed: Vec<Option<u8>>,
}

impl Component<'_> {
    fn conditioned<'a>(&'a self, state_counts: &'a [usize]) -> Conditioned<'a> {
        Conditioned::new(self.network, state_counts, &self.observed)
    }
}

/// The most probable states within one network.
struct Mode {
    states: Vec<Option<u8>>,
    /// The log probability of the network, these states and the evidence together.
    ln_joint: f64,
}

/// A plan for each network of a model, made when first needed. It serves questions about the same scopes with
/// evidence on the same variables.
pub(crate) struct Plans(Vec<OnceLock<Result<Plan, QueryError>>>);

impl Plans {
    pub(crate) fn new(model: &Model) -> Self {
        Self(model.networks().iter().map(|_| OnceLock::new()).collect())
    }
}

/// Counts a further network into a mixture, given the log probability of it and the evidence together. Returns
/// its posterior weight, and scales the `tables` down to leave room for that. `ln_evidence` is the log
/// probability of the evidence and one of the networks so far.
fn make_room_for(ln_joint: f64, ln_evidence: &mut f64, tables: &mut [Vec<f64>]) -> f64 {
    let ln_total = ln_sum_exp(&[*ln_evidence, ln_joint]);
    let weight_of_earlier = libm::exp(*ln_evidence - ln_total);
    for p in tables.iter_mut().flatten() {
        *p *= weight_of_earlier;
    }
    *ln_evidence = ln_total;
    libm::exp(ln_joint - ln_total)
}

impl Model {
    /// The log probability of `evidence`, a list of `(variable, state)`; −∞ if it is impossible.
    pub fn ln_evidence(&self, evidence: &[(usize, u8)]) -> Result<f64, QueryError> {
        match self.posteriors(&[], evidence) {
            Err(QueryError::ImpossibleEvidence(_)) => Ok(f64::NEG_INFINITY),
            outcome => Ok(outcome?.ln_evidence),
        }
    }

    /// The distribution of each of `variables` given the evidence.
    pub fn marginals(
        &self,
        variables: &[usize],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<Vec<f64>>>, QueryError> {
        let scopes: Vec<_> = variables.iter().map(|&variable| vec![variable]).collect();
        self.posteriors(&scopes, evidence)
    }

    /// The joint distribution of `variables` given the evidence, the last varying fastest.
    pub fn joint(
        &self,
        variables: &[usize],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<f64>>, QueryError> {
        self.check_joint(variables)?;
        let Answer { mut value, ln_evidence } = self.posteriors(&[variables.to_vec()], evidence)?;
        Ok(Answer { value: value.remove(0), ln_evidence })
    }

    /// The states of `variables` that are most probable together, all others summed out (marginal
    /// MAP), with the logarithm of their posterior probability.
    pub fn most_probable(
        &self,
        variables: &[usize],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<(Vec<u8>, f64)>, QueryError> {
        self.check_distinct(variables)?;
        let components = self.components(evidence);
        let sums_out_selector =
            self.selector().is_some_and(|selector| !variables.contains(&selector));
        if components.len() > 1 && sums_out_selector {
            // The mode of a mixture need not be the mode of any of its parts.
            let Answer { value: joint, ln_evidence } = self.joint(variables, evidence)?;
            let best = argmax(joint.iter().copied());
            return Ok(Answer {
                value: (self.states_at(variables, best), libm::log(joint[best])),
                ln_evidence,
            });
        }
        let state_counts = self.state_counts();
        let mut modes = Vec::new();
        for component in &components {
            let conditioned = component.conditioned(&state_counts);
            let tree = JunctionTree::new(conditioned, &[], variables)?;
            if let Some(collected) = tree.collect(conditioned) {
                let ln_joint = collected.ln_probability + component.ln_weight;
                modes.push(Mode { states: collected.mode(), ln_joint });
            }
        }
        let best = argmax(modes.iter().map(|mode| mode.ln_joint));
        let mode = modes.get(best).ok_or_else(|| self.impossible_evidence(evidence))?;
        let states = variables
            .iter()
            .map(|&variable| mode.states[variable].expect("it was maximised"))
            .collect();
        let ln_evidence = self.ln_evidence(evidence)?;
        let ln_posterior = (mode.ln_joint - ln_evidence).min(0.0);
        Ok(Answer { value: (states, ln_posterior), ln_evidence })
    }

    /// The states of `variables` at one `cell` of their [joint](Model::joint).
    pub fn states_at(&self, variables: &[usize], mut cell: usize) -> Vec<u8> {
        let mut states = vec![0; variables.len()];
        for (state, &variable) in states.iter_mut().zip(variables).rev() {
            let count = self.variables()[variable].state_count();
            *state = (cell % count) as u8;
            cell /= count;
        }
        states
    }

    /// The joint posterior over each of `scopes`.
    pub(crate) fn posteriors(
        &self,
        scopes: &[Vec<usize>],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<Vec<f64>>>, QueryError> {
        self.posteriors_by(&Plans::new(self), scopes, evidence)
    }

    /// The same by `plans` that other questions may share.
    pub(crate) fn posteriors_by(
        &self,
        Plans(plans): &Plans,
        scopes: &[Vec<usize>],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<Vec<f64>>>, QueryError> {
        let state_counts = self.state_counts();
        let mut tables = zero_tables(scopes, &state_counts);
        let mut ln_evidence = f64::NEG_INFINITY;
        for component in &self.components(evidence) {
            let conditioned = component.conditioned(&state_counts);
            let plan = plans[component.number].get_or_init(|| Plan::new(conditioned, scopes));
            let weigh = |ln_probability: f64, tables: &mut [Vec<f64>]| {
                make_room_for(ln_probability + component.ln_weight, &mut ln_evidence, tables)
            };
            plan.as_ref().map_err(Clone::clone)?.add_posteriors(
                conditioned,
                scopes,
                &mut tables,
                weigh,
            )?;
        }
        if ln_evidence == f64::NEG_INFINITY {
            return Err(self.impossible_evidence(evidence));
        }
        // Rounding must not show as a probability above 1, or as evidence where there is none.
        for table in &mut tables {
            let sum: f64 = table.iter().sum();
            for p in table {
                *p /= sum;
            }
        }
        let ln_evidence = if evidence.is_empty() { 0.0 } else { ln_evidence.min(0.0) };
        Ok(Answer { value: tables, ln_evidence })
    }

    fn components(&self, evidence: &[(usize, u8)]) -> Vec<Component<'_>> {
        let mut components = Vec::new();
        for (number, (network, &weight)) in self.networks().iter().zip(self.weights()).enumerate() {
            let selected = self.selector().map(|selector| (selector, number as u8));
            let Some(observed) = self.observed_states(evidence.iter().copied().chain(selected))
            else {
                continue;
            };
            if weight > 0.0 {
                components.push(Component {
                    number,
                    network,
                    ln_weight: libm::log(weight),
                    observed,
                });
            }
        }
        components
    }

    /// The observed state of each variable, or `None` if the evidence contradicts itself. A
    /// variable with a single state counts as observed.
    fn observed_states(
        &self,
        evidence: impl Iterator<Item = (usize, u8)>,
    ) -> Option<Vec<Option<u8>>> {
        let variables = self.variables();
        let mut observed: Vec<_> =
            variables.iter().map(|variable| (variable.state_count() == 1).then_some(0)).collect();
        for (variable, state) in evidence {
            assert!(
                usize::from(state) < variables[variable].state_count(),
                "the evidence names no state"
            );
            if observed[variable].is_some_and(|earlier| earlier != state) {
                return None;
            }
            observed[variable] = Some(state);
        }
        Some(observed)
    }

    fn state_counts(&self) -> Vec<usize> {
        self.variables().iter().map(Variable::state_count).collect()
    }

    /// Fails if `variables` repeat one, or have too many combinations for a table.
    pub(crate) fn check_joint(&self, variables: &[usize]) -> Result<(), QueryError> {
        self.check_distinct(variables)?;
        let state_counts =
            variables.iter().map(|&variable| self.variables()[variable].state_count());
        match table_cells(state_counts) {
            Err(DataError::TableTooLarge { cells }) => Err(QueryError::JointTooLarge { cells }),
            _ => Ok(()),
        }
    }

    fn check_distinct(&self, variables: &[usize]) -> Result<(), QueryError> {
        let mut seen = vec![false; self.variables().len()];
        for &variable in variables {
            if seen[variable] {
                return Err(QueryError::RepeatedVariable(
                    self.variables()[variable].name().to_owned(),
                ));
            }
            seen[variable] = true;
        }
        Ok(())
    }

    fn impossible_evidence(&self, evidence: &[(usize, u8)]) -> QueryError {
        let describe = |&(variable, state): &(usize, u8)| {
            let variable = &self.variables()[variable];
            name_with_state(variable.name(), "=", &variable.states()[usize::from(state)])
        };
        QueryError::ImpossibleEvidence(evidence.iter().map(describe).collect::<Vec<_>>().join(", "))
    }
}
