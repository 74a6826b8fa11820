//! From probabilities to labels that keep to the skip logic.

use synod_experts::SkipLogic;

use crate::answers::Answers;
use crate::shares::{Rows, likeliest};

/// Two states are tied if their probabilities differ by less than this. Where they also got the same number of
/// answers, the model must part them by the wider margin.
const TIE: f64 = 0.02;
const TIE_OF_VOTES: f64 = 0.2;

/// The most probable true answer to one attribute on one item.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// Its code. It is "not applicable" exactly where the labels of its gates close it.
    pub state: u8,
    /// Its probability.
    pub probability: f64,
    /// The other states that are about as probable.
    pub tied_with: Vec<u8>,
}

/// Chooses the labels of all attributes.
pub(crate) struct Labeller<'a> {
    pub(crate) skip_logic: &'a SkipLogic,
    /// The answers that had a say, and those of everyone.
    pub(crate) answers: Vec<&'a Answers>,
    pub(crate) of_everyone: &'a [Answers],
    /// For each attribute and item, the probability of each state if the attribute applies.
    pub(crate) probabilities: &'a [Rows],
}

impl Labeller<'_> {
    /// For each attribute and item; `None` where it applies and nobody answered.
    pub(crate) fn labels(&self) -> Vec<Vec<Option<Label>>> {
        let of_attribute = |(attribute, &answers): (usize, &&Answers)| {
            let [votes, all_votes] = [answers, &self.of_everyone[attribute]]
                .map(|answers| answers.votes(answers.items, |answer| answer.item));
            let label = |item: usize| {
                let has_votes = votes[item].iter().any(|&vote| vote > 0.0);
                self.label(attribute, item, if has_votes { &votes[item] } else { &all_votes[item] })
            };
            (0..answers.items).map(label).collect()
        };
        self.answers.iter().enumerate().map(of_attribute).collect()
    }

    fn label(&self, attribute: usize, item: usize, votes: &[f64]) -> Option<Label> {
        let applies = self.chance_to_apply(attribute, item);
        if let Some(rule) =
            self.skip_logic.rule(attribute).filter(|_| !self.is_open(attribute, item))
        {
            return Some(Label {
                state: rule.not_applicable,
                probability: 1.0 - applies,
                tied_with: Vec::new(),
            });
        }
        if votes.iter().all(|&vote| vote == 0.0) {
            return None;
        }
        let (probabilities, codes) =
            (&self.probabilities[attribute][item], &self.answers[attribute].codes);
        let best = likeliest(probabilities);
        let is_tied = |&other: &usize| {
            let margin = if votes[other] == votes[best] { TIE_OF_VOTES } else { TIE };
            other != best
                && votes[other] > 0.0
                && probabilities[best] - probabilities[other] < margin
        };
        Some(Label {
            state: codes[best],
            probability: applies * probabilities[best],
            tied_with: (0..codes.len()).filter(is_tied).map(|state| codes[state]).collect(),
        })
    }

    fn gates(&self, attribute: usize) -> &[(usize, Vec<u8>)] {
        self.skip_logic.rule(attribute).map_or(&[], |rule| &rule.gates)
    }

    /// Whether `gate` applies and nobody answered it. It then closes nothing.
    fn is_unanswered(&self, gate: usize, item: usize) -> bool {
        self.of_everyone[gate].on_item(item).is_empty() && self.is_open(gate, item)
    }

    /// Whether the labels of its gates open `attribute`.
    fn is_open(&self, attribute: usize, item: usize) -> bool {
        self.gates(attribute).iter().all(|(gate, open)| {
            if self.is_unanswered(*gate, item) {
                return true;
            }
            let answered = || {
                self.answers[*gate].codes.get(likeliest(&self.probabilities[*gate][item])).copied()
            };
            let closed = || self.skip_logic.rule(*gate).map(|rule| rule.not_applicable);
            let label = if self.is_open(*gate, item) { answered() } else { closed() };
            label.is_some_and(|state| open.contains(&state))
        })
    }

    /// The probability that every gate above `attribute` is open. Each counts once, however many ways lead to it.
    fn chance_to_apply(&self, attribute: usize, item: usize) -> f64 {
        let mut waiting: Vec<_> = self.gates(attribute).iter().collect();
        let mut seen = Vec::new();
        let mut chance = 1.0;
        while let Some((gate, open)) = waiting.pop() {
            if seen.contains(gate) {
                continue;
            }
            seen.push(*gate);
            let states = self.answers[*gate].codes.iter().zip(&self.probabilities[*gate][item]);
            let if_asked: f64 = if self.is_unanswered(*gate, item) {
                1.0
            } else {
                states.filter(|(code, _)| open.contains(code)).map(|(_, p)| p).sum()
            };
            if self.skip_logic.rule(*gate).is_some_and(|rule| open.contains(&rule.not_applicable)) {
                chance *= 1.0 - self.chance_to_apply(*gate, item) * (1.0 - if_asked);
            } else {
                chance *= if_asked;
                waiting.extend(self.gates(*gate));
            }
        }
        chance.min(1.0)
    }
}
