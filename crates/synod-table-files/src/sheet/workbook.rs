//! The sheets of an Excel workbook, each as the CSV that it would be saved as.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use synod_data::position_of;

use crate::{ReadError, Source};
use synod_files::{MAX_INPUT_BYTES, max_unpacked_bytes};

/// The sheet called `wanted`, or else each visible one that is not empty, with its name.
pub(super) fn sheets(
    source: &Source,
    wanted: Option<&str>,
) -> Result<Vec<(String, Source)>, ReadError> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        source.error(None, format!("this cannot be read as a workbook ({cause}); save it as .xlsx without a password, or as CSV"))
    };
    let size = zip::ZipArchive::new(Cursor::new(source.bytes()))
        .map_err(|cause| unreadable(&cause))?
        .decompressed_size()
        .unwrap_or(0);
    if size > max_unpacked_bytes(source.bytes().len()).into() {
        return Err(source.error(
            None,
            format!(
                "it unpacks to {size} bytes, and the limit is {}; save the table as CSV",
                max_unpacked_bytes(source.bytes().len())
            ),
        ));
    }
    let mut workbook =
        Xlsx::new(Cursor::new(source.bytes())).map_err(|cause| unreadable(&cause))?;
    let mut names: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| wanted.is_some() || sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    if let Some(wanted) = wanted {
        names = vec![
            names[position_of("sheet", wanted, names.iter().map(String::as_str))
                .map_err(|unknown| source.error(None, unknown))?]
            .clone(),
        ];
    }
    let mut sheets = Vec::new();
    for name in names {
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(|cause| unreadable(&cause))?,
        };
        let mut cells = Vec::new();
        while let Some(cell) = reader.next_cell().map_err(|cause| unreadable(&cause))? {
            cells.extend(
                Some((cell.get_position(), text(cell.get_value())))
                    .filter(|(_, text)| !text.is_empty()),
            );
        }
        if !cells.is_empty() {
            let csv = as_csv(cells).map_err(|cells| source.error(None, format!("the sheet `{name}` spans {cells} cells, and the limit is {}; clear the stray cells far from the table", MAX_INPUT_BYTES / 4)))?;
            sheets.push((
                name.clone(),
                Source::new(format!("{}, sheet `{name}`", source.name()), csv)?,
            ));
        }
    }
    if sheets.is_empty() {
        Err(source.error(None, "the workbook holds no table"))
    } else {
        Ok(sheets)
    }
}

fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        // Excel shows fifteen digits; the rest is rounding.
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

/// Each row stays on the line of its number. Fails with the number of cells if they are too many.
fn as_csv(mut cells: Vec<((u32, u32), String)>) -> Result<String, u64> {
    cells.sort_by_key(|cell| cell.0);
    let (width, last) = (
        cells.iter().map(|cell| u64::from(cell.0.1)).max().unwrap_or(0) + 1,
        u64::from(cells[cells.len() - 1].0.0),
    );
    if width.saturating_mul(last + 1) > MAX_INPUT_BYTES / 4 {
        return Err(width.saturating_mul(last + 1));
    }
    let (mut csv, mut line) = ("\u{feff}".to_owned(), 0);
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        csv += &"\n".repeat((row[0].0.0 - std::mem::replace(&mut line, row[0].0.0)) as usize);
        let mut texts = vec![String::new(); width as usize];
        row.iter().for_each(|((_, column), text)| {
            texts[*column as usize] =
                format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " "))
        });
        csv += &texts.join(",");
    }
    Ok(csv + "\n")
}
