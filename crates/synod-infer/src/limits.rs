//! The limit on the size of exact inference.

/// The most cells in all cliques of one junction tree.
pub const MAX_JUNCTION_TREE_CELLS: usize = 1 << 28;
