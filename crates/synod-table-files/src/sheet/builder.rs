//! Gathering rows into a sheet, without those that are no data.

use csv::StringRecord;
use foldhash::HashMap;
use synod_files::{ReadError, unescape_cell};
use synod_words::Setting;

use super::{Sheet, TextColumn};
use crate::numbers::DecimalMark;

pub(super) const MAX_COLUMNS: usize = 20_000;
/// What starts a row of sums, in lower case.
const TOTAL_WORDS: [&str; 4] = ["total", "totals", "sum", "grand total"];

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

    /// Whether the later lines of `cell` all look like whole rows, as they do after an unclosed
    /// quote. Those of a long comment do not.
    fn has_swallowed_rows(self, cell: &str, width: usize) -> bool {
        let Self::Text { separator, .. } = self else { return false };
        let is_row =
            |line: &str| line.bytes().filter(|&byte| byte == separator).count() + 1 >= width;
        let mut later = cell.lines().skip(1).filter(|line| !line.trim().is_empty()).peekable();
        later.peek().is_some() && later.all(is_row)
    }
}

pub(super) struct SheetBuilder<'a> {
    name: &'a str,
    origin: Origin,
    header: &'a StringRecord,
    header_line: usize,
    columns: Vec<TextColumn>,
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
        header: &'a StringRecord,
    ) -> Result<Self, ReadError> {
        let mut columns = Vec::new();
        if matches!(origin, Origin::Text { has_row_names: true, .. }) {
            columns.push("");
        }
        columns.extend(header.iter().map(|cell| unescape_cell(unpadded(cell))));
        check_headers(&columns).map_err(|cause| ReadError::new(name, Some(header_line), cause))?;
        let last_named = columns.iter().rposition(|header| !header.is_empty());
        Ok(Self {
            name,
            origin,
            header,
            header_line,
            columns: columns.into_iter().map(TextColumn::new).collect(),
            named_width: last_named.map_or(0, |last| last + 1),
            lines: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub(super) fn add_note(&mut self, note: String) {
        self.notes.push(note);
    }

    #[inline]
    pub(super) fn add_row(&mut self, line: usize, cells: &StringRecord) -> Result<(), ReadError> {
        if self.repeats_header(cells) {
            self.add_note(format!("line {line} repeats the column names and was skipped"));
            return Ok(());
        }
        let mut surplus = self.columns.len()..cells.len();
        if cells.len() < self.named_width || surplus.any(|at| !unpadded(&cells[at]).is_empty()) {
            return Err(self.wrong_width(line, cells.len()));
        }
        let padded_cells = cells.iter().chain(std::iter::repeat(""));
        for (column, cell) in self.columns.iter_mut().zip(padded_cells) {
            // Most cells repeat an earlier one, and so need neither the check nor the trimming.
            let text_index = match column.find(cell) {
                Some(known) => known,
                None if self.origin.has_swallowed_rows(cell, self.named_width) => {
                    let message = format!(
                        "a quote opens in column `{}` and is not closed in its row; close or \
                         remove it",
                        column.name
                    );
                    return Err(ReadError::new(self.name, Some(line), message));
                }
                None => column.intern(unpadded(cell)),
            };
            column.push(text_index);
        }
        self.lines.push(line as u32);
        Ok(())
    }

    /// With one column, or with numbers for names, a row of data may well equal the header.
    #[inline]
    fn repeats_header(&self, cells: &StringRecord) -> bool {
        // Comparing the joined cells first is faster.
        cells.as_slice() == self.header.as_slice()
            && cells == self.header
            && self.named_width > 1
            && !is_all_numbers(cells)
    }

    fn wrong_width(&self, line: usize, cell_count: usize) -> ReadError {
        let separator = char::from(self.origin.separator());
        let message = format!(
            "this row has {cell_count} cells, but line {} names {} columns; add or remove a \
             {separator:?}, put quotes around a cell that contains one, or set {} or {}",
            self.header_line,
            self.named_width,
            Setting::Separator,
            Setting::HeaderLine
        );
        ReadError::new(self.name, Some(line), message)
    }

    fn header_error(&self, message: impl ToString) -> ReadError {
        ReadError::new(self.name, Some(self.header_line), message)
    }

    pub(super) fn finish(mut self, decimal_comma: Option<bool>) -> Result<Sheet, ReadError> {
        if self.lines.is_empty() {
            return Err(self.header_error("there are column names but no rows below them"));
        }
        self.drop_unnamed_columns()?;
        if is_all_numbers(self.header) {
            self.add_note(format!(
                "line {} holds only numbers, and they were taken as the column names",
                self.header_line
            ));
        }
        let texts = self.columns.iter().flat_map(TextColumn::distinct_texts);
        let decimal_mark = DecimalMark::of_sheet(decimal_comma, self.origin.separator(), texts);
        let mut sheet = Sheet::new(self.name, self.columns, self.lines, decimal_mark);
        sheet.notes = self.notes;
        if ends_in_totals(&sheet) {
            let last = sheet.row_count() - 1;
            sheet.notes.push(format!("line {} holds totals and was skipped", sheet.line(last)));
            sheet = sheet.select(&Vec::from_iter(0..last));
        }
        Ok(sheet)
    }

    /// A column may lack a name only if it is empty or holds the row names.
    fn drop_unnamed_columns(&mut self) -> Result<(), ReadError> {
        for (number, column) in (1..).zip(&self.columns) {
            if !column.name.is_empty() || column.distinct_texts().all(str::is_empty) {
                continue;
            }
            let holds_row_names = number == 1 && column.texts.len() >= self.lines.len();
            if !holds_row_names {
                let message = format!("column {number} has values but no name; give it one");
                return Err(self.header_error(message));
            }
            self.notes.push("the first column has no name and was skipped as row names".to_owned());
        }
        self.columns.retain(|column| !column.name.is_empty());
        Ok(())
    }
}

/// Refuses too many columns, and two of one name.
pub(super) fn check_headers(headers: &[&str]) -> Result<(), String> {
    if headers.len() > MAX_COLUMNS {
        let count = headers.len();
        return Err(format!(
            "there are {count} columns, and the limit is {MAX_COLUMNS}; keep fewer"
        ));
    }
    let mut number_of = HashMap::default();
    for (number, &header) in (1..).zip(headers) {
        if !header.is_empty()
            && let Some(first) = number_of.insert(header, number)
        {
            return Err(format!(
                "columns {first} and {number} are both named `{header}`; each column needs its own \
                 name in the first row"
            ));
        }
    }
    Ok(())
}

/// A cell without its padding, and without the quotes that padding hid from the CSV parser.
#[inline]
pub(super) fn unpadded(cell: &str) -> &str {
    let trimmed = cell.trim();
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(unquoted) if !cell.starts_with('"') => unquoted.trim(),
        _ => trimmed,
    }
}

#[inline]
pub(super) fn is_blank(cells: &StringRecord) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}

fn is_all_numbers(cells: &StringRecord) -> bool {
    cells.iter().all(|cell| unpadded(cell).parse::<f64>().is_ok())
}

/// Whether the last row is a spreadsheet's sum: a word such as "Total" that is used nowhere above,
/// followed by no other word.
fn ends_in_totals(sheet: &Sheet) -> bool {
    fn last_text(column: &TextColumn) -> &str {
        &column.texts[column.last_text_index()]
    }
    if sheet.row_count() <= 2 {
        return false;
    }
    let mut filled = sheet.columns.iter().filter(|column| !last_text(column).is_empty());
    let Some(first) = filled.next() else { return false };
    let word = last_text(first).trim_end_matches(':').to_lowercase();
    TOTAL_WORDS.contains(&word.as_str())
        && first.counts()[first.last_text_index()] == 1
        && filled.all(|column| !last_text(column).contains(char::is_alphabetic))
}
