//! One way to ask any model: from its mixed network if it has one, exactly where that can be done, and by
//! sampling where not.

use std::collections::HashMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor};

use crate::query::Plans;
use crate::{
    Answer, Effort, Finding, MixedNetwork, Model, NumberSummary, Posterior, QueryError, Sampling,
    most_probable_state,
};

/// Draws for one question, fewer if so many values would have to be kept.
const USUAL_DRAWS: usize = 100_000;
const FEWEST_USUAL_DRAWS: usize = 10_000;
const USUAL_VALUES: usize = 10_000_000;
/// Draws for one row of many.
const DRAWS_FOR_A_ROW: usize = 4000;
/// Draws can find the most probable of no more than so many combinations.
const MOST_SAMPLED_COMBINATIONS: f64 = 10_000.0;
/// So many patterns of gaps keep their junction trees for further rows.
const MOST_SHARED_PLANS: usize = 256;

/// Evidence: what is known of each of some variables.
pub type Findings = Vec<(usize, Finding)>;

/// How a model is to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inference {
    /// Answers from the discrete view, with each number in its bin.
    pub binned: bool,
    /// Samples with so many draws, even where the answer could be exact.
    pub draws: Option<usize>,
    /// The seed of any draws.
    pub seed: u64,
}

impl Inference {
    /// With the numbers, and exact where that can be done.
    pub fn new(seed: u64) -> Self {
        Self { binned: false, draws: None, seed }
    }
}

/// The posterior of one variable, or of several together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Belief {
    /// The probability of each state or bin, or of each combination with the last variable varying fastest.
    pub probabilities: Vec<f64>,
    /// For one numeric variable, its distribution in the user's units.
    pub number: Option<NumberSummary>,
    /// If it was sampled, the largest standard error of any of the probabilities, and how it was.
    pub sampled: Option<(f64, Sampling)>,
}

impl Belief {
    fn exact(probabilities: Vec<f64>) -> Self {
        Self { probabilities, number: None, sampled: None }
    }

    fn of(posterior: &Posterior<'_>, nodes: &[usize]) -> Self {
        let (probabilities, error) = posterior.table(nodes);
        let number = if let [node] = nodes { posterior.number(*node) } else { None };
        Self { probabilities, number, sampled: error.zip(posterior.sampling) }
    }
}

/// The most probable combination of some variables' states or bins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mode {
    /// The state of each variable.
    pub states: Vec<u8>,
    /// Its probability given the evidence.
    pub probability: f64,
    /// As for a [`Belief`].
    pub sampled: Option<(f64, Sampling)>,
    /// Whether it is from the discrete view although the model keeps its numbers.
    pub is_binned: bool,
}

impl Model {
    /// The posterior over each of `scopes`: the marginal of a single variable, or the joint of several.
    ///
    /// The probability of the evidence is that of its states and bins in the discrete view, as a number has none.
    pub fn beliefs(
        &self,
        scopes: &[Vec<usize>],
        evidence: &[(usize, Finding)],
        how: Inference,
    ) -> Result<Answer<Vec<Belief>>, QueryError> {
        for scope in scopes {
            self.check_joint(scope)?;
        }
        let Some(network) = self.mixed().filter(|_| !how.binned) else {
            return self.discrete_beliefs(scopes, evidence, how);
        };
        let value = mixed_beliefs(network, scopes, evidence, how)?;
        // Tables without pseudocounts can rule out what the regressions allow.
        let in_view = self.discrete_beliefs(&[], evidence, Inference::new(how.seed));
        Ok(Answer { value, ln_evidence: in_view.map_or(f64::MIN, |answer| answer.ln_evidence) })
    }

    /// The states of `variables` that are most probable together, all others summed out.
    pub fn mode(
        &self,
        variables: &[usize],
        evidence: &[(usize, Finding)],
        how: Inference,
    ) -> Result<Answer<Mode>, QueryError> {
        let state_count = |&node: &usize| self.variables()[node].state_count() as f64;
        let can_be_sampled =
            variables.iter().map(state_count).product::<f64>() <= MOST_SAMPLED_COMBINATIONS;
        let keeps_numbers = self.mixed().is_some() && !how.binned;
        if !(can_be_sampled && (keeps_numbers || how.draws.is_some())) {
            let exact = self.exactly(evidence, |model, shift, evidence| {
                model.most_probable(
                    &variables.iter().copied().map(shift).collect::<Vec<_>>(),
                    evidence,
                )
            });
            match exact {
                Err(QueryError::TreeTooLarge { .. }) if can_be_sampled => {}
                exact => {
                    let Answer { value: (states, ln_probability), ln_evidence } = exact?;
                    let probability = libm::exp(ln_probability);
                    let value =
                        Mode { states, probability, sampled: None, is_binned: keeps_numbers };
                    return Ok(Answer { value, ln_evidence });
                }
            }
        }
        let Answer { mut value, ln_evidence } =
            self.beliefs(&[variables.to_vec()], evidence, how)?;
        let Belief { probabilities, sampled, .. } = value.remove(0);
        let best = most_probable_state(&probabilities);
        let states = self.states_at(variables, best);
        let value = Mode { states, probability: probabilities[best], sampled, is_binned: false };
        Ok(Answer { value, ln_evidence })
    }

