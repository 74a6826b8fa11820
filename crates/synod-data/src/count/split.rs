//! The rows, divided by the states of some variables.

use super::bit_sets::list_bits;
use super::index::Index;
use super::indexed_column::IndexedColumn;
use super::indicators::Indicators;
use super::kernel::{Operands, count_intersections};

/// The rows that share one configuration. Never empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The state of the last variable split by.
    pub(super) state: u8,
    /// Its position in a table of all configurations. Meaningless if such a table would be too
    /// large.
    pub(super) configuration: u32,
    /// The number of rows, counting repeats.
    pub(super) size: u32,
    rows: Rows,
}

/// Where the slots of a cell are kept.
#[derive(Clone, Copy, Debug)]
enum Rows {
    /// The number of a bit mask in [`Split::masks`].
    Mask(u32),
    /// The start and end of a range of [`Split::listed`].
    List(u32, u32),
}

impl Cell {
    /// Copies the counts of all `width` values but the last from `found`. The last has the other
    /// rows.
    #[inline(always)]
    fn fill_counts(&self, width: usize, found: &[u32], counts: &mut [u32]) {
        let mut rest = self.size;
        for value in 0..width - 1 {
            counts[value] = found[value];
            rest -= found[value];
        }
        counts[width - 1] = rest;
    }
}

/// The cells that occur. Rows with a missing value in a variable split by are in none.
#[derive(Clone, Debug, Default)]
pub(super) struct Split {
    pub(super) cells: Vec<Cell>,
    /// For each cell of the coarser split, where its parts end in `cells`.
    pub(super) stratum_ends: Vec<u32>,
    /// The bit masks of the large cells, one after another.
    masks: Vec<u64>,
    mask_count: u32,
    /// The slots of the small cells, ascending within each.
    listed: Vec<u32>,
    /// For each cell, the count of every indicator; empty until that has become worth its cost.
    indicator_counts: Vec<u32>,
    /// Estimated nanoseconds spent, or about to be spent, on counting columns one by one.
    one_by_one_cost: usize,
    /// Estimated nanoseconds to count all columns at once.
    all_at_once_cost: usize,
}

impl Split {
    /// All rows in one cell.
    pub(super) fn whole(index: &Index) -> Self {
        let size = index.row_count() as u32;
        let cell = Cell { state: 0, configuration: 0, size, rows: Rows::Mask(0) };
        let cells = if size > 0 { vec![cell] } else { Vec::new() };
        Self {
            stratum_ends: vec![cells.len() as u32],
            cells,
            masks: index.occupied.clone(),
            mask_count: 1,
            all_at_once_cost: usize::MAX,
            ..Self::default()
        }
    }

    /// Estimated nanoseconds to count this many values of one column in every cell.
    fn estimate_one_column(&self, values: usize) -> usize {
        values * self.masks.len() * 3 / 8 + 2 * self.listed.len() + 4 * self.cells.len()
    }

    /// Estimated nanoseconds to count every indicator in every cell.
    fn estimate_all_columns(&self, index: &Index) -> usize {
        let Some(chunks) = index.indicator_chunks else { return usize::MAX };
        // The largest cell is usually found by subtraction.
        let largest = self.cells.iter().map(|cell| cell.size as usize).max().unwrap_or(0);
        let slots = (index.row_count() - largest) * 64 * index.words() / index.row_count().max(1);
        let adding = slots * (2 + 3 * chunks / 2) * 2 / 3;
        let listing = self.masks.len();
        let storing = 28 * chunks * (self.cells.len() + 1);
        adding + listing + storing
    }

    /// Charges in advance for counting this many columns, so that they may all be counted at once.
    pub(super) fn expect_columns(&mut self, index: &Index, columns: usize) {
        self.one_by_one_cost += columns * self.estimate_one_column(index.mean_indicators);
    }

