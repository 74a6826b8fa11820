//! The scores that split the rows by a family's categories, and their treatment of gaps.

use synod_data::{Counter, Index};

use crate::discrete::Discrete;
use crate::{Score, gaussian};

#[derive(Clone, Debug)]
pub(crate) struct Counted<'a> {
    counter: Counter<'a>,
    /// For each child, the counter of its own rows, if it has any.
    own_rows: Vec<Option<Counter<'a>>>,
    score: Score,
    discrete: Discrete,
    gap_counts: Vec<usize>,
}

impl<'a> Counted<'a> {
    pub(crate) fn new(index: &'a Index, score: Score) -> Self {
        let mut counter = Counter::new(index);
        let counts: Vec<Vec<_>> = (0..index.variable_count())
            .map(|variable| {
                counter.contingency_table(&[variable]).expect("one variable fits a table")
            })
            .collect();
        let gap_counts = counts
            .iter()
            .map(|counts| index.row_count() - counts.iter().sum::<u32>() as usize)
            .collect();
        Self {
            counter,
            own_rows: vec![None; index.variable_count()],
            score,
            discrete: Discrete::new(score, index.row_count(), &counts),
            gap_counts,
        }
    }

    pub(crate) fn set_own_rows(&mut self, child: usize, index: &'a Index) {
        self.own_rows[child] = Some(Counter::new(index));
    }

    fn on_rows_of<T>(&mut self, child: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(own) = self.own_rows[child].take() else { return work(self) };
        let shared = std::mem::replace(&mut self.counter, own);
        let result = work(self);
        self.own_rows[child] = Some(std::mem::replace(&mut self.counter, shared));
        result
    }

    fn index(&self) -> &'a Index {
        self.counter.index()
    }

    pub(crate) fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        self.on_rows_of(child, |own| own.in_steps(child, parents.to_vec()))
    }

    pub(crate) fn extensions(
        &mut self,
        child: usize,
        parents: &[usize],
        extras: &[usize],
    ) -> Vec<f64> {
        self.on_rows_of(child, |own| own.extend(child, parents, extras))
    }

    fn extend(&mut self, child: usize, parents: &[usize], extras: &[usize]) -> Vec<f64> {
        let mut base = None;
        let last_step =
            parents.iter().map(|&parent| self.step_of(parent)).max().unwrap_or_default();
        let (index, has_numbers) = (self.index(), self.has_numbers(child, parents));
        if !has_numbers {
            self.discrete.foresee(&mut self.counter, child, parents, extras.len());
        }
        let extend = |&extra: &usize| match self.step_of(extra) {
            step if step < last_step => self.in_steps(child, [parents, &[extra]].concat()),
            None if has_numbers || index.is_numeric(extra) => {
                self.mixed(child, &[parents, &[extra]].concat(), None)
            }
            None => self.discrete.extended(&mut self.counter, child, parents, extra),
            Some(_) => {
                *base.get_or_insert_with(|| self.in_steps(child, parents.to_vec()))
                    + self.gain_where_present(child, parents, extra)
            }
        };
        extras.iter().map(extend).collect()
    }

    /// When a parent joins its family: `None`, first, for a complete one.
    fn step_of(&self, variable: usize) -> Option<(usize, usize)> {
        (self.gap_counts[variable] > 0).then(|| (self.gap_counts[variable], variable))
    }

    fn in_steps(&mut self, child: usize, mut parents: Vec<usize>) -> f64 {
        parents.sort_by_key(|&parent| self.step_of(parent));
        let complete = parents.partition_point(|&parent| self.step_of(parent).is_none());
        let start = match self.has_numbers(child, &parents[..complete]) {
            true => self.mixed(child, &parents[..complete], None),
            false => self.discrete.family(&mut self.counter, child, &parents[..complete]),
        };
        (complete..parents.len()).fold(start, |sum, step| {
            sum + self.gain_where_present(child, &parents[..step], parents[step])
        })
    }

    fn has_numbers(&self, child: usize, parents: &[usize]) -> bool {
        parents.iter().chain([&child]).any(|&member| self.index().is_numeric(member))
    }

    fn mixed(&mut self, child: usize, parents: &[usize], present: Option<usize>) -> f64 {
        // With few rows a fit depends on the order of its predictors, and a family must have one score.
        let mut parents = parents.to_vec();
        parents.sort_unstable();
        gaussian::family(
            self.score,
            &mut self.discrete,
            &mut self.counter,
            child,
            &parents,
            present,
        )
    }

    fn gain_where_present(&mut self, child: usize, parents: &[usize], extra: usize) -> f64 {
        if self.has_numbers(child, parents) || self.index().is_numeric(extra) {
            return self.mixed(child, &[parents, &[extra]].concat(), None)
                - self.mixed(child, parents, self.index().presence(extra));
        }
        self.discrete.extended(&mut self.counter, child, parents, extra)
            - self.discrete.restricted(&mut self.counter, child, parents, extra)
    }
}
