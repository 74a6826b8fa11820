//! The answer that a rater gives more often than the others who saw the same items.

use crate::answers::Answers;
use crate::shares::add;

/// A leaning is at least so large, and so many standard errors. The bar is high, as every answer is tried.
const LEAST_EXCESS: f64 = 0.05;
const CLEAR: f64 = 3.5;

/// An answer that a rater gives clearly more often than the others do on the same items.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leaning {
    /// The attribute.
    pub attribute: usize,
    /// The code of the answer.
    pub answer: u8,
    /// Its share of their answers.
    pub share: f64,
    /// Its share of the others' answers.
    pub others: f64,
}

/// For each rater, the largest leaning over the `attributes`, if any is clear.
pub(crate) fn leanings(attributes: &[Answers], raters: usize) -> Vec<Option<Leaning>> {
    let mut largest = vec![None::<Leaning>; raters];
    for (attribute, answers) in attributes.iter().enumerate() {
        for (rater, by_state) in tallies(answers).into_iter().enumerate() {
            for (&answer, [items, own, others, squares]) in answers.codes.iter().zip(by_state) {
                let (share, others, error) = (own / items, others / items, squares.sqrt() / items);
                let to_beat =
                    largest[rater].map_or(LEAST_EXCESS, |known| known.share - known.others);
                if share - others > to_beat.max(CLEAR * error) {
                    largest[rater] = Some(Leaning { attribute, answer, share, others });
                }
            }
        }
    }
    largest
}

/// For each rater and state, sums over the items that they share: of 1, of their answers, of the others' shares,
/// and of the squared difference between the two.
fn tallies(answers: &Answers) -> Vec<Vec<[f64; 4]>> {
    let mut tallies = vec![vec![[0.0; 4]; answers.states()]; answers.schools.len()];
    let votes = answers.votes(answers.items, |answer| answer.item);
    for repeats in answers.all.chunk_by(|a, b| (a.item, a.rater) == (b.item, b.rater)) {
        let votes = &votes[repeats[0].item];
        let others = votes.iter().sum::<f64>() - 1.0;
        if others < 0.5 {
            continue;
        }
        for (state, tally) in tallies[repeats[0].rater].iter_mut().enumerate() {
            let own: f64 = repeats.iter().filter(|it| it.state == state).map(|it| it.weight).sum();
            let of_others = (votes[state] - own) / others;
            add(tally, 1.0, &[1.0, own, of_others, (own - of_others).powi(2)]);
        }
    }
    tallies
}
