//! Reading CSV and its relatives.

use csv::StringRecord;
use encoding_rs::Encoding;
use synod_files::unescape_cell;
use synod_words::Setting;

use super::TextColumn;
#[cfg(feature = "workbook")]
use super::workbook::sheets as workbook_sheets;
use crate::numbers::DecimalMark;
use crate::{ReadError, Sheet, Source};

pub(super) const MOST_COLUMNS: usize = 20_000;
const LONGEST_LINE: usize = 1 << 22;
/// How many rows are looked at to find the separator and the header.
const PREVIEW_ROWS: usize = 30;
const MOST_SNIFFED: usize = 1 << 17;
const SEPARATORS: &[u8] = b",;\t| ";

/// How a table was saved. Whatever is `None` is guessed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The character between cells.
    pub separator: Option<u8>,
    /// Whether numbers have a decimal comma and not a point. The other mark then groups thousands.
    pub decimal_comma: Option<bool>,
    /// The name of the encoding, such as `windows-1252`.
    pub encoding: Option<String>,
    /// The line that holds the column names, counting from 1.
    pub header_line: Option<usize>,
    /// The sheet of a workbook; by default the first that is not empty.
    pub sheet: Option<String>,
}

impl Sheet {
    /// Reads delimited text or a workbook, with one header row.
    pub fn parse(source: &Source, dialect: &Dialect) -> Result<Self, ReadError> {
        if !is_workbook(source) {
            return Self::parse_text(source, dialect);
        }
        let sheets = workbook_sheets(source, dialect.sheet.as_deref())?;
        let mut sheet = Self::parse_cells(&sheets[0].1, dialect)?;
        let others: Vec<_> = sheets[1..].iter().map(|(name, _)| format!("`{name}`")).collect();
        sheet.notes.extend((!others.is_empty()).then(|| {
            format!(
                "the sheet `{}` was read, and not {}; {} names another",
                sheets[0].0,
                others.join(" or "),
                Setting::Sheet
            )
        }));
        Ok(sheet)
    }

    /// Every table in `source`, each with its name: in a workbook, that of its sheet.
    pub fn parse_all(source: &Source, dialect: &Dialect) -> Result<Vec<(String, Self)>, ReadError> {
        if !is_workbook(source) {
            return Ok(vec![(source.name().to_owned(), Self::parse_text(source, dialect)?)]);
        }
        let sheets = workbook_sheets(source, dialect.sheet.as_deref())?;
        let is_note = |cells: &Source| {
            sheets.len() > 1 && !cells.bytes().windows(3).any(|bytes| bytes == b"\",\"")
        };
        // A sheet on which no two cells stand side by side is prose.
        sheets
            .iter()
            .filter(|(_, cells)| !is_note(cells))
            .map(|(name, cells)| Ok((name.clone(), Self::parse_cells(cells, dialect)?)))
            .collect()
    }

    fn parse_cells(cells: &Source, dialect: &Dialect) -> Result<Self, ReadError> {
        Self::parse_text(
            cells,
            &Dialect { separator: Some(b','), encoding: None, sheet: None, ..dialect.clone() },
        )
    }

    fn parse_text(source: &Source, dialect: &Dialect) -> Result<Self, ReadError> {
        if dialect.sheet.is_some() {
            return Err(source
                .error(None, format!("this is text and has no sheets; drop {}", Setting::Sheet)));
        }
        let mut blocks = source.bytes().chunks_exact(LONGEST_LINE);
        if blocks.any(|block| !block.iter().any(|byte| matches!(byte, b'\n' | b'\r'))) {
            return Err(source.error(None, format!("a line is longer than the limit of {LONGEST_LINE} bytes; keep fewer columns, or check that this is a table")));
        }
        let unknown = |label| {
            source.error(
                None,
                format!("`{label}` is not an encoding; try utf-8, utf-16 or windows-1252"),
            )
        };
        let encoding = dialect
            .encoding
            .as_ref()
            .map(|label| Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label)));
        let text = match encoding.transpose()? {
            Some(encoding) => source.text_in(encoding)?,
            None => source.text()?,
        };
        let separator = dialect.separator.unwrap_or_else(|| sniff_separator(&text));
        if !separator.is_ascii() {
            return Err(source.error(None, "the separator must be an ASCII character"));
        }

        let mut rows = Rows::new(&text, separator);
        let mut preview = Vec::new();
        let mut record = StringRecord::new();
        while preview.len() < PREVIEW_ROWS
            && let Some(line) = rows.next_into(&mut record)
        {
            if dialect.header_line.is_none_or(|header| line >= header) {
                preview.push((line, record.clone()));
            }
        }
        let titles = if dialect.header_line.is_some() { 0 } else { count_titles(&preview) };
        let [(header_line, header), body @ ..] = &preview[titles..] else {
            return Err(source.error(
                None,
                "there is no table in it; it needs a row of column names and rows below",
            ));
        };

        let mut builder = Builder::new(source, separator, *header_line, header, body)?;
        if titles > 0 {
            builder.notes.push(format!("the column names were found on line {header_line}, and what stands above was skipped"));
        }
        for (line, record) in body {
            builder.add_row(*line, record)?;
        }
        while let Some(line) = rows.next_into(&mut record) {
            builder.add_row(line, &record)?;
        }
        builder.finish(dialect)
    }
}

