//! Counts as a [`Counter`](crate::Counter) returns them.

/// How often each state of one variable occurs in each cell of a split.
///
/// Only cells with rows appear, and rows with a gap in any variable involved are left out.
#[derive(Clone, Copy, Debug)]
pub struct Tally<'a> {
    pub(super) all: Stratum<'a>,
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
