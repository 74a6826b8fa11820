//! Gathering rows into a sheet.

use csv::StringRecord;
use rayon::prelude::*;
use synod_files::{ReadError, unescape_cell};
use synod_words::{Setting, counted};

use super::plain_rows::PlainRows;
use super::recent_cells::{CellKey, RecentCells};
use super::tidy::Header;
use super::{Sheet, TextColumn};
use crate::decimal_mark::DecimalMark;

pub(super) const MAX_COLUMNS: usize = 20_000;
/// So many lines of a comment hardly all have as many separators as a row.
const SURELY_ROWS: usize = 3;

/// Where the rows come from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Text {
        separator: u8,
        /// Whether each row starts with a cell for which the header has none.
        has_row_names: bool,
    },
    Memory,
}

impl Origin {
    fn separator(self) -> u8 {
        match self {
            Self::Text { separator, .. } => separator,
            Self::Memory => b',',
        }
    }

    /// Whether the later lines of `cell` look like whole rows, as they do after an unclosed quote. Those
    /// of a long comment do not. The last may be cut short by another stray quote.
    fn has_swallowed_rows(self, cell: &str, width: usize) -> bool {
        let Self::Text { separator, .. } = self else { return false };
        // Most cells are too short to hold a row.
        if cell.len() < width || memchr::memchr2(b'\n', b'\r', cell.as_bytes()).is_none() {
            return false;
        }
        let is_row =
            |line: &str| line.bytes().filter(|&byte| byte == separator).count() + 1 >= width;
        let later = cell.split(['\n', '\r']).skip(1).filter(|line| !line.trim().is_empty());
        let are_rows: Vec<_> = later.map(is_row).collect();
        let Some((&ends_in_row, between)) = are_rows.split_last() else { return false };
        !between.contains(&false) && (ends_in_row || between.len() >= SURELY_ROWS)
    }
}

#[derive(Clone)]
pub(super) struct SheetBuilder<'a> {
    name: &'a str,
    origin: Origin,
    /// The line that sets the width of the rows.
    header_line: usize,
    columns: Vec<TextColumn>,
    /// For each column.
    recent: Vec<RecentCells>,
    /// How many cells a row needs: those up to the last column that has a name.
    named_width: usize,
    lines: Vec<u32>,
    notes: Vec<String>,
}

impl<'a> SheetBuilder<'a> {
    pub(super) fn new(
        name: &'a str,
        origin: Origin,
        header_line: usize,
        header: &StringRecord,
    ) -> Result<Self, ReadError> {
        let mut columns = Vec::new();
        if matches!(origin, Origin::Text { has_row_names: true, .. }) {
            columns.push("");
        }
        columns.extend(header.iter().map(|cell| unescape_cell(unpadded(cell))));
        check_width(columns.len())
            .map_err(|cause| ReadError::new(name, Some(header_line), cause))?;
        let last_named = columns.iter().rposition(|header| !header.is_empty());
        Ok(Self {
            name,
            origin,
            header_line,
            recent: vec![RecentCells::default(); columns.len()],
            columns: columns.into_iter().map(TextColumn::new).collect(),
            named_width: last_named.map_or(0, |last| last + 1),
            lines: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// A builder for further rows of the same sheet.
    pub(super) fn without_rows(&self) -> Self {
        Self {
            columns: self.columns.iter().map(|column| TextColumn::new(&column.name)).collect(),
            recent: vec![RecentCells::default(); self.columns.len()],
            lines: Vec::new(),
            notes: Vec::new(),
            ..*self
        }
    }

    /// Adds the rows of the `later` builders.
    pub(super) fn append(&mut self, later: &[Self]) {
        self.columns.par_iter_mut().enumerate().for_each(|(place, column)| {
            for part in later {
                column.append(&part.columns[place]);
            }
        });
        self.lines.extend(later.iter().flat_map(|part| &part.lines));
    }

    pub(super) fn add_note(&mut self, note: String) {
        self.notes.push(note);
    }

    #[inline]
    pub(super) fn add_row(&mut self, line: usize, cells: &StringRecord) -> Result<(), ReadError> {
        let mut surplus = self.columns.len()..cells.len();
        if cells.len() < self.named_width || surplus.any(|at| !unpadded(&cells[at]).is_empty()) {
            return Err(self.wrong_width(line, cells.len()));
        }
        let joined = cells.as_slice();
        for (place, (column, recent)) in self.columns.iter_mut().zip(&mut self.recent).enumerate() {
            let span = cells.range(place).unwrap_or_default();
            let key = CellKey::new(&joined.as_bytes()[span.start..], span.len());
            if let Some(text_index) = key.and_then(|key| recent.get(key)) {
                column.push(text_index);
                continue;
            }
            let cell = &joined[span];
            if self.origin.has_swallowed_rows(cell, self.named_width) {
                let message = format!(
                    "a quote opens in column `{}` and is not closed in its row; close or remove it",
                    column.name
                );
                return Err(ReadError::new(self.name, Some(line), message));
            }
            let text_index = column.texts.insert(unpadded(cell));
            column.push(text_index);
            if let Some(key) = key {
                recent.insert(key, text_index);
            }
        }
        self.lines.push(line as u32);
        Ok(())
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn add_plain_rows(&mut self, first_line: usize, rows: &PlainRows<'_>) {
        let mut text_indices = vec![0; rows.count()];
        for (place, (column, recent)) in self.columns.iter_mut().zip(&mut self.recent).enumerate() {
            rows.find_texts(place, &mut column.texts, recent, &mut text_indices);
            column.extend(text_indices.iter().copied());
        }
        self.lines.extend((first_line as u32..).take(rows.count()));
    }

    fn wrong_width(&self, line: usize, cell_count: usize) -> ReadError {
        let separator = char::from(self.origin.separator());
        let message = format!(
            "this row has {}, but line {} names {} columns; add or remove a \
             {separator:?}, put quotes around a cell that contains one, or set {} or {}",
            counted(cell_count, "cell"),
            self.header_line,
            self.named_width,
            Setting::Separator,
            Setting::HeaderLine
        );
        ReadError::new(self.name, Some(line), message)
    }

    /// Marks the columns, counted from 0, whose numbers were stored as numbers.
    pub(super) fn mark_stored_numbers(&mut self, holds_numbers: &[bool]) {
        for (column, &holds_numbers) in self.columns.iter_mut().zip(holds_numbers) {
            column.metadata.holds_numbers = holds_numbers;
        }
    }

    pub(super) fn finish(
        self,
        header: Header,
        decimal_comma: Option<bool>,
    ) -> Result<Sheet, ReadError> {
        let mut sheet = Sheet::new(self.name, self.columns, self.lines, DecimalMark::Mixed);
        sheet.notes = self.notes;
        Ok(sheet.tidied(header)?.with_decimal_mark(decimal_comma, self.origin.separator()))
    }
}

pub(super) fn check_width(count: usize) -> Result<(), String> {
    if count > MAX_COLUMNS {
        return Err(format!(
            "there are {count} columns, and the limit is {MAX_COLUMNS}; keep fewer"
        ));
    }
    Ok(())
}

/// A cell without its padding, and without the quotes that padding hid from the CSV parser.
#[inline]
pub(super) fn unpadded(cell: &str) -> &str {
    let is_plain =
        |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_graphic() && byte != b'"');
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    // Files that were joined bring their byte-order marks along.
    let trimmed = cell.trim_start_matches('\u{feff}').trim();
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(unquoted) if !cell.starts_with('"') => unquoted.trim(),
        _ => trimmed,
    }
}

#[inline]
pub(super) fn is_blank(cells: &StringRecord) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}
