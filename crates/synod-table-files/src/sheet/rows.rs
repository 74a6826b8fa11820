//! Splitting delimited text into rows, on several threads if it is long.

use std::ops::Range;

use csv::StringRecord;
use rayon::prelude::*;
use synod_files::ReadError;

use super::builder::{SheetBuilder, is_blank};
use super::plain_rows::PlainRows;

/// Less text is not worth handing to another thread.
const MIN_PART_BYTES: usize = 1 << 18;

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: StringRecord,
}

pub(super) fn line_end_of(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

/// Reads the rows that are not blank, and counts their lines.
pub(super) struct RowReader<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a str,
    separator: u8,
    line_end: u8,
    /// The offset and the line at which the latest row starts.
    offset: usize,
    line: usize,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        Self::from_line(1, text, separator, line_end_of(text) as u8)
    }

    fn from_line(line: usize, text: &'a str, separator: u8, line_end: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self { reader, text, separator, line_end, offset: 0, line }
    }

    /// So many rows from `first_line` on.
    pub(super) fn first_rows(&mut self, first_line: usize, count: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut cells = StringRecord::new();
        while rows.len() < count
            && let Some(line) = self.read_into(&mut cells)
        {
            if line >= first_line {
                rows.push(Row { line, cells: cells.clone() });
            }
        }
        rows
    }

    pub(super) fn add_remaining_rows(
        self,
        builder: &mut SheetBuilder<'_>,
    ) -> Result<(), ReadError> {
        let position = self.reader.position().byte() as usize;
        if position == self.text.len() {
            return Ok(());
        }
        // Every span starts at a line end, and so not with what the CSV reader would drop as a byte-order mark.
        let unread = position - 1..self.text.len();
        match self.read_in_parts(unread.clone(), builder) {
            Some(whole) => *builder = whole,
            None => _ = self.add_rows_in(unread, builder)?,
        }
        Ok(())
    }

    /// Returns a reader that has passed the last row of the `span`.
    fn add_rows_in(
        &self,
        span: Range<usize>,
        builder: &mut SheetBuilder<'_>,
    ) -> Result<Self, ReadError> {
        let mut line = 1 + self.count_line_ends(0..span.start);
        let mut rest = &self.text[span];
        if rest.starts_with("\r\n") {
            rest = &rest[1..];
        }
        while let Some(rows) = PlainRows::at_start_of(rest, self.separator, builder.width()) {
            builder.add_plain_rows(line + 1, &rows);
            line += rows.count();
            rest = &rest[rows.text.len() - 1..];
        }
        let mut reader = Self::from_line(line, rest, self.separator, self.line_end);
        let mut cells = StringRecord::new();
        while let Some(line) = reader.read_into(&mut cells) {
            builder.add_row(line, &cells)?;
        }
        Ok(reader)
    }

    /// The rows of `start` and the `unread` ones. `None` if one thread must read them: because they are few, to
    /// find the first error, or because the text was cut within a quoted cell.
    fn read_in_parts<'b>(
        &self,
        unread: Range<usize>,
        start: &SheetBuilder<'b>,
    ) -> Option<SheetBuilder<'b>> {
        let spans = Some(self.span_for_each_thread(unread)).filter(|spans| spans.len() > 1)?;
        let read_part = |(number, span): (usize, Range<usize>)| {
            let mut part = if number == 0 { start.clone() } else { start.without_rows() };
            let reader = self.add_rows_in(span, &mut part).ok()?;
            (!reader.may_have_ended_in_quotes()).then_some(part)
        };
        let mut parts: Vec<_> =
            spans.into_par_iter().enumerate().map(read_part).collect::<Option<_>>()?;
        let mut whole = parts.remove(0);
        whole.append(&parts);
        Some(whole)
    }

    /// An open quote takes the line end after the last row into its cell.
    fn may_have_ended_in_quotes(&self) -> bool {
        let mut again =
            Self::from_line(1, &self.text[self.offset..], self.separator, self.line_end);
        let last_row = again.reader.byte_records().next().and_then(Result::ok);
        last_row.is_some_and(|cells| cells.as_slice().ends_with(&[self.line_end]))
    }

    /// Neighbours share a line end.
    fn span_for_each_thread(&self, whole: Range<usize>) -> Vec<Range<usize>> {
        let count = rayon::current_num_threads().min(whole.len() / MIN_PART_BYTES);
        let mut spans = Vec::new();
        let mut start = whole.start;
        for number in 1..count {
            let near = (whole.start + number * (whole.len() / count)).max(start);
            let rest = &self.text.as_bytes()[near..];
            let Some(distance) = memchr::memchr(self.line_end, rest) else { break };
            spans.push(start..near + distance + 1);
            start = near + distance;
        }
        spans.push(start..whole.end);
        spans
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
        let rest = self.text.as_bytes()[reported_offset..].iter();
        let start = reported_offset + rest.take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        self.line += self.count_line_ends(self.offset..start);
        self.offset = start;
    }

    #[inline]
    fn count_line_ends(&self, span: Range<usize>) -> usize {
        memchr::memchr_iter(self.line_end, &self.text.as_bytes()[span]).count()
    }
}
