//! Errors on an ordered scale: an answer strays up or down, a step at a time, until it stops or the scale ends.
//!
//! The same four chances hold all along the scale, so a long one needs no more items than a short one.

use crate::answers::{Answer, Answers};
use crate::shrinkage::Shrinkage;

const UP: usize = 0;
const DOWN: usize = 1;
const SECOND_STEP: usize = 2;
const FURTHER_STEP: usize = 3;
/// What is counted beforehand in each school, for each kind of step.
const PRIOR: Steps = Steps { taken: [0.5, 0.5, 0.5, 0.5], possible: [4.0, 4.0, 2.0, 2.0] };

/// For each kind of step, how often it was taken and how often the scale had room for it.
#[derive(Clone, Copy, Default)]
struct Steps {
    taken: [f64; 4],
    possible: [f64; 4],
}

impl Steps {
    /// Counts an answer of `state`, with a weight under each opinion.
    #[inline]
    fn count(&mut self, state: usize, by_opinion: &[f64], factor: f64) {
        for (opinion, weight) in by_opinion.iter().enumerate() {
            let (distance, room) = distance_and_room(opinion, state, by_opinion.len());
            let taken = [
                usize::from(state > opinion),
                usize::from(state < opinion),
                usize::from(distance > 1),
                distance.saturating_sub(2),
            ];
            let possible = [
                usize::from(opinion + 1 < by_opinion.len()),
                usize::from(opinion > 0),
                usize::from(distance > 0 && room > 1),
                (distance + 1).min(room).saturating_sub(2),
            ];
            for kind in 0..4 {
                self.taken[kind] += factor * weight * taken[kind] as f64;
                self.possible[kind] += factor * weight * possible[kind] as f64;
            }
        }
    }
}

/// The steps from `opinion` to `state`, and to the end of the scale in that direction.
#[inline]
fn distance_and_room(opinion: usize, state: usize, states: usize) -> (usize, usize) {
    (opinion.abs_diff(state), if state > opinion { states - 1 - opinion } else { opinion })
}

pub(crate) struct NearMisses<'a> {
    answers: &'a Answers,
    of_rater: Vec<Steps>,
    /// For each school, the chance of each kind of step.
    of_school: Vec<[f64; 4]>,
}

impl<'a> NearMisses<'a> {
    /// `counts` has, for a rater and a state, how often they answer it under each opinion.
    pub(crate) fn new<'b>(
        answers: &'a Answers,
        counts: impl Iterator<Item = ((usize, usize), &'b [f64])>,
    ) -> Self {
        let mut of_rater = vec![Steps::default(); answers.schools.len()];
        let mut of_school = vec![PRIOR; answers.school_count()];
        for ((rater, state), by_opinion) in counts {
            of_rater[rater].count(state, by_opinion, 1.0);
            of_school[answers.school_of(rater)].count(state, by_opinion, 1.0);
        }
        // A school strays up as often as down, which keeps its opinions in the middle of its answers.
        let chances = |Steps { taken, possible }: Steps| {
            let first = (taken[UP] + taken[DOWN]) / (possible[UP] + possible[DOWN]);
            let later = |kind: usize| taken[kind] / possible[kind];
            [first, first, later(SECOND_STEP), later(FURTHER_STEP)]
        };
        Self { answers, of_rater, of_school: of_school.into_iter().map(chances).collect() }
    }

    /// The probability of `answer` under each opinion, without what it has taught on an item believed `own`.
    #[inline]
    pub(crate) fn of_answer(
        &self,
        answer: &Answer,
        own: &[f64],
        shrinkage: Shrinkage,
        likelihood: &mut [f64],
    ) {
        let mut steps = self.of_rater[answer.rater];
        steps.count(answer.state, own, -answer.weight);
        fill(likelihood, answer.state, self.chances(answer.rater, steps, shrinkage));
    }

    pub(crate) fn of_new_answer(
        &self,
        rater: usize,
        state: usize,
        shrinkage: Shrinkage,
        likelihood: &mut [f64],
    ) {
        fill(likelihood, state, self.chances(rater, self.of_rater[rater], shrinkage));
    }

    fn chances(&self, rater: usize, steps: Steps, shrinkage: Shrinkage) -> [f64; 4] {
        let usual = self.of_school[self.answers.school_of(rater)];
        let mut chances: [f64; 4] = std::array::from_fn(|kind| {
            (steps.taken[kind] + shrinkage.rater * usual[kind])
                / (steps.possible[kind] + shrinkage.rater)
        });
        // No step is at least as likely as the rarer single step.
        let least_stay = chances[UP].min(chances[DOWN]) * (1.0 - chances[SECOND_STEP]);
        let excess = (chances[UP] + chances[DOWN] + least_stay).max(1.0);
        chances[UP] /= excess;
        chances[DOWN] /= excess;
        chances
    }
}

/// Sets `likelihood` to the probability of the answer `state` under each opinion.
fn fill(likelihood: &mut [f64], state: usize, chances: [f64; 4]) {
    let last = likelihood.len() - 1;
    let (up, down) = (chances[UP], chances[DOWN]);
    likelihood[state] =
        1.0 - if state < last { up } else { 0.0 } - if state > 0 { down } else { 0.0 };
    let mut reaches = 1.0;
    for distance in 1..=state.max(last - state) {
        let goes_on = chances[if distance == 1 { SECOND_STEP } else { FURTHER_STEP }];
        let stops = if state == 0 || state == last { 1.0 } else { 1.0 - goes_on };
        if distance <= state {
            likelihood[state - distance] = up * reaches * stops;
        }
        if state + distance <= last {
            likelihood[state + distance] = down * reaches * stops;
        }
        reaches *= goes_on;
    }
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn the_answers_under_each_opinion_sum_to_one() {
        for states in 3..9 {
            let (mut sums, mut likelihood) = (vec![0.0; states], vec![0.0; states]);
            for state in 0..states {
                fill(&mut likelihood, state, [0.3, 0.1, 0.4, 0.6]);
                crate::shares::add(&mut sums, 1.0, &likelihood);
            }
            assert!(sums.iter().all(|sum| (sum - 1.0).abs() < 1e-12), "{sums:?}");
        }
    }
}
