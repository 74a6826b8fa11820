//! How far two answers on one item agree, beyond what the two raters' habits would give by chance.

use synod_data::dot;

use crate::answers::{Answer, Answers};
use crate::shares::Rows;

/// A correlation is weighed by this, to count as much as agreement on a question with two even answers.
const WEIGHT_OF_CORRELATION: f64 = 0.5;
/// The pairs on an item grow with the square of its answers, and those of so many are plenty.
const MOST_COMPARED: usize = 400;

pub(crate) struct Agreement {
    answers: Answers,
    /// For each rater, the share of each state in their answers.
    shares: Rows,
    /// For each rater, the mean and the standard deviation of their answers' places on the scale.
    moments: Vec<[f64; 2]>,
}

impl Agreement {
    pub(crate) fn new(answers: Answers) -> Self {
        let shares = answers.votes(answers.schools.len(), |answer| answer.rater).normalised();
        let places: Vec<_> = (0..answers.states()).map(|state| state as f64).collect();
        let moments_of = |shares: &[f64]| {
            let mean = dot(shares, &places);
            let squares: Vec<_> = places.iter().map(|place| (place - mean).powi(2)).collect();
            [mean, dot(shares, &squares).sqrt().max(1e-6)]
        };
        Self { moments: shares.iter().map(moments_of).collect(), shares, answers }
    }

    /// Calls `visit` with each pair of raters who answered on `item`, and their agreement there.
    pub(crate) fn for_each_pair(&self, item: usize, mut visit: impl FnMut(usize, usize, f64)) {
        let on_item = self.answers.on_item(item);
        for (place, a) in on_item.iter().enumerate().take(MOST_COMPARED) {
            for b in on_item[..place].iter().filter(|b| b.rater != a.rater) {
                visit(a.rater, b.rater, a.weight * b.weight * self.between(a, b));
            }
        }
    }

    fn between(&self, a: &Answer, b: &Answer) -> f64 {
        if self.answers.is_ordered {
            let standardised = |answer: &Answer| {
                let [mean, deviation] = self.moments[answer.rater];
                (answer.state as f64 - mean) / deviation
            };
            return WEIGHT_OF_CORRELATION * standardised(a) * standardised(b);
        }
        let (of_a, of_b) = (&self.shares[a.rater], &self.shares[b.rater]);
        f64::from(a.state == b.state) - of_a[b.state] - of_b[a.state] + dot(of_a, of_b)
    }
}
