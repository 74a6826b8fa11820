//! Reading CSV and its relatives.

use std::borrow::Cow;

use csv::StringRecord;
use encoding_rs::Encoding;
use synod_files::{ReadError, Source};
use synod_words::Setting;

use super::builder::{Origin, SheetBuilder, unpadded};
use super::format::Format;
use super::rows::{Row, RowReader, line_end_of};
use super::tidy::Header;
use super::{Dialect, Sheet, aligned};

const MAX_LINE_BYTES: usize = 1 << 22;
/// How many rows are looked at to find the separator and the header.
const PREVIEW_ROWS: usize = 30;
const MAX_SNIFFED_BYTES: usize = 1 << 17;
const SEPARATORS: &[u8] = b",;\t| ";

/// Text that is ready to be split into rows.
pub(super) struct Delimited<'a> {
    pub(super) text: &'a str,
    pub(super) separator: u8,
    /// Whether the separators stand for runs of spaces.
    pub(super) was_aligned: bool,
    /// For each column, whether its numbers were stored as numbers. Empty for a text file.
    pub(super) holds_numbers: &'a [bool],
    /// The format of the file, in words.
    pub(super) format: String,
}

pub(super) fn parse(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    refuse_long_lines(source)?;
    let text = decode(source, dialect.encoding.as_deref())?;
    let preview = preview_of(from_line(&text, dialect.header_line.unwrap_or(0)));
    let may_be_aligned = matches!(dialect.separator, None | Some(b' '));
    let mut tabbed =
        may_be_aligned.then(|| aligned::with_tabs(&text, dialect.header_line)).flatten();
    let mut separator = match tabbed {
        Some(_) => b'\t',
        None => dialect.separator.unwrap_or_else(|| sniff_separator(preview)),
    };
    let may_be_phrases = dialect.separator.is_none()
        && !dialect.is_list
        && match tabbed {
            Some(_) => aligned::table_may_be_phrases(preview),
            None => separator == b' ' && !aligned::is_rough_table(preview),
        };
    // Where the words would make a neat table, only the name of the file can tell.
    if may_be_phrases && (tabbed.is_none() || is_named_csv(source)) {
        (tabbed, separator) = (None, b',');
    }
    if !separator.is_ascii() {
        return Err(source.error(None, "the separator must be an ASCII character"));
    }

    let encoding = dialect.encoding.as_deref().unwrap_or_else(|| source.encoding().name());
    let parted_by = match separator {
        _ if tabbed.is_some() => "spaces".to_owned(),
        b'\t' => "tabs".to_owned(),
        other => format!("`{}`", char::from(other)),
    };
    let delimited = Delimited {
        text: tabbed.as_deref().unwrap_or(&text),
        separator,
        was_aligned: tabbed.is_some(),
        holds_numbers: &[],
        format: format!("{encoding} text with {parted_by} between cells"),
    };
    let mut sheet = delimited.sheet(source.name(), dialect)?;
    if may_be_phrases {
        sheet.notes.extend(note_on_spaces(&sheet, tabbed.is_some()));
    }
    if dialect.encoding.is_none() {
        sheet.notes.splice(..0, note_on_encoding(source, &text));
    }
    Ok(sheet)
}

fn is_named_csv(source: &Source) -> bool {
    source.name().to_lowercase().trim_end_matches(".gz").ends_with(".csv")
}

fn note_on_spaces(sheet: &Sheet, was_split: bool) -> Option<String> {
    let (reading, other, separator) = match sheet.columns.len() {
        _ if was_split => ("split at spaces", "each is one phrase", ","),
        1 => ("read as one column of phrases", "spaces part the cells", "space"),
        _ => return None,
    };
    Some(format!("the lines were {reading}; if {other}, give {}", Setting::Separator.to(separator)))
}

