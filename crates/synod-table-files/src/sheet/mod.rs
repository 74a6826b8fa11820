//! A table of text cells, before any is given a meaning.

mod delimited;
mod in_memory;
mod reshape;
#[cfg(feature = "workbook")]
mod workbook;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use synod_data::position_of;

pub use self::delimited::Dialect;
use crate::ReadError;
use crate::numbers::DecimalMark;

/// The cells of a table as text, with the line on which each row stood.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub(crate) name: String,
    pub(crate) columns: Vec<TextColumn>,
    pub(crate) lines: Vec<u32>,
    /// If the rows are from several inputs, their names, and which of them each row is from.
    pub(crate) parts: Vec<String>,
    pub(crate) origins: Vec<u32>,
    pub(crate) decimal: DecimalMark,
    pub(crate) notes: Vec<String>,
}

/// Each distinct text once, and for each row which it holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextColumn {
    pub(crate) name: String,
    pub(crate) texts: IndexSet<Box<str>, RandomState>,
    /// Bytes serve while they can, as most columns have few texts and tables can be tall.
    narrow: Vec<u8>,
    wide: Vec<u32>,
    /// A guess at a text's position from a few of its bytes, which is faster than hashing it.
    guesses: [u8; 32],
}

impl TextColumn {
    pub(crate) fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    #[inline]
    pub(crate) fn find(&mut self, text: &str) -> Option<usize> {
        let byte = |place: usize| usize::from(text.as_bytes().get(place).copied().unwrap_or(0));
        let guess = &mut self.guesses[(7 * byte(0)
            + 3 * byte(text.len() / 2)
            + byte(text.len().wrapping_sub(1))
            + 5 * text.len())
            % 32];
        if self.texts.get_index(usize::from(*guess)).is_some_and(|known| **known == *text) {
            return Some(usize::from(*guess));
        }
        self.texts.get_index_of(text).inspect(|&place| *guess = place as u8)
    }

    pub(crate) fn intern(&mut self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0)
    }

    #[inline]
    pub(crate) fn push(&mut self, text: usize) {
        match u8::try_from(text) {
            Ok(text) if self.wide.is_empty() => self.narrow.push(text),
            _ => self.wide.push(text as u32),
        }
    }

    /// For each row, the position of its text.
    pub(crate) fn cells(&self) -> impl Iterator<Item = usize> {
        self.narrow
            .iter()
            .map(|&text| usize::from(text))
            .chain(self.wide.iter().map(|&text| text as usize))
    }

    /// The position of the last row's text.
    pub(crate) fn last(&self) -> usize {
        self.wide
            .last()
            .map(|&text| text as usize)
            .or(self.narrow.last().map(|&text| text.into()))
            .unwrap_or(0)
    }

    /// How many rows hold each text.
    pub(crate) fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.texts.len()];
        self.cells().for_each(|text| counts[text] += 1);
        counts
    }
}

impl Sheet {
    /// The header of each column, in the order of the file.
    pub fn headers(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The number of rows below the header.
    pub fn row_count(&self) -> usize {
        self.lines.len()
    }

    /// What was skipped in reading the file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn position(&self, header: &str) -> Result<usize, ReadError> {
        position_of("column", header, self.headers()).map_err(|unknown| self.error(None, unknown))
    }

    /// The line of the file on which `row` stands, counting from 1.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row] as usize
    }

    /// An error at the line of `row`, or in the sheet as a whole.
    #[doc(hidden)]
    pub fn error(&self, row: Option<usize>, message: impl ToString) -> ReadError {
        let origin = row.and_then(|row| self.origins.get(row));
        ReadError::new(
            origin.map_or(&self.name, |&part| &self.parts[part as usize]),
            row.map(|row| self.line(row)),
            message,
        )
    }

    /// An error at the first cell of `column` that holds the text at position `text`.
    pub(crate) fn cell_error(
        &self,
        column: &TextColumn,
        text: usize,
        message: impl std::fmt::Display,
    ) -> ReadError {
        self.error(
            column.cells().position(|cell| cell == text),
            format!("in column `{}`, {message}", column.name),
        )
    }

    /// The text of each row under `header`.
    pub fn cells(&self, header: &str) -> Result<Vec<&str>, ReadError> {
        Ok(self.texts(self.position(header)?).map(synod_files::unescape_cell).collect())
    }

    /// The text of each row in one column.
    #[doc(hidden)]
    #[inline]
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        self.columns[column].cells().map(move |text| &*self.columns[column].texts[text])
    }

    /// The given rows, in that order.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let select_column = |(number, column): (usize, &TextColumn)| {
            let texts: Vec<_> = self.texts(number).collect();
            let mut selected = TextColumn::new(column.name.clone());
            for &row in rows {
                let text = selected.intern(texts[row]);
                selected.push(text);
            }
            selected
        };
        Self {
            name: self.name.clone(),
            columns: self.columns.iter().enumerate().map(select_column).collect(),
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            parts: self.parts.clone(),
            origins: rows.iter().filter_map(|&row| self.origins.get(row).copied()).collect(),
            decimal: self.decimal,
            notes: self.notes.clone(),
        }
    }
}
