//! Lines that need no CSV parser: without quotes, none blank, and each with a cell for every column. Their cells
//! are found 64 bytes at a time, and can then be taken column by column, which halves the time of reading.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};
use synod_data::positions_of;

use super::Texts;
use super::builder::unpadded;
use super::recent_cells::{CellKey, RecentCells};

/// So much text is taken at once for each column. That is a hundred rows or two, whose cells are still in the
/// CPU's fastest cache when the next column needs their neighbours.
const BLOCK_BYTES_PER_COLUMN: usize = 1024;
/// In a column with more distinct texts, a cell is seldom one of the recent ones.
const MOST_RECURRING_TEXTS: usize = 128;

pub(super) struct PlainRows<'a> {
    /// It starts and ends with a line feed.
    pub(super) text: &'a str,
    /// The same with all that follows, so that a key can be loaded at the last cells too.
    text_onwards: &'a str,
    width: usize,
    /// Where each separator and line feed is.
    breaks: Vec<u32>,
}

impl<'a> PlainRows<'a> {
    /// The first lines of `text`, which starts at the end of an earlier one, if they are plain.
    pub(super) fn at_start_of(text: &'a str, separator: u8, width: usize) -> Option<Self> {
        let block = &text.as_bytes()[..text.len().min(width.max(16) * BLOCK_BYTES_PER_COLUMN)];
        let block = &block[..=memrchr(b'\n', block).filter(|&end| end > 0)?];
        // The return of a CRLF is trimmed from its cell as padding.
        let has_lone_return = memchr_iter(b'\r', block).any(|at| block[at + 1] != b'\n');
        if block[0] != b'\n' || has_lone_return || memchr(b'"', block).is_some() {
            return None;
        }
        let breaks = positions_of(block, [separator, b'\n']);
        let rows = Self { text: &text[..block.len()], text_onwards: text, width, breaks };
        let mut row_ends = rows.breaks.iter().step_by(width);
        let is_rectangle = rows.breaks.len() == (memchr_iter(b'\n', block).count() - 1) * width + 1
            && row_ends.all(|&at| block[at as usize] == b'\n');
        (is_rectangle && !(0..rows.count()).any(|row| rows.is_blank(row))).then_some(rows)
    }

    pub(super) fn count(&self) -> usize {
        (self.breaks.len() - 1) / self.width
    }

    /// Fills `text_indices` with the number of each cell of a `column` among its `texts`, which new ones join.
    pub(super) fn find_texts(
        &self,
        column: usize,
        texts: &mut Texts,
        recent: &mut RecentCells,
        text_indices: &mut [u32],
    ) {
        if texts.len() > MOST_RECURRING_TEXTS {
            for (row, index) in text_indices.iter_mut().enumerate() {
                *index = texts.insert(unpadded(&self.text[self.span(row, column)])) as u32;
            }
            return;
        }
        let mut row = 0;
        while row < self.count() {
            row += self.find_recent(row, column, recent, &mut text_indices[row..]);
            if let Some(index) = text_indices.get_mut(row) {
                let cell = &self.text[self.span(row, column)];
                *index = texts.insert(unpadded(cell)) as u32;
                if let Some(key) = CellKey::new(cell.as_bytes(), cell.len()) {
                    recent.insert(key, *index as usize);
                }
            }
            row += 1;
        }
    }

    /// Fills in the indices from `first_row` on for as long as the cells are recent ones, and returns their
    /// number. This is the inner loop of reading categories, and on its own it stays in the CPU's registers.
    #[inline(never)]
    fn find_recent(
        &self,
        first_row: usize,
        column: usize,
        recent: &RecentCells,
        text_indices: &mut [u32],
    ) -> usize {
        let (bytes, breaks) = (self.text_onwards.as_bytes(), &self.breaks[..]);
        let mut cell = first_row * self.width + column;
        for (found, index) in text_indices.iter_mut().enumerate() {
            let (end, start) = (breaks[cell + 1] as usize, breaks[cell] as usize + 1);
            let window = bytes.get(start..).and_then(<[u8]>::first_chunk);
            let key = window.and_then(|window| CellKey::of_start(window, end - start));
            let Some(known) = key.and_then(|key| recent.get(key)) else { return found };
            *index = known as u32;
            cell += self.width;
        }
        text_indices.len()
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
