//! The front of the counting engine.

use super::grams::Grams;
use super::split::Split;
use super::{Index, Moments, Stratum, Tally};
use crate::DataError;

/// The most cells in a table that lists every configuration, such as one of probabilities.
pub const MAX_TABLE_CELLS: usize = 1 << 24;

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
    counts: Vec<u32>,
    scratch: Vec<u32>,
    gathered: Vec<f64>,
    grams: Grams,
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
            grams: Grams::new(index),
        }
    }

    /// The rows being counted.
    pub fn index(&self) -> &'a Index {
        self.index
    }

    /// Counts the states of `variable` within each configuration of `split_by` that occurs.
    pub fn tally(&mut self, split_by: &[usize], variable: usize) -> Tally<'_> {
        self.split(split_by);
        let (split, column) = (&mut self.splits[split_by.len()], &self.index.columns[variable]);
        split.count(self.index, variable, &mut self.counts, &mut self.scratch);
        let all = Stratum { counts: &self.counts, states: column.states, width: column.width };
        Tally { all, cells: &split.cells, stratum_ends: &split.stratum_ends }
    }

    /// Says that so many variables are about to be tallied in this split, which may then count all at once.
    pub fn foresee(&mut self, split_by: &[usize], variables: usize) {
        self.split(split_by);
        self.splits[split_by.len()].foresee(self.index, variables);
    }

    /// The variables of the last split. A call whose list starts with some of them keeps that much.
    pub fn last_split(&self) -> &[usize] {
        &self.split_by
    }

    /// The moments of the `numeric` variables within each configuration of `split_by` that occurs,
    /// on the rows where all of both are present.
    pub fn moments(&mut self, split_by: &[usize], numeric: &[usize]) -> Moments {
        let with_gaps = numeric.iter().filter_map(|&variable| self.index.presence(variable));
        if split_by.is_empty() && with_gaps.clone().next().is_none() && self.index.row_count() > 0 {
            return Moments::of_whole(self.index, numeric);
        }
        if self.grams.serves(split_by) {
            let mut set = split_by.to_vec();
            set.sort_unstable();
            if !self.grams.knows(&set) {
                self.split(&set);
                self.grams.learn(self.index, &set, &self.splits[set.len()]);
            }
            return self.grams.moments(self.index, &set, split_by, numeric);
        }
        let split_by: Vec<_> = with_gaps.chain(split_by.iter().copied()).collect();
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
        let mut table = Vec::new();
        table_cells(variables.iter().map(|&variable| self.index.state_count(variable)))?;
        self.fill_table(variables, &mut table);
        Ok(table)
    }

    /// The same into a buffer, for a table that is known to be small.
    pub fn fill_table(&mut self, variables: &[usize], table: &mut Vec<u32>) {
        table.clear();
        let Some((&last, split_by)) = variables.split_last() else {
            return table.push(self.index.row_count() as u32);
        };
        table.resize(
            variables.iter().map(|&variable| self.index.state_count(variable)).product(),
            0,
        );
        let tally = self.tally(split_by, last);
        for (cell, counts) in tally.cells.iter().zip(tally.cells()) {
            table[cell.place as usize * counts.len()..]
                .iter_mut()
                .zip(counts)
                .for_each(|(own, &count)| *own = count);
        }
    }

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