    /// Fills `counts`, cell by cell, with the count of each value of `variable`.
    ///
    /// Once counting one by one has cost as much as counting all columns at once, it does that.
    pub(super) fn count(
        &mut self,
        index: &Index,
        variable: usize,
        counts: &mut Vec<u32>,
        scratch: &mut Vec<u32>,
    ) {
        let column = &index.columns[variable];
        counts.resize(self.cells.len() * column.width, 0);
        if let Some(chunks) = index.indicator_chunks
            && column.indicator_count() > 0
        {
            self.one_by_one_cost += self.estimate_one_column(column.indicator_count());
            if self.one_by_one_cost > self.all_at_once_cost {
                let indicators = index.indicators.get_or_init(|| {
                    Indicators::new(
                        index.simd_level,
                        &index.columns,
                        &index.occupied,
                        &index.planes,
                        chunks,
                    )
                });
                if self.indicator_counts.is_empty() {
                    self.count_all_columns(index, indicators, scratch);
                }
                let start = indicators.column_starts[variable];
                let from_column = self.indicator_counts.get(start..).unwrap_or_default();
                return self.fill_counts(
                    column.width,
                    from_column.chunks(indicators.stride()),
                    counts,
                );
            }
        }
        self.count_one_column(index, column, counts, scratch);
    }

    /// Fills `indicator_counts`, which must be empty.
    fn count_all_columns(
        &mut self,
        index: &Index,
        indicators: &Indicators,
        scratch: &mut Vec<u32>,
    ) {
        let stride = indicators.stride();
        let mut all_counts = std::mem::take(&mut self.indicator_counts);
        all_counts.resize(self.cells.len() * stride, 0);
        let skipped = self.cell_found_by_subtraction(index);
        for (number, counts) in all_counts.chunks_exact_mut(stride).enumerate() {
            if Some(number) != skipped {
                let slots = self.slots(&self.cells[number], index, scratch);
                indicators.add_slots(index.simd_level, slots, counts);
            }
        }
        if let Some(skipped) = skipped {
            scratch.clone_from(&indicators.totals);
            for counts in all_counts.chunks_exact(stride) {
                for (rest, count) in scratch.iter_mut().zip(counts) {
                    *rest -= count;
                }
            }
            all_counts[skipped * stride..][..stride].copy_from_slice(scratch);
        }
        self.indicator_counts = all_counts;
    }

    /// The largest cell, if no row has been dropped: its counts are the totals less the other
    /// cells'.
    fn cell_found_by_subtraction(&self, index: &Index) -> Option<usize> {
        let rows: usize = self.cells.iter().map(|cell| cell.size as usize).sum();
        if rows != index.row_count() {
            return None;
        }
        (0..self.cells.len()).max_by_key(|&number| self.cells[number].size)
    }

