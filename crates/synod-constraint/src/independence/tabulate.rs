//! Counting for one test after another, with as little new splitting as their order allows.

use synod_data::Counter;

use super::Outcome;
use super::categorical::{Axis, Categorical};

/// A full table, whose variables can come in any order, is used up to this many cells.
const MOST_CELLS: f64 = 8192.0;
/// In a run of tests that differ only in `y`, a table with more cells is split anew to skip the empty ones.
const FEW_CELLS: f64 = 32.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Tabulator {
    /// The last test's given variables, `x` and `y`.
    last: Vec<usize>,
    /// The variables of `table`, which may serve several tests.
    axes: Vec<usize>,
    table: Vec<u32>,
}

impl Tabulator {
    /// G² and its rows. The variables have so many `cells` in all.
    #[inline]
    pub(super) fn g2(
        &mut self,
        counter: &mut Counter<'_>,
        measure: &Categorical,
        [x, y]: [usize; 2],
        given: &[usize],
        cells: f64,
    ) -> (Outcome, u32) {
        let (index, size) = (counter.index(), given.len() + 2);
        let is_wanted =
            |variable: &usize| *variable == x || *variable == y || given.contains(variable);
        let is_run = self.last.len() == size
            && self.last[size - 2] == x
            && self.last.iter().zip(given).all(|(a, b)| a == b);
        let is_known = self.axes.len() == size && self.axes.iter().all(is_wanted);
        let is_split = || {
            counter.last_split().get(size - 2) == Some(&x)
                && counter.last_split().iter().zip(given).all(|(a, b)| a == b)
        };
        let by_table = is_known
            || !(given.is_empty()
                || cells > MOST_CELLS
                || is_run && cells > FEW_CELLS
                || is_split());
        if by_table && !is_known {
            // What the last test had too is likely to stay, so it goes before what is new.
            self.axes.clear();
            self.axes.extend(counter.last_split().iter().copied().take_while(is_wanted));
            for variable in self
                .last
                .iter()
                .copied()
                .filter(is_wanted)
                .chain([x])
                .chain(given.iter().copied())
                .chain([y])
            {
                if !self.axes.contains(&variable) {
                    self.axes.push(variable);
                }
            }
            counter.fill_table(&self.axes, &mut self.table);
        }
        if is_run {
            self.last[size - 1] = y;
        } else {
            self.last.clear();
            self.last.extend(given.iter().copied().chain([x, y]));
        }
        if !by_table {
            return measure
                .of_tally(counter.tally(&self.last[..size - 1], y), index.state_count(y));
        }
        let axis = |variable: usize| Axis {
            states: index.state_count(variable),
            stride: self
                .axes
                .iter()
                .rev()
                .take_while(|&&own| own != variable)
                .map(|&own| index.state_count(own))
                .product(),
        };
        measure.of_table(&self.table, axis(x), axis(y))
    }
}
