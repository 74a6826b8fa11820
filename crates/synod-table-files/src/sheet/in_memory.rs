//! Sheets from rows or columns that a program already holds.

use std::fmt::Display;

use csv::StringRecord;
use synod_files::ReadError;
use synod_words::counted;

use super::builder::{Origin, SheetBuilder, check_headers, is_blank};
use super::{Sheet, TextColumn};
use crate::numbers::DecimalMark;

/// What errors call a sheet from [`Sheet::from_rows`].
const ROWS_NAME: &str = "the table";
const HEADER_LINE: usize = 1;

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
        builder.finish(None)
    }

    /// A sheet from each column's name, its distinct texts, and the place of each row's text among
    /// them, which is how a data frame holds categories.
    ///
    /// Messages count the header as line 1, as in the table's CSV.
    pub fn of_columns<'c>(
        name: &str,
        columns: impl IntoIterator<Item = (&'c str, &'c [String], Vec<u32>)>,
    ) -> Result<Self, ReadError> {
        let error = |message: String| ReadError::new(name, None, message);
        let mut text_columns = Vec::new();
        let mut row_count = 0;
        for (header, texts, codes) in columns {
            if text_columns.is_empty() {
                row_count = codes.len();
            }
            if codes.len() != row_count || codes.iter().any(|&code| code as usize >= texts.len()) {
                let message =
                    format!("column `{header}` does not have one of its texts in each row");
                return Err(error(message));
            }
            text_columns.push(column_from_codes(header, texts, &codes));
        }

        let headers: Vec<_> = text_columns.iter().map(|column| column.name.as_str()).collect();
        check_headers(&headers).map_err(error)?;
        if let Some(unnamed) = headers.iter().position(|header| header.is_empty()) {
            let number = unnamed + 1;
            return Err(error(format!("column {number} has no name; give it one, or drop it")));
        }
        if row_count == 0 {
            return Err(error("it has no rows".to_owned()));
        }
        let lines = (HEADER_LINE as u32 + 1..).take(row_count).collect();
        Ok(Self::new(name, text_columns, lines, DecimalMark::Inferred('.')))
    }
}

fn record_of(cells: impl IntoIterator<Item = impl Display>) -> StringRecord {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}

/// Takes in a text only when a row holds it, so that an unused level does not become a state.
fn column_from_codes(header: &str, texts: &[String], codes: &[u32]) -> TextColumn {
    let mut column = TextColumn::new(header.trim());
    let mut index_of_code = vec![None; texts.len()];
    for &code in codes {
        let code = code as usize;
        let index = *index_of_code[code].get_or_insert_with(|| column.intern(texts[code].trim()));
        column.push(index);
    }
    column
}
