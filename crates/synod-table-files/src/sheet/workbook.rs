//! The sheets of an Excel workbook, each as the CSV that it would be saved as.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetVisible, Xlsx, XlsxError};
use synod_data::position_of;
use synod_files::{MAX_INPUT_BYTES, ReadError, Source, max_unpacked_bytes};
use synod_words::listed;
use zip::result::ZipResult;

use super::Dialect;
use super::parse::Worksheet;

/// The limit on the rectangle from A1 to the last filled cell, all of which the CSV spells out.
const MAX_SPANNED_CELLS: u64 = MAX_INPUT_BYTES / 4;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A cell that is not empty. Rows and columns count from 0.
#[derive(Clone)]
struct Cell {
    row: u32,
    column: u32,
    text: String,
    is_number: bool,
}

/// What one sheet holds.
#[derive(Default)]
struct Content {
    cells: Vec<Cell>,
    merged: Vec<Dimensions>,
    /// The addresses of the formulas that failed.
    errors: Vec<String>,
    /// The addresses of the formulas that were saved without their result.
    uncomputed: Vec<String>,
}

/// The sheet that `dialect` names, or else each visible sheet. Empty sheets are left out, and it is an
/// error if none is left.
pub(super) fn worksheets(source: &Source, dialect: &Dialect) -> Result<Vec<Worksheet>, ReadError> {
    check_unpacked_size(source)?;
    let mut workbook =
        Xlsx::new(Cursor::new(source.bytes())).map_err(|cause| unreadable(source, cause))?;
    let mut worksheets = Vec::new();
    for name in sheet_names(source, &workbook, dialect.sheet.as_deref())? {
        let content =
            content_of(&mut workbook, &name).map_err(|cause| unreadable(source, cause))?;
        if !content.cells.is_empty() {
            worksheets.push(content.into_worksheet(source, name, dialect)?);
        }
    }
    if worksheets.is_empty() {
        return Err(source.error(None, "the workbook holds no table"));
    }
    Ok(worksheets)
}

fn unreadable(source: &Source, cause: impl Display) -> ReadError {
    let message = format!(
        "this cannot be read as a workbook ({cause}); save it as .xlsx without a password, or as CSV"
    );
    source.error(None, message)
}

fn check_unpacked_size(source: &Source) -> Result<(), ReadError> {
    let limit = max_unpacked_bytes(source.bytes().len());
    let size = unpacked_size(source.bytes(), limit).map_err(|cause| unreadable(source, cause))?;
    if size > limit {
        let message = format!(
            "it unpacks to at least {size} bytes, and the limit is {limit}; save the table as CSV"
        );
        return Err(source.error(None, message));
    }
    Ok(())
}

/// Stops once it is past `limit`. An archive may understate its sizes, so they only serve to refuse it.
fn unpacked_size(bytes: &[u8], limit: u64) -> ZipResult<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut stated: u64 = 0;
    for index in 0..archive.len() {
        stated = stated.saturating_add(archive.by_index_raw(index)?.size());
    }
    if stated > limit {
        return Ok(stated);
    }
    let mut size = 0;
    for index in 0..archive.len() {
        size += io::copy(&mut archive.by_index(index)?.take(limit + 1 - size), &mut io::sink())?;
    }
    Ok(size)
}

/// A hidden sheet is read only if it is asked for.
fn sheet_names(
    source: &Source,
    workbook: &Workbook<'_>,
    wanted: Option<&str>,
) -> Result<Vec<String>, ReadError> {
    let sheets = workbook.sheets_metadata().iter();
    let Some(wanted) = wanted else {
        let visible = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
        return Ok(visible.map(|sheet| sheet.name.clone()).collect());
    };
    position_of("sheet", wanted, sheets.map(|sheet| sheet.name.as_str()))
        .map_err(|unknown| source.error(None, unknown))?;
    Ok(vec![wanted.to_owned()])
}

fn content_of(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Content, XlsxError> {
    let mut content = Content::default();
    let mut reader = match workbook.worksheet_cells_reader(sheet) {
        // A sheet may be a chart, which has no cells.
        Err(XlsxError::NotAWorksheet(_)) => return Ok(content),
        reader => reader?,
    };
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        let (row, column) = cell.pos;
        match cell.value {
            DataRef::Error(_) => content.errors.push(address(row, column)),
            DataRef::Empty if cell.formula.is_some() => {
                content.uncomputed.push(address(row, column));
            }
            value => {
                let text = text_of(&value);
                let is_number = matches!(value, DataRef::Float(_) | DataRef::Int(_))
                    || matches!(value, DataRef::DateTime(time) if time.is_duration());
                if !text.is_empty() {
                    content.cells.push(Cell { row, column, text, is_number });
                }
            }
        }
    }
    drop(reader);
    content.merged = workbook.merge_cells_by_sheet_name(sheet)?;
    Ok(content)
}

