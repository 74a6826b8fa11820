//! `synod query`: exact probabilities from a model.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_infer::Model;

use crate::output::{Grid, Marginals, name_marginals, name_states, probability, row};
use crate::{Error, QueryKind};

/// The most combinations that a joint query lists, each with the names of its states.
const MOST_JOINT_ROWS: f64 = 200_000.0;

/// A question to a model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryOptions {
    /// The variables asked about. None means all that are not given.
    pub variables: Vec<String>,
    /// The evidence, as `(variable, state)`. A binned variable also takes a number.
    pub given: Vec<(String, String)>,
    /// What to return.
    pub kind: QueryKind,
}

/// The answer, in the one of `posterior`, `joint` and `map` that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QueryResult {
    /// The evidence, in the model's own states.
    pub given: IndexMap<String, String>,
    /// The natural logarithm of its probability.
    pub ln_evidence: f64,
    /// For each variable, the probability of each state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub posterior: Option<Marginals>,
    /// Every combination of states, the last variable varying fastest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joint: Option<Vec<JointRow>>,
    /// The most probable combination.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<IndexMap<String, String>>,
    /// Its probability given the evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_probability: Option<f64>,
}

/// One combination of states.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JointRow {
    /// The state of each variable.
    pub states: IndexMap<String, String>,
    /// Its probability given the evidence.
    pub p: f64,
}

/// Answers a question exactly.
pub fn query(model: &Model, options: &QueryOptions) -> Result<QueryResult, Error> {
    let variable = |&position: &usize| &model.variables()[position];
    let mut evidence = Vec::new();
    for (name, state) in &options.given {
        let position = model.position(name)?;
        evidence.push((position, variable(&position).code(state)?));
    }
    let mut asked =
        options.variables.iter().map(|name| model.position(name)).collect::<Result<Vec<_>, _>>()?;
    if asked.is_empty() {
        asked.extend(
            (0..model.variables().len())
                .filter(|position| evidence.iter().all(|(given, _)| given != position)),
        );
    }
    let name = |states: Vec<u8>| name_states(asked.iter().map(variable).zip(states));

    let given = name_states(evidence.iter().map(|(position, state)| (variable(position), *state)));
    let mut result = QueryResult { given, ..QueryResult::default() };
    result.ln_evidence = match options.kind {
        QueryKind::Marginals => {
            let answer = model.marginals(&asked, &evidence)?;
            result.posterior = Some(name_marginals(asked.iter().map(variable).zip(&answer.value)));
            answer.ln_evidence
        }
        QueryKind::Joint => {
            let rows: f64 =
                asked.iter().map(|position| variable(position).state_count() as f64).product();
            if rows > MOST_JOINT_ROWS {
                return Err(Error::request(format!(
                    "the joint has {rows:.3e} combinations, and the limit is {MOST_JOINT_ROWS}; name fewer variables"
                )));
            }
            let answer = model.joint(&asked, &evidence)?;
            let rows = answer
                .value
                .iter()
                .enumerate()
                .map(|(cell, &p)| JointRow { states: name(model.states_at(&asked, cell)), p });
            result.joint = Some(rows.collect());
            answer.ln_evidence
        }
        QueryKind::Map => {
            let answer = model.most_probable(&asked, &evidence)?;
            (result.map, result.map_probability) =
                (Some(name(answer.value.0)), Some(libm::exp(answer.value.1)));
            answer.ln_evidence
        }
    };
    Ok(result)
}

impl fmt::Display for QueryResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.given.is_empty() {
            let given: Vec<_> =
                self.given.iter().map(|(name, state)| format!("{name}={state}")).collect();
            writeln!(f, "Given {} (ln probability {:.4})\n", given.join(", "), self.ln_evidence)?;
        }
        if let Some(posterior) = &self.posterior {
            let rows = posterior.iter().flat_map(|(name, states)| {
                states.iter().enumerate().map(move |(place, (state, &p))| {
                    row![if place == 0 { name } else { "" }, state, probability(p)]
                })
            });
            write!(f, "{}", Grid::new(["variable", "state", "probability"], rows))?;
        }
        if let Some(joint) = &self.joint {
            let header = joint
                .iter()
                .take(1)
                .flat_map(|first| first.states.keys())
                .map(String::as_str)
                .chain(["probability"]);
            write!(
                f,
                "{}",
                Grid::new(
                    header,
                    joint.iter().map(|row| row
                        .states
                        .values()
                        .cloned()
                        .chain([probability(row.p)])
                        .collect())
                )
            )?;
        }
        if let Some((map, p)) = self.map.as_ref().zip(self.map_probability) {
            writeln!(f, "The most probable combination, with probability {}:\n", probability(p))?;
            write!(
                f,
                "{}",
                Grid::new(["variable", "state"], map.iter().map(|(name, state)| row![name, state]))
            )?;
        }
        Ok(())
    }
}
