//! How often each rater gives the true answer, and what they mistake for what.

use std::collections::{BTreeMap, BTreeSet};

use crate::answers::{Answer, Answers};
use crate::shares::{Rows, add};

const Z: f64 = 1.96;
/// A confusion is usual if it is expected so many times, and in this share of its chances.
const LEAST_TIMES: f64 = 3.0;
const LEAST_SHARE: f64 = 0.1;
const MOST_CONFUSIONS: usize = 3;

/// How far one rater can be relied on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reliability {
    /// The number of items that they answered anything on.
    pub items: usize,
    /// The expected share of their answers that are true, on items that another rater answered too. Without
    /// any, it is 0.5 and its interval is from 0 to 1.
    pub accuracy: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// Their commonest errors.
    pub confusions: Vec<Confusion>,
}

/// An error that a rater often makes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Confusion {
    /// The attribute.
    pub attribute: usize,
    /// The code of the true state.
    pub truth: u8,
    /// The code of what they answer.
    pub answer: u8,
    /// In which share of the items with that truth they do so.
    pub share: f64,
}

/// One rater's answers on one item: their weight, the expected right ones, and the variance of those.
type Tally = [f64; 3];

/// `probabilities` has the posterior of each attribute's truths.
pub(crate) fn reliabilities(
    answers: &[Answers],
    probabilities: &[Rows],
    raters: usize,
) -> Vec<Reliability> {
    let mut tallies = vec![BTreeMap::<usize, Tally>::new(); raters];
    let mut confusions = vec![Vec::new(); raters];
    let mut rated = vec![BTreeSet::new(); raters];
    for (attribute, (answers, probabilities)) in answers.iter().zip(probabilities).enumerate() {
        let mut by_answer = BTreeMap::<(usize, usize), Vec<f64>>::new();
        let mut by_rater = Rows::filled(raters, answers.states(), 0.0);
        for answer in &answers.all {
            rated[answer.rater].insert(answer.item);
        }
        // An answer that stands alone would be its own truth.
        let on_items = answers.all.chunk_by(|a, b| a.item == b.item);
        let is_shared = |on_item: &&[Answer]| on_item[0].rater != on_item[on_item.len() - 1].rater;
        for answer in on_items.filter(is_shared).flatten() {
            let truths = &probabilities[answer.item];
            let right = truths[answer.state];
            add(
                tallies[answer.rater].entry(answer.item).or_default(),
                answer.weight,
                &[1.0, right, right * (1.0 - right)],
            );
            let counts = by_answer
                .entry((answer.rater, answer.state))
                .or_insert_with(|| vec![0.0; truths.len()]);
            add(counts, answer.weight, truths);
            add(&mut by_rater[answer.rater], answer.weight, truths);
        }
        for ((rater, state), counts) in by_answer {
            for (truth, times) in counts.into_iter().enumerate() {
                let share = times / by_rater[rater][truth];
                if truth != state && times >= LEAST_TIMES && share >= LEAST_SHARE {
                    let (truth, answer) = (answers.codes[truth], answers.codes[state]);
                    confusions[rater].push((times, Confusion { attribute, truth, answer, share }));
                }
            }
        }
    }
    tallies
        .iter()
        .zip(confusions)
        .zip(rated)
        .map(|((tallies, confusions), rated)| reliability(rated.len(), tallies, confusions))
        .collect()
}

fn reliability(
    items: usize,
    tallies: &BTreeMap<usize, Tally>,
    mut confusions: Vec<(f64, Confusion)>,
) -> Reliability {
    confusions.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let confusions =
        confusions.into_iter().take(MOST_CONFUSIONS).map(|(_, confusion)| confusion).collect();
    let mut sums = [0.0; 3];
    for tally in tallies.values() {
        add(&mut sums, 1.0, tally);
    }
    let [answers, right, doubt] = sums;
    if tallies.is_empty() {
        return Reliability { items, accuracy: 0.5, interval: [0.0, 1.0], confusions };
    }
    let accuracy = (right / answers).clamp(0.0, 1.0);
    // Answers on one item go together, so items are the units. The doubt about the truths counts twice: once as
    // it hides a part of the spread between items, and once as those truths were estimated from these raters.
    let spread: f64 =
        tallies.values().map(|[all, right, _]| (right - accuracy * all).powi(2)).sum();
    let variance = (spread + 2.0 * doubt) / (answers * answers);
    let worth = (accuracy * (1.0 - accuracy) / variance.max(1e-300))
        .min(answers)
        .max(0.5 * tallies.len() as f64);
    let [low, high] = wilson_interval(accuracy, worth);
    Reliability {
        items,
        accuracy,
        interval: [low.clamp(0.0, accuracy), high.clamp(accuracy, 1.0)],
        confusions,
    }
}

fn wilson_interval(share: f64, count: f64) -> [f64; 2] {
    let pull = Z * Z / count;
    let half_width = (pull * share * (1.0 - share) + 0.25 * pull * pull).sqrt();
    [-half_width, half_width].map(|offset| (share + 0.5 * pull + offset) / (1.0 + pull))
}