    /// The posterior of `target` given each of the `rows`, or why it has none. Equal rows share one query.
    pub fn beliefs_by_row(
        &self,
        target: usize,
        rows: &[Findings],
        how: Inference,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Result<Belief, QueryError>>, Cancelled> {
        if let Some(network) = self.mixed().filter(|_| !how.binned) {
            return network.beliefs_by_row(target, rows, how, monitor);
        }
        let sampler = OnceLock::new();
        let shared_plans = self.plans_by_pattern(rows);
        for_distinct_rows(rows, monitor, |evidence| {
            let plans = pattern_of(evidence).and_then(|pattern| shared_plans.get(&pattern));
            let exact = self.exactly(evidence, |model, shift, evidence| {
                let scopes = [vec![shift(target)]];
                match plans {
                    Some(plans) => model.posteriors_by(plans, &scopes, evidence),
                    None => model.posteriors(&scopes, evidence),
                }
            });
            match exact {
                Err(too_large @ QueryError::TreeTooLarge { .. }) => {
                    let network =
                        sampler.get_or_init(|| self.as_one_network()).as_ref().ok_or(too_large)?;
                    network.belief_in_row(target, &self.in_bins(evidence), how)
                }
                exact => Ok(Belief::exact(exact?.value.remove(0))),
            }
        })
    }

    /// Plans for the first patterns among the `rows`. The common ones tend to come early.
    fn plans_by_pattern(&self, rows: &[Findings]) -> HashMap<Vec<usize>, Plans> {
        let mut plans = HashMap::new();
        for pattern in rows.iter().filter_map(|row| pattern_of(row)) {
            plans.entry(pattern).or_insert_with(|| Plans::new(self));
            if plans.len() == MOST_SHARED_PLANS {
                break;
            }
        }
        plans
    }

    fn discrete_beliefs(
        &self,
        scopes: &[Vec<usize>],
        evidence: &[(usize, Finding)],
        how: Inference,
    ) -> Result<Answer<Vec<Belief>>, QueryError> {
        let exact = || {
            let answer = self.exactly(evidence, |model, shift, evidence| {
                let shifted = |scope: &Vec<usize>| scope.iter().copied().map(shift).collect();
                model.posteriors(&scopes.iter().map(shifted).collect::<Vec<_>>(), evidence)
            })?;
            let value = answer.value.into_iter().map(Belief::exact).collect();
            Ok(Answer { value, ln_evidence: answer.ln_evidence })
        };
        let network = match how.draws {
            Some(_) => self.as_one_network(),
            None => match exact() {
                Err(too_large @ QueryError::TreeTooLarge { .. }) => {
                    Some(self.as_one_network().ok_or(too_large)?)
                }
                answer => return answer,
            },
        };
        let Some(network) = network else { return exact() };
        let asked = union(scopes);
        let posterior =
            network.sampled_posterior(&asked, &self.in_bins(evidence), effort(how, &asked))?;
        let ln_evidence = posterior.sampling.map_or(0.0, |sampling| sampling.ln_evidence.min(0.0));
        Ok(Answer {
            value: scopes.iter().map(|scope| Belief::of(&posterior, scope)).collect(),
            ln_evidence,
        })
    }

    /// Runs an exact `query` on the discrete view. Soft evidence adds variables before any selector, so the
    /// query gets the model to use, a function from this model's nodes to that one's, and the hard evidence.
    fn exactly<T>(
        &self,
        evidence: &[(usize, Finding)],
        query: impl FnOnce(
            &Self,
            &dyn Fn(usize) -> usize,
            &[(usize, u8)],
        ) -> Result<Answer<T>, QueryError>,
    ) -> Result<Answer<T>, QueryError> {
        let mut hard = Vec::new();
        let mut soft = Vec::new();
        for (node, finding) in self.in_bins(evidence) {
            match finding {
                Finding::State(state) => hard.push((node, state)),
                Finding::Likelihood(weights) => soft.push((node, weights)),
                Finding::Number(_) => unreachable!("numbers were put in their bins"),
            }
        }
        if soft.is_empty() {
            return query(self, &|node| node, &hard);
        }
        let impossible = |_| QueryError::ImpossibleEvidence("in the likelihoods".to_owned());
        let extended = self.with_likelihoods(&soft).map_err(impossible)?;
        let shift = |node: usize| {
            if Some(node) == self.selector() { extended.model.variables().len() - 1 } else { node }
        };
        let hard = hard.into_iter().map(|(node, state)| (shift(node), state));
        let all: Vec<_> = hard.chain(extended.evidence.iter().copied()).collect();
        let mut answer = query(&extended.model, &shift, &all)?;
        answer.ln_evidence += extended.ln_evidence;
        Ok(answer)
    }

    /// The evidence with each number replaced by its bin.
    fn in_bins(&self, evidence: &[(usize, Finding)]) -> Findings {
        let in_bin = |(node, finding): &(usize, Finding)| match finding {
            Finding::Number(number) => {
                (*node, Finding::State(self.variables()[*node].bin(*number)))
            }
            other => (*node, other.clone()),
        };
        evidence.iter().map(in_bin).collect()
    }

    /// The discrete view as one network that can be sampled. `None` for a multinet too large for that.
    fn as_one_network(&self) -> Option<MixedNetwork> {
        self.flattened().ok().map(|network| MixedNetwork::from(&network))
    }
}

impl MixedNetwork {
    /// As [`Model::beliefs_by_row`].
    pub fn beliefs_by_row(
        &self,
        target: usize,
        rows: &[Findings],
        how: Inference,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Result<Belief, QueryError>>, Cancelled> {
        for_distinct_rows(rows, monitor, |evidence| self.belief_in_row(target, evidence, how))
    }

    /// Every row gets the same random numbers, so that its answer does not depend on the others.
    fn belief_in_row(
        &self,
        target: usize,
        evidence: &[(usize, Finding)],
        how: Inference,
    ) -> Result<Belief, QueryError> {
        let effort = Effort::new(how.draws.unwrap_or(DRAWS_FOR_A_ROW), how.seed);
        Ok(Belief::of(&self.posterior(&[target], evidence, effort)?, &[target]))
    }
}

/// Each scope exactly if that is cheap. The others share one sample.
fn mixed_beliefs(
    network: &MixedNetwork,
    scopes: &[Vec<usize>],
    evidence: &[(usize, Finding)],
    how: Inference,
) -> Result<Vec<Belief>, QueryError> {
    let mut beliefs = vec![None; scopes.len()];
    if how.draws.is_none() {
        let share = Effort::new((USUAL_DRAWS / scopes.len().max(1)).max(DRAWS_FOR_A_ROW), how.seed);
        for (belief, scope) in beliefs.iter_mut().zip(scopes) {
            *belief = network
                .exact_posterior(scope, evidence, share)?
                .map(|exact| Belief::of(&exact, scope));
        }
    }
    let open: Vec<_> = (0..scopes.len()).filter(|&place| beliefs[place].is_none()).collect();
    if !open.is_empty() {
        let asked = union(&open.iter().map(|&place| scopes[place].clone()).collect::<Vec<_>>());
        let posterior = network.sampled_posterior(&asked, evidence, effort(how, &asked))?;
        for place in open {
            beliefs[place] = Some(Belief::of(&posterior, &scopes[place]));
        }
    }
    Ok(beliefs.into_iter().flatten().collect())
}

fn effort(how: Inference, asked: &[usize]) -> Effort {
    let usual = (USUAL_VALUES / asked.len().max(1)).clamp(FEWEST_USUAL_DRAWS, USUAL_DRAWS);
    Effort::new(how.draws.unwrap_or(usual), how.seed)
}

fn union(scopes: &[Vec<usize>]) -> Vec<usize> {
    let mut nodes = scopes.concat();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

/// The observed nodes. `None` with soft evidence, which is asked of another model.
fn pattern_of(evidence: &[(usize, Finding)]) -> Option<Vec<usize>> {
    let is_hard = evidence.iter().all(|(_, finding)| !matches!(finding, Finding::Likelihood(_)));
    is_hard.then(|| evidence.iter().map(|&(node, _)| node).collect())
}

/// Calls `answer` once for each distinct one of the `rows`, in parallel.
fn for_distinct_rows(
    rows: &[Findings],
    monitor: Monitor<'_>,
    answer: impl Fn(&[(usize, Finding)]) -> Result<Belief, QueryError> + Sync,
) -> Result<Vec<Result<Belief, QueryError>>, Cancelled> {
    let mut first_of_kind = HashMap::new();
    let mut distinct = Vec::new();
    let mut kinds = Vec::new();
    for row in rows {
        kinds.push(*first_of_kind.entry(key_of(row)).or_insert_with(|| {
            distinct.push(row);
            distinct.len() - 1
        }));
    }
    let tick = monitor.ticker("predicting", distinct.len());
    let answers = distinct.par_iter().map(|evidence| tick().map(|()| answer(evidence)));
    let answers = answers.collect::<Result<Vec<_>, _>>()?;
    Ok(kinds.into_iter().map(|kind| answers[kind].clone()).collect())
}

/// Bytes that are equal only for equal evidence.
fn key_of(evidence: &[(usize, Finding)]) -> Vec<u8> {
    let mut key = Vec::new();
    for (node, finding) in evidence {
        key.extend((*node as u32).to_le_bytes());
        match finding {
            Finding::State(state) => key.extend([0, *state]),
            Finding::Number(number) => key.extend([1].into_iter().chain(number.to_le_bytes())),
            Finding::Likelihood(weights) => {
                key.extend(
                    [2].into_iter().chain(weights.iter().flat_map(|weight| weight.to_le_bytes())),
                );
            }
        }
    }
    key
}