fn is_workbook(source: &Source) -> bool {
    [&b"PK\x03\x04"[..], b"\xd0\xcf\x11\xe0"].iter().any(|magic| source.bytes().starts_with(magic))
}

#[cfg(not(feature = "workbook"))]
fn workbook_sheets(source: &Source, _: Option<&str>) -> Result<Vec<(String, Source)>, ReadError> {
    let message = "this is a workbook, and this program was built to read none; save the table as \
                   CSV, or turn on the cargo feature `workbook`";
    Err(source.error(None, message))
}

fn sniff_separator(text: &str) -> u8 {
    let end =
        text.match_indices(['\n', '\r']).nth(2 * PREVIEW_ROWS).map_or(text.len(), |(end, _)| end);
    // Where there is nothing to choose from, the sniffer would take longer than the reading.
    if !text[..end].contains([';', '\t', '|', ' ']) {
        return b',';
    }
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(&text.as_bytes()[..end.min(MOST_SNIFFED)]);
    sniffed
        .map(|found| found.dialect.delimiter)
        .ok()
        .filter(|separator| SEPARATORS.contains(separator))
        .unwrap_or(b',')
}

/// A title fills one cell, or a few where the rows of the table fill many.
fn count_titles(preview: &[(usize, StringRecord)]) -> usize {
    let mut filled: Vec<_> = preview
        .iter()
        .map(|(_, record)| record.iter().filter(|cell| !tidy(cell).is_empty()).count())
        .collect();
    let in_order = filled.clone();
    filled.sort_unstable();
    let typical = filled.get(filled.len() * 3 / 4).copied().unwrap_or(0);
    let has_row_names = |record: &StringRecord| record.len() == 2 && tidy(&record[0]).is_empty();
    in_order
        .iter()
        .zip(preview)
        .take_while(|&(&count, (_, record))| 2 * count <= typical && !has_row_names(record))
        .count()
}

/// A cell without its padding, and without the quotes that padding hid from the parser.
fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !cell.starts_with('"')).map_or(trimmed, str::trim)
}

/// The rows that are not blank, with their lines.
struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    bytes: &'a [u8],
    line_end: u8,
    counted_to: usize,
    line: usize,
}

impl<'a> Rows<'a> {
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
            counted_to: 0,
            line: 1,
        }
    }

    fn next_into(&mut self, record: &mut StringRecord) -> Option<usize> {
        // Decoded text split at an ASCII byte gives the flexible reader nothing to fail on.
        while self.reader.read_record(record).ok()? {
            // The reader's own line count lags behind blank lines and CRLF.
            let from = record.position()?.byte() as usize;
            let start = from
                + self.bytes[from..]
                    .iter()
                    .take_while(|byte| matches!(byte, b'\r' | b'\n'))
                    .count();
            self.line += self.bytes[self.counted_to..start]
                .iter()
                .filter(|&&byte| byte == self.line_end)
                .count();
            self.counted_to = start;
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                return Some(self.line);
            }
        }
        None
    }
}

struct Builder<'a> {
    source: &'a Source,
    separator: u8,
    header: &'a StringRecord,
    header_line: usize,
    columns: Vec<TextColumn>,
    /// The columns up to the last that has a name.
    needed: usize,
    lines: Vec<u32>,
    notes: Vec<String>,
}

