//! Queries of a model: the probability of evidence, posteriors, and most probable states.
//!
//! Evidence is a list of `(variable, state)`. A position that is out of range panics.

use synod_data::{DataError, Variable, ln_sum_exp, table_cells};
use synod_words::name_with_state;

use crate::junction::{Conditioned, JunctionTree, argmax};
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
    network: &'a Network,
    ln_weight: f64,
    /// The evidence, with the selector set to this network.
    observed: Vec<Option<u8>>,
}

impl Component<'_> {
    fn conditioned<'a>(&'a self, state_counts: &'a [usize]) -> Conditioned<'a> {
        Conditioned { network: self.network, state_counts, observed: &self.observed }
    }
}

/// The most probable states within one network.
struct Mode {
    states: Vec<Option<u8>>,
    /// The log probability of the network, these states and the evidence together.
    ln_joint: f64,
}

/// The posteriors of a mixture, built up one network at a time.
struct Mixture {
    /// One for each queried scope.
    tables: Vec<Vec<f64>>,
    /// The log probability of the evidence and one of the networks so far.
    ln_evidence: f64,
}

impl Mixture {
    /// Counts in a further network, given the log probability of it and the evidence together.
    /// Returns its posterior weight, and scales the tables down to leave room for that.
    fn make_room_for(&mut self, ln_joint: f64) -> f64 {
        let ln_total = ln_sum_exp(&[self.ln_evidence, ln_joint]);
        let weight_of_earlier = libm::exp(self.ln_evidence - ln_total);
        for table in &mut self.tables {
            for p in table {
                *p *= weight_of_earlier;
            }
        }
        self.ln_evidence = ln_total;
        libm::exp(ln_joint - ln_total)
    }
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
        let state_counts = self.state_counts();
        let zeros = |scope: &Vec<usize>| {
            vec![0.0; scope.iter().map(|&member| state_counts[member]).product()]
        };
        let mut mixture =
            Mixture { tables: scopes.iter().map(zeros).collect(), ln_evidence: f64::NEG_INFINITY };
        for component in &self.components(evidence) {
            let conditioned = component.conditioned(&state_counts);
            let mut first_scope = 0;
            let mut posterior_weight = None;
            for (tree, scope_count) in trees_for(conditioned, scopes)? {
                let Some(collected) = tree.collect(conditioned) else { break };
                // All trees of a network have the same evidence, so the first gives its weight.
                let weight = *posterior_weight.get_or_insert_with(|| {
                    mixture.make_room_for(collected.ln_probability + component.ln_weight)
                });
                let served = first_scope..first_scope + scope_count;
                collected.add_posteriors(
                    &scopes[served.clone()],
                    weight,
                    &mut mixture.tables[served],
                );
                first_scope += scope_count;
            }
        }
        let Mixture { mut tables, ln_evidence } = mixture;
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
                components.push(Component { network, ln_weight: libm::log(weight), observed });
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

/// One tree for all `scopes` or, if that is too large, several, each with its number of scopes.
/// Splitting helps because fewer scopes have fewer ancestors.
fn trees_for(
    conditioned: Conditioned<'_>,
    scopes: &[Vec<usize>],
) -> Result<Vec<(JunctionTree, usize)>, QueryError> {
    match JunctionTree::new(conditioned, scopes, &[]) {
        Err(_) if scopes.len() > 1 => {
            let (first, second) = scopes.split_at(scopes.len() / 2);
            let mut trees = trees_for(conditioned, first)?;
            trees.extend(trees_for(conditioned, second)?);
            Ok(trees)
        }
        tree => Ok(vec![(tree?, scopes.len())]),
    }
}
