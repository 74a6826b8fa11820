//! How well a structure explains a table. Higher is better, and logarithms are natural.
//!
//! A [`Score`] names a formula. A [`Scorer`] applies it to indexed rows, one family (a variable and
//! its parents) at a time, and remembers the results.
//!
//! ```
//! use synod_data::{Column, Index, Table};
//! use synod_score::{Score, Scorer};
//!
//! let column = |name| Column::of_labels(name, ["no", "no", "no", "yes", "yes", "yes"]);
//! let index = Index::new(&Table::new(vec![column("rain")?, column("wet")?])?);
//! let mut scorer = Scorer::new(&index, Score::Bic)?;
//! assert!(scorer.family(1, &[0]) > scorer.family(1, &[]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adaptive;
mod additive;
mod counted;
mod discrete;
mod gaussian;
mod margins;
mod prior;
mod regret;
mod score;
mod scorer;
mod tables_or_terms;

pub use prior::{JointPrior, StructurePrior, Uniform};
pub use score::{Score, ScoreError};
pub use scorer::Scorer;

// For Synod's other crates only.
#[doc(hidden)]
pub use prior::sparse_arc_charge;
