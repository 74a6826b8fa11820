//! Taking out of a sheet what is no data, whichever source it came from.

use synod_files::ReadError;

use super::{Sheet, TextColumn};
use crate::decimal_mark::DecimalMark;
use crate::numbers::any_number;

/// How sure it is that the columns have their names.
#[derive(Clone, Copy)]
pub(super) enum Header {
    /// This line was taken for the header.
    Guessed(usize),
    /// The source says that the names are on this line.
    Known(usize),
    /// The user says that the names are on this line, and the data right below.
    Given(usize),
    /// The names of a list are on this line, and all that follows belongs to the list.
    OfList(usize),
    /// The table has none, and the names are made up.
    Absent,
}

impl Sheet {
    /// Settles the names of the columns, and drops the rows that are not observations.
    pub(super) fn tidied(mut self, header: Header) -> Result<Self, ReadError> {
        let line = match header {
            Header::Guessed(line)
            | Header::Known(line)
            | Header::Given(line)
            | Header::OfList(line) => line,
            Header::Absent => {
                self.columns.retain(|column| !column.is_blank());
                self.drop_summary();
                return Ok(self);
            }
        };
        let name = self.name.clone();
        let error = |message: String| ReadError::new(&name, Some(line), message);
        self.drop_repeated_headers();
        self.absorb_subheaders(header);
        if self.lines.is_empty() {
            return Err(error("there are column names but no rows below them".to_owned()));
        }
        if matches!(header, Header::Guessed(_)) {
            self.check_header(line).map_err(error)?;
        }
        self.drop_unnamed_columns().map_err(error)?;
        self.number_repeated_names();
        if !matches!(header, Header::OfList(_)) {
            self.drop_summary();
        }
        Ok(self)
    }

    /// Takes the decimal mark that the user gives, or else the one that the cells point to.
    pub(super) fn with_decimal_mark(mut self, decimal_comma: Option<bool>, separator: u8) -> Self {
        let typed = self.columns.iter().filter(|column| !column.metadata.holds_numbers);
        let texts = typed.map(|column| &column.texts);
        self.decimal_mark = DecimalMark::of_sheet(decimal_comma, separator, texts);
        self
    }

    pub(super) fn drop_blank_rows(&mut self) {
        let blank = self.rows_with(|_| "");
        self.drop_rows(&blank);
    }

    /// Files that were pasted together repeat their header.
    fn drop_repeated_headers(&mut self) {
        let repeats = self.rows_with(|column| &column.name);
        let named = || self.columns.iter().filter(|column| !column.name.is_empty());
        // With one column, or with names that are also values, a row of data may well equal the header.
        let is_no_value = |column: &TextColumn| {
            any_number(&column.name).is_none()
                && column.row_texts().filter(|text| *text == column.name).count() == repeats.len()
        };
        if repeats.is_empty() || named().count() < 2 || !named().any(is_no_value) {
            return;
        }
        for &row in &repeats {
            let line = self.line(row);
            self.notes.push(format!("line {line} repeats the column names and was skipped"));
        }
        self.drop_rows(&repeats);
    }

    /// The rows in which each column holds its `wanted` text, ascending.
    fn rows_with(&self, wanted: impl Fn(&TextColumn) -> &str) -> Vec<usize> {
        let indices = self.columns.iter().map(|column| column.texts.number_of(wanted(column)));
        let Some(indices) = indices.collect::<Option<Vec<_>>>() else { return Vec::new() };
        let mut matches = vec![true; self.row_count()];
        for (column, wanted) in self.columns.iter().zip(indices) {
            for (is_match, index) in matches.iter_mut().zip(column.text_indices()) {
                *is_match &= index == wanted;
            }
        }
        (0..self.row_count()).filter(|&row| matches[row]).collect()
    }

    /// `rows` must ascend.
    pub(super) fn drop_rows(&mut self, rows: &[usize]) {
        if !rows.is_empty() {
            let kept = (0..self.row_count()).filter(|row| rows.binary_search(row).is_err());
            *self = self.select(&Vec::from_iter(kept));
        }
    }
}
