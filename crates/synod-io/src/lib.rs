//! Every file that Synod reads or writes.
//!
//! A [`Source`] is the bytes of one input. It becomes a [`Sheet`] of text cells, a [`Study`], a
//! [`NamedGraph`] or a model. A sheet and a study together give a typed table. Results leave as
//! [`Files`], all or none.
//!
//! The graph files and the [`BeliefFile`] are this crate's. The rest is re-exported from `synod-files`,
//! `synod-table-files` and `synod-model-files`, and a program that needs only one of those builds faster
//! with that one. Excel workbooks need the cargo feature `workbook`, which is on by default.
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
mod graph;
mod shard;

pub use beliefs::{BeliefFile, Stated, encode_beliefs};
pub use graph::{NamedGraph, forbid_arcs, require_arcs};
pub use synod_files::{CsvWriter, Files, ReadError, Source, WriteError};
pub use synod_model_files::{encode_model, parse_if_model, parse_model};
pub use synod_table_files::{
    Dialect, RatingColumns, Reading, Sheet, Study, read_covariates, read_ratings,
};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    shard::Shard,
    synod_files::{is_standard_output, is_stream},
    synod_model_files::check_model_name,
    synod_table_files::{
        CodedColumn, Decision, Gaps, Layout, LeftOut, NumberStyle, Observations, PanelRatings,
        RatingRows, Repeats, read_panel,
    },
};
