//! Reads the tables that statistical packages save: SPSS, Stata, SAS, R, Weka's ARFF and Parquet.
//!
//! [`is_package_file`] tells such a file from text, and [`read`] gives its [`StoredTable`]. Each
//! [`StoredColumn`] holds text cells, as a CSV file would, and what the package knew about them.
//!
//! ```
//! use synod_files::Source;
//!
//! let text = "@relation weather\n@attribute sky {sun, rain}\n@data\nrain\n?\nsun\n";
//! let source = Source::new("weather.arff", text)?;
//! assert!(synod_package_files::is_package_file(&source));
//!
//! let table = synod_package_files::read(&source, None)?;
//! let sky = &table.columns[0];
//! assert_eq!(sky.levels, ["sun", "rain"]);
//! assert!(sky.cells().eq(["rain", "", "sun"]));
//! # Ok::<(), synod_files::ReadError>(())
//! ```
//!
//! The cargo features `parquet`, `r`, `sas` and `stata` add those formats. SPSS and ARFF are always read.

// What the readers share is used in full only when all of them are built.
#![cfg_attr(
    not(all(feature = "parquet", feature = "r", feature = "sas", feature = "stata")),
    allow(dead_code)
)]

mod arff;
mod budget;
mod choose;
mod clock;
mod column;
mod cursor;
mod decoder;
mod fault;
mod format;
mod labels;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "r")]
mod r;
#[cfg(feature = "sas")]
mod sas;
mod spss;
#[cfg(feature = "stata")]
mod stata;
mod stored;
mod table;
mod value;

pub use format::{is_package_file, read};
pub use stored::{StoredColumn, StoredTable};
