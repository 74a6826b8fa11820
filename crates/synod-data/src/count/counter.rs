//! The front of the counting engine.

use super::index::Index;
use super::moments::Moments;
use super::product_cache::ProductCache;
use super::split::Split;
use super::tally::{Stratum, Tally};
use crate::{DataError, MAX_TABLE_CELLS};

/// The cells of a full table over variables with these numbers of states, if within the limit.
pub fn table_cells(state_counts: impl IntoIterator<Item = usize>) -> Result<usize, DataError> {
    let cells: f64 = state_counts.into_iter().map(|states| states as f64).product();
    if cells <= MAX_TABLE_CELLS as f64 {
        Ok(cells as usize)
    } else {
        Err(DataError::TableTooLarge { cells })
    }
}

/// Cross-tabulates the rows of an [`Index`].
///
/// It keeps its last split, and the coarser ones that led to it. Calls are therefore fastest when
/// the variables that change most often come last.
#[derive(Clone, Debug)]
pub struct Counter<'a> {
    index: &'a Index,
    split_by: Vec<usize>,
    /// `splits[k]` divides the rows by the first `k` of `split_by`; later ones are spare buffers.
    splits: Vec<Split>,
    /// The counts that the last [`Tally`] borrows.
    counts: Vec<u32>,
    /// Buffers, kept to save allocations.
    scratch: Vec<u32>,
    gathered: Vec<f64>,
    products: ProductCache,
}

impl<'a> Counter<'a> {
    /// A counter of the rows in `index`.
    pub fn new(index: &'a Index) -> Self {
        Self {
            index,
            split_by: Vec::new(),
            splits: vec![Split::whole(index)],
            counts: Vec::new(),
            scratch: Vec::new(),
            gathered: Vec::new(),
            products: ProductCache::new(index),
        }
    }

    /// The rows being counted.
    pub fn index(&self) -> &'a Index {
        self.index
    }

    /// Counts the states of `variable` within each configuration of `split_by` that occurs.
    pub fn tally(&mut self, split_by: &[usize], variable: usize) -> Tally<'_> {
        self.split(split_by);
        let split = &mut self.splits[split_by.len()];
        let column = &self.index.columns[variable];
        split.count(self.index, variable, &mut self.counts, &mut self.scratch);
        let all = Stratum { counts: &self.counts, states: column.states, width: column.width };
        Tally { all, cells: &split.cells, stratum_ends: &split.stratum_ends }
    }

    /// Announces that this many variables are about to be tallied in this split, so that they may
    /// all be counted in one pass. It changes the speed and never a result.
    pub fn foresee(&mut self, split_by: &[usize], variables: usize) {
        self.split(split_by);
        self.splits[split_by.len()].expect_columns(self.index, variables);
    }

    /// The variables of the last split. A call whose list starts with some of them keeps that much.
    pub fn last_split(&self) -> &[usize] {
        &self.split_by
    }

    /// The moments of the `numeric` variables within each configuration of `split_by` that occurs,
    /// on the rows where all of both are present.
    pub fn moments(&mut self, split_by: &[usize], numeric: &[usize]) -> Moments {
        let presences = numeric.iter().filter_map(|&variable| self.index.presence(variable));
        let has_gaps = presences.clone().next().is_some();
        if split_by.is_empty() && !has_gaps && self.index.row_count() > 0 {
            return Moments::of_whole(self.index, numeric);
        }
        if self.products.can_serve(split_by) {
            let mut sorted = split_by.to_vec();
            sorted.sort_unstable();
            if !self.products.contains(&sorted) {
                self.split(&sorted);
                self.products.insert(self.index, &sorted, &self.splits[sorted.len()]);
            }
            return self.products.moments(self.index, &sorted, split_by, numeric);
        }
        // Splitting by presence first drops the rows in which a number is missing.
        let split_by: Vec<_> = presences.chain(split_by.iter().copied()).collect();
        self.split(&split_by);
        Moments::of_split(
            self.index,
            &self.splits[split_by.len()],
            numeric,
            &mut self.scratch,
            &mut self.gathered,
        )
    }

    /// The count of every configuration of `variables`, the last varying fastest.
    pub fn contingency_table(&mut self, variables: &[usize]) -> Result<Vec<u32>, DataError> {
        table_cells(variables.iter().map(|&variable| self.index.state_count(variable)))?;
        let mut table = Vec::new();
        self.fill_table(variables, &mut table);
        Ok(table)
    }

    /// The same into a buffer, for a table that is known to be small.
    pub fn fill_table(&mut self, variables: &[usize], table: &mut Vec<u32>) {
        table.clear();
        let Some((&last, split_by)) = variables.split_last() else {
            table.push(self.index.row_count() as u32);
            return;
        };
        let size = variables.iter().map(|&variable| self.index.state_count(variable)).product();
        table.resize(size, 0);
        let tally = self.tally(split_by, last);
        for (cell, counts) in tally.cells.iter().zip(tally.cells()) {
            let start = cell.configuration as usize * counts.len();
            // Rows are too short for a call of `memcpy` to pay.
            for (entry, &count) in table[start..].iter_mut().zip(counts) {
                *entry = count;
            }
        }
    }

    /// Makes `splits[variables.len()]` the split by `variables`, reusing the longest prefix it can.
    fn split(&mut self, variables: &[usize]) {
        let kept = self.split_by.iter().zip(variables).take_while(|(a, b)| a == b).count();
        if kept == variables.len() {
            return;
        }
        self.split_by.truncate(kept);
        self.splits.resize_with(self.splits.len().max(variables.len() + 1), Split::default);
        for (depth, &variable) in variables.iter().enumerate().skip(kept) {
            let (coarser, finer) = self.splits.split_at_mut(depth + 1);
            let column = &self.index.columns[variable];
            coarser[depth].count(self.index, variable, &mut self.counts, &mut self.scratch);
            finer[0].refine(&coarser[depth], self.index, column, &self.counts, &mut self.scratch);
            self.split_by.push(variable);
        }
    }
}
