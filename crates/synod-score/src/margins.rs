//! The counts of a [`Tally`], and their marginal totals.

use synod_data::Tally;

/// The count of each state in each cell.
#[inline]
pub(crate) fn joint_counts(tally: Tally<'_>) -> impl Iterator<Item = u32> {
    tally.cells().flatten().copied()
}

/// For each cell, the total over the states of the counted variable.
#[inline]
pub(crate) fn cell_totals(tally: Tally<'_>) -> impl Iterator<Item = u32> {
    tally.cells().map(|counts| counts.iter().sum())
}

/// For each stratum and each state of the counted variable, the total over the last variable split
/// by.
#[inline]
pub(crate) fn state_totals(tally: Tally<'_>) -> impl Iterator<Item = u32> {
    tally.strata().flat_map(|stratum| stratum.state_totals())
}
