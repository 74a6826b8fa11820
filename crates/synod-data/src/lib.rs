//! Tables with missing values ("gaps"), and the one engine that counts them.
//!
//! A [`Table`] holds [`Column`]s. An [`Index`] prepares some of its rows for counting, and a
//! [`Counter`] cross-tabulates them for scores, tests and fitting alike.
//!
//! ```
//! use synod_data::{Column, Counter, Index, Table};
//!
//! let rain = Column::of_labels("rain", ["no", "no", "yes", "yes"])?;
//! let wet = Column::of_labels("wet", ["no", "yes", "yes", "yes"])?;
//! let index = Index::new(&Table::new(vec![rain, wet])?);
//! assert_eq!(Counter::new(&index).contingency_table(&[0, 1])?, [1, 1, 0, 2]);
//! # Ok::<(), synod_data::DataError>(())
//! ```

mod additive;
mod binning;
mod column;
mod count;
mod entropy;
mod error;
mod exponential;
mod index_terms;
mod limits;
mod linear_algebra;
mod monitor;
mod names;
mod normality;
mod random;
#[cfg(test)]
mod simd_levels;
mod sorting;
mod special;
mod student;
mod table;
mod unbinned;
mod variable;
mod worker_pool;

pub use binning::quantile_cuts;
pub use column::{Column, GAP, Values};
pub use count::{Counter, Index, Moments, Regression, Stratum, Tally, table_cells};
pub use error::DataError;
pub use limits::{MAX_STATES, MAX_TABLE_CELLS};
pub use monitor::{Cancelled, Monitor, Progress};
pub use names::{UnknownName, natural_order, position_of};
pub use random::random_stream;
pub use table::Table;
pub use variable::Variable;

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    additive::{
        Cholesky, Evidence, Hints, Terms, gram_matrix, is_nearly_normal, normal_quantile,
        weighted_gram_matrix,
    },
    column::byte_counts,
    count::positions_of,
    entropy::entropy_of_mean,
    exponential::bounded_exp,
    linear_algebra::{dot, sum_of},
    normality::NonNormality,
    random::random_below,
    sorting::{rows_by_number, sorted_numbers},
    special::{LnRising, XLnX, ln_sum_exp},
    student::student_quantile,
    unbinned::{USUAL_BINS, Unbinned},
    worker_pool::WorkerPool,
};