    /// Fills `counts` from `found`, which has for each cell the counts of all values but the last.
    #[inline]
    fn fill_counts<'f>(
        &self,
        width: usize,
        found: impl Iterator<Item = &'f [u32]>,
        counts: &mut [u32],
    ) {
        #[inline(always)]
        fn fill<'f>(
            cells: &[Cell],
            width: usize,
            found: impl Iterator<Item = &'f [u32]>,
            counts: &mut [u32],
        ) {
            for ((cell, found), counts) in
                cells.iter().zip(found).zip(counts.chunks_exact_mut(width))
            {
                cell.fill_counts(width, found, counts);
            }
        }
        // A constant width unrolls the inner loop.
        match width {
            2 => fill(&self.cells, 2, found, counts),
            3 => fill(&self.cells, 3, found, counts),
            _ => fill(&self.cells, width, found, counts),
        }
    }

    /// Counts large cells by the column's bit sets, where that is faster, and the rest by its
    /// codes.
    fn count_one_column(
        &self,
        index: &Index,
        column: &IndexedColumn,
        counts: &mut [u32],
        intersections: &mut Vec<u32>,
    ) {
        let words = index.words();
        let width = column.width;
        // A mask costs about one cycle for each word and bit set, and a row read by its code about
        // four.
        let by_bits = words > 0
            && !column.bit_sets.is_empty()
            && self.masks.len() * (width - 1) <= 4 * 64 * words;
        if by_bits {
            let sets = &column.bit_sets[..(width - 1) * words];
            let operands = Operands { masks: &self.masks, sets, words, planes: &index.planes };
            count_intersections(index.simd_level, &operands, intersections);
            if self.listed.is_empty() && width > 1 {
                return self.fill_counts(width, intersections.chunks_exact(width - 1), counts);
            }
        }
        counts.fill(0);
        for (cell, counts) in self.cells.iter().zip(counts.chunks_exact_mut(width)) {
            match cell.rows {
                Rows::Mask(mask) if by_bits => {
                    let found = &intersections[mask as usize * (width - 1)..][..width - 1];
                    cell.fill_counts(width, found, counts);
                }
                _ => self.for_each_slot(cell, words, |slot| {
                    counts[usize::from(column.codes[slot])] += index.weights[slot / 64];
                }),
            }
        }
    }

    /// Becomes `coarse` divided by `column`, whose `counts` in `coarse` are known.
    pub(super) fn refine(
        &mut self,
        coarse: &Split,
        index: &Index,
        column: &IndexedColumn,
        counts: &[u32],
        buffer: &mut Vec<u32>,
    ) {
        self.cells.clear();
        self.stratum_ends.clear();
        self.masks.clear();
        self.mask_count = 0;
        self.listed.clear();
        self.indicator_counts.clear();

        let words = index.words();
        for (cell, counts) in coarse.cells.iter().zip(counts.chunks_exact(column.width)) {
            let part = |state: u8, size: u32, rows: Rows| {
                let first = cell.configuration.wrapping_mul(column.states as u32);
                Cell { state, configuration: first.wrapping_add(state.into()), size, rows }
            };
            let sizes = (0..=u8::MAX).zip(&counts[..column.states]).filter(|&(_, &size)| size > 0);
            // Fewer rows than half the words are read faster from a list.
            let is_large = 2 * cell.size as usize >= words;
            match cell.rows {
                Rows::Mask(mask) if is_large && !column.bit_sets.is_empty() => {
                    let mask = coarse.mask(mask, words);
                    for (state, &size) in sizes {
                        let set = &column.bit_sets[usize::from(state) * words..][..words];
                        let rows = self.store_intersection(mask, set);
                        self.cells.push(part(state, size, rows));
                    }
                }
                _ => {
                    let slots = coarse.slots(cell, index, buffer);
                    for (state, &size) in sizes {
                        let rows = self.store_matches(slots, &column.codes, state);
                        self.cells.push(part(state, size, rows));
                    }
                }
            }
            self.stratum_ends.push(self.cells.len() as u32);
        }
        self.one_by_one_cost = 0;
        self.all_at_once_cost = self.estimate_all_columns(index);
    }

    /// Stores the slots that are in both, as a new mask.
    fn store_intersection(&mut self, mask: &[u64], set: &[u64]) -> Rows {
        self.masks.extend(mask.iter().zip(set).map(|(a, b)| a & b));
        self.mask_count += 1;
        Rows::Mask(self.mask_count - 1)
    }

    /// Stores those of `slots` whose code is `state`, as a new list.
    #[inline]
    fn store_matches(&mut self, slots: &[u32], codes: &[u8], state: u8) -> Rows {
        let start = self.listed.len();
        self.listed.resize(start + slots.len(), 0);
        // Writing every slot and advancing only past the matches needs no branch.
        let mut end = start;
        for &slot in slots {
            self.listed[end] = slot;
            end += usize::from(codes[slot as usize] == state);
        }
        self.listed.truncate(end);
        Rows::List(start as u32, end as u32)
    }

    #[inline]
    fn mask(&self, number: u32, words: usize) -> &[u64] {
        &self.masks[number as usize * words..][..words]
    }

    /// The slots of a cell, ascending.
    fn slots<'s>(&'s self, cell: &Cell, index: &Index, buffer: &'s mut Vec<u32>) -> &'s [u32] {
        match cell.rows {
            Rows::List(start, end) => &self.listed[start as usize..end as usize],
            Rows::Mask(mask) => {
                let words = self.mask(mask, index.words());
                let count = list_bits(index.simd_level, words, cell.size as usize, buffer);
                &buffer[..count]
            }
        }
    }

    /// Replaces the content of `slots` by the slots of a cell, ascending.
    #[inline]
    pub(super) fn copy_slots(&self, cell: &Cell, words: usize, slots: &mut Vec<u32>) {
        slots.clear();
        self.for_each_slot(cell, words, |slot| slots.push(slot as u32));
    }

    #[inline]
    fn for_each_slot(&self, cell: &Cell, words: usize, mut visit: impl FnMut(usize)) {
        match cell.rows {
            Rows::Mask(mask) => for_each_bit(self.mask(mask, words).iter().copied(), visit),
            Rows::List(start, end) => {
                for &slot in &self.listed[start as usize..end as usize] {
                    visit(slot as usize);
                }
            }
        }
    }
}

#[inline]
fn for_each_bit(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (place, mut word) in words.enumerate() {
        while word != 0 {
            visit(64 * place + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
