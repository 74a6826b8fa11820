//! One column of an [`Index`](crate::Index), as byte codes and as bit sets.

use super::bit_sets::pack_matches;
use crate::Values;

/// Past this many values a column's bit sets would outweigh its codes, and never be the faster way.
const MAX_WIDTH_FOR_BIT_SETS: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct IndexedColumn {
    pub(super) states: usize,
    /// The number of values: the states, and one more if any row has a missing value.
    pub(super) width: usize,
    /// The value in each slot. The code of a missing value is `states`.
    pub(super) codes: Vec<u8>,
    /// A bit set for each of the `width` values, unless the column is too wide.
    pub(super) bit_sets: Vec<u64>,
}

impl IndexedColumn {
    /// The codes of the rows in `selection`, or of all. [`IndexedColumn::pack`] adds the bit sets.
    pub(super) fn new(values: Values<'_>, selection: Option<&[usize]>) -> Self {
        let (states, codes) = match values {
            Values::Categorical(variable, codes) => {
                let gap = variable.state_count() as u8;
                (gap, map_selected(codes, selection, |code| code.min(gap)))
            }
            Values::Numeric(values) => {
                (1, map_selected(values, selection, |value| u8::from(value.is_nan())))
            }
        };
        let width = usize::from(states) + usize::from(codes.contains(&states));
        Self { states: states.into(), width, codes, bit_sets: Vec::new() }
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.width > self.states
    }

    /// A column with one state, "present", and the same missing values as this one.
    pub(super) fn presence(&self) -> Self {
        let is_gap = |&code: &u8| u8::from(usize::from(code) == self.states);
        let codes = self.codes.iter().map(is_gap).collect();
        Self { states: 1, width: 2, codes, bit_sets: Vec::new() }
    }

    /// Pads the codes to whole words, and makes the bit sets.
    pub(super) fn pack(&mut self, words: usize) {
        self.codes.reserve_exact((64 * words).saturating_sub(self.codes.len()));
        self.codes.resize(64 * words, 0);
        if self.width > MAX_WIDTH_FOR_BIT_SETS {
            return;
        }
        self.bit_sets.reserve_exact(self.width * words);
        for value in 0..self.width as u8 {
            pack_matches(&self.codes, [value; 2], &mut self.bit_sets);
        }
    }

    /// How many indicators the column has: one for each value but the last, or none if it is too
    /// wide.
    pub(super) fn indicator_count(&self) -> usize {
        if self.bit_sets.is_empty() { 0 } else { self.width - 1 }
    }
}

/// `convert` of the value in each row of `selection`, or in every row.
pub(super) fn map_selected<T: Copy, U>(
    values: &[T],
    selection: Option<&[usize]>,
    convert: impl Fn(T) -> U,
) -> Vec<U> {
    match selection {
        Some(rows) => rows.iter().map(|&row| convert(values[row])).collect(),
        None => values.iter().map(|&value| convert(value)).collect(),
    }
}