impl<'a> Builder<'a> {
    fn new(
        source: &'a Source,
        separator: u8,
        header_line: usize,
        header: &'a StringRecord,
        body: &[(usize, StringRecord)],
    ) -> Result<Self, ReadError> {
        // R's write.table gives the row names no header cell at all.
        let is_longer = |(_, row): &(usize, StringRecord)| row.len() == header.len() + 1;
        let ends_filled = |(_, row): &(usize, StringRecord)| !tidy(&row[header.len()]).is_empty();
        let row_names =
            (body.len() > 1 && body.iter().all(is_longer) && body.iter().any(ends_filled))
                .then_some("");
        let names: Vec<_> = row_names
            .into_iter()
            .chain(header.iter().map(|cell| unescape_cell(tidy(cell))))
            .collect();
        check_names(&names).map_err(|message| source.error(Some(header_line), message))?;
        let needed = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let columns = names.into_iter().map(|name| TextColumn::new(name.to_owned())).collect();
        Ok(Self {
            source,
            separator,
            header,
            header_line,
            columns,
            needed,
            lines: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn add_row(&mut self, line: usize, record: &StringRecord) -> Result<(), ReadError> {
        if record.as_slice() == self.header.as_slice()
            && record == self.header
            && self.needed > 1
            && !is_numbering(record)
        {
            self.notes.push(format!("line {line} repeats the column names and was skipped"));
            return Ok(());
        }
        let width = self.columns.len();
        if record.len() < self.needed
            || (width..record.len()).any(|surplus| !tidy(&record[surplus]).is_empty())
        {
            let separator = char::from(self.separator);
            let message = format!(
                "this row has {} cells, but line {} names {} columns; add or remove a {separator:?}, put quotes around a cell \
                 that contains one, or set {} or {}",
                record.len(),
                self.header_line,
                self.needed,
                Setting::Separator,
                Setting::HeaderLine
            );
            return Err(self.source.error(Some(line), message));
        }
        for (column, cell) in
            self.columns.iter_mut().zip(record.iter().chain(std::iter::repeat("")))
        {
            let text = match column.find(cell) {
                Some(text) => text,
                None if swallows_a_row(cell, self.separator, self.needed) => {
                    let message = format!(
                        "a quote opens in column `{}` and is not closed in its row; close or remove it",
                        column.name
                    );
                    return Err(self.source.error(Some(line), message));
                }
                None => column.intern(tidy(cell)),
            };
            column.push(text);
        }
        self.lines.push(line as u32);
        Ok(())
    }

    fn finish(mut self, dialect: &Dialect) -> Result<Sheet, ReadError> {
        if self.lines.is_empty() {
            return Err(self
                .source
                .error(Some(self.header_line), "there are column names but no rows below them"));
        }
        for (number, column) in (1..).zip(&self.columns) {
            if !column.name.is_empty() || column.texts.iter().all(|text| text.is_empty()) {
                continue;
            }
            if number > 1 || column.texts.len() < self.lines.len() {
                return Err(self.source.error(
                    Some(self.header_line),
                    format!("column {number} has values but no name; give it one"),
                ));
            }
            self.notes.push("the first column has no name and was skipped as row names".to_owned());
        }
        if is_numbering(self.header) {
            self.notes.push(format!(
                "line {} holds only numbers, and they were taken as the column names",
                self.header_line
            ));
        }
        self.columns.retain(|column| !column.name.is_empty());
        let texts = self.columns.iter().flat_map(|column| &column.texts).map(|text| &**text);
        let decimal = DecimalMark::new(dialect.decimal_comma, self.separator, texts);
        let mut sheet = Sheet {
            name: self.source.name().to_owned(),
            columns: self.columns,
            lines: self.lines,
            parts: Vec::new(),
            origins: Vec::new(),
            decimal,
            notes: self.notes,
        };
        if ends_in_totals(&sheet) {
            let last = sheet.row_count() - 1;
            sheet.notes.push(format!("line {} holds totals and was skipped", sheet.line(last)));
            sheet = sheet.select(&(0..last).collect::<Vec<_>>());
        }
        Ok(sheet)
    }
}

/// Refuses too many columns, and two of one name.
pub(super) fn check_names(names: &[&str]) -> Result<(), String> {
    if names.len() > MOST_COLUMNS {
        return Err(format!(
            "there are {} columns, and the limit is {MOST_COLUMNS}; keep fewer",
            names.len()
        ));
    }
    let mut seen = foldhash::HashMap::default();
    for (number, &name) in (1..).zip(names).filter(|(_, name)| !name.is_empty()) {
        if let Some(first) = seen.insert(name, number) {
            return Err(format!(
                "columns {first} and {number} are both named `{name}`; each column needs its own name in the first row"
            ));
        }
    }
    Ok(())
}

/// Whether the last row is a spreadsheet's sum: the word, used nowhere above, then numbers or blanks.
fn ends_in_totals(sheet: &Sheet) -> bool {
    let mut filled = sheet
        .columns
        .iter()
        .map(|column| (column, column.last()))
        .filter(|(column, text)| !column.texts[*text].is_empty());
    let is_label = |(column, text): (&TextColumn, usize)| {
        let word = column.texts[text].trim_end_matches(':').to_lowercase();
        ["total", "totals", "sum", "grand total"].contains(&word.as_str())
            && column.counts()[text] == 1
    };
    sheet.row_count() > 2
        && filled.next().is_some_and(is_label)
        && filled.all(|(column, text)| !column.texts[text].contains(char::is_alphabetic))
}

fn is_numbering(record: &StringRecord) -> bool {
    record.iter().all(|cell| tidy(cell).parse::<f64>().is_ok())
}

/// Whether the later lines of `cell` all look like whole rows, which a comment of several lines does not.
fn swallows_a_row(cell: &str, separator: u8, columns: usize) -> bool {
    let is_row = |line: &str| line.bytes().filter(|&byte| byte == separator).count() + 1 >= columns;
    let mut later = cell.lines().skip(1).filter(|line| !line.trim().is_empty()).peekable();
    later.peek().is_some() && later.all(is_row)
}
