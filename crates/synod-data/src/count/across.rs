//! Counting all variables at once, by adding up rows.
//!
//! Each row is kept as a run of four-bit indicators, one for every value but the last of every column. One
//! vector addition then serves up to 128 of them. The cost does not grow with the number of cells, as that of bit
//! sets does.

use super::index::Index;
use super::kernel::{CHUNK, Chunk, add_rows};
use super::split::Split;

/// The indicators are not kept if they would need more bytes.
const MOST_BYTES: usize = 1 << 28;

#[derive(Clone, Debug)]
pub(super) struct Indicators {
    /// For each column, the place of its first indicator. A column without bit sets has none.
    pub(super) first: Vec<usize>,
    rows: Vec<Chunk>,
    /// The count of each indicator over all rows.
    totals: Vec<u32>,
}

/// The chunks that one row needs, unless that is too much memory.
pub(super) fn chunks_of(indicators: usize, slots: usize) -> Option<usize> {
    Some(indicators.div_ceil(CHUNK))
        .filter(|&chunks| chunks > 0 && chunks * slots * size_of::<Chunk>() <= MOST_BYTES)
}

impl Indicators {
    pub(super) fn new(index: &Index, chunks: usize) -> Self {
        let (mut first, mut next) = (Vec::new(), 0);
        for column in &index.columns {
            first.push(next);
            next += column.indicators();
        }
        let mut rows = vec![Chunk([0; CHUNK / 2]); 64 * index.words() * chunks];
        // Sixty-four rows at a time stay in the cache.
        for word in 0..index.words() {
            for (column, &first) in index.columns.iter().zip(&first) {
                for (value, place) in (first..first + column.indicators()).enumerate() {
                    let mut bits = column.bit_sets[value * index.words() + word];
                    let block = &mut rows[64 * (place / CHUNK * index.words() + word)..][..64];
                    while bits != 0 {
                        block[bits.trailing_zeros() as usize].0[place % (CHUNK / 2)] |=
                            if place % CHUNK < CHUNK / 2 { 1 } else { 16 };
                        bits &= bits - 1;
                    }
                }
            }
        }
        let mut own = Self { first, rows, totals: vec![0; chunks * CHUNK] };
        let mut totals = own.totals.clone();
        Split::whole(index).cells.iter().for_each(|cell| {
            own.add_cell(
                index,
                Split::whole(index).slots(cell, index.words(), &mut Vec::new()),
                &mut totals,
            )
        });
        own.totals = totals;
        own
    }

    /// The counts kept for one cell.
    pub(super) fn stride(&self) -> usize {
        self.totals.len()
    }

    /// Fills `counts` with the count of every indicator in every cell.
    pub(super) fn count(
        &self,
        index: &Index,
        split: &Split,
        counts: &mut Vec<u32>,
        buffer: &mut Vec<u32>,
    ) {
        counts.clear();
        counts.resize(split.cells.len() * self.stride(), 0);
        let spared = split.largest_of_all_rows(index);
        for (_, (cell, counts)) in split
            .cells
            .iter()
            .zip(counts.chunks_exact_mut(self.stride()))
            .enumerate()
            .filter(|(number, _)| Some(*number) != spared)
        {
            self.add_cell(index, split.slots(cell, index.words(), buffer), counts);
        }
        if let Some(spared) = spared {
            buffer.clone_from(&self.totals);
            counts.chunks_exact(self.stride()).for_each(|counts| {
                buffer.iter_mut().zip(counts).for_each(|(rest, count)| *rest -= count)
            });
            counts[spared * self.stride()..][..self.stride()].copy_from_slice(buffer);
        }
    }

    fn add_cell(&self, index: &Index, mut slots: &[u32], counts: &mut [u32]) {
        for plane in &index.planes {
            let own;
            (own, slots) = slots.split_at(if index.planes.len() == 1 {
                slots.len()
            } else {
                slots.partition_point(|&slot| (slot as usize) < 64 * plane.words.end)
            });
            if !own.is_empty() {
                add_rows(index.level, &self.rows, own, plane.shift, counts);
            }
        }
    }
}
