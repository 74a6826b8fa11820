//! `synod query`: exact probabilities from a model.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_analysis::{CommandResult, Error, Grid, name_marginals, name_states, positions_in, row};
use synod_data::Variable;
use synod_infer::Model;
use synod_learn::{Marginals, choice};
use synod_words::probability;

/// The most combinations that a joint query lists, each with the names of its states.
const MOST_JOINT_ROWS: f64 = 200_000.0;

choice! {
    /// What a query returns.
    QueryKind {
        #[default] Marginals = "marginals": "The distribution of each variable",
        Joint = "joint": "The probability of each combination of states",
        Map = "map": "The most probable combination of states",
    }
}

/// A question to a model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct QueryOptions {
    /// The variables asked about. An empty list means all that are not given.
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
    let variables = model.variables();
    let mut evidence = Vec::new();
    for (name, state) in &options.given {
        let node = model.position(name)?;
        evidence.push((node, variables[node].code(state)?));
    }
    let mut asked = positions_in(model, &options.variables)?;
    if asked.is_empty() {
        let is_given = |node: usize| evidence.iter().any(|&(given, _)| given == node);
        asked = (0..variables.len()).filter(|&node| !is_given(node)).collect();
    }
    let asked_variables = || asked.iter().map(|&node| &variables[node]);

    let given = name_states(evidence.iter().map(|&(node, state)| (&variables[node], state)));
    let mut result = QueryResult { given, ..QueryResult::default() };
    match options.kind {
        QueryKind::Marginals => {
            let answer = model.marginals(&asked, &evidence)?;
            result.ln_evidence = answer.ln_evidence;
            result.posterior = Some(name_marginals(asked_variables().zip(&answer.value)));
        }
        QueryKind::Joint => {
            check_joint_size(asked_variables())?;
            let answer = model.joint(&asked, &evidence)?;
            let mut rows = Vec::new();
            for (cell, &p) in answer.value.iter().enumerate() {
                let states = name_states(asked_variables().zip(model.states_at(&asked, cell)));
                rows.push(JointRow { states, p });
            }
            result.ln_evidence = answer.ln_evidence;
            result.joint = Some(rows);
        }
        QueryKind::Map => {
            let answer = model.most_probable(&asked, &evidence)?;
            let (states, ln_probability) = answer.value;
            result.ln_evidence = answer.ln_evidence;
            result.map = Some(name_states(asked_variables().zip(states)));
            result.map_probability = Some(libm::exp(ln_probability));
        }
    }
    Ok(result)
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

impl fmt::Display for QueryResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.given.is_empty() {
            let given: Vec<_> =
                self.given.iter().map(|(name, state)| format!("{name}={state}")).collect();
            writeln!(f, "Given {} (ln probability {:.4})\n", given.join(", "), self.ln_evidence)?;
        }
        if let Some(posterior) = &self.posterior {
            write!(f, "{}", marginals_grid(posterior))?;
        }
        if let Some(joint) = &self.joint {
            write!(f, "{}", joint_grid(joint))?;
        }
        if let (Some(map), Some(p)) = (&self.map, self.map_probability) {
            writeln!(f, "The most probable combination, with probability {}:\n", probability(p))?;
            let rows = map.iter().map(|(name, state)| row![name, state]);
            write!(f, "{}", Grid::new(["variable", "state"], rows))?;
        }
        Ok(())
    }
}

/// A row for each state. Only a variable's first row has its name.
fn marginals_grid(marginals: &Marginals) -> Grid {
    let mut rows = Vec::new();
    for (name, marginal) in marginals {
        for (position, (state, &p)) in marginal.iter().enumerate() {
            let label = if position == 0 { name } else { "" };
            rows.push(row![label, state, probability(p)]);
        }
    }
    Grid::new(["variable", "state", "probability"], rows)
}

fn joint_grid(joint: &[JointRow]) -> Grid {
    let mut header = Vec::new();
    if let Some(first) = joint.first() {
        header.extend(first.states.keys().map(String::as_str));
    }
    header.push("probability");
    let mut rows = Vec::new();
    for JointRow { states, p } in joint {
        let mut cells: Vec<_> = states.values().cloned().collect();
        cells.push(probability(*p));
        rows.push(cells);
    }
    Grid::new(header, rows)
}

impl CommandResult for QueryResult {
    fn notes(&self) -> &[String] {
        &[]
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        Vec::new()
    }
}
