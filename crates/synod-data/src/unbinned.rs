//! A numeric column that is yet to be cut into bins.

use crate::Column;

/// How many bins a numeric column gets where categories are needed and no number was asked for.
pub const USUAL_BINS: usize = 3;

/// A column as it was before it was cut at its quantiles, so that some of its rows can be cut at theirs.
#[derive(Clone, Debug)]
pub struct Unbinned {
    /// The numeric column.
    pub numbers: Column,
    /// How many bins were asked for.
    pub bins: usize,
}
