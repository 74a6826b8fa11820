//! Rows laid out for counting.

use std::sync::OnceLock;

use fearless_simd::Level;
use rayon::prelude::*;

use super::across::{Indicators, chunks_of};
use super::collapse::distinct_rows;
use super::kernel::{Plane, pack_matches};
use super::numbers::{Standardised, dot};
use crate::{Column, Table, Terms, Values};

/// Past this many values a column's bit sets would outweigh its codes, and never be the faster way.
const WIDEST_WITH_BIT_SETS: usize = 24;
const FEWEST_WORDS_FOR_INDICATORS: usize = 5;

/// Some rows of a table, ready to be counted. Threads share one, each with its own
/// [`Counter`](crate::Counter).
///
/// Variables are numbered as the table's columns. A numeric column counts as one state, "present".
#[derive(Clone, Debug)]
pub struct Index {
    rows: usize,
    /// The variables, then a column for the presence of each categorical one with gaps.
    pub(super) columns: Vec<IndexedColumn>,
    presence: Vec<Option<usize>>,
    numbers: Vec<Option<Standardised>>,
    /// The slots that hold a row; the others pad a plane to whole words.
    pub(super) occupied: Vec<u64>,
    pub(super) planes: Vec<Plane>,
    /// The weight of a row in each word.
    pub(super) weights: Vec<u32>,
    pub(super) level: Level,
    /// The chunks of a row of [`Indicators`], if they may be used. They are made when first needed.
    pub(super) chunks: Option<usize>,
    pub(super) mean_indicators: usize,
    pub(super) indicators: OnceLock<Indicators>,
    orders: Vec<Option<StateOrder>>,
    terms: OnceLock<Terms>,
}

/// An order that a category's states have, or may have.
#[derive(Clone, Debug)]
struct StateOrder {
    ranks: Vec<f64>,
    /// States that are merely spelt as numbers may be codes without any order.
    is_declared: bool,
}

impl StateOrder {
    fn of(column: &Column) -> Option<Self> {
        let (states, is_declared) = (column.categories().ok()?.0.states(), column.is_ordinal());
        let number = |state: &String| state.parse().ok().filter(|number: &f64| number.is_finite());
        let ranks = match is_declared {
            true => (0..states.len()).map(|place| place as f64).collect(),
            false => states.iter().map(number).collect::<Option<_>>()?,
        };
        Some(Self { ranks, is_declared })
    }
}

#[derive(Clone, Debug)]
pub(super) struct IndexedColumn {
    pub(super) states: usize,
    /// The states, and one more for the gap if the rows have one.
    pub(super) width: usize,
    pub(super) codes: Vec<u8>,
    /// A bit set for each of the `width` values, unless the column is too wide.
    pub(super) bit_sets: Vec<u64>,
}

impl Index {
    /// Indexes every row.
    pub fn new(table: &Table) -> Self {
        Self::build(table, None)
    }

    /// Indexes the given rows. A row listed twice counts twice, as in a bootstrap resample.
    pub fn of_rows(table: &Table, rows: &[usize]) -> Self {
        Self::build(table, Some(rows))
    }

    /// The number of rows, counting repeats.
    pub fn row_count(&self) -> usize {
        self.rows
    }

    /// The number of variables.
    pub fn variable_count(&self) -> usize {
        self.presence.len()
    }

    /// The number of states of `variable`, whether or not these rows show them all.
    #[inline]
    pub fn state_count(&self, variable: usize) -> usize {
        self.columns[variable].states
    }

    /// Whether `variable` holds numbers.
    #[inline]
    pub fn is_numeric(&self, variable: usize) -> bool {
        matches!(self.numbers.get(variable), Some(Some(_)))
    }

    /// If `variable` has gaps, a variable of one state that has the same gaps. Splitting by it only
    /// drops rows. Its number may lie past [`Index::variable_count`].
    #[inline]
    pub fn presence(&self, variable: usize) -> Option<usize> {
        self.presence[variable]
    }

