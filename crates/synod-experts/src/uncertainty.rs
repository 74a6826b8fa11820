//! How much of the result depends on which items happened to be rated.

/// The results of a bootstrap over the items.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Uncertainty {
    /// The number of resamples.
    pub resamples: usize,
    /// For each expert, the mean overlap (Jaccard) of their school with their group in a resample.
    pub stability: Vec<f64>,
    /// For each two experts, the share of resamples that put them together; empty in a very large
    /// panel.
    pub together: Vec<Vec<f64>>,
    /// The intervals, with the members of the schools held fixed.
    pub intervals: Vec<Intervals>,
}

/// 95% intervals on the distribution of every attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intervals {
    /// The state of the target that is given, if any.
    pub given: Option<u8>,
    /// The school, or none for the whole panel.
    pub school: Option<usize>,
    /// For each attribute and state, the lower and the upper end.
    pub ends: Vec<Vec<[f64; 2]>>,
}
