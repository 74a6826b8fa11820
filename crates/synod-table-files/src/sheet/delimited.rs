//! Reading CSV and its relatives.

use std::borrow::Cow;

use csv::StringRecord;
use encoding_rs::Encoding;
use synod_files::{ReadError, Source};

use super::builder::{Origin, SheetBuilder, is_blank, unpadded};
use super::{Dialect, Sheet};

const MAX_LINE_BYTES: usize = 1 << 22;
/// How many rows are looked at to find the separator and the header.
const PREVIEW_ROWS: usize = 30;
const MAX_SNIFFED_BYTES: usize = 1 << 17;
const SEPARATORS: &[u8] = b",;\t| ";

struct Row {
    line: usize,
    cells: StringRecord,
}

pub(super) fn parse(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    refuse_long_lines(source)?;
    let text = decode(source, dialect.encoding.as_deref())?;
    let separator = dialect.separator.unwrap_or_else(|| sniff_separator(&text));
    if !separator.is_ascii() {
        return Err(source.error(None, "the separator must be an ASCII character"));
    }

    let mut reader = RowReader::new(&text, separator);
    let preview = reader.preview(dialect.header_line.unwrap_or(0));
    let title_rows = if dialect.header_line.is_some() { 0 } else { count_title_rows(&preview) };
    let [header, body @ ..] = &preview[title_rows..] else {
        let message = "there is no table in it; it needs a row of column names and rows below";
        return Err(source.error(None, message));
    };

    let origin = Origin::Text { separator, has_row_names: header_omits_row_names(header, body) };
    let mut builder = SheetBuilder::new(source.name(), origin, header.line, &header.cells)?;
    if title_rows > 0 {
        builder.add_note(format!(
            "the column names were found on line {}, and what stands above was skipped",
            header.line
        ));
    }
    for row in body {
        builder.add_row(row.line, &row.cells)?;
    }
    let mut cells = StringRecord::new();
    while let Some(line) = reader.read_into(&mut cells) {
        builder.add_row(line, &cells)?;
    }
    builder.finish(dialect.decimal_comma)
}

fn refuse_long_lines(source: &Source) -> Result<(), ReadError> {
    let has_line_end = |block: &[u8]| block.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
    if source.bytes().chunks_exact(MAX_LINE_BYTES).all(has_line_end) {
        return Ok(());
    }
    let message = format!(
        "a line is longer than the limit of {MAX_LINE_BYTES} bytes; keep fewer columns, or check \
         that this is a table"
    );
    Err(source.error(None, message))
}

fn decode<'a>(source: &'a Source, encoding: Option<&str>) -> Result<Cow<'a, str>, ReadError> {
    let Some(label) = encoding else { return source.text() };
    let Some(encoding) = Encoding::for_label(label.as_bytes()) else {
        let message = format!("`{label}` is not an encoding; try utf-8, utf-16 or windows-1252");
        return Err(source.error(None, message));
    };
    source.text_in(encoding)
}

fn sniff_separator(text: &str) -> u8 {
    // CRLF counts as two line ends.
    let preview = match text.match_indices(['\n', '\r']).nth(2 * PREVIEW_ROWS) {
        Some((end, _)) => &text[..end],
        None => text,
    };
    // Where there is nothing to choose from, the sniffer would take longer than the reading.
    if !preview.contains([';', '\t', '|', ' ']) {
        return b',';
    }
    let sample = &preview.as_bytes()[..preview.len().min(MAX_SNIFFED_BYTES)];
    match csv_nose::Sniffer::new().sniff_bytes(sample) {
        Ok(found) if SEPARATORS.contains(&found.dialect.delimiter) => found.dialect.delimiter,
        _ => b',',
    }
}

/// The rows above the header. A title fills at most half as many cells as a typical row.
fn count_title_rows(preview: &[Row]) -> usize {
    let filled_cells =
        |row: &Row| row.cells.iter().filter(|cell| !unpadded(cell).is_empty()).count();
    let mut counts: Vec<_> = preview.iter().map(filled_cells).collect();
    counts.sort_unstable();
    let typical = counts.get(counts.len() * 3 / 4).copied().unwrap_or(0);
    let is_title = |row: &&Row| {
        // The header of one column with row names fills only half its cells too.
        let heads_row_names = row.cells.len() == 2 && unpadded(&row.cells[0]).is_empty();
        2 * filled_cells(row) <= typical && !heads_row_names
    };
    preview.iter().take_while(is_title).count()
}

/// R's `write.table` gives the row names no header cell, so every row is one cell longer.
fn header_omits_row_names(header: &Row, body: &[Row]) -> bool {
    let width = header.cells.len();
    body.len() > 1
        && body.iter().all(|row| row.cells.len() == width + 1)
        && body.iter().any(|row| !unpadded(&row.cells[width]).is_empty())
}

/// Reads the rows that are not blank, and counts their lines.
struct RowReader<'a> {
    reader: csv::Reader<&'a [u8]>,
    bytes: &'a [u8],
    line_end: u8,
    /// The offset and the line at which the latest row starts.
    offset: usize,
    line: usize,
}

impl<'a> RowReader<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self {
            reader,
            bytes: text.as_bytes(),
            line_end: if text.contains('\n') { b'\n' } else { b'\r' },
            offset: 0,
            line: 1,
        }
    }

    /// The first rows from `first_line` on.
    fn preview(&mut self, first_line: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut cells = StringRecord::new();
        while rows.len() < PREVIEW_ROWS
            && let Some(line) = self.read_into(&mut cells)
        {
            if line >= first_line {
                rows.push(Row { line, cells: cells.clone() });
            }
        }
        rows
    }

    /// Reads the next row into `cells` and returns its line, or `None` at the end.
    fn read_into(&mut self, cells: &mut StringRecord) -> Option<usize> {
        // Decoded text split at an ASCII byte gives the flexible reader nothing to fail on.
        while self.reader.read_record(cells).ok()? {
            self.count_lines_to(cells.position()?.byte() as usize);
            if !is_blank(cells) {
                return Some(self.line);
            }
        }
        None
    }

    /// The position and line that the CSV reader reports lag behind blank lines and CRLF.
    #[inline]
    fn count_lines_to(&mut self, reported_offset: usize) {
        let rest = self.bytes[reported_offset..].iter();
        let start = reported_offset + rest.take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let passed = &self.bytes[self.offset..start];
        self.line += passed.iter().filter(|&&byte| byte == self.line_end).count();
        self.offset = start;
    }
}