    /// The terms of the additive score and test, made when first needed.
    #[doc(hidden)]
    pub fn terms(&self) -> &Terms {
        // Making them uses threads, which must not wait on this cell, so two callers may both do it.
        if self.terms.get().is_none() {
            _ = self.terms.set(Terms::new(self));
        }
        self.terms.get().expect("it was just set")
    }

    pub(crate) fn is_ordinal(&self, variable: usize) -> bool {
        self.orders[variable].as_ref().is_some_and(|order| order.is_declared)
    }

    /// Numbers that rise with the states, if those are ordinal or are spelt as numbers.
    pub(crate) fn state_ranks(&self, variable: usize) -> Option<&[f64]> {
        self.orders[variable].as_ref().map(|order| order.ranks.as_slice())
    }

    /// The numbers of a numeric variable, with mean 0 and variance 1; NaN at a gap.
    pub(crate) fn standardised(&self, variable: usize) -> Option<&[f64]> {
        self.numbers[variable].as_ref().map(|numbers| numbers.values.as_slice())
    }

    /// The code of `variable` in each row, with repeats spelt out. A gap's is its number of states.
    pub(crate) fn codes(&self, variable: usize) -> impl Iterator<Item = u8> {
        let slots = self.columns[variable].codes.iter().enumerate();
        slots.flat_map(|(slot, &code)| {
            let is_occupied = self.occupied[slot / 64] >> (slot % 64) & 1 == 1;
            std::iter::repeat_n(
                code,
                if is_occupied { self.weights[slot / 64] as usize } else { 0 },
            )
        })
    }

    /// The places of the gaps among [`Index::codes`].
    pub(crate) fn gaps(&self, variable: usize) -> Vec<usize> {
        if self.presence(variable).is_none() {
            return Vec::new();
        }
        let is_gap = |&(_, code): &(usize, u8)| usize::from(code) == self.state_count(variable);
        self.codes(variable).enumerate().filter(is_gap).map(|(row, _)| row).collect()
    }

    pub(super) fn numbers(&self, variable: usize) -> &Standardised {
        self.numbers[variable].as_ref().expect("moments are of numeric variables")
    }

    pub(super) fn products(&self, variable: usize) -> &[f64] {
        let own = self.numbers(variable);
        let product = |other: &Option<Standardised>| {
            other.as_ref().map_or(0.0, |other| dot(&own.values, &other.values))
        };
        own.products.get_or_init(|| self.numbers.iter().map(product).collect())
    }

    pub(super) fn words(&self) -> usize {
        self.occupied.len()
    }

