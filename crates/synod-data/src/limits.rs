//! Size limits, which both the checks and their error messages need.

/// The most states that a variable may have, so that a state or a missing value fits one byte.
pub const MAX_STATES: usize = 255;

/// The most cells in a table that lists every configuration, such as one of probabilities.
pub const MAX_TABLE_CELLS: usize = 1 << 24;
