//! `synod query`: probabilities and predictions from a model, given evidence and interventions.

mod cautions;
mod options;
mod result;
mod summary;

use synod_analysis::{CommandResult, Error, name_marginals, name_states, positions_in};
use synod_data::Variable;
use synod_infer::{Finding, Model, Sampling};
use synod_words::Setting;

use self::cautions::cautions;
pub use self::options::{Likelihood, QueryKind, QueryOptions};
pub use self::result::{JointRow, NumericAnswer, QueryResult};

/// The most combinations that a joint query lists, each with the names of its states.
const MOST_JOINT_ROWS: f64 = 200_000.0;

/// Answers a question: exactly where that can be done, and otherwise by sampling, with a standard error.
pub fn query(model: &Model, options: &QueryOptions) -> Result<QueryResult, Error> {
    let how = options.inference()?;
    let variables = model.variables();
    let mut result = QueryResult::default();
    let evidence = options.evidence(model, &mut result.notes)?;
    let settings = options.settings(model, &evidence, &mut result.notes)?;
    result.record_evidence(&evidence, variables);
    let set_states = result.record_settings(&settings, variables);

    let mut asked = positions_in(model, &options.variables)?;
    if asked.is_empty() {
        let is_fixed =
            |name| result.given.contains_key(name) || result.interventions.contains_key(name);
        let is_open = |&node: &usize| !is_fixed(variables[node].name());
        asked = (0..variables.len()).filter(is_open).collect();
    }
    result.notes.extend(cautions(model, &settings, &evidence, &asked));

    // Once the arcs into a variable are cut, to set it is to observe it.
    let intervened = (!settings.is_empty()).then(|| model.intervened(&set_states)).transpose()?;
    let model = intervened.as_ref().unwrap_or(model);
    let evidence = [evidence, settings].concat();
    let asked_variables = || asked.iter().map(|&node| &variables[node]);
    match options.kind {
        QueryKind::Marginals => {
            let scopes: Vec<_> = asked.iter().map(|&node| vec![node]).collect();
            let answer = model.beliefs(&scopes, &evidence, how)?;
            let tables = answer.value.iter().map(|belief| &belief.probabilities);
            result.ln_evidence = answer.ln_evidence;
            result.posterior = Some(name_marginals(asked_variables().zip(tables)));
            for (variable, belief) in asked_variables().zip(&answer.value) {
                if let Some(number) = belief.number {
                    result.numeric.insert(variable.name().to_owned(), NumericAnswer::new(number));
                }
            }
            let sampled = answer.value.iter().filter_map(|belief| belief.sampled);
            result.record_sampling(sampled.max_by(|(a, _), (b, _)| a.total_cmp(b)));
        }
        QueryKind::Joint => {
            check_joint_size(asked_variables())?;
            let answer = model.beliefs(std::slice::from_ref(&asked), &evidence, how)?;
            let mut rows = Vec::new();
            for (cell, &p) in answer.value[0].probabilities.iter().enumerate() {
                let states = name_states(asked_variables().zip(model.states_at(&asked, cell)));
                rows.push(JointRow { states, p });
            }
            result.ln_evidence = answer.ln_evidence;
            result.joint = Some(rows);
            result.record_sampling(answer.value[0].sampled);
        }
        QueryKind::Map => {
            let answer = model.mode(&asked, &evidence, how)?;
            result.ln_evidence = answer.ln_evidence;
            result.map = Some(name_states(asked_variables().zip(answer.value.states)));
            result.map_probability = Some(answer.value.probability);
            result.record_sampling(answer.value.sampled);
            if answer.value.is_binned {
                let note = "there are too many combinations to sample, so the answer is from the discrete \
                            view, with each number in its bin";
                result.notes.push(note.to_owned());
            }
        }
    }
    Ok(result)
}

impl QueryResult {
    fn record_evidence(&mut self, evidence: &[(usize, Finding)], variables: &[Variable]) {
        for (node, finding) in evidence {
            let variable = &variables[*node];
            match finding {
                Finding::State(state) => self.given.extend(name_states([(variable, *state)])),
                Finding::Number(number) => {
                    self.given.extend(name_states([(variable, variable.bin(*number))]));
                    self.given_numbers.insert(variable.name().to_owned(), *number);
                }
                Finding::Likelihood(weights) => {
                    self.likelihoods.extend(name_marginals([(variable, weights)]))
                }
            }
        }
    }

    /// Returns the state or bin of each setting.
    fn record_settings(
        &mut self,
        settings: &[(usize, Finding)],
        variables: &[Variable],
    ) -> Vec<(usize, u8)> {
        let mut states = Vec::new();
        for (node, finding) in settings {
            let variable = &variables[*node];
            let state = match *finding {
                Finding::State(state) => state,
                Finding::Number(number) => {
                    self.intervention_numbers.insert(variable.name().to_owned(), number);
                    variable.bin(number)
                }
                Finding::Likelihood(_) => unreachable!("a setting is one value"),
            };
            self.interventions.extend(name_states([(variable, state)]));
            states.push((*node, state));
        }
        states
    }

    fn record_sampling(&mut self, sampled: Option<(f64, Sampling)>) {
        let Some((error, sampling)) = sampled else { return };
        self.standard_error = Some(error);
        self.draws = Some(sampling.draws);
        if sampling.is_rare {
            self.notes.push(format!(
                "warning: the evidence is so rare in this model that few of the {} draws resembled it, and \
                 the answer may be off by more than its standard error; check the evidence, drop part of \
                 it, or raise {}",
                sampling.draws,
                Setting::Draws
            ));
        }
    }
}

fn check_joint_size<'a>(variables: impl Iterator<Item = &'a Variable>) -> Result<(), Error> {
    let rows: f64 = variables.map(|variable| variable.state_count() as f64).product();
    if rows > MOST_JOINT_ROWS {
        return Err(Error::request(format!(
            "the joint has {rows:.3e} combinations, and the limit is {MOST_JOINT_ROWS}; name fewer \
             variables"
        )));
    }
    Ok(())
}

impl CommandResult for QueryResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
