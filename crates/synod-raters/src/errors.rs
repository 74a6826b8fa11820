//! Each rater's confusion matrix (Dawid and Skene 1979), drawn towards their school's and the panel's.

use std::collections::BTreeMap;

use crate::answers::Answers;
use crate::shares::{Rows, add, normalise};

/// A row of a rater's matrix is drawn by so many answers towards their own accuracy and their school's errors.
const ROW_PRIOR: f64 = 3.0;
/// Their accuracy is drawn by so many towards their school's, and a school's errors towards the panel's.
const LEVEL_PRIOR: f64 = 5.0;
/// A rater's record counts for at most so many answers in a row. People drift and items differ, so nobody's
/// errors are as certain as a long record makes them look.
pub(crate) const LONGEST_RECORD: f64 = 15.0;
/// On an ordered scale, each step further makes a miss so much less likely beforehand.
const FALL_PER_STEP: f64 = 0.3;

/// The pairs of a rater and a state that occur, so that memory follows the answers.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub(crate) numbers: BTreeMap<(usize, usize), usize>,
    of_answer: Vec<usize>,
}

impl Cells {
    pub(crate) fn new(answers: &Answers) -> Self {
        let mut numbers = BTreeMap::new();
        let mut of_answer = Vec::new();
        for answer in &answers.all {
            let next = numbers.len();
            of_answer.push(*numbers.entry((answer.rater, answer.state)).or_insert(next));
        }
        Self { numbers, of_answer }
    }
}

/// The expected counts of each rater's answers, by the opinion that they should have reported.
pub(crate) struct Errors<'a> {
    answers: &'a Answers,
    cells: &'a Cells,
    opinions: &'a Rows,
    by_cell: Rows,
    by_rater: Rows,
    /// Each rater's right answers, and all their answers.
    records: Vec<[f64; 2]>,
    /// For each school its accuracy, and where its errors go from each state.
    of_school: Vec<(f64, Rows)>,
}

impl<'a> Errors<'a> {
    pub(crate) fn new(answers: &'a Answers, cells: &'a Cells, opinions: &'a Rows) -> Self {
        let states = answers.states();
        let mut by_cell = Rows::filled(cells.numbers.len(), states, 0.0);
        for (answer, &cell) in answers.all.iter().zip(&cells.of_answer) {
            add(&mut by_cell[cell], answer.weight, &opinions[answer.opinion]);
        }
        let mut by_rater = Rows::filled(answers.schools.len(), states, 0.0);
        let mut records = vec![[0.0; 2]; answers.schools.len()];
        let mut by_school = vec![Rows::filled(states, states, 0.0); answers.school_count()];
        for (&(rater, state), &cell) in &cells.numbers {
            add(&mut by_rater[rater], 1.0, &by_cell[cell]);
            add(&mut records[rater], 1.0, &[by_cell[cell][state], by_cell[cell].iter().sum()]);
            let school = &mut by_school[answers.schools[rater].expect("they answered")];
            for (opinion, count) in by_cell[cell].iter().enumerate() {
                school[opinion][state] += count;
            }
        }
        let of_school = school_errors(by_school, answers.is_ordered);
        Self { answers, cells, opinions, by_cell, by_rater, records, of_school }
    }

    /// Sets `likelihood` to the probability of the answer with this `number` under each opinion. That answer is
    /// left out of its rater's record, as it would otherwise confirm itself.
    #[inline]
    pub(crate) fn of_answer(&self, number: usize, longest_record: f64, likelihood: &mut [f64]) {
        let answer = &self.answers.all[number];
        let own = &self.opinions[answer.opinion];
        let counts = &self.by_cell[self.cells.of_answer[number]];
        let accuracy =
            self.accuracy(answer.rater, [answer.weight * own[answer.state], answer.weight]);
        for (opinion, probability) in likelihood.iter_mut().enumerate() {
            let left_out = answer.weight * own[opinion];
            let total = (self.by_rater[answer.rater][opinion] - left_out).max(0.0);
            let trust = longest_record / (longest_record + total);
            let expected = self.expected(answer.rater, accuracy, opinion, answer.state);
            *probability = (trust * (counts[opinion] - left_out).max(0.0) + ROW_PRIOR * expected)
                / (trust * total + ROW_PRIOR);
        }
    }

    /// The probability that `rater` gives the answer `state` to a new item, under this `opinion`.
    pub(crate) fn of_new_answer(&self, rater: usize, opinion: usize, state: usize) -> f64 {
        let count = self
            .cells
            .numbers
            .get(&(rater, state))
            .map_or(0.0, |&cell| self.by_cell[cell][opinion]);
        let expected = self.expected(rater, self.accuracy(rater, [0.0; 2]), opinion, state);
        (count + ROW_PRIOR * expected) / (self.by_rater[rater][opinion] + ROW_PRIOR)
    }

    #[inline]
    fn school_of(&self, rater: usize) -> &(f64, Rows) {
        &self.of_school[self.answers.schools[rater].unwrap_or(0)]
    }

    #[inline]
    fn accuracy(&self, rater: usize, left_out: [f64; 2]) -> f64 {
        let [right, all] = self.records[rater];
        (right - left_out[0] + LEVEL_PRIOR * self.school_of(rater).0)
            / (all - left_out[1] + LEVEL_PRIOR)
    }

    #[inline]
    fn expected(&self, rater: usize, accuracy: f64, opinion: usize, state: usize) -> f64 {
        if opinion == state {
            accuracy
        } else {
            (1.0 - accuracy) * self.school_of(rater).1[opinion][state]
        }
    }
}

/// From each school's counts of answers by opinion: its accuracy, and where its errors go.
fn school_errors(by_school: Vec<Rows>, is_ordered: bool) -> Vec<(f64, Rows)> {
    let states = by_school[0][0].len();
    let mut of_panel = Rows::filled(states, states, 0.0);
    for opinion in 0..states {
        for state in (0..states).filter(|&state| state != opinion) {
            let steps = if is_ordered { opinion.abs_diff(state) - 1 } else { 0 };
            let counted: f64 = by_school.iter().map(|counts| counts[opinion][state]).sum();
            let of_a_near_miss = if is_ordered { 2.0 } else { 0.5 };
            of_panel[opinion][state] =
                counted + of_a_near_miss * FALL_PER_STEP.powi(steps.min(10) as i32);
        }
    }
    let of_panel = of_panel.normalised();
    let mut schools = Vec::new();
    for mut counts in by_school {
        let right: f64 = (0..states).map(|state| counts[state][state]).sum();
        let all: f64 = counts.iter().flatten().sum();
        for opinion in 0..states {
            counts[opinion][opinion] = 0.0;
            add(&mut counts[opinion], LEVEL_PRIOR, &of_panel[opinion]);
            normalise(&mut counts[opinion]);
        }
        // Three right answers in four more keep a tiny panel from looking perfect or worthless.
        schools.push(((right + 3.0) / (all + 4.0), counts));
    }
    schools
}
