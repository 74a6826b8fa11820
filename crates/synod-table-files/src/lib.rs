//! Reading tables, and what the user knows about them.
//!
//! A [`Sheet`] is a table of text cells. It comes from a [`Source`] that holds a table, in a
//! [`Dialect`] that is guessed unless given, or from rows in memory. A [`Study`] states the types of
//! columns, missing values, skip logic and constraints on the graph. A sheet and a study together give a
//! [`Reading`]: a typed table, with notes. [`read_ratings`] reads a sheet as the ratings of a panel.
//!
//! Excel workbooks need the cargo feature `workbook`, and the files of statistical packages `packages`.
//! Both are on by default.
//!
//! ```
//! use synod_table_files::{Dialect, Sheet, Source, Study};
//!
//! let source = Source::new("trial.csv", "dose;cured\n0,5;no\n1,5;yes\n0,5;no\n1,5;?\n")?;
//! let sheet = Sheet::parse(&source, &Dialect::default())?;
//! let study = Study::parse(&Source::new("study.toml", "missing = ['?']")?)?;
//!
//! let variables = sheet.table(&study)?.table.variables()?;
//! assert_eq!(variables[0].states(), ["no", "yes"]);
//! assert_eq!(variables[1].states(), ["0.5", "1.5"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dates;
mod decimal_mark;
mod gap_words;
mod labels;
mod numbers;
mod observations;
mod quantities;
mod ratings;
mod reading;
mod sheet;
mod study;
mod toml_file;
mod typing;

pub use ratings::{RatingColumns, read_covariates, read_ratings};
pub use reading::Reading;
pub use sheet::{Dialect, Sheet};
pub use study::Study;
pub use synod_files::{ReadError, Source};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    observations::{Gaps, Observations},
    ratings::{Layout, PanelRatings, RatingRows, Repeats, read_panel},
    sheet::CodedColumn,
    study::{ArcList, ArcRule, ListedArc},
    toml_file::{EdgeText, TomlFile, one_or_many},
    typing::{Decision, LeftOut, NumberStyle},
};
