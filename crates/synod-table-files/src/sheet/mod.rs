//! A table of text cells, before any is given a meaning.

mod aligned;
mod builder;
mod coded;
mod delimited;
mod dialect;
mod format;
mod in_memory;
mod lengthen;
mod metadata;
mod names;
#[cfg(feature = "packages")]
mod package;
mod parse;
mod plain_rows;
mod recent_cells;
mod reshape;
mod rows;
mod subheaders;
mod summary_rows;
mod text_column;
mod texts;
mod tidy;
#[cfg(feature = "workbook")]
mod workbook;

use std::fmt::Display;

use synod_data::position_of;
use synod_files::{ReadError, unescape_cell};
use synod_words::Setting;

pub use self::coded::CodedColumn;
pub use self::dialect::Dialect;
use self::format::Format;
use self::metadata::Metadata;
pub(crate) use self::reshape::TidyHeaders;
pub(crate) use self::text_column::TextColumn;
pub(crate) use self::texts::Texts;
use crate::decimal_mark::DecimalMark;
use crate::labels::folded;

/// The cells of a table as text, with the line on which each row stood.
#[derive(Clone, Debug)]
pub struct Sheet {
    name: String,
    pub(crate) columns: Vec<TextColumn>,
    /// The line of each row.
    lines: Vec<u32>,
    /// The names of the inputs, if several were stacked. Otherwise empty.
    part_names: Vec<String>,
    /// For each row, which of those inputs it is from.
    part_of_row: Vec<u32>,
    pub(crate) decimal_mark: DecimalMark,
    format: Option<Format>,
    /// The options on how the file was saved that the user gave.
    given: Vec<Setting>,
    notes: Vec<String>,
}

impl Sheet {
    /// A sheet from a single input, without notes.
    fn new(
        name: &str,
        columns: Vec<TextColumn>,
        lines: Vec<u32>,
        decimal_mark: DecimalMark,
    ) -> Self {
        Self {
            name: name.to_owned(),
            columns,
            lines,
            part_names: Vec::new(),
            part_of_row: Vec::new(),
            decimal_mark,
            format: None,
            given: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// What a report calls it: the name of its file without the folders.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        match self.part_names.len() {
            0 | 1 => file.to_owned(),
            parts => format!("{file} and {} more", parts - 1),
        }
    }

    /// The header of each column, in the order of the file.
    pub fn headers(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The header that is `name`, or else the one that differs from it only in case or spacing.
    pub fn header_like(&self, name: &str) -> Option<&str> {
        self.position_like(name).map(|column| self.columns[column].name.as_str())
    }

    /// The number of rows below the header.
    pub fn row_count(&self) -> usize {
        self.lines.len()
    }

    /// What was skipped in reading the file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The question, variable label or unit of each column, where the file gives one.
    #[doc(hidden)]
    pub fn descriptions(&self) -> impl Iterator<Item = Option<&str>> {
        self.columns.iter().map(|column| column.metadata.description.as_deref())
    }

    /// The line of the file on which `row` stands, counting from 1.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row] as usize
    }

    /// The text of each row under `header`.
    pub fn cells(&self, header: &str) -> Result<Vec<&str>, ReadError> {
        Ok(self.texts(self.position(header)?).map(unescape_cell).collect())
    }

    /// The text of each row in one column, with any apostrophe that escapes it.
    #[doc(hidden)]
    #[inline]
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        self.columns[column].row_texts()
    }

    /// An error at the line of `row`, or in the sheet as a whole.
    #[doc(hidden)]
    pub fn error(&self, row: Option<usize>, message: impl ToString) -> ReadError {
        let file = match row.and_then(|row| self.part_of_row.get(row)) {
            Some(&part) => &self.part_names[part as usize],
            None => &self.name,
        };
        ReadError::new(file, row.map(|row| self.line(row)), message)
    }

    /// An error at the first cell of `column` that holds the text with this index.
    pub(crate) fn cell_error(
        &self,
        column: &TextColumn,
        text_index: usize,
        message: impl Display,
    ) -> ReadError {
        let row = column.text_indices().position(|index| index == text_index);
        self.error(row, format!("in column `{}`, {message}", column.name))
    }

    pub(crate) fn has_column(&self, header: &str) -> bool {
        self.headers().any(|known| known == header)
    }

    pub(crate) fn position(&self, header: &str) -> Result<usize, ReadError> {
        position_of("column", header, self.headers()).map_err(|unknown| self.error(None, unknown))
    }

    /// The position of the column that [`Sheet::header_like`] finds.
    fn position_like(&self, name: &str) -> Option<usize> {
        if let Some(exact) = self.headers().position(|header| header == name) {
            return Some(exact);
        }
        let wanted = folded(name);
        let mut similar = self.headers().enumerate().filter(|(_, header)| folded(header) == wanted);
        match (similar.next(), similar.next()) {
            (Some((only, _)), None) => Some(only),
            _ => None,
        }
    }

    /// The given rows, in that order.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let part_of_row = rows.iter().filter_map(|&row| self.part_of_row.get(row).copied());
        Self {
            name: self.name.clone(),
            columns: self.columns.iter().map(|column| column.select(rows)).collect(),
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            part_names: self.part_names.clone(),
            part_of_row: part_of_row.collect(),
            decimal_mark: self.decimal_mark,
            format: self.format.clone(),
            given: self.given.clone(),
            notes: self.notes.clone(),
        }
    }
}
