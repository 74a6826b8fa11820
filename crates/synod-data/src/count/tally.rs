//! Counts as a [`Counter`](crate::Counter) returns them.

use super::split::Cell;

/// How often each state of one variable occurs in each cell of a split.
///
/// Only cells with rows appear, and rows with a missing value in any variable involved are left
/// out.
#[derive(Clone, Copy, Debug)]
pub struct Tally<'a> {
    /// The counts of all cells together.
    pub(super) all: Stratum<'a>,
    pub(super) cells: &'a [Cell],
    /// Where each stratum ends in `cells`.
    pub(super) stratum_ends: &'a [u32],
}

/// The cells that differ only in the last variable split by: a two-way table.
#[derive(Clone, Copy, Debug)]
pub struct Stratum<'a> {
    pub(super) counts: &'a [u32],
    pub(super) states: usize,
    /// The counts kept for a cell: `states`, and one more if the variable has missing values.
    pub(super) width: usize,
}

impl<'a> Tally<'a> {
    /// For each cell, the count of each state.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = &'a [u32]> {
        self.all.cells()
    }

    /// For each cell, its state of the last variable split by.
    #[inline]
    pub fn states(self) -> impl Iterator<Item = usize> {
        self.cells.iter().map(|cell| cell.state.into())
    }

    /// Calls `visit` with each stratum's cells and returns true, if the counted variable has
    /// `STATES` states and no missing values. The constant lets the caller's loops unroll.
    #[inline(always)]
    pub fn for_each_stratum<const STATES: usize>(
        self,
        mut visit: impl FnMut(&[[u32; STATES]]),
    ) -> bool {
        if self.all.states != STATES || self.all.width != STATES {
            return false;
        }
        let (cells, _) = self.all.counts.as_chunks();
        let mut start = 0;
        for &end in self.stratum_ends {
            visit(&cells[start..end as usize]);
            start = end as usize;
        }
        true
    }

    /// The cells grouped by all variables of the split but the last.
    #[inline]
    pub fn strata(self) -> impl Iterator<Item = Stratum<'a>> {
        let mut start = 0;
        self.stratum_ends.iter().map(move |&end| {
            let end = end as usize * self.all.width;
            let counts = &self.all.counts[start..end];
            start = end;
            Stratum { counts, ..self.all }
        })
    }
}

impl<'a> Stratum<'a> {
    /// For each cell, the count of each state.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = &'a [u32]> {
        self.counts.chunks_exact(self.width).map(move |counts| &counts[..self.states])
    }

    /// For each state, its count over the cells.
    #[inline]
    pub fn state_totals(self) -> impl Iterator<Item = u32> {
        (0..self.states).map(move |state| self.cells().map(|counts| counts[state]).sum())
    }
}
