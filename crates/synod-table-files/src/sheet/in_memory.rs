//! Sheets from rows or columns that a program already holds.

use std::fmt::Display;

use csv::StringRecord;
use synod_files::ReadError;
use synod_words::counted;

use super::builder::{Origin, SheetBuilder, is_blank};
use super::tidy::Header;
use super::{CodedColumn, Sheet};

/// What errors call a sheet from [`Sheet::from_rows`].
const ROWS_NAME: &str = "the table";
pub(super) const HEADER_LINE: usize = 1;

impl Sheet {
    /// A sheet from the names of its columns and its rows of cells. An empty cell is a missing value.
    ///
    /// The cells are read as they would be from a CSV file. So `NA` is missing too, a row with only
    /// empty cells is skipped, and messages count the header as line 1.
    ///
    /// ```
    /// use synod_table_files::{Sheet, Study};
    ///
    /// let sheet = Sheet::from_rows(["rain", "wet"], [["no", "no"], ["yes", "yes"], ["no", ""]])?;
    /// let table = sheet.table(&Study::default())?.table;
    /// assert_eq!(table.row_count(), 3);
    /// assert_eq!(table.variables()?[1].states(), ["no", "yes"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_rows(
        header: impl IntoIterator<Item = impl Display>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> Result<Self, ReadError> {
        let header = record_of(header);
        let mut builder = SheetBuilder::new(ROWS_NAME, Origin::Memory, HEADER_LINE, &header)?;
        for (line, row) in (HEADER_LINE + 1..).zip(rows) {
            let cells = record_of(row);
            if cells.len() != header.len() {
                let message = format!(
                    "row {} has {}, but the header has {}; give each row one cell for each column, \
                     with an empty one for a missing value",
                    line - HEADER_LINE,
                    counted(cells.len(), "cell"),
                    header.len()
                );
                return Err(ReadError::new(ROWS_NAME, Some(line), message));
            }
            if !is_blank(&cells) {
                builder.add_row(line, &cells)?;
            }
        }
        builder.finish(Header::Known(HEADER_LINE), None)
    }

    /// A sheet from each column's name, its distinct texts, and the place of each row's text among
    /// them, which is how a data frame holds categories.
    ///
    /// Messages count the header as line 1, as in the table's CSV.
    pub fn of_columns<'c>(
        name: &str,
        columns: impl IntoIterator<Item = (&'c str, &'c [String], Vec<u32>)>,
    ) -> Result<Self, ReadError> {
        let columns = columns.into_iter().map(|(name, texts, codes)| CodedColumn {
            name: name.to_owned(),
            texts: texts.to_vec(),
            codes,
            ..CodedColumn::default()
        });
        Self::of_all_coded_rows(name, columns, None)
    }
}

fn record_of(cells: impl IntoIterator<Item = impl Display>) -> StringRecord {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}
