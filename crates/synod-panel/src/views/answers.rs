//! The answers that a table or a chart has a row for.

use synod_learn::Marginals;
use synod_words::name_with_state;

use crate::result::AnswerIntervals;

/// One state of one attribute.
#[derive(Clone, Copy)]
pub(super) struct Answer<'a> {
    pub(super) variable: &'a str,
    pub(super) state: &'a str,
}

/// Every state of every attribute in `marginals`.
pub(super) fn answers_in(marginals: &Marginals) -> Vec<Answer<'_>> {
    let mut answers = Vec::new();
    for (variable, states) in marginals {
        answers.extend(states.keys().map(|state| Answer { variable, state }));
    }
    answers
}

impl Answer<'_> {
    /// `rim = flared`, or `width < 12`.
    pub(super) fn label(self) -> String {
        name_with_state(self.variable, " = ", self.state)
    }

    pub(super) fn value_in(self, marginals: &Marginals) -> f64 {
        marginals[self.variable][self.state]
    }

    pub(super) fn interval_in(self, intervals: &AnswerIntervals) -> [f64; 2] {
        intervals.ends[self.variable][self.state]
    }

    /// Whether it is worth a row: one that skip logic rules out in all `columns`, or forces in all, is not.
    pub(super) fn is_informative(self, columns: &[&Marginals]) -> bool {
        let is_always = |fixed: f64| columns.iter().all(|column| self.value_in(column) == fixed);
        !is_always(0.0) && !is_always(1.0)
    }
}
