//! Writing CSV that a spreadsheet shows as text and Synod reads back unchanged.

use std::io::{self, Write};

/// Writes rows of text. A cell that a spreadsheet would run as a formula, or that would read back as
/// a missing value, gets an apostrophe in front, which the reader removes.
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    /// Whether the cells are the user's own, which stay as they are.
    is_verbatim: bool,
}

impl<W: Write> CsvWriter<W> {
    /// A writer into `sink`, with its own buffer.
    pub fn new(sink: W) -> Self {
        Self { writer: csv::Writer::from_writer(sink), is_verbatim: false }
    }

    /// A writer that hands the user's own cells back as they are.
    #[doc(hidden)]
    pub fn verbatim(sink: W, separator: u8) -> Self {
        Self {
            writer: csv::WriterBuilder::new().delimiter(separator).from_writer(sink),
            is_verbatim: true,
        }
    }

    /// Writes one row. Every row must have as many cells as the first.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            let cell = cell.as_ref();
            let written = if needs_escape(cell) && !self.is_verbatim {
                self.writer.write_field(format!("'{cell}"))
            } else {
                self.writer.write_field(cell)
            };
            written.map_err(into_io)?;
        }
        // An empty record ends the row.
        self.writer.write_record(None::<&str>).map_err(into_io)
    }

    /// Flushes the buffer and returns the sink.
    pub fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Keeps the kind of the error, so that a closed pipe can be told from a full disk.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::Error::other("the rows differ in length"),
    }
}

#[inline]
fn needs_escape(cell: &str) -> bool {
    // A cell that looks escaped already must be escaped again, or it would lose its apostrophe.
    let bare = cell.trim_start_matches('\'');
    let looks_like_formula = bare.len() > 1
        && bare.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !bare.parse().is_ok_and(f64::is_finite);
    bare == "NA" || looks_like_formula
}

/// The cell without the apostrophe that a [`CsvWriter`] puts in front.
#[inline]
pub fn unescape_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_escape(rest)).unwrap_or(cell)
}
