//! The numeric terms that stand for one member of a family.

use std::borrow::Cow;

use synod_data::normal_quantile;

use super::cases::Kind;

/// Past so many states, an ordered variable bends as a number does.
const MOST_FREE_LEVELS: usize = 12;
/// Past so many unordered states, the rarest share a term.
const MOST_INDICATORS: usize = 32;

#[derive(Clone, Copy)]
enum Term {
    /// The normal score, its square or its cube.
    Power(i32),
    /// The indicator of a state.
    Is(usize),
}

/// The terms of one variable. If it has an order, the first is its normal score and the rest let it bend.
pub(super) struct Terms {
    terms: Vec<Term>,
    /// The normal score of each ordered state; empty for a number, whose values are scores.
    state_scores: Vec<f64>,
    pub(super) is_ordered: bool,
}

impl Terms {
    /// `counts` has the rows in each state.
    pub(super) fn new(kind: Kind, counts: &[f64]) -> Self {
        let cubic = || (1..=3).map(Term::Power).collect();
        let (Kind::Ordered(states) | Kind::Unordered(states)) = kind else {
            return Self { terms: cubic(), state_scores: Vec::new(), is_ordered: true };
        };
        let mut seen: Vec<_> = (0..states).filter(|&state| counts[state] > 0.0).collect();
        seen.sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
        let indicators = |count: usize| seen[..count].iter().copied().map(Term::Is);

        if kind == Kind::Unordered(states) {
            let terms = indicators(seen.len().saturating_sub(1).min(MOST_INDICATORS)).collect();
            return Self { terms, state_scores: Vec::new(), is_ordered: false };
        }
        let terms = if seen.len() > MOST_FREE_LEVELS {
            cubic()
        } else {
            [Term::Power(1)].into_iter().chain(indicators(seen.len().saturating_sub(2))).collect()
        };
        Self { terms, state_scores: middle_scores(counts), is_ordered: true }
    }

    pub(super) fn count(&self) -> usize {
        self.terms.len()
    }

    /// How many of the first terms describe the variable without bends.
    pub(super) fn main_count(&self) -> usize {
        if self.is_ordered { 1 } else { self.count() }
    }

    /// Term number `term` for cases with these `values`.
    pub(super) fn column<'v>(&self, term: usize, values: &'v [f64]) -> Cow<'v, [f64]> {
        match self.terms[term] {
            Term::Is(state) => {
                values.iter().map(|&value| f64::from(value == state as f64)).collect()
            }
            Term::Power(power) if self.state_scores.is_empty() => match power {
                1 => values.into(),
                2 => values.iter().map(|score| score * score).collect(),
                _ => values.iter().map(|score| score * score * score).collect(),
            },
            Term::Power(_) => {
                let states = 0..self.state_scores.len();
                let by_state: Vec<_> = states.map(|state| self.at(term, state as f64)).collect();
                values.iter().map(|&value| by_state[value as u8 as usize]).collect()
            }
        }
    }

    /// Term number `term` for a case with this `value`.
    pub(super) fn at(&self, term: usize, value: f64) -> f64 {
        match self.terms[term] {
            Term::Is(state) => f64::from(value as usize == state),
            Term::Power(power) => {
                let is_number = self.state_scores.is_empty();
                let score = if is_number { value } else { self.state_scores[value as usize] };
                (1..power).fold(score, |product, _| product * score)
            }
        }
    }
}

/// The normal score of the middle rank of each state, or 0 for one without rows.
fn middle_scores(counts: &[f64]) -> Vec<f64> {
    let rows: f64 = counts.iter().sum();
    let mut below = 0.0;
    let mut scores = Vec::new();
    for &count in counts {
        scores.push(if count > 0.0 { normal_quantile((below + 0.5 * count) / rows) } else { 0.0 });
        below += count;
    }
    scores
}
