//! What sets each school apart from the rest of the panel.

use std::ops::Range;

use rayon::prelude::*;
use synod_data::{Counter, Index, Variable};
use synod_infer::{Model, QueryError};

use crate::marginals::{Marginals, conditional_counts, marginals_if_possible, zero_marginals};
use crate::{Ratings, School, SkipLogic};

/// The most contrasts listed for one school.
const MOST_LISTED: usize = 5;
/// A weaker contrast is not worth reporting.
const LEAST_STRENGTH: f64 = 0.05;
/// The z-score that a difference in the ratings needs. It is high because many are tested.
const SIGNIFICANT_Z: f64 = 3.5;

/// A variable and one of its states.
type Answer = (usize, u8);

/// An answer that a school gives more often than the other experts, where the question applies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contrast {
    /// The variable and its state.
    pub answer: (usize, u8),
    /// Another answer, given which the difference is much larger than without.
    pub given: Option<(usize, u8)>,
    /// The probability in the school.
    pub own: f64,
    /// The probability among the others.
    pub others: f64,
    /// The probability in the school with "not applicable" as a state, as its network has it. `None` if the
    /// question always applies, for the others too.
    pub own_of_all: Option<f64>,
    /// The difference that `given` adds, discounted where the question is seldom asked.
    strength: f64,
}

/// For each school of a multinet, its strongest contrasts, at most one for each variable.
///
/// With `ratings`, the numbers are observed frequencies, and a difference must be significant.
pub fn contrasts(
    model: &Model,
    skip_logic: &SkipLogic,
    ratings: Option<(&Ratings, &[School])>,
) -> Result<Vec<Vec<Contrast>>, QueryError> {
    let school_count = model.networks().len();
    if school_count == 1 {
        return Ok(vec![Vec::new()]);
    }
    let panel = Panel::new(model, skip_logic, ratings);
    let unconditional = panel.masses(None)?;
    let mut conditions = vec![None];
    conditions.extend(panel.answers.iter().copied().map(Some));
    let by_condition: Vec<_> = conditions
        .into_par_iter()
        .map(|given| panel.contrasts_given(given, &unconditional))
        .collect::<Result<_, _>>()?;
    Ok(strongest_by_school(by_condition.concat(), school_count))
}

/// Takes contrasts with their schools, and keeps the strongest that do not repeat each other.
fn strongest_by_school(
    mut found: Vec<(usize, Contrast)>,
    school_count: usize,
) -> Vec<Vec<Contrast>> {
    found.sort_by(|(_, a), (_, b)| b.strength.total_cmp(&a.strength));
    let mut by_school = vec![Vec::<Contrast>::new(); school_count];
    for (school, contrast) in found {
        let listed = &mut by_school[school];
        if listed.len() < MOST_LISTED && !listed.iter().any(|earlier| contrast.repeats(earlier)) {
            listed.push(contrast);
        }
    }
    by_school
}

impl Contrast {
    /// Whether both are about the same variable, or about the same two in opposite directions.
    fn repeats(&self, other: &Self) -> bool {
        let variable = |(variable, _): Answer| variable;
        let is_reversed = self.given.map(variable) == Some(variable(other.answer))
            && other.given.map(variable) == Some(variable(self.answer));
        variable(self.answer) == variable(other.answer) || is_reversed
    }
}

/// The schools, as their ratings show them or else as the model does.
struct Panel<'a> {
    model: &'a Model,
    skip_logic: &'a SkipLogic,
    /// The ratings of each school; empty if the model is used.
    indexes: Vec<Index>,
    /// Each school's number of ratings, or its weight in the model.
    sizes: Vec<f64>,
    /// Every answer to every question.
    answers: Vec<Answer>,
}

/// How often one school gives each answer together with a condition: `scale` times `marginals`.
struct Masses {
    /// The probability of the school and the condition, or 1 for ratings.
    scale: f64,
    /// The posterior given both, or the counts in the ratings.
    marginals: Marginals,
}

/// How a group of schools answers one question.
struct Response {
    /// The probability of one answer, where the question is answered.
    probability: f64,
    /// The number of ratings in which the question is answered, or the probability of that.
    answered: f64,
    /// The same as a share of the group's size.
    answered_share: f64,
    /// The number of ratings in which the question does not apply, or the probability of that.
    skipped: f64,
}

/// One school's response, and that of all the others together.
struct Comparison {
    school: Response,
    others: Response,
}

impl Comparison {
    fn difference(&self) -> f64 {
        self.school.probability - self.others.probability
    }

    fn own_of_all(&self) -> Option<f64> {
        let Response { probability, answered, skipped, .. } = self.school;
        let is_ever_skipped = skipped + self.others.skipped > 0.0;
        is_ever_skipped.then(|| probability * answered / (answered + skipped))
    }

    /// That of the pooled two-proportion z-test. It has a meaning only for ratings.
    fn standard_error(&self) -> f64 {
        let Self { school, others } = self;
        let pooled = (school.probability * school.answered + others.probability * others.answered)
            / (school.answered + others.answered);
        (pooled * (1.0 - pooled) * (1.0 / school.answered + 1.0 / others.answered)).sqrt()
    }
}

