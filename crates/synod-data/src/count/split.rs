//! The rows, divided by the states of some variables.

use super::Index;
use super::across::Indicators;
use super::index::IndexedColumn;
use super::kernel::{Operands, count_intersections, list_bits};

/// The rows that share one configuration. Never empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The state of the last variable split by.
    pub(super) state: u8,
    /// Its place in a table of all configurations, if that is small enough to have places.
    pub(super) place: u32,
    pub(super) size: u32,
    rows: Rows,
}

#[derive(Clone, Copy, Debug)]
enum Rows {
    /// The number of a mask.
    Mask(u32),
    /// A range of the listed slots.
    List(u32, u32),
}

/// The cells that occur. Rows with a gap in a variable split by are in none.
#[derive(Clone, Debug, Default)]
pub(super) struct Split {
    pub(super) cells: Vec<Cell>,
    /// For each cell of the coarser split, where its parts end in `cells`.
    pub(super) stratum_ends: Vec<u32>,
    masks: Vec<u64>,
    mask_count: u32,
    /// Ascending within each cell.
    listed: Vec<u32>,
    /// For each cell, the count of every indicator; empty until that has become worth its cost.
    across: Vec<u32>,
    /// About how many nanoseconds have gone into counting variables one by one, or are foreseen to.
    spent: usize,
    /// About how many it takes to count them all.
    price: usize,
}

impl Split {
    /// All rows in one cell.
    pub(super) fn whole(index: &Index) -> Self {
        let cell = Cell { state: 0, place: 0, size: index.row_count() as u32, rows: Rows::Mask(0) };
        let cells = if cell.size > 0 { vec![cell] } else { Vec::new() };
        Self {
            stratum_ends: vec![cells.len() as u32],
            cells,
            masks: index.occupied.clone(),
            mask_count: 1,
            listed: Vec::new(),
            across: Vec::new(),
            spent: 0,
            price: usize::MAX,
        }
    }

    /// About how many nanoseconds it takes to count so many values in every cell.
    fn cost(&self, values: usize) -> usize {
        values * self.masks.len() * 3 / 8 + 2 * self.listed.len() + 4 * self.cells.len()
    }

    /// Takes note that about so many variables will be counted.
    pub(super) fn foresee(&mut self, index: &Index, variables: usize) {
        self.spent += variables * self.cost(index.mean_indicators);
    }

    /// The largest cell, if no row has been dropped, so that its counts are what the others leave.
    pub(super) fn largest_of_all_rows(&self, index: &Index) -> Option<usize> {
        let is_whole =
            self.cells.iter().map(|cell| cell.size as usize).sum::<usize>() == index.row_count();
        (0..self.cells.len()).max_by_key(|&number| self.cells[number].size).filter(|_| is_whole)
    }

    /// Fills `counts`, cell by cell, with the weight of each value of a column.
    ///
    /// Once counting one by one has cost as much as counting all columns at once, it does that.
    pub(super) fn count(
        &mut self,
        index: &Index,
        column: usize,
        counts: &mut Vec<u32>,
        shared: &mut Vec<u32>,
    ) {
        let own = &index.columns[column];
        if let Some(chunks) = index.chunks.filter(|_| own.indicators() > 0) {
            self.spent += self.cost(own.indicators());
            if self.spent > self.price {
                let indicators = index.indicators.get_or_init(|| Indicators::new(index, chunks));
                if self.across.is_empty() {
                    let mut across = std::mem::take(&mut self.across);
                    indicators.count(index, self, &mut across, shared);
                    self.across = across;
                }
                counts.resize(self.cells.len() * own.width, 0);
                let found = self
                    .across
                    .get(indicators.first[column]..)
                    .unwrap_or_default()
                    .chunks(indicators.stride());
                return self.fill(own.width, found, counts);
            }
        }
        self.count_alone(index, own, counts, shared);
    }