impl Content {
    fn into_worksheet(
        mut self,
        source: &Source,
        name: String,
        dialect: &Dialect,
    ) -> Result<Worksheet, ReadError> {
        let width = self.cells.iter().map(|cell| u64::from(cell.column) + 1).max().unwrap_or(0);
        let last_row = self.cells.iter().map(|cell| cell.row).max().unwrap_or(0);
        let spanned = width.saturating_mul(u64::from(last_row) + 1);
        if spanned > MAX_SPANNED_CELLS {
            let message = format!(
                "the sheet `{name}` spans {spanned} cells, and the limit is {MAX_SPANNED_CELLS}; \
                 clear the stray cells far from the table"
            );
            return Err(source.error(None, message));
        }
        self.fill_merged_cells(last_row, source)?;

        // Stored numbers are written with the mark by which they will be read.
        let mut holds_numbers = vec![false; width as usize];
        for cell in self.cells.iter_mut().filter(|cell| cell.is_number) {
            if dialect.decimal_comma == Some(true) {
                cell.text = cell.text.replace('.', ",");
            } else {
                holds_numbers[cell.column as usize] = true;
            }
        }
        let notes = self.notes();
        let csv_name = format!("{}, sheet `{name}`", source.name());
        let csv = Source::new(csv_name, to_csv(self.cells, width as usize))?;
        Ok(Worksheet { name, csv, holds_numbers, notes })
    }

    /// Repeats a merged cell in each of its rows, but not across columns, as titles are merged so.
    fn fill_merged_cells(&mut self, last_row: u32, source: &Source) -> Result<(), ReadError> {
        self.cells.sort_by_key(Cell::place);
        let limit = max_unpacked_bytes(source.bytes().len());
        let mut size = 0;
        let mut copies = Vec::new();
        for area in &self.merged {
            let Ok(found) = self.cells.binary_search_by_key(&area.start, Cell::place) else {
                continue;
            };
            let top = &self.cells[found];
            let rows = top.row.saturating_add(1)..=area.end.0.min(last_row);
            size += rows.size_hint().0 as u64 * (size_of::<Cell>() + top.text.len()) as u64;
            if size > limit {
                let message = format!(
                    "its merged cells fill at least {size} bytes, and the limit is {limit}; \
                     unmerge them"
                );
                return Err(source.error(None, message));
            }
            copies.extend(rows.map(|row| Cell { row, ..top.clone() }));
        }
        self.cells.append(&mut copies);
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.errors.is_empty() {
            let cells = listed(&self.errors);
            notes.push(format!("cells with an error such as #DIV/0! were read as gaps: {cells}"));
        }
        if !self.uncomputed.is_empty() {
            notes.push(format!(
                "formulas without a saved result were read as gaps: {}; to compute them, open the \
                 workbook in a spreadsheet and save it",
                listed(&self.uncomputed)
            ));
        }
        notes
    }
}

impl Cell {
    fn place(&self) -> (u32, u32) {
        (self.row, self.column)
    }
}

/// The name of a cell, such as `B2`.
fn address(row: u32, column: u32) -> String {
    let mut letters = String::new();
    let mut rest = u64::from(column) + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{}", u64::from(row) + 1)
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        // Excel shows fifteen digits; the rest is rounding error.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::DateTime(time) if time.is_datetime() => date_or_time(time),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

/// Excel stores a time of day as a moment of its day zero.
fn date_or_time(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let mut time = format!("{hour:02}:{minute:02}:{second:02}");
    if millisecond > 0 {
        time += &format!(".{millisecond:03}");
    }
    if moment.as_f64() < 1.0 {
        return time;
    }
    format!("{year}-{month:02}-{day:02} {time}").trim_end_matches(" 00:00:00").to_owned()
}

/// Puts each row on the line of its number, so that messages name the row that Excel shows.
fn to_csv(mut cells: Vec<Cell>, width: usize) -> String {
    cells.sort_by_key(Cell::place);
    let mut csv = String::new();
    let mut previous_row = 0;
    for row_cells in cells.chunk_by(|a, b| a.row == b.row) {
        let row = row_cells[0].row;
        csv += &"\n".repeat((row - previous_row) as usize);
        previous_row = row;

        let mut fields = vec![String::new(); width];
        for cell in row_cells {
            let escaped = cell.text.replace('"', "\"\"").replace(['\n', '\r'], " ");
            fields[cell.column as usize] = format!("\"{escaped}\"");
        }
        csv += &fields.join(",");
    }
    csv + "\n"
}
