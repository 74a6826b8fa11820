//! Questions to a model.
//!
//! Evidence is a list of `(variable, state)`. A position that is out of range panics.

use synod_data::{DataError, Variable, ln_sum_exp, table_cells};

use crate::junction::{Situation, Tree, first_largest};
use crate::{Model, QueryError};

/// The answer to a query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer<T> {
    /// What was asked for.
    pub value: T,
    /// The natural logarithm of the probability of the evidence.
    pub ln_evidence: f64,
}

/// One network of a model that the evidence on the selector leaves in play.
struct Component {
    number: usize,
    observed: Vec<Option<u8>>,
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
        self.posteriors(
            &variables.iter().map(|&variable| vec![variable]).collect::<Vec<_>>(),
            evidence,
        )
    }

    /// The joint distribution of `variables` given the evidence, the last varying fastest.
    pub fn joint(
        &self,
        variables: &[usize],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<f64>>, QueryError> {
        self.check_distinct(variables)?;
        if let Err(DataError::TableTooLarge { cells }) =
            table_cells(variables.iter().map(|&v| self.variables()[v].state_count()))
        {
            return Err(QueryError::JointTooLarge { cells });
        }
        let Answer { mut value, ln_evidence } = self.posteriors(&[variables.to_vec()], evidence)?;
        Ok(Answer { value: value.remove(0), ln_evidence })
    }

    /// The states of `variables` that are most probable together, all others summed out, with the
    /// logarithm of their posterior probability.
    pub fn most_probable(
        &self,
        variables: &[usize],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<(Vec<u8>, f64)>, QueryError> {
        self.check_distinct(variables)?;
        let components = self.components(evidence);
        if components.len() > 1
            && self.selector().is_some_and(|selector| !variables.contains(&selector))
        {
            // The mode of a mixture need not be the mode of any of its parts.
            let Answer { value: joint, ln_evidence } = self.joint(variables, evidence)?;
            let best = first_largest(joint.iter().copied());
            return Ok(Answer {
                value: (self.states_at(variables, best), libm::log(joint[best])),
                ln_evidence,
            });
        }
        let state_counts = self.state_counts();
        let mut modes = Vec::new();
        for Component { number, observed } in &components {
            let situation = Situation {
                network: &self.networks()[*number],
                state_counts: &state_counts,
                observed,
            };
            if let Some(collected) = Tree::new(situation, &[], variables)?.collect(situation) {
                modes.push((
                    collected.ln_probability + libm::log(self.weights()[*number]),
                    collected.mode(),
                ));
            }
        }
        let (ln_joint, mode) = modes
            .get(first_largest(modes.iter().map(|mode| mode.0)))
            .ok_or_else(|| self.impossible(evidence))?;
        let states =
            variables.iter().map(|&variable| mode[variable].expect("it was maximised")).collect();
        let ln_evidence = self.ln_evidence(evidence)?;
        Ok(Answer { value: (states, (ln_joint - ln_evidence).min(0.0)), ln_evidence })
    }

    /// The states of `variables` at one `cell` of their [joint](Model::joint).
    pub fn states_at(&self, variables: &[usize], mut cell: usize) -> Vec<u8> {
        let mut states = vec![0; variables.len()];
        for (state, &variable) in states.iter_mut().zip(variables).rev() {
            let count = self.variables()[variable].state_count();
            (*state, cell) = ((cell % count) as u8, cell / count);
        }
        states
    }

    fn posteriors(
        &self,
        scopes: &[Vec<usize>],
        evidence: &[(usize, u8)],
    ) -> Result<Answer<Vec<Vec<f64>>>, QueryError> {
        let state_counts = self.state_counts();
        let blank = |scope: &Vec<usize>| {
            vec![0.0; scope.iter().map(|&member| state_counts[member]).product()]
        };
        let mut value: Vec<_> = scopes.iter().map(blank).collect();
        let mut ln_evidence = f64::NEG_INFINITY;
        for Component { number, observed } in &self.components(evidence) {
            let situation = Situation {
                network: &self.networks()[*number],
                state_counts: &state_counts,
                observed,
            };
            let mut done = 0;
            let mut share = None;
            for (tree, count) in trees_for(situation, scopes)? {
                let Some(collected) = tree.collect(situation) else { break };
                // The mixture so far makes room for this network, by their shares of the evidence.
                let share = *share.get_or_insert_with(|| {
                    let ln_own = collected.ln_probability + libm::log(self.weights()[*number]);
                    let ln_both = ln_sum_exp(&[ln_evidence, ln_own]);
                    let kept = libm::exp(std::mem::replace(&mut ln_evidence, ln_both) - ln_both);
                    value.iter_mut().flatten().for_each(|p| *p *= kept);
                    libm::exp(ln_own - ln_both)
                });
                collected.add_posteriors(&scopes[done..][..count], share, &mut value[done..]);
                done += count;
            }
        }
        if ln_evidence == f64::NEG_INFINITY {
            return Err(self.impossible(evidence));
        }
        // Rounding must not show as a probability above 1, or as evidence where there is none.
        for table in &mut value {
            let sum: f64 = table.iter().sum();
            table.iter_mut().for_each(|p| *p /= sum);
        }
        Ok(Answer {
            value,
            ln_evidence: if evidence.is_empty() { 0.0 } else { ln_evidence.min(0.0) },
        })
    }

    fn components(&self, evidence: &[(usize, u8)]) -> Vec<Component> {
        let component = |number: usize| {
            let mut observed: Vec<_> = self
                .variables()
                .iter()
                .map(|variable| (variable.state_count() == 1).then_some(0))
                .collect();
            let selected = self.selector().map(|selector| (selector, number as u8));
            let consistent = evidence.iter().copied().chain(selected).all(|(variable, state)| {
                assert!(
                    usize::from(state) < self.variables()[variable].state_count(),
                    "the evidence names no state"
                );
                *observed[variable].get_or_insert(state) == state
            });
            (consistent && self.weights()[number] > 0.0).then_some(Component { number, observed })
        };
        (0..self.networks().len()).filter_map(component).collect()
    }

    fn state_counts(&self) -> Vec<usize> {
        self.variables().iter().map(Variable::state_count).collect()
    }

    fn check_distinct(&self, variables: &[usize]) -> Result<(), QueryError> {
        let mut seen = vec![false; self.variables().len()];
        match variables.iter().find(|&&variable| std::mem::replace(&mut seen[variable], true)) {
            Some(&repeated) => {
                Err(QueryError::RepeatedVariable(self.variables()[repeated].name().to_owned()))
            }
            None => Ok(()),
        }
    }

    fn impossible(&self, evidence: &[(usize, u8)]) -> QueryError {
        let describe = |&(variable, state): &(usize, u8)| {
            let variable = &self.variables()[variable];
            format!("{}={}", variable.name(), variable.states()[usize::from(state)])
        };
        QueryError::ImpossibleEvidence(evidence.iter().map(describe).collect::<Vec<_>>().join(", "))
    }
}

/// One tree for all `scopes` or, if that is too large, several, each with its number of scopes.
/// Fewer scopes have fewer ancestors.
fn trees_for(
    situation: Situation<'_>,
    scopes: &[Vec<usize>],
) -> Result<Vec<(Tree, usize)>, QueryError> {
    match Tree::new(situation, scopes, &[]) {
        Err(_) if scopes.len() > 1 => {
            let (first, second) = scopes.split_at(scopes.len() / 2);
            let mut trees = trees_for(situation, first)?;
            trees.extend(trees_for(situation, second)?);
            Ok(trees)
        }
        tree => Ok(vec![(tree?, scopes.len())]),
    }
}
