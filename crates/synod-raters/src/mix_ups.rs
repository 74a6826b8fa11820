//! Errors on a nominal scale: each rater has an accuracy, and each school its usual mix-ups.

use crate::answers::{Answer, Answers};
use crate::shares::{Rows, add};
use crate::shrinkage::Shrinkage;

/// The expected counts of wrong answers by opinion and state, and their sum for each opinion.
#[derive(Clone)]
struct Wrong {
    counts: Rows,
    totals: Vec<f64>,
}

impl Wrong {
    fn count(&mut self, state: usize, by_opinion: &[f64]) {
        for (opinion, count) in by_opinion.iter().enumerate().filter(|&(other, _)| other != state) {
            self.counts[opinion][state] += count;
            self.totals[opinion] += count;
        }
    }
}

pub(crate) struct MixUps<'a> {
    answers: &'a Answers,
    /// The right answers and all answers, of each rater and of each school.
    of_rater: Vec<[f64; 2]>,
    of_school: Vec<[f64; 2]>,
    wrong_in_school: Vec<Wrong>,
    wrong_in_panel: Wrong,
}

impl<'a> MixUps<'a> {
    /// `counts` has, for a rater and a state, how often they answer it under each opinion.
    pub(crate) fn new<'b>(
        answers: &'a Answers,
        counts: impl Iterator<Item = ((usize, usize), &'b [f64])>,
    ) -> Self {
        let (states, schools) = (answers.states(), answers.school_count());
        let none = Wrong { counts: Rows::filled(states, states, 0.0), totals: vec![0.0; states] };
        let mut mix_ups = Self {
            answers,
            of_rater: vec![[0.0; 2]; answers.schools.len()],
            // Three right answers in four more keep a tiny panel from looking perfect or worthless.
            of_school: vec![[3.0, 4.0]; schools],
            wrong_in_school: vec![none.clone(); schools],
            wrong_in_panel: none,
        };
        for ((rater, state), by_opinion) in counts {
            let school = answers.school_of(rater);
            let record = [by_opinion[state], by_opinion.iter().sum()];
            add(&mut mix_ups.of_rater[rater], 1.0, &record);
            add(&mut mix_ups.of_school[school], 1.0, &record);
            mix_ups.wrong_in_school[school].count(state, by_opinion);
            mix_ups.wrong_in_panel.count(state, by_opinion);
        }
        mix_ups
    }

    /// The probability of `answer` under each opinion, without what its own item, believed `own`, has taught.
    #[inline]
    pub(crate) fn of_answer(
        &self,
        answer: &Answer,
        own: &[f64],
        shrinkage: Shrinkage,
        likelihood: &mut [f64],
    ) {
        let left_out = [answer.weight * own[answer.state], answer.weight];
        let accuracy = self.accuracy(answer.rater, left_out, shrinkage);
        let votes = &self.answers.by_opinion[answer.opinion];
        let voters: f64 = votes.iter().sum();
        for (opinion, probability) in likelihood.iter_mut().enumerate() {
            let on_item = [votes[answer.state], voters - votes[opinion]];
            let left_out = on_item.map(|count| count * own[opinion]);
            let mix_up = [opinion, answer.state];
            *probability = (1.0 - accuracy) * self.share(answer.rater, mix_up, left_out, shrinkage);
        }
        likelihood[answer.state] = accuracy;
    }

    pub(crate) fn of_new_answer(
        &self,
        rater: usize,
        state: usize,
        shrinkage: Shrinkage,
        likelihood: &mut [f64],
    ) {
        let accuracy = self.accuracy(rater, [0.0; 2], shrinkage);
        for (opinion, probability) in likelihood.iter_mut().enumerate() {
            *probability =
                (1.0 - accuracy) * self.share(rater, [opinion, state], [0.0; 2], shrinkage);
        }
        likelihood[state] = accuracy;
    }

    #[inline]
    fn accuracy(&self, rater: usize, left_out: [f64; 2], shrinkage: Shrinkage) -> f64 {
        let [right, all] = self.of_school[self.answers.school_of(rater)];
        let usual = right / all;
        let [right, all] = self.of_rater[rater];
        (right - left_out[0] + shrinkage.rater * usual) / (all - left_out[1] + shrinkage.rater)
    }

    /// The share of the errors under an opinion that go to a state, in the school of `rater`.
    #[inline]
    fn share(
        &self,
        rater: usize,
        [opinion, state]: [usize; 2],
        left_out: [f64; 2],
        shrinkage: Shrinkage,
    ) -> f64 {
        let wrong_states = (self.answers.states() - 1) as f64;
        if wrong_states < 2.0 {
            return 1.0;
        }
        let (school, panel) =
            (&self.wrong_in_school[self.answers.school_of(rater)], &self.wrong_in_panel);
        let (count, total) = (school.counts[opinion][state], school.totals[opinion]);
        let prior = shrinkage.mix_ups * wrong_states;
        let elsewhere = (panel.counts[opinion][state] - count + shrinkage.mix_ups)
            / (panel.totals[opinion] - total + prior);
        ((count - left_out[0]).max(0.0) + prior * elsewhere)
            / ((total - left_out[1]).max(0.0) + prior)
    }
}
