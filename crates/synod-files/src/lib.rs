//! What all of Synod's file formats share: reading an input, and writing results safely.
//!
//! A [`Source`] is the bytes of one input, unpacked if it was gzipped. [`Files`] are results that are
//! written all or none, and a [`CsvWriter`] makes the tables among them. A [`ReadError`] names the file
//! and line at fault, and a [`WriteError`] the path.
//!
//! ```
//! use synod_files::{CsvWriter, Source};
//!
//! let mut writer = CsvWriter::new(Vec::new());
//! writer.row(["name", "formula"])?;
//! writer.row(["sum", "=1+1"])?;
//!
//! // The apostrophe keeps a spreadsheet from running the formula.
//! let source = Source::new("formulas.csv", writer.finish()?)?;
//! assert_eq!(source.bytes(), b"name,formula\nsum,'=1+1\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod csv_writer;
mod destination;
mod error;
mod extension;
mod files;
mod gzip;
mod header;
mod limits;
mod manifest;
mod model_guard;
mod source;
mod staging;

pub use csv_writer::CsvWriter;
pub use error::{ReadError, WriteError};
pub use files::Files;
pub use source::Source;

// For Synod's other file crates only.
#[doc(hidden)]
pub use {
    csv_writer::unescape_cell,
    destination::{is_standard_output, is_stream},
    extension::format_of,
    gzip::gzip_if_named_so,
    header::{Header, check_version},
    limits::{MAX_INPUT_BYTES, max_unpacked_bytes},
    source::line_at,
};
