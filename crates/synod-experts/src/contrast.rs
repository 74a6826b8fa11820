//! What sets each school apart from the rest of the panel.

use rayon::prelude::*;
use synod_data::{Counter, Index};
use synod_infer::{Model, QueryError};

use crate::definitions::{Marginals, is_implied};
use crate::{Ratings, School, SkipLogic};

const MOST_LISTED: usize = 5;
/// A smaller difference in probability is not worth a sentence.
const NOTICEABLE: f64 = 0.05;

/// In standard errors; many differences are looked at.
const BEYOND_CHANCE: f64 = 3.5;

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
    strength: f64,
}

/// Each school's probability of some evidence and its marginals given that; or 1 and its counts.
type Views = Vec<(f64, Marginals)>;

/// For each school of a multinet, its strongest contrasts, at most one for each variable.
///
/// With `ratings`, the numbers are their own frequencies, and a difference must be beyond chance.
pub fn contrasts(
    model: &Model,
    skip_logic: &SkipLogic,
    ratings: Option<(&Ratings, &[School])>,
) -> Result<Vec<Vec<Contrast>>, QueryError> {
    let (variables, schools) = (skip_logic.variables(), model.networks().len());
    if schools == 1 {
        return Ok(vec![Vec::new()]);
    }
    let all: Vec<_> = (0..variables.len()).collect();
    let index = |ratings: &Ratings, school: &School| {
        Index::of_rows(ratings.table(), &ratings.rows_of_all(&school.members))
    };
    let indexes: Vec<_> = ratings
        .iter()
        .flat_map(|(ratings, schools)| schools.iter().map(|school| index(ratings, school)))
        .collect();
    let sizes = if indexes.is_empty() {
        model.weights().to_vec()
    } else {
        indexes.iter().map(|index| index.row_count() as f64).collect()
    };
    let views = |given: Option<(usize, u8)>| -> Result<Views, QueryError> {
        if !indexes.is_empty() {
            return Ok(indexes.iter().map(|index| (1.0, counts_given(index, given))).collect());
        }
        let view = |school: usize| match model
            .marginals(&all, &[&[(all.len(), school as u8)], given.as_slice()].concat())
        {
            Err(QueryError::ImpossibleEvidence(_)) => Ok((
                0.0,
                variables.iter().map(|variable| vec![0.0; variable.state_count()]).collect(),
            )),
            answer => answer.map(|answer| (libm::exp(answer.ln_evidence), answer.value)),
        };
        (0..schools).map(view).collect()
    };
    let answers: Vec<_> = all
        .iter()
        .flat_map(|&variable| {
            (0..variables[variable].state_count()).map(move |state| (variable, state as u8))
        })
        .filter(|&(variable, state)| skip_logic.is_answer(variable, state))
        .collect();
    // For the school and for the others: the probability of the answer, how often its question comes up, and
    // in how many rows.
    let compare = |views: &Views, school: usize, (variable, state): (usize, u8)| {
        [true, false].map(|is_own| {
            let group = || (0..schools).filter(move |&other| (other == school) == is_own);
            let mass = |state: u8| {
                group()
                    .map(|other| views[other].0 * views[other].1[variable][usize::from(state)])
                    .sum::<f64>()
            };
            let asked: f64 = (0..variables[variable].state_count())
                .map(|state| state as u8)
                .filter(|&state| skip_logic.is_answer(variable, state))
                .map(mass)
                .sum();
            (
                mass(state) / asked.max(f64::MIN_POSITIVE),
                asked / group().map(|other| sizes[other]).sum::<f64>(),
                asked,
            )
        })
    };
    let overall = views(None)?;
    let find = |given: Option<(usize, u8)>| -> Result<Vec<(usize, Contrast)>, QueryError> {
        let (views, mut found) = (views(given)?, Vec::new());
        for (school, &answer) in
            (0..schools).flat_map(|school| answers.iter().map(move |answer| (school, answer)))
        {
            let ([own, others], [plain, plain_others]) =
                (compare(&views, school, answer), compare(&overall, school, answer));
            let known = given.map_or(0.0, |_| (plain.0 - plain_others.0).abs());
            let strength = (own.0 - others.0 - known) * own.1.min(others.1).sqrt();
            let shared = (own.0 * own.2 + others.0 * others.2) / (own.2 + others.2);
            let is_sure = indexes.is_empty()
                || own.0 - others.0 - known
                    > BEYOND_CHANCE
                        * (shared * (1.0 - shared) * (1.0 / own.2 + 1.0 / others.2)).sqrt();
            if strength > NOTICEABLE
                && is_sure
                && given.is_none_or(|(other, _)| {
                    other != answer.0 && !is_implied(skip_logic, other, answer.0)
                })
            {
                found.push((
                    school,
                    Contrast { answer, given, own: own.0, others: others.0, strength },
                ));
            }
        }
        Ok(found)
    };
    let conditions: Vec<_> = [None].into_iter().chain(answers.iter().copied().map(Some)).collect();
    let mut found = conditions.into_par_iter().map(find).collect::<Result<Vec<_>, _>>()?.concat();
    found.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));
    let mut listed = vec![Vec::<Contrast>::new(); schools];
    for (school, contrast) in found {
        let repeats = |other: &Contrast| {
            other.answer.0 == contrast.answer.0
                || other
                    .given
                    .zip(contrast.given)
                    .is_some_and(|(a, b)| (a.0, b.0) == (contrast.answer.0, other.answer.0))
        };
        if listed[school].len() < MOST_LISTED && !listed[school].iter().any(repeats) {
            listed[school].push(contrast);
        }
    }
    Ok(listed)
}

fn counts_given(index: &Index, given: Option<(usize, u8)>) -> Marginals {
    let (mut counter, condition) = (Counter::new(index), given.map(|(variable, _)| variable));
    let counts = |node: usize| {
        let table = counter
            .contingency_table(&[condition.as_slice(), &[node]].concat())
            .expect("two variables fit a table");
        table
            .into_iter()
            .skip(given.map_or(0, |(_, state)| usize::from(state) * index.state_count(node)))
            .take(index.state_count(node))
            .map(f64::from)
            .collect()
    };
    (0..index.variable_count()).map(counts).collect()
}