impl Delimited<'_> {
    pub(super) fn sheet(&self, name: &str, dialect: &Dialect) -> Result<Sheet, ReadError> {
        let mut reader = RowReader::new(self.text, self.separator);
        let preview = reader.first_rows(dialect.header_line.unwrap_or(0), PREVIEW_ROWS);
        let title_rows = if dialect.header_line.is_some() { 0 } else { count_title_rows(&preview) };
        let rows = &preview[title_rows..];
        let [first, below @ ..] = rows else {
            let message = "there is no table in it; it needs a row of column names and rows below";
            return Err(ReadError::new(name, None, message));
        };
        let (header, names, body) = match dialect.header_line {
            None if dialect.is_list => (Header::OfList(first.line), first.cells.clone(), below),
            None => (Header::Guessed(first.line), first.cells.clone(), below),
            Some(0) => (Header::Absent, made_up_names(first.cells.len()), rows),
            Some(_) => (Header::Given(first.line), first.cells.clone(), below),
        };

        let origin = Origin::Text {
            separator: if self.was_aligned { b' ' } else { self.separator },
            has_row_names: header_omits_row_names(first, body),
        };
        let mut builder = SheetBuilder::new(name, origin, first.line, &names)?;
        builder.mark_stored_numbers(self.holds_numbers);
        if title_rows > 0 {
            builder.add_note(format!(
                "the column names were found on line {}, and what stands above was skipped",
                first.line
            ));
        }
        for row in body {
            builder.add_row(row.line, &row.cells)?;
        }
        reader.add_remaining_rows(&mut builder)?;
        let mut sheet = builder.finish(header, dialect.decimal_comma)?;
        let header_line = (dialect.header_line != Some(0)).then_some(first.line);
        sheet.format = Some(Format { container: self.format.clone(), header_line });
        sheet.given = dialect.given();
        Ok(sheet)
    }
}

fn made_up_names(count: usize) -> StringRecord {
    (1..=count).map(|number| format!("V{number}")).collect()
}

/// Old encodings differ in few bytes, so the guess is shown at work on a word of the `text`.
fn note_on_encoding(source: &Source, text: &str) -> Option<String> {
    const MOST_SHOWN: usize = 30;
    let encoding = source.encoding();
    if encoding == encoding_rs::UTF_8 || Encoding::for_bom(source.bytes()).is_some() {
        return None;
    }
    let is_break = |c: char| c.is_ascii_whitespace() || ",;|\"".contains(c);
    let word = text.split(is_break).find(|word| !word.is_ascii())?;
    Some(format!(
        "the encoding was guessed to be {}, which gives `{}`; if that is wrong, set {}",
        encoding.name(),
        String::from_iter(word.chars().take(MOST_SHOWN)),
        Setting::Encoding
    ))
}

pub(super) fn refuse_long_lines(source: &Source) -> Result<(), ReadError> {
    // Each step goes to the last line that starts within the limit, so most bytes are never looked at.
    let mut rest = source.bytes();
    while let Some(block) = rest.get(..=MAX_LINE_BYTES)
        && let Some(end) = block.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'))
    {
        rest = &rest[end + 1..];
    }
    if rest.len() <= MAX_LINE_BYTES {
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

/// `text` without the lines above `line`, which counts from 1.
pub(super) fn from_line(text: &str, line: usize) -> &str {
    let skipped = text.split_inclusive(line_end_of(text)).take(line.saturating_sub(1));
    &text[skipped.map(str::len).sum()..]
}

/// The first lines of `text`.
pub(super) fn preview_of(text: &str) -> &str {
    match text.match_indices(line_end_of(text)).nth(2 * PREVIEW_ROWS) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}

fn sniff_separator(preview: &str) -> u8 {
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
    let titles = preview.iter().take_while(is_title).count();
    let heads_options = |[upper, lower]: &[Row; 2]| heads_options(&upper.cells, &lower.cells);
    preview.array_windows().take(titles).position(heads_options).unwrap_or(titles)
}

/// A survey's questions fill few cells if each has many options in the `lower` row. Unlike a title, they
/// have their first column to themselves.
fn heads_options(upper: &StringRecord, lower: &StringRecord) -> bool {
    let is_filled = |cell: &str| !unpadded(cell).is_empty();
    let first_filled = |cells: &StringRecord| cells.iter().position(is_filled);
    let has_option = upper.iter().zip(lower).any(|(a, b)| !is_filled(a) && is_filled(b));
    let questions = upper.iter().zip(lower).filter(|&(a, b)| is_filled(a) && is_filled(b)).count();
    upper.len() == lower.len()
        && first_filled(upper) < first_filled(lower)
        && questions > 0
        && has_option
}

/// R's `write.table` gives the row names no header cell, so every row is one cell longer.
fn header_omits_row_names(header: &Row, body: &[Row]) -> bool {
    let width = header.cells.len();
    body.len() > 1
        && body.iter().all(|row| row.cells.len() == width + 1)
        && body.iter().any(|row| !unpadded(&row.cells[width]).is_empty())
}
