//! What the panel means by each state of a target, such as each type of neuron.

use synod_infer::{Model, QueryError};

use crate::SkipLogic;
use crate::marginals::{Marginals, marginals_if_possible};

/// A state belongs to a definition when the whole panel gives it at least this probability.
const AGREED_PROBABILITY: f64 = 2.0 / 3.0;

/// The posterior of all variables, given one state of the target.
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
    /// The agreed definition, most probable first.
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
    let mut profiles = Vec::new();
    for state in (0..model.variables()[target].state_count()).map(|state| state as u8) {
        let Some(answer) = marginals_if_possible(model, &all, &[(target, state)])? else {
            continue;
        };
        if !skip_logic.is_answer(target, state) {
            continue;
        }
        let mut by_school = Vec::new();
        for school in 0..model.networks().len() {
            let evidence = match model.selector() {
                Some(selector) => vec![(selector, school as u8), (target, state)],
                None => vec![(target, state)],
            };
            let within_school = marginals_if_possible(model, &all, &evidence)?;
            by_school.push(within_school.map(|answer| answer.value));
        }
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

fn agreed_traits(
    overall: &Marginals,
    by_school: &[Option<Marginals>],
    target: usize,
    skip_logic: &SkipLogic,
) -> Vec<Trait> {
    let is_informative = |&variable: &usize| {
        variable != target
            && overall[variable].len() > 1
            && !skip_logic.is_fixed_when_asked(variable, target)
    };
    let mut traits = Vec::new();
    for variable in (0..skip_logic.variables().len()).filter(is_informative) {
        let marginal = &overall[variable];
        let Some(state) = marginal.iter().position(|&p| p >= AGREED_PROBABILITY) else { continue };
        if !skip_logic.is_answer(variable, state as u8) {
            continue;
        }
        let is_mode_in =
            |school: &&Marginals| school[variable].iter().all(|&p| p <= school[variable][state]);
        let schools = by_school.iter().flatten().filter(is_mode_in).count();
        traits.push(Trait { variable, state: state as u8, probability: marginal[state], schools });
    }
    traits.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    traits
}