    /// From the counts of all values but the last in each cell.
    #[inline]
    fn fill<'f>(&self, width: usize, found: impl Iterator<Item = &'f [u32]>, counts: &mut [u32]) {
        #[inline(always)]
        fn fill_in<'f>(
            cells: &[Cell],
            width: usize,
            found: impl Iterator<Item = &'f [u32]>,
            counts: &mut [u32],
        ) {
            for ((cell, found), counts) in
                cells.iter().zip(found).zip(counts.chunks_exact_mut(width))
            {
                let mut rest = cell.size;
                for value in 0..width - 1 {
                    counts[value] = found[value];
                    rest -= found[value];
                }
                counts[width - 1] = rest;
            }
        }
        // A constant width unrolls the inner loop.
        match width {
            2 => fill_in(&self.cells, 2, found, counts),
            3 => fill_in(&self.cells, 3, found, counts),
            _ => fill_in(&self.cells, width, found, counts),
        }
    }

    fn count_alone(
        &self,
        index: &Index,
        column: &IndexedColumn,
        counts: &mut Vec<u32>,
        shared: &mut Vec<u32>,
    ) {
        let (words, width) = (index.words(), column.width);
        counts.resize(self.cells.len() * width, 0);
        // A mask costs about one cycle a word and set, and a row read by its code about four.
        let by_bits = words > 0
            && !column.bit_sets.is_empty()
            && self.masks.len() * (width - 1) <= 4 * 64 * words;
        if by_bits {
            let sets = &column.bit_sets[..(width - 1) * words];
            count_intersections(
                index.level,
                &Operands { masks: &self.masks, sets, words, planes: &index.planes },
                shared,
            );
            if self.listed.is_empty() && width > 1 {
                return self.fill(width, shared.chunks_exact(width - 1), counts);
            }
        }
        counts.fill(0);
        for (cell, counts) in self.cells.iter().zip(counts.chunks_exact_mut(width)) {
            match cell.rows {
                Rows::Mask(mask) if by_bits => {
                    let mut rest = cell.size;
                    for (count, &found) in
                        counts.iter_mut().zip(&shared[mask as usize * (width - 1)..][..width - 1])
                    {
                        *count = found;
                        rest -= found;
                    }
                    counts[width - 1] = rest;
                }
                _ => self.for_each_slot(cell, words, |slot| {
                    counts[usize::from(column.codes[slot])] += index.weights[slot / 64]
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
        self.across.clear();
        for (cell, counts) in coarse.cells.iter().zip(counts.chunks_exact(column.width)) {
            let place = |state: u8| {
                cell.place.wrapping_mul(column.states as u32).wrapping_add(state.into())
            };
            let parts = (0..=u8::MAX).zip(&counts[..column.states]).filter(|&(_, &size)| size > 0);
            match cell.rows {
                // Fewer rows than half the words are read faster one by one.
                Rows::Mask(mask)
                    if !column.bit_sets.is_empty() && 2 * cell.size as usize >= index.words() =>
                {
                    let words = index.words();
                    let mask = &coarse.masks[mask as usize * words..][..words];
                    for (state, &size) in parts {
                        let rows = self.store_intersection(
                            mask,
                            &column.bit_sets[usize::from(state) * words..][..words],
                        );
                        self.cells.push(Cell { state, place: place(state), size, rows });
                    }
                }
                _ => {
                    let slots = coarse.slots(cell, index.words(), buffer);
                    for (state, &size) in parts {
                        let start = self.listed.len();
                        self.listed.resize(start + slots.len(), 0);
                        // Writing every slot and keeping only the right ones needs no branch.
                        let end = slots.iter().fold(start, |end, &slot| {
                            self.listed[end] = slot;
                            end + usize::from(column.codes[slot as usize] == state)
                        });
                        self.listed.truncate(end);
                        self.cells.push(Cell {
                            state,
                            place: place(state),
                            size,
                            rows: Rows::List(start as u32, end as u32),
                        });
                    }
                }
            }
            self.stratum_ends.push(self.cells.len() as u32);
        }
        let price = |chunks: usize| {
            let largest = self.cells.iter().map(|cell| cell.size as usize).max().unwrap_or(0);
            let slots =
                (index.row_count() - largest) * 64 * index.words() / index.row_count().max(1);
            slots * (2 + 3 * chunks / 2) * 2 / 3
                + self.masks.len()
                + 28 * chunks * (self.cells.len() + 1)
        };
        (self.spent, self.price) = (0, index.chunks.map_or(usize::MAX, price));
    }

    /// The slots of a cell, ascending.
    pub(super) fn slots<'s>(
        &'s self,
        cell: &Cell,
        words: usize,
        buffer: &'s mut Vec<u32>,
    ) -> &'s [u32] {
        match cell.rows {
            Rows::List(start, end) => &self.listed[start as usize..end as usize],
            Rows::Mask(mask) => {
                let count = list_bits(
                    &self.masks[mask as usize * words..][..words],
                    cell.size as usize,
                    buffer,
                );
                &buffer[..count]
            }
        }
    }

    fn store_intersection(&mut self, mask: &[u64], set: &[u64]) -> Rows {
        self.masks.extend(mask.iter().zip(set).map(|(a, b)| a & b));
        self.mask_count += 1;
        Rows::Mask(self.mask_count - 1)
    }

    #[inline]
    pub(super) fn for_each_slot(&self, cell: &Cell, words: usize, visit: impl FnMut(usize)) {
        match cell.rows {
            Rows::Mask(mask) => {
                for_each_bit(self.masks[mask as usize * words..][..words].iter().copied(), visit)
            }
            Rows::List(start, end) => self.listed[start as usize..end as usize]
                .iter()
                .map(|&slot| slot as usize)
                .for_each(visit),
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