    fn build(table: &Table, selection: Option<&[usize]>) -> Self {
        let rows = selection.map_or(table.row_count(), <[usize]>::len);
        assert!(u32::try_from(rows).is_ok(), "counts are 32 bits wide");
        let mut columns: Vec<_> = table
            .columns()
            .par_iter()
            .with_min_len(columns_per_job(rows))
            .map(|column| IndexedColumn::new(column.values(), selection))
            .collect();

        let standardise = |column: &Column| match (column.values(), selection) {
            (Values::Numeric(values), Some(rows)) => {
                Some(Standardised::new(rows.iter().map(|&row| values[row]).collect()))
            }
            (Values::Numeric(values), None) => Some(Standardised::new(values.to_vec())),
            (Values::Categorical(..), _) => None,
        };
        let numbers: Vec<_> = table.columns().iter().map(standardise).collect();
        let presence =
            (0..columns.len()).map(|variable| add_presence(&mut columns, variable)).collect();

        let keyed: Vec<_> =
            columns.iter().map(|column| (&column.codes[..], column.width)).collect();
        let plane_sizes = match numbers
            .iter()
            .all(Option::is_none)
            .then(|| distinct_rows(&keyed, rows))
            .flatten()
        {
            Some(kinds) => regroup_by_weight(&mut columns, &kinds),
            None => vec![rows],
        };

        let (mut occupied, mut planes, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (shift, size) in (0..).zip(plane_sizes).filter(|&(_, size)| size > 0) {
            let start = occupied.len();
            occupied.extend(
                (0..size).step_by(64).map(|first| u64::MAX >> (64 - (size - first).min(64))),
            );
            planes.push(Plane { words: start..occupied.len(), shift });
            weights.resize(occupied.len(), 1 << shift);
        }
        columns
            .par_iter_mut()
            .with_min_len(columns_per_job(rows))
            .for_each(|column| column.pack(occupied.len()));
        let indicators: usize = columns.iter().map(IndexedColumn::indicators).sum();
        let chunks = chunks_of(indicators, 64 * occupied.len())
            .filter(|_| occupied.len() >= FEWEST_WORDS_FOR_INDICATORS);
        Self {
            mean_indicators: indicators.div_ceil(columns.len().max(1)),
            rows,
            columns,
            presence,
            numbers,
            occupied,
            planes,
            weights,
            level: Level::new(),
            chunks,
            indicators: OnceLock::new(),
            orders: table.columns().iter().map(StateOrder::of).collect(),
            terms: OnceLock::new(),
        }
    }
}

/// Less work is not worth handing to another thread.
fn columns_per_job(rows: usize) -> usize {
    1 + (1 << 18) / rows.max(1)
}

fn add_presence(columns: &mut Vec<IndexedColumn>, variable: usize) -> Option<usize> {
    let IndexedColumn { states, width, ref codes, .. } = columns[variable];
    if width == states || states == 1 {
        return (width > states).then_some(variable);
    }
    let codes = codes.iter().map(|&code| u8::from(usize::from(code) == states)).collect();
    columns.push(IndexedColumn { states: 1, width: 2, codes, bit_sets: Vec::new() });
    Some(columns.len() - 1)
}

/// Puts each distinct row in plane `b` for every bit `b` of its number of copies, so that weighted
/// counts are still population counts. Returns the rows in each plane.
fn regroup_by_weight(columns: &mut [IndexedColumn], kinds: &[(usize, u32)]) -> Vec<usize> {
    let mut slots = Vec::new();
    let sizes = (0..u32::BITS).map(|bit| {
        let start = slots.len();
        slots
            .extend(kinds.iter().filter(|(_, copies)| copies >> bit & 1 == 1).map(|&(row, _)| row));
        let size = slots.len() - start;
        slots.resize(slots.len().next_multiple_of(64), 0);
        size
    });
    let sizes = sizes.collect();
    let regroup = |column: &mut IndexedColumn| {
        column.codes = slots.iter().map(|&row| column.codes[row]).collect()
    };
    columns.par_iter_mut().with_min_len(columns_per_job(slots.len())).for_each(regroup);
    sizes
}

impl IndexedColumn {
    pub(super) fn indicators(&self) -> usize {
        if self.bit_sets.is_empty() { 0 } else { self.width - 1 }
    }

    fn new(values: Values<'_>, selection: Option<&[usize]>) -> Self {
        fn encode<T: Copy>(
            values: &[T],
            selection: Option<&[usize]>,
            code: impl Fn(T) -> u8,
        ) -> Vec<u8> {
            match selection {
                Some(rows) => rows.iter().map(|&row| code(values[row])).collect(),
                None => values.iter().map(|&value| code(value)).collect(),
            }
        }
        let (states, codes) = match values {
            Values::Categorical(variable, codes) => {
                let gap = variable.state_count() as u8;
                (gap, encode(codes, selection, |code| code.min(gap)))
            }
            Values::Numeric(values) => {
                (1, encode(values, selection, |value| u8::from(value.is_nan())))
            }
        };
        let width = usize::from(states) + usize::from(codes.contains(&states));
        Self { states: states.into(), width, codes, bit_sets: Vec::new() }
    }

    fn pack(&mut self, words: usize) {
        self.codes.reserve_exact((64 * words).saturating_sub(self.codes.len()));
        self.codes.resize(64 * words, 0);
        if self.width <= WIDEST_WITH_BIT_SETS {
            self.bit_sets.reserve_exact(self.width * words);
            for value in 0..self.width as u8 {
                self.bit_sets.extend(
                    self.codes.as_chunks().0.iter().map(|codes| pack_matches(codes, value)),
                );
            }
        }
    }
}
