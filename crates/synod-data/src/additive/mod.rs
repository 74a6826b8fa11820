//! The columns of any table as numeric terms, for the additive score and test.
//!
//! Each variable becomes a block of terms, once. A regression among the blocks then needs only
//! their correlations, so its cost does not depend on the rows (Andrews, Ramsey and Cooper, 2019).
//!
//! | Variable | Main terms, always used | Extra terms, used where they raise the score |
//! |---|---|---|
//! | A number | The normal score of its rank | The square and cube of that |
//! | A category with an order, stated or fitted | One score for its levels | The other contrasts |
//! | Any other category | All contrasts of its levels | |

mod block;
mod build;
mod cholesky;
mod hints;
mod layout;
mod level_scores;
mod matrix;
mod missing;
mod normal_scores;
mod overlap;
mod products;
mod terms;
#[cfg(test)]
mod tests;

pub use self::normal_scores::{is_nearly_normal, normal_quantile};
pub use cholesky::Cholesky;
pub use products::{gram_matrix, weighted_gram_matrix};
pub use terms::{Evidence, Hints, Terms};
pub(crate) use {block::Block, layout::Layout, matrix::Matrix, normal_scores::scores_by_rank};