impl<'a> Panel<'a> {
    fn new(
        model: &'a Model,
        skip_logic: &'a SkipLogic,
        ratings: Option<(&Ratings, &[School])>,
    ) -> Self {
        let mut indexes = Vec::new();
        if let Some((ratings, schools)) = ratings {
            for school in schools {
                indexes
                    .push(Index::of_rows(ratings.table(), &ratings.rows_of_all(&school.members)));
            }
        }
        let sizes = if indexes.is_empty() {
            model.weights().to_vec()
        } else {
            indexes.iter().map(|index| index.row_count() as f64).collect()
        };
        let mut answers = Vec::new();
        for variable in 0..skip_logic.variables().len() {
            answers.extend(skip_logic.answers(variable).map(|state| (variable, state)));
        }
        Self { model, skip_logic, indexes, sizes, answers }
    }

    fn has_ratings(&self) -> bool {
        !self.indexes.is_empty()
    }

    fn schools(&self) -> Range<usize> {
        0..self.model.networks().len()
    }

    /// The masses of each school under the condition `given`.
    fn masses(&self, given: Option<Answer>) -> Result<Vec<Masses>, QueryError> {
        if self.has_ratings() {
            Ok(self.indexes.iter().map(|index| counted_masses(index, given)).collect())
        } else {
            self.schools().map(|school| self.inferred_masses(school, given)).collect()
        }
    }

    fn inferred_masses(&self, school: usize, given: Option<Answer>) -> Result<Masses, QueryError> {
        let variables = self.skip_logic.variables();
        let attributes = Vec::from_iter(0..variables.len());
        let selector = variables.len();
        let evidence = [&[(selector, school as u8)], given.as_slice()].concat();
        Ok(match marginals_if_possible(self.model, &attributes, &evidence)? {
            Some(posterior) => {
                Masses { scale: libm::exp(posterior.ln_evidence), marginals: posterior.value }
            }
            None => {
                let marginals = zero_marginals(variables.iter().map(Variable::state_count));
                Masses { scale: 0.0, marginals }
            }
        })
    }

    /// Every contrast under the condition `given`, each with its school.
    fn contrasts_given(
        &self,
        given: Option<Answer>,
        unconditional: &[Masses],
    ) -> Result<Vec<(usize, Contrast)>, QueryError> {
        let masses = self.masses(given)?;
        let mut found = Vec::new();
        for school in self.schools() {
            for &answer in &self.answers {
                let comparison = self.compare(&masses, school, answer);
                // A condition is credited only with what it adds to the unconditional difference.
                let baseline = match given {
                    Some(_) => self.compare(unconditional, school, answer).difference().abs(),
                    None => 0.0,
                };
                let excess = comparison.difference() - baseline;
                let answered_share =
                    comparison.school.answered_share.min(comparison.others.answered_share);
                let strength = excess * answered_share.sqrt();
                let is_significant =
                    !self.has_ratings() || excess > SIGNIFICANT_Z * comparison.standard_error();
                if strength > LEAST_STRENGTH && is_significant && !self.is_settled_by(answer, given)
                {
                    let contrast = Contrast {
                        answer,
                        given,
                        own: comparison.school.probability,
                        others: comparison.others.probability,
                        own_of_all: comparison.own_of_all(),
                        strength,
                    };
                    found.push((school, contrast));
                }
            }
        }
        Ok(found)
    }

    /// Whether the condition fixes the variable of an answer, itself or through the skip logic.
    fn is_settled_by(&self, (variable, _): Answer, given: Option<Answer>) -> bool {
        given.is_some_and(|(condition, _)| {
            condition == variable || self.skip_logic.is_fixed_when_asked(variable, condition)
        })
    }

    fn compare(&self, masses: &[Masses], school: usize, answer: Answer) -> Comparison {
        let others = self.schools().filter(|&other| other != school);
        Comparison {
            school: self.response(masses, std::iter::once(school), answer),
            others: self.response(masses, others, answer),
        }
    }

    fn response(
        &self,
        masses: &[Masses],
        group: impl Iterator<Item = usize> + Clone,
        (variable, state): Answer,
    ) -> Response {
        let mass_of = |state: u8| -> f64 {
            let schools = group.clone().map(|school| &masses[school]);
            schools
                .map(|school| school.scale * school.marginals[variable][usize::from(state)])
                .sum()
        };
        let answered: f64 = self.skip_logic.answers(variable).map(mass_of).sum();
        let size: f64 = group.clone().map(|school| self.sizes[school]).sum();
        Response {
            probability: mass_of(state) / answered.max(f64::MIN_POSITIVE),
            answered,
            answered_share: answered / size,
            skipped: self
                .skip_logic
                .rule(variable)
                .map_or(0.0, |rule| mass_of(rule.not_applicable)),
        }
    }
}

/// The count of each state of each variable, in the rows of `index` that have the answer `given`.
fn counted_masses(index: &Index, given: Option<Answer>) -> Masses {
    let mut counter = Counter::new(index);
    let condition = given.map(|(variable, _)| variable);
    let row = given.map_or(0, |(_, state)| usize::from(state));
    let mut marginals = Vec::new();
    for node in 0..index.variable_count() {
        let states = index.state_count(node);
        let table = conditional_counts(&mut counter, condition, node);
        marginals.push(table[row * states..][..states].iter().copied().map(f64::from).collect());
    }
    Masses { scale: 1.0, marginals }
}
