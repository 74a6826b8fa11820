//! The scores that split the rows by a family's categories, and their treatment of missing values.
//!
//! [`Scorer`](crate::Scorer) describes how a family with missing values is built up in steps.

use synod_data::{Counter, Index};

use crate::discrete::Discrete;
use crate::{Score, gaussian};

#[derive(Clone, Debug)]
pub(crate) struct Counted<'a> {
    counter: Counter<'a>,
    /// For each child that is scored on rows of its own, the counter of those.
    child_counters: Vec<Option<Counter<'a>>>,
    score: Score,
    discrete: Discrete,
    /// For each variable, the number of its missing values.
    gap_counts: Vec<usize>,
}

/// When a parent joins its family. The derived order is the order of joining.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Complete,
    Incomplete { gaps: usize, variable: usize },
}

impl<'a> Counted<'a> {
    pub(crate) fn new(index: &'a Index, score: Score) -> Self {
        let mut counter = Counter::new(index);
        let mut state_counts = Vec::new();
        let mut gap_counts = Vec::new();
        for variable in 0..index.variable_count() {
            let counts = counter.contingency_table(&[variable]).expect("one variable fits a table");
            gap_counts.push(index.row_count() - counts.iter().sum::<u32>() as usize);
            state_counts.push(counts);
        }
        Self {
            counter,
            child_counters: vec![None; index.variable_count()],
            score,
            discrete: Discrete::new(score, index.row_count(), &state_counts),
            gap_counts,
        }
    }

    pub(crate) fn set_own_rows(&mut self, child: usize, index: &'a Index) {
        self.child_counters[child] = Some(Counter::new(index));
    }

    pub(crate) fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        self.on_rows_of(child, |counted| counted.score_in_steps(child, parents.to_vec()))
    }

    /// The score with each one of `extras` as a further parent.
    pub(crate) fn extensions(
        &mut self,
        child: usize,
        parents: &[usize],
        extras: &[usize],
    ) -> Vec<f64> {
        self.on_rows_of(child, |counted| counted.score_extensions(child, parents, extras))
    }

    /// Does `work` with the counter of `child`, if it has one, in place of the shared one.
    fn on_rows_of<T>(&mut self, child: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(counter) = self.child_counters[child].take() else { return work(self) };
        let shared = std::mem::replace(&mut self.counter, counter);
        let result = work(self);
        self.child_counters[child] = Some(std::mem::replace(&mut self.counter, shared));
        result
    }

    fn index(&self) -> &'a Index {
        self.counter.index()
    }

    fn score_extensions(&mut self, child: usize, parents: &[usize], extras: &[usize]) -> Vec<f64> {
        let last_step =
            parents.iter().map(|&parent| self.step_of(parent)).max().unwrap_or(Step::Complete);
        let has_numbers = self.has_numbers(child, parents);
        if !has_numbers {
            self.discrete.prepare_extensions(&mut self.counter, child, parents, extras.len());
        }
        // The score without an extra parent, computed only if it is needed.
        let mut base = None;
        let mut scores = Vec::with_capacity(extras.len());
        for &extra in extras {
            let step = self.step_of(extra);
            let score = if step < last_step {
                // The extra parent joins before some other, so the later steps change too.
                self.score_in_steps(child, with_extra(parents, extra))
            } else if step != Step::Complete {
                let base =
                    *base.get_or_insert_with(|| self.score_in_steps(child, parents.to_vec()));
                base + self.gain_where_present(child, parents, extra)
            } else if has_numbers || self.index().is_numeric(extra) {
                self.score_with_numbers(child, &with_extra(parents, extra), None)
            } else {
                self.discrete.extended(&mut self.counter, child, parents, extra)
            };
            scores.push(score);
        }
        scores
    }

    fn step_of(&self, variable: usize) -> Step {
        match self.gap_counts[variable] {
            0 => Step::Complete,
            gaps => Step::Incomplete { gaps, variable },
        }
    }

    /// The score with the complete parents, plus the gain of each incomplete one in turn.
    fn score_in_steps(&mut self, child: usize, mut parents: Vec<usize>) -> f64 {
        parents.sort_by_key(|&parent| self.step_of(parent));
        let complete_count =
            parents.partition_point(|&parent| self.step_of(parent) == Step::Complete);
        let complete = &parents[..complete_count];
        let mut score = if self.has_numbers(child, complete) {
            self.score_with_numbers(child, complete, None)
        } else {
            self.discrete.family(&mut self.counter, child, complete)
        };
        for next in complete_count..parents.len() {
            score += self.gain_where_present(child, &parents[..next], parents[next]);
        }
        score
    }

    fn has_numbers(&self, child: usize, parents: &[usize]) -> bool {
        parents.iter().chain([&child]).any(|&member| self.index().is_numeric(member))
    }

    /// See [`gaussian::family`].
    fn score_with_numbers(
        &mut self,
        child: usize,
        parents: &[usize],
        present: Option<usize>,
    ) -> f64 {
        // With few rows a fit depends on the order of its predictors, and a family must have one
        // score.
        let mut parents = parents.to_vec();
        parents.sort_unstable();
        let Self { score, discrete, counter, .. } = self;
        gaussian::family(*score, discrete, counter, child, &parents, present)
    }

    /// What `extra` adds to the score, on the rows where it and the family are present.
    fn gain_where_present(&mut self, child: usize, parents: &[usize], extra: usize) -> f64 {
        if self.has_numbers(child, parents) || self.index().is_numeric(extra) {
            let with = self.score_with_numbers(child, &with_extra(parents, extra), None);
            let without = self.score_with_numbers(child, parents, self.index().presence(extra));
            return with - without;
        }
        let with = self.discrete.extended(&mut self.counter, child, parents, extra);
        let without = self.discrete.restricted(&mut self.counter, child, parents, extra);
        with - without
    }
}

fn with_extra(parents: &[usize], extra: usize) -> Vec<usize> {
    [parents, &[extra]].concat()
}
