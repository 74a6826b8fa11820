//! Each rater's confusion matrix (Dawid and Skene 1979), drawn towards a simpler model of their errors.

use std::collections::BTreeMap;

use crate::answers::Answers;
use crate::mix_ups::MixUps;
use crate::near_misses::NearMisses;
use crate::shares::{Rows, add};
use crate::shrinkage::Shrinkage;

/// A rater's record in a row counts for at most so many times what it is drawn towards. People drift and items
/// differ, so nobody's errors are as certain as a long record makes them look.
pub(crate) const LONGEST_RECORD: f64 = 5.0;
pub(crate) const WHOLE_RECORD: f64 = 1e100;

/// The pairs of a rater and a state that occur, so that memory follows the answers.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    numbers: BTreeMap<(usize, usize), usize>,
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

/// What a rater's rows are drawn towards.
enum Habits<'a> {
    Nominal(MixUps<'a>),
    Ordered(NearMisses<'a>),
}

/// The expected counts of each rater's answers, by the opinion that they should have reported.
pub(crate) struct Errors<'a> {
    answers: &'a Answers,
    cells: &'a Cells,
    opinions: &'a Rows,
    by_cell: Rows,
    by_rater: Rows,
    habits: Habits<'a>,
}

impl<'a> Errors<'a> {
    pub(crate) fn new(answers: &'a Answers, cells: &'a Cells, opinions: &'a Rows) -> Self {
        let states = answers.states();
        let mut by_cell = Rows::filled(cells.numbers.len(), states, 0.0);
        for (answer, &cell) in answers.all.iter().zip(&cells.of_answer) {
            add(&mut by_cell[cell], answer.weight, &opinions[answer.opinion]);
        }
        let counts = || cells.numbers.iter().map(|(&key, &cell)| (key, &by_cell[cell]));
        let mut by_rater = Rows::filled(answers.schools.len(), states, 0.0);
        for ((rater, _), by_opinion) in counts() {
            add(&mut by_rater[rater], 1.0, by_opinion);
        }
        let habits = if answers.is_ordered {
            Habits::Ordered(NearMisses::new(answers, counts()))
        } else {
            Habits::Nominal(MixUps::new(answers, counts()))
        };
        Self { answers, cells, opinions, by_cell, by_rater, habits }
    }

    /// Sets `likelihood` to the probability of the answer with this `number` under each opinion. That answer is
    /// left out of its rater's record, as it would otherwise confirm itself.
    #[inline]
    pub(crate) fn of_answer(
        &self,
        number: usize,
        shrinkage: Shrinkage,
        longest_record: f64,
        likelihood: &mut [f64],
    ) {
        let answer = &self.answers.all[number];
        let own = &self.opinions[answer.opinion];
        match &self.habits {
            Habits::Nominal(habits) => habits.of_answer(answer, own, shrinkage, likelihood),
            Habits::Ordered(habits) => habits.of_answer(answer, own, shrinkage, likelihood),
        }
        let counts = &self.by_cell[self.cells.of_answer[number]];
        let most = longest_record * shrinkage.row;
        for (opinion, probability) in likelihood.iter_mut().enumerate() {
            let left_out = answer.weight * own[opinion];
            let total = (self.by_rater[answer.rater][opinion] - left_out).max(0.0);
            let trust = most / (most + total);
            let same = (counts[opinion] - left_out).max(0.0);
            *probability =
                (trust * same + shrinkage.row * *probability) / (trust * total + shrinkage.row);
        }
    }

    /// The probability under each opinion that `rater` gives the answer `state` to a new item.
    pub(crate) fn of_new_answer(
        &self,
        rater: usize,
        state: usize,
        shrinkage: Shrinkage,
    ) -> Vec<f64> {
        let mut likelihood = vec![0.0; self.answers.states()];
        match &self.habits {
            Habits::Nominal(habits) => {
                habits.of_new_answer(rater, state, shrinkage, &mut likelihood)
            }
            Habits::Ordered(habits) => {
                habits.of_new_answer(rater, state, shrinkage, &mut likelihood)
            }
        }
        let cell = self.cells.numbers.get(&(rater, state));
        for (opinion, probability) in likelihood.iter_mut().enumerate() {
            let same = cell.map_or(0.0, |&cell| self.by_cell[cell][opinion]);
            *probability = (same + shrinkage.row * *probability)
                / (self.by_rater[rater][opinion] + shrinkage.row);
        }
        likelihood
    }
}
