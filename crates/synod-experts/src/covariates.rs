//! Whether the schools are associated with a covariate of the experts, such as their country.

use rand::seq::SliceRandom;
use synod_data::{Column, Values, random_stream};

use crate::School;

const PERMUTATIONS: usize = 9999;

/// The association of one covariate of the experts with their schools.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Association {
    /// For each school, the number of members whose value is known.
    pub known: Vec<usize>,
    /// For each school, the count of each state of a categorical covariate, or the sum of a numeric
    /// one.
    pub totals: Vec<Vec<f64>>,
    /// From 0 to 1: Cramér's V for categories, the correlation ratio η for numbers.
    pub strength: f64,
    /// The p-value: the share of permutations that are at least as strongly associated.
    pub p: f64,
}

/// Tests the covariate `fact`, which has one row for each expert, against the schools by
/// permutation.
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
        for value in &mut values {
            *value -= mean;
        }
    }

    let observed = squared_strength(&values, &known, states);
    let mut rng = random_stream(seed, "covariate", 0);
    let mut as_strong = 0_usize;
    for _ in 0..PERMUTATIONS {
        values.shuffle(&mut rng);
        // A tie must count in spite of rounding.
        if squared_strength(&values, &known, states) >= observed - 1e-9 {
            as_strong += 1;
        }
    }
    let p = (as_strong + 1) as f64 / (PERMUTATIONS + 1) as f64;
    Association { known, totals, strength: observed.sqrt(), p }
}

/// `values` lists the schools one after another, with these `sizes`. `states` is the number of
/// states of a categorical covariate, and `None` for a numeric one.
fn totals_by_school(values: &[f64], sizes: &[usize], states: Option<usize>) -> Vec<Vec<f64>> {
    let mut values = values.iter();
    let mut by_school = Vec::with_capacity(sizes.len());
    for &size in sizes {
        let mut totals = vec![0.0; states.unwrap_or(1)];
        for &value in values.by_ref().take(size) {
            match states {
                Some(_) => totals[value as usize] += 1.0,
                None => totals[0] += value,
            }
        }
        by_school.push(totals);
    }
    by_school
}

/// Cramér's V², or η² of centred numbers; 0 where the covariate or the school never varies.
fn squared_strength(values: &[f64], sizes: &[usize], states: Option<usize>) -> f64 {
    let totals = totals_by_school(values, sizes, states);
    let schools = || totals.iter().zip(sizes).filter(|(_, size)| **size > 0);
    let squares_between_schools = |state: usize| -> f64 {
        schools().map(|(totals, &size)| totals[state].powi(2) / size as f64).sum()
    };
    let share =
        |part: f64, whole: f64| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let Some(states) = states else {
        let total_squares = values.iter().map(|value| value * value).sum();
        return share(squares_between_schools(0), total_squares);
    };
    let state_total = |state: usize| totals.iter().map(|totals| totals[state]).sum::<f64>();
    let seen_states = || (0..states).filter(|&state| state_total(state) > 0.0);
    let terms = seen_states().map(|state| squares_between_schools(state) / state_total(state));
    let phi_squared = terms.sum::<f64>() - 1.0;
    let largest_possible = seen_states().count().min(schools().count()) as f64 - 1.0;
    share(phi_squared, largest_possible)
}
