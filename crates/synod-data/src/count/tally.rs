//! Counts as a [`Counter`](crate::Counter) returns them.

/// How often each state of one variable occurs in each cell of a split.
///
/// Only cells with rows appear, and rows with a gap in any variable involved are left out.
#[derive(Clone, Copy, Debug)]
pub struct Tally<'a> {
    pub(super) all: Stratum<'a>,
    pub(super) cells: &'a [super::split::Cell],
    pub(super) stratum_ends: &'a [u32],
}

/// The cells that differ only in the last variable split by: a two-way table.
#[derive(Clone, Copy, Debug)]
pub struct Stratum<'a> {
    pub(super) counts: &'a [u32],
    pub(super) states: usize,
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

    /// Calls `visit` with each stratum's cells, if the counted variable has `STATES` states and no gaps.
    /// The constant lets the caller's loops unroll.
    #[inline(always)]
    pub fn for_each_stratum<const STATES: usize>(
        self,
        mut visit: impl FnMut(&[[u32; STATES]]),
    ) -> bool {
        let (fits, mut start) = (self.all.states == STATES && self.all.width == STATES, 0);
        for &end in self.stratum_ends.iter().filter(|_| fits) {
            visit(
                &self.all.counts.as_chunks().0
                    [std::mem::replace(&mut start, end as usize)..end as usize],
            );
        }
        fits
    }

    /// The cells grouped by all variables of the split but the last.
    #[inline]
    pub fn strata(self) -> impl Iterator<Item = Stratum<'a>> {
        let mut start = 0;
        self.stratum_ends.iter().map(move |&end| {
            let end = end as usize * self.all.width;
            Stratum {
                counts: &self.all.counts[std::mem::replace(&mut start, end)..end],
                ..self.all
            }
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
