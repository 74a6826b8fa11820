//! The rows, divided by the states of some variables.

use super::Index;
use super::index::IndexedColumn;
use super::kernel::{Operands, count_intersections};

/// The rows that share one configuration. Never empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The state of the last variable split by.
    pub(super) state: u8,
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
    listed: Vec<u32>,
}

impl Split {
    /// All rows in one cell.
    pub(super) fn whole(index: &Index) -> Self {
        let cell = Cell { state: 0, size: index.row_count() as u32, rows: Rows::Mask(0) };
        let cells = if cell.size > 0 { vec![cell] } else { Vec::new() };
        Self {
            stratum_ends: vec![cells.len() as u32],
            cells,
            masks: index.occupied.clone(),
            listed: Vec::new(),
        }
    }

    /// Fills `counts`, cell by cell, with the weight of each of the column's values.
    pub(super) fn count(
        &self,
        index: &Index,
        column: &IndexedColumn,
        counts: &mut Vec<u32>,
        shared: &mut Vec<u32>,
    ) {
        let (words, width) = (index.words(), column.width);
        counts.clear();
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
        }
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
    ) {
        self.cells.clear();
        self.stratum_ends.clear();
        self.masks.clear();
        self.listed.clear();
        for (cell, counts) in coarse.cells.iter().zip(counts.chunks_exact(column.width)) {
            let parts = (0..=u8::MAX).zip(&counts[..column.states]).filter(|&(_, &size)| size > 0);
            match cell.rows {
                Rows::Mask(mask) if !column.bit_sets.is_empty() => {
                    let words = index.words();
                    let mask = &coarse.masks[mask as usize * words..][..words];
                    for (state, &size) in parts {
                        let rows = self.store_intersection(
                            mask,
                            &column.bit_sets[usize::from(state) * words..][..words],
                            size,
                        );
                        self.cells.push(Cell { state, size, rows });
                    }
                }
                _ => {
                    let start = self.listed.len();
                    coarse.for_each_slot(cell, index.words(), |slot| self.listed.push(slot as u32));
                    let code = |slot: &u32| column.codes[*slot as usize];
                    self.listed[start..].sort_unstable_by_key(code);
                    let mut next = start as u32;
                    for ((state, &size), run) in
                        parts.zip(self.listed[start..].chunk_by(|a, b| code(a) == code(b)))
                    {
                        self.cells.push(Cell {
                            state,
                            size,
                            rows: Rows::List(next, next + run.len() as u32),
                        });
                        next += run.len() as u32;
                    }
                }
            }
            self.stratum_ends.push(self.cells.len() as u32);
        }
    }

    fn store_intersection(&mut self, mask: &[u64], set: &[u64], size: u32) -> Rows {
        let shared = mask.iter().zip(set).map(|(a, b)| a & b);
        // Fewer rows than a quarter of the words are read faster one by one.
        if 4 * size as usize >= mask.len() {
            let number = self.masks.len() / mask.len();
            self.masks.extend(shared);
            return Rows::Mask(number as u32);
        }
        let start = self.listed.len() as u32;
        for_each_bit(shared, |slot| self.listed.push(slot as u32));
        Rows::List(start, self.listed.len() as u32)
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
