//! Every file that Synod reads or writes.
//!
//! A [`Source`] is the bytes of one input. It becomes a [`Sheet`] of text cells, a [`Study`], a
//! [`NamedGraph`] or a model. A sheet and a study together give a typed table. Results leave as
//! [`Files`], all or none.
//!
//! ```
//! use synod_io::{Dialect, Sheet, Source, Study};
//!
//! let source = Source::new("trial.csv", "dose;cured\n0,5;no\n1,5;yes\n0,5;no\n1,5;yes\n")?;
//! let reading = Sheet::parse(&source, &Dialect::default())?.table(&Study::default())?;
//! assert_eq!(reading.table.variables()?[1].states(), ["0.5", "1.5"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod beliefs;
mod error;
mod files;
mod graph;
mod graph_writer;
mod header;
mod model;
mod ratings;
mod shard;
mod source;
mod study;
mod table;

pub use beliefs::{BeliefFile, Stated, encode_beliefs};
pub use error::{ReadError, WriteError};
pub use files::Files;
pub use graph::NamedGraph;
pub use model::{encode_model, parse_if_model, parse_model};
pub use ratings::{RatingColumns, read_covariates, read_ratings};
#[doc(hidden)]
pub use shard::Shard;
pub use source::Source;
pub use study::Study;
#[doc(hidden)]
pub use table::Unbinned;
pub use table::{CsvWriter, Dialect, Reading, Sheet};
