//! Whether the schools follow a fact about the experts, such as their country.

use rand::seq::SliceRandom;
use synod_data::{Column, Values, random_stream};

use crate::School;

const SHUFFLES: usize = 9999;

/// How one fact about the experts goes with their schools.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Association {
    /// For each school, how many members the fact is known of.
    pub known: Vec<usize>,
    /// For each school, the count of each state of a categorical fact, or the sum of a numeric one.
    pub totals: Vec<Vec<f64>>,
    /// From 0 to 1: Cramér's V for categories, the correlation ratio η for numbers.
    pub strength: f64,
    /// The share of shuffles of the experts that are at least as strongly associated.
    pub p: f64,
}

/// Tests `fact`, which has one row for each expert, against the schools by permutation.
pub fn association(fact: &Column, schools: &[School], seed: u64) -> Association {
    let values_of = |school: &School| {
        school.members.iter().filter_map(|&member| fact.get(member)).collect::<Vec<_>>()
    };
    let known: Vec<_> = schools.iter().map(|school| values_of(school).len()).collect();
    let mut values: Vec<_> = schools.iter().flat_map(values_of).collect();
    let states = match fact.values() {
        Values::Categorical(variable, _) => Some(variable.state_count()),
        Values::Numeric(_) => None,
    };
    let totals = totals_by_school(&values, &known, states);
    if states.is_none() {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value -= mean);
    }

    let observed = strength(&values, &known, states);
    let mut rng = random_stream(seed, "covariate", 0);
    let as_strong = (0..SHUFFLES).filter(|_| {
        values.shuffle(&mut rng);
        strength(&values, &known, states) >= observed - 1e-9
    });
    let p = (as_strong.count() + 1) as f64 / (SHUFFLES + 1) as f64;
    Association { known, totals, strength: observed.sqrt(), p }
}

fn totals_by_school(values: &[f64], sizes: &[usize], states: Option<usize>) -> Vec<Vec<f64>> {
    let mut values = values.iter();
    let totals = |&size: &usize| {
        let mut totals = vec![0.0; states.unwrap_or(1)];
        for &value in values.by_ref().take(size) {
            if states.is_some() { totals[value as usize] += 1.0 } else { totals[0] += value }
        }
        totals
    };
    sizes.iter().map(totals).collect()
}

/// V², or η² of centred numbers; 0 where the fact or the school never varies.
fn strength(values: &[f64], sizes: &[usize], states: Option<usize>) -> f64 {
    let totals = totals_by_school(values, sizes, states);
    let schools = || totals.iter().zip(sizes).filter(|(_, size)| **size > 0);
    let between = |state: usize| {
        schools().map(|(totals, &size)| totals[state].powi(2) / size as f64).sum::<f64>()
    };
    let (explained, most) = match states {
        None => (between(0), values.iter().map(|value| value * value).sum()),
        Some(states) => {
            let overall = |state: usize| totals.iter().map(|totals| totals[state]).sum::<f64>();
            let seen = || (0..states).filter(|&state| overall(state) > 0.0);
            (
                seen().map(|state| between(state) / overall(state)).sum::<f64>() - 1.0,
                seen().count().min(schools().count()) as f64 - 1.0,
            )
        }
    };
    if most > 0.0 { (explained / most).clamp(0.0, 1.0) } else { 0.0 }
}
