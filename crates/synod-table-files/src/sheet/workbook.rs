//! The sheets of an Excel workbook, each as the CSV that it would be saved as.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetVisible, Xlsx, XlsxError};
use synod_data::position_of;
use synod_files::{MAX_INPUT_BYTES, ReadError, Source, max_unpacked_bytes};

/// The limit on the rectangle from A1 to the last filled cell, all of which the CSV spells out.
const MAX_SPANNED_CELLS: u64 = MAX_INPUT_BYTES / 4;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A cell that is not empty. Rows and columns count from 0.
struct Cell {
    row: u32,
    column: u32,
    text: String,
}

/// The name and the CSV of the sheet called `wanted`, or else of each visible sheet. Empty sheets are
/// left out, and it is an error if none is left.
pub(super) fn worksheets(
    source: &Source,
    wanted: Option<&str>,
) -> Result<Vec<(String, Source)>, ReadError> {
    check_unpacked_size(source)?;
    let mut workbook =
        Xlsx::new(Cursor::new(source.bytes())).map_err(|cause| unreadable(source, cause))?;
    let mut worksheets = Vec::new();
    for name in sheet_names(source, &workbook, wanted)? {
        let cells =
            filled_cells(&mut workbook, &name).map_err(|cause| unreadable(source, cause))?;
        if cells.is_empty() {
            continue;
        }
        let width = cells.iter().map(|cell| u64::from(cell.column) + 1).max().unwrap_or(0);
        let height = cells.iter().map(|cell| u64::from(cell.row) + 1).max().unwrap_or(0);
        let spanned = width.saturating_mul(height);
        if spanned > MAX_SPANNED_CELLS {
            let message = format!(
                "the sheet `{name}` spans {spanned} cells, and the limit is {MAX_SPANNED_CELLS}; \
                 clear the stray cells far from the table"
            );
            return Err(source.error(None, message));
        }
        let csv_name = format!("{}, sheet `{name}`", source.name());
        worksheets.push((name, Source::new(csv_name, to_csv(cells, width as usize))?));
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
    let archive = zip::ZipArchive::new(Cursor::new(source.bytes()))
        .map_err(|cause| unreadable(source, cause))?;
    let size = archive.decompressed_size().unwrap_or(0);
    let limit = max_unpacked_bytes(source.bytes().len());
    if size > limit.into() {
        let message =
            format!("it unpacks to {size} bytes, and the limit is {limit}; save the table as CSV");
        return Err(source.error(None, message));
    }
    Ok(())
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

fn filled_cells(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Vec<Cell>, XlsxError> {
    let mut reader = match workbook.worksheet_cells_reader(sheet) {
        // A sheet may be a chart, which has no cells.
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        reader => reader?,
    };
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell()? {
        let (row, column) = cell.get_position();
        let text = text_of(cell.get_value());
        if !text.is_empty() {
            cells.push(Cell { row, column, text });
        }
    }
    Ok(cells)
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        // Excel shows fifteen digits; the rest is rounding error.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                .trim_end_matches(" 00:00:00")
                .to_owned()
        }
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

/// Puts each row on the line of its number, so that messages name the row that Excel shows.
fn to_csv(mut cells: Vec<Cell>, width: usize) -> String {
    cells.sort_by_key(|cell| (cell.row, cell.column));
    // The byte-order mark settles the encoding.
    let mut csv = "\u{feff}".to_owned();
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
