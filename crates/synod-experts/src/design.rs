//! Whether the design of a panel, which is who rated which items, can support its schools.

use crate::{Ratings, School, overlap_between_schools};

/// Schools may reflect the design if experts of different schools share less than this of the items that
/// experts of the same school share.
const ENOUGH_OVERLAP: f64 = 0.8;
/// A design is incomplete below this share of all pairs of an expert and an item.
const COMPLETE_SHARE: f64 = 0.75;
/// Fewer ratings than this are few in any panel.
const FEW_RATINGS: usize = 20;

/// Why differences between experts may only reflect who saw what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DesignProblem {
    /// It is not known which items were rated.
    UnknownItems,
    /// Most ratings are of an item that nobody else rated.
    UnsharedItems,
    /// The [overlap between the schools](overlap_between_schools) is as low as this.
    LowOverlap(f64),
    /// There is one school, and many experts did not rate many items.
    Incomplete,
}

/// The gravest problem of the design, if it has any.
pub fn design_problem(ratings: &Ratings, schools: &[School]) -> Option<DesignProblem> {
    let experts = ratings.experts().len();
    if experts == 1 {
        return None;
    }
    if ratings.items().is_empty() {
        return Some(DesignProblem::UnknownItems);
    }
    if !ratings.shares_items() {
        return Some(DesignProblem::UnsharedItems);
    }
    if let Some(overlap) = overlap_between_schools(ratings, schools)
        && overlap < ENOUGH_OVERLAP
    {
        return Some(DesignProblem::LowOverlap(overlap));
    }
    let pairs = experts * ratings.items().len();
    let rated_share = ratings.table().row_count() as f64 / pairs as f64;
    if rated_share < COMPLETE_SHARE && schools.len() == 1 {
        return Some(DesignProblem::Incomplete);
    }
    None
}

/// The number of ratings below which an expert of this panel is placed with little certainty.
pub fn enough_ratings(ratings: &Ratings) -> usize {
    (ratings.usual_count() / 4).max(FEW_RATINGS)
}
