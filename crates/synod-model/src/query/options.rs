//! A question to a model, and the evidence that it stands for.

use serde::Deserialize;
use synod_analysis::Error;
use synod_infer::{Finding, Findings, Inference, Model, NormalScale};
use synod_learn::{DEFAULT_SEED, LearnError, choice};
use synod_words::{Setting, listed};

use crate::evidence::range_note;

const DRAWS: std::ops::RangeInclusive<usize> = 100..=100_000_000;

choice! {
    /// What a query returns.
    QueryKind {
        #[default] Marginals = "marginals": "The distribution of each variable",
        Joint = "joint": "The probability of each combination of states",
        Map = "map": "The most probable combination of states",
    }
}

/// A question to a model.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct QueryOptions {
    /// The variables asked about. An empty list means all that are neither given nor set.
    pub variables: Vec<String>,
    /// The evidence, as `(variable, state)`. A numeric variable takes a number or one of its bins.
    pub given: Vec<(String, String)>,
    /// The variables that are set from outside, as `(variable, value)`. Any evidence is observed afterwards.
    #[serde(rename = "do")]
    pub interventions: Vec<(String, String)>,
    /// Soft evidence.
    pub likelihoods: Vec<Likelihood>,
    /// What to return.
    pub kind: QueryKind,
    /// Answers from the discrete view, with each number in its bin.
    pub binned: bool,
    /// Samples with so many draws. By default the answer is exact where it can be, and otherwise has up to
    /// 100,000.
    pub draws: Option<usize>,
    /// The seed of any draws.
    pub seed: u64,
}

impl Default for QueryOptions {
    fn default() -> Self {
        Self {
            variables: Vec::new(),
            given: Vec::new(),
            interventions: Vec::new(),
            likelihoods: Vec::new(),
            kind: QueryKind::default(),
            binned: false,
            draws: None,
            seed: DEFAULT_SEED,
        }
    }
}

/// An observation that makes some states of a variable likelier than others, such as an imperfect test.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Likelihood {
    /// The variable.
    pub variable: String,
    /// For each state or bin, how likely the observation is under it. Only the ratios count.
    pub weights: Vec<(String, f64)>,
}

// A weight that is NaN is refused by every query.
impl Eq for Likelihood {}

impl Likelihood {
    /// Soft evidence on `variable`.
    pub fn new(variable: impl Into<String>, weights: Vec<(String, f64)>) -> Self {
        Self { variable: variable.into(), weights }
    }

    fn finding(&self, model: &Model, notes: &mut Vec<String>) -> Result<(usize, Finding), Error> {
        let name = &self.variable;
        let node = model.position(name)?;
        let variable = &model.variables()[node];
        let mut by_state = vec![None; variable.state_count()];
        for (state, weight) in &self.weights {
            if !(weight.is_finite() && *weight >= 0.0) {
                return Err(Error::request(format!(
                    "the weight of `{state}` in the likelihood of `{name}` is {weight}; give a number \
                     that is 0 or more"
                )));
            }
            if by_state[usize::from(variable.code(state)?)].replace(*weight).is_some() {
                let message =
                    format!("`{state}` has two weights in the likelihood of `{name}`; keep one");
                return Err(Error::request(message));
            }
        }
        if !by_state.iter().flatten().any(|&weight| weight > 0.0) {
            return Err(Error::request(format!(
                "all weights in the likelihood of `{name}` are zero, which no observation can make \
                 them; give a positive one"
            )));
        }
        let states = variable.states().iter().zip(&by_state);
        let unlisted: Vec<_> =
            states.filter(|(_, weight)| weight.is_none()).map(|(state, _)| state).collect();
        if !unlisted.is_empty() {
            notes.push(format!(
                "the likelihood of `{name}` gives no weight to {}, which rules that out",
                listed(unlisted)
            ));
        }
        Ok((
            node,
            Finding::Likelihood(by_state.into_iter().map(Option::unwrap_or_default).collect()),
        ))
    }
}

impl QueryOptions {
    pub(super) fn inference(&self) -> Result<Inference, Error> {
        if let Some(draws) = self.draws.filter(|draws| !DRAWS.contains(draws)) {
            let wanted = format!("a number from {} to {}", DRAWS.start(), DRAWS.end());
            return Err(LearnError::out_of_range(Setting::Draws, draws, wanted).into());
        }
        let mut inference = Inference::new(self.seed);
        inference.binned = self.binned;
        inference.draws = self.draws;
        Ok(inference)
    }

    /// The given values, and then the likelihoods.
    pub(super) fn evidence(
        &self,
        model: &Model,
        notes: &mut Vec<String>,
    ) -> Result<Findings, Error> {
        let mut evidence = Vec::new();
        for (name, value) in &self.given {
            evidence.push(self.finding(model, name, value, notes)?);
        }
        for likelihood in &self.likelihoods {
            evidence.push(likelihood.finding(model, notes)?);
        }
        Ok(evidence)
    }

    /// The values that are set, none of which may also be among the `evidence`.
    pub(super) fn settings(
        &self,
        model: &Model,
        evidence: &[(usize, Finding)],
        notes: &mut Vec<String>,
    ) -> Result<Findings, Error> {
        let mut settings = Findings::new();
        for (name, value) in &self.interventions {
            let (node, finding) = self.finding(model, name, value, notes)?;
            if settings.iter().any(|&(other, _)| other == node) {
                return Err(Error::request(format!("`{name}` is set twice; keep one value")));
            }
            if evidence.iter().any(|&(other, _)| other == node) {
                return Err(Error::request(format!(
                    "`{name}` is both set and observed; keep one of the two"
                )));
            }
            if matches!(finding, Finding::State(_)) && self.scale(model, node).is_some() {
                return Err(Error::request(format!(
                    "the effect of setting `{name}` depends on where in the bin `{value}` it is put; give \
                     a number, or add {}",
                    Setting::Binned
                )));
            }
            settings.push((node, finding));
        }
        Ok(settings)
    }

    fn finding(
        &self,
        model: &Model,
        name: &str,
        value: &str,
        notes: &mut Vec<String>,
    ) -> Result<(usize, Finding), Error> {
        let node = model.position(name)?;
        let state = model.variables()[node].code(value)?;
        let Some((scale, number)) = self.scale(model, node).zip(value.parse().ok()) else {
            return Ok((node, Finding::State(state)));
        };
        notes.extend(range_note(name, scale, &[number]));
        Ok((node, Finding::Number(number)))
    }

    /// The scale of `node`, if this question takes it as a number.
    fn scale<'a>(&self, model: &'a Model, node: usize) -> Option<&'a NormalScale> {
        model.mixed().filter(|_| !self.binned).and_then(|network| network.scale(node))
    }
}
