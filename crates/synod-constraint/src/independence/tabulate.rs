//! Counting for a series of G² tests, so that each reuses the work of the one before.
//!
//! There are two ways to count. A tally splits the rows by the given variables and `x`, and skips
//! empty cells. A dense table has every cell, but its variables can come in any order. It can so
//! keep more of the counter's last split, and serve any test on the same variables.

use synod_data::{Counter, Index};

use super::categorical::{Axis, Counted, GSquared};

/// A dense table is used up to this many cells.
const MAX_DENSE_CELLS: f64 = 8192.0;
/// The same in a run of tests that differ only in `y`, which can all share the split of one tally.
const MAX_DENSE_CELLS_IN_RUN: f64 = 32.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Tabulator {
    /// The last test's given variables, `x` and `y`.
    last_test: Vec<usize>,
    /// The variables of `table`, the last varying fastest.
    axes: Vec<usize>,
    table: Vec<u32>,
}

impl Tabulator {
    /// G² of `x` against `y`. The dense table of all the variables would have so many `cells`.
    #[inline]
    pub(super) fn g2(
        &mut self,
        counter: &mut Counter<'_>,
        g_squared: &GSquared,
        [x, y]: [usize; 2],
        given: &[usize],
        cells: f64,
    ) -> Counted {
        let index = counter.index();
        let size = given.len() + 2;
        let is_run = self.last_test.len() == size && starts_with(&self.last_test, given, x);
        let has_table = self.axes.len() == size
            && self.axes.iter().all(|&axis| is_in_test(axis, [x, y], given));
        let use_tally = !has_table
            && (given.is_empty()
                || cells > MAX_DENSE_CELLS
                || (is_run && cells > MAX_DENSE_CELLS_IN_RUN)
                || starts_with(counter.last_split(), given, x));
        if !use_tally && !has_table {
            self.fill_table(counter, [x, y], given);
        }

        if is_run {
            self.last_test[size - 1] = y;
        } else {
            self.last_test.clear();
            self.last_test.extend(given.iter().copied().chain([x, y]));
        }

        if use_tally {
            let tally = counter.tally(&self.last_test[..size - 1], y);
            g_squared.of_tally(tally, index.state_count(y))
        } else {
            g_squared.of_table(&self.table, self.axis(index, x), self.axis(index, y))
        }
    }

    /// Counts the dense table of a test, with the axes in the order that saves most splitting.
    #[inline]
    fn fill_table(&mut self, counter: &mut Counter<'_>, [x, y]: [usize; 2], given: &[usize]) {
        let is_needed = |&variable: &usize| is_in_test(variable, [x, y], given);
        self.axes.clear();
        self.axes.extend(counter.last_split().iter().copied().take_while(is_needed));
        // Variables shared with the last test are likely to be in the next, so they go first.
        let shared = self.last_test.iter().copied().filter(is_needed);
        for variable in shared.chain([x]).chain(given.iter().copied()).chain([y]) {
            if !self.axes.contains(&variable) {
                self.axes.push(variable);
            }
        }
        counter.fill_table(&self.axes, &mut self.table);
    }

    #[inline]
    fn axis(&self, index: &Index, variable: usize) -> Axis {
        let faster_axes = self.axes.iter().rev().take_while(|&&axis| axis != variable);
        Axis {
            states: index.state_count(variable),
            stride: faster_axes.map(|&axis| index.state_count(axis)).product(),
        }
    }
}

#[inline]
fn is_in_test(variable: usize, [x, y]: [usize; 2], given: &[usize]) -> bool {
    variable == x || variable == y || given.contains(&variable)
}

/// Whether `variables` starts with `given` and then `x`.
#[inline]
fn starts_with(variables: &[usize], given: &[usize], x: usize) -> bool {
    variables.get(given.len()) == Some(&x) && variables.iter().zip(given).all(|(a, b)| a == b)
}
