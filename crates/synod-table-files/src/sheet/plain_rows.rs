//! Lines that need no CSV parser: without quotes, none blank, and each with a cell for every column. Their cells
//! are found 64 bytes at a time, and can then be taken column by column, which halves the time of reading.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};
use synod_data::pack_matches;

/// About so much text is taken at once, which stays in the CPU's cache.
const BLOCK_BYTES: usize = 1 << 17;

pub(super) struct PlainRows<'a> {
    /// It starts and ends with a line feed.
    pub(super) text: &'a str,
    width: usize,
    /// Where each separator and line feed is.
    breaks: Vec<u32>,
}

impl<'a> PlainRows<'a> {
    /// The first lines of `text`, which starts at the end of an earlier one, if they are plain.
    pub(super) fn at_start_of(text: &'a str, separator: u8, width: usize) -> Option<Self> {
        let block = &text.as_bytes()[..text.len().min(BLOCK_BYTES)];
        let block = &block[..=memrchr(b'\n', block).filter(|&end| end > 0)?];
        // The return of a CRLF is trimmed from its cell as padding.
        let has_lone_return = memchr_iter(b'\r', block).any(|at| block[at + 1] != b'\n');
        if block[0] != b'\n' || has_lone_return || memchr(b'"', block).is_some() {
            return None;
        }
        let rows = Self { text: &text[..block.len()], width, breaks: breaks_in(block, separator) };
        let mut row_ends = rows.breaks.iter().step_by(width);
        let is_rectangle = rows.breaks.len() == (memchr_iter(b'\n', block).count() - 1) * width + 1
            && row_ends.all(|&at| block[at as usize] == b'\n');
        (is_rectangle && !(0..rows.count()).any(|row| rows.is_blank(row))).then_some(rows)
    }

    pub(super) fn count(&self) -> usize {
        (self.breaks.len() - 1) / self.width
    }

    /// Where in the text each cell of a `column` is.
    #[inline]
    pub(super) fn spans_of(&self, column: usize) -> impl Iterator<Item = Range<usize>> {
        (0..self.count()).map(move |row| self.span(row, column))
    }

    #[inline]
    fn span(&self, row: usize, column: usize) -> Range<usize> {
        let cell = row * self.width + column;
        self.breaks[cell] as usize + 1..self.breaks[cell + 1] as usize
    }

    fn is_blank(&self, row: usize) -> bool {
        (0..self.width).all(|column| self.text[self.span(row, column)].trim().is_empty())
    }
}

fn breaks_in(block: &[u8], separator: u8) -> Vec<u32> {
    let mut breaks = Vec::with_capacity(block.len() / 2);
    let (words, rest) = block.as_chunks::<64>();
    for (start, word) in (0..).step_by(64).zip(words) {
        let mut bits = pack_matches(&word.map(|byte| u8::from(is_break(byte, separator))), 1);
        breaks.extend((0..bits.count_ones()).map(|_| {
            let place = bits.trailing_zeros();
            bits &= bits - 1;
            start + place
        }));
    }
    let last = (64 * words.len() as u32..).zip(rest);
    breaks.extend(last.filter(|&(_, &byte)| is_break(byte, separator)).map(|(at, _)| at));
    breaks
}

#[inline]
fn is_break(byte: u8, separator: u8) -> bool {
    (byte == separator) | (byte == b'\n')
}
