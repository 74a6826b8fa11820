//! The statistics by which the refined method chooses the number of schools.

/// The evidence for one number of groups.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// The number of groups.
    pub groups: usize,
    /// How many of them have more than one expert.
    pub schools: usize,
    /// The share of the differences between experts that the groups explain.
    pub explained: f64,
    /// What the last group added to that, divided by the share along the leading principal
    /// component of the residuals. It is near 1 for an arbitrary cut, and at most 1000.
    pub separation: f64,
    /// The z-score of that component's size among permutations of the ratings within the groups.
    /// It is measured until a number of groups leaves no more than chance.
    pub excess: Option<f64>,
    /// Whether that excess is small enough to be chance.
    pub rest_is_chance: bool,
    /// Whether the separation is enough for the last group to count as a distinct cluster.
    pub is_distinct: bool,
    /// The separation that is enough for that, if any is.
    pub(crate) needed_separation: Option<f64>,
    /// Whether this number is the one that the evidence favours.
    pub is_best: bool,
}
