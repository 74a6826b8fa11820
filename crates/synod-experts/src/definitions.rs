//! What the panel means by each state of a target, such as each type of neuron.

use synod_infer::{Model, QueryError};

use crate::SkipLogic;

/// A state belongs to a definition when the whole panel gives it at least this probability.
const AGREED: f64 = 2.0 / 3.0;

/// The distribution of every variable of the model, in its order.
pub(crate) type Marginals = Vec<Vec<f64>>;

/// What goes with one state of the target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The state of the target.
    pub state: u8,
    /// Its probability in the whole panel.
    pub probability: f64,
    /// Every variable given that state, in the whole panel.
    pub overall: Marginals,
    /// The same within each school; `None` where the school rules the state out.
    pub by_school: Vec<Option<Marginals>>,
    /// The agreed definition, surest first.
    pub traits: Vec<Trait>,
}

/// One part of an agreed definition: a state with a probability of at least two thirds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trait {
    /// The variable.
    pub variable: usize,
    /// Its state.
    pub state: u8,
    /// The probability in the whole panel.
    pub probability: f64,
    /// In how many schools this is the most probable state.
    pub schools: usize,
}

/// The profile of each state of `target` that is an answer and that the multinet finds possible.
///
/// What the skip logic alone implies is left out of the definitions.
pub fn profiles(
    model: &Model,
    target: usize,
    skip_logic: &SkipLogic,
) -> Result<Vec<Profile>, QueryError> {
    let all: Vec<_> = (0..model.variables().len()).collect();
    let given = |evidence: &[(usize, u8)]| match model.marginals(&all, evidence) {
        Err(QueryError::ImpossibleEvidence(_)) => Ok(None),
        outcome => outcome.map(Some),
    };
    let mut profiles = Vec::new();
    for state in (0..model.variables()[target].state_count()).map(|state| state as u8) {
        let Some(answer) =
            given(&[(target, state)])?.filter(|_| skip_logic.is_answer(target, state))
        else {
            continue;
        };
        let within = |school: usize| {
            let evidence: Vec<_> = model
                .selector()
                .map(|selector| (selector, school as u8))
                .into_iter()
                .chain([(target, state)])
                .collect();
            Ok(given(&evidence)?.map(|answer| answer.value))
        };
        let by_school =
            (0..model.networks().len()).map(within).collect::<Result<Vec<_>, QueryError>>()?;
        let traits = agreed_traits(&answer.value, &by_school, target, skip_logic);
        profiles.push(Profile {
            state,
            probability: libm::exp(answer.ln_evidence),
            overall: answer.value,
            by_school,
            traits,
        });
    }
    Ok(profiles)
}

/// Whether `variable` must have one particular state for `target` to be asked at all.
pub(crate) fn is_implied(skip_logic: &SkipLogic, target: usize, variable: usize) -> bool {
    let mut gates = skip_logic.rule(target).into_iter().flat_map(|rule| &rule.gates);
    gates.any(|(gate, opening)| {
        (*gate == variable && opening.len() == 1) || is_implied(skip_logic, *gate, variable)
    })
}

fn agreed_traits(
    overall: &Marginals,
    by_school: &[Option<Marginals>],
    target: usize,
    skip_logic: &SkipLogic,
) -> Vec<Trait> {
    let telling = |&variable: &usize| {
        variable != target
            && overall[variable].len() > 1
            && !is_implied(skip_logic, target, variable)
    };
    let mut traits = Vec::new();
    for variable in (0..skip_logic.variables().len()).filter(telling) {
        let Some(state) = overall[variable].iter().position(|&p| p >= AGREED) else { continue };
        let leads = |marginals: &&Marginals| {
            marginals[variable].iter().all(|&p| p <= marginals[variable][state])
        };
        if skip_logic.is_answer(variable, state as u8) {
            let schools = by_school.iter().flatten().filter(leads).count();
            traits.push(Trait {
                variable,
                state: state as u8,
                probability: overall[variable][state],
                schools,
            });
        }
    }
    traits.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    traits
}
