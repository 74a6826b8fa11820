//! Rows laid out for counting.

use std::iter::repeat_n;
use std::sync::OnceLock;

use fearless_simd::Level;
use rayon::prelude::*;

use super::collapse::{DistinctRow, distinct_rows};
use super::indexed_column::{IndexedColumn, map_selected};
use super::indicators::{Indicators, chunks_per_slot};
use super::kernel::Plane;
use super::standardised::Standardised;
use crate::{Column, Table, Terms, Values, dot};

/// Some rows of a table, ready to be counted. Threads share one, each with its own
/// [`Counter`](crate::Counter).
///
/// Variables are numbered as the table's columns. A numeric column counts as one state, "present".
#[derive(Clone, Debug)]
pub struct Index {
    rows: usize,
    /// The variables, then a column for the presence of each categorical one with gaps.
    pub(super) columns: Vec<IndexedColumn>,
    /// For each variable, what [`Index::presence`] returns.
    presence: Vec<Option<usize>>,
    /// For each variable, its numbers if it is numeric.
    numbers: Vec<Option<Standardised>>,
    /// For each variable, the order of its states if it has one.
    orders: Vec<Option<StateOrder>>,
    /// A bit for each slot that holds a row; the others pad a plane to whole words.
    pub(super) occupied: Vec<u64>,
    pub(super) planes: Vec<Plane>,
    /// For each word, how many rows each of its slots stands for.
    pub(super) weights: Vec<u32>,
    pub(super) simd_level: Level,
    /// The chunks of [`Indicators`] for each slot, or `None` if they are not to be used.
    pub(super) indicator_chunks: Option<usize>,
    /// The indicators of an average column, for estimating costs.
    pub(super) mean_indicators: usize,
    /// Made when first needed.
    pub(super) indicators: OnceLock<Indicators>,
    /// Filled by [`Index::terms`].
    pub(crate) cached_terms: OnceLock<Terms>,
}

/// An order that a category's states have, or may have.
#[derive(Clone, Debug)]
struct StateOrder {
    /// For each state, a number that rises with the order.
    ranks: Vec<f64>,
    /// States that are merely spelt as numbers may be codes without any order.
    is_declared: bool,
}

impl StateOrder {
    fn of(column: &Column) -> Option<Self> {
        let (variable, _) = column.categories().ok()?;
        let is_declared = column.is_ordinal();
        let number = |state: &String| state.parse().ok().filter(|number: &f64| number.is_finite());
        let ranks = if is_declared {
            (0..variable.state_count()).map(|place| place as f64).collect()
        } else {
            variable.states().iter().map(number).collect::<Option<_>>()?
        };
        Some(Self { ranks, is_declared })
    }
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

    /// If `variable` has missing values, a variable of one state that is missing in the same rows.
    /// Splitting by it only drops rows. Its number may lie past [`Index::variable_count`].
    #[inline]
    pub fn presence(&self, variable: usize) -> Option<usize> {
        self.presence[variable]
    }

    /// Whether the states of `variable` are declared to be in order.
    pub(crate) fn is_ordinal(&self, variable: usize) -> bool {
        self.orders[variable].as_ref().is_some_and(|order| order.is_declared)
    }

    /// Numbers that rise with the states, if those are ordinal or are spelt as numbers.
    pub(crate) fn state_ranks(&self, variable: usize) -> Option<&[f64]> {
        self.orders[variable].as_ref().map(|order| order.ranks.as_slice())
    }

    /// The numbers of a numeric variable, with mean 0 and variance 1; NaN at a gap.
    #[doc(hidden)]
    pub fn standardised(&self, variable: usize) -> Option<&[f64]> {
        self.numbers[variable].as_ref().map(|numbers| numbers.values.as_slice())
    }

    /// The code of `variable` in each row, with collapsed rows repeated again. The code of a
    /// missing value is the number of states.
    pub(crate) fn codes(&self, variable: usize) -> Vec<u8> {
        let mut codes = Vec::with_capacity(self.rows);
        let by_word = self.columns[variable].codes.chunks(64).zip(&self.occupied);
        for ((slots, occupied), &weight) in by_word.zip(&self.weights) {
            let filled = &slots[..occupied.count_ones() as usize];
            if weight == 1 {
                codes.extend_from_slice(filled);
            } else {
                codes.extend(filled.iter().flat_map(|&code| repeat_n(code, weight as usize)));
            }
        }
        codes
    }

    /// The positions of the missing values among [`Index::codes`].
    pub(crate) fn gaps(&self, variable: usize) -> Vec<usize> {
        if self.presence(variable).is_none() {
            return Vec::new();
        }
        let is_gap = |&(_, code): &(usize, u8)| usize::from(code) == self.state_count(variable);
        let codes = self.codes(variable).into_iter();
        codes.enumerate().filter(is_gap).map(|(row, _)| row).collect()
    }

    pub(super) fn numbers(&self, variable: usize) -> &Standardised {
        self.numbers[variable].as_ref().expect("moments are of numeric variables")
    }

    /// The dot product of a numeric variable with every variable; 0 for a categorical one.
    pub(super) fn products(&self, variable: usize) -> &[f64] {
        let numbers = self.numbers(variable);
        let product = |other: &Option<Standardised>| {
            other.as_ref().map_or(0.0, |other| dot(&numbers.values, &other.values))
        };
        numbers.products.get_or_init(|| self.numbers.iter().map(product).collect())
    }

    /// The length of every bit set.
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

        let standardise = |column: &Column| match column.values() {
            Values::Numeric(values) => {
                Some(Standardised::new(map_selected(values, selection, |value| value)))
            }
            Values::Categorical(..) => None,
        };
        // A number takes several times the work of a code.
        let numbers: Vec<_> = table
            .columns()
            .par_iter()
            .with_min_len(columns_per_job(8 * rows))
            .map(standardise)
            .collect();
        let presence = add_presence_columns(&mut columns);

        // Rows with equal codes may differ in their numbers, so only categorical tables are
        // collapsed.
        let is_categorical = numbers.iter().all(Option::is_none);
        let distinct = if is_categorical { distinct_rows(&columns, rows) } else { None };
        let plane_sizes = match distinct {
            Some(distinct) => regroup_by_weight(&mut columns, &distinct),
            None => vec![rows],
        };
        let Slots { occupied, planes, weights } = Slots::new(&plane_sizes);
        columns
            .par_iter_mut()
            .with_min_len(columns_per_job(rows))
            .for_each(|column| column.pack(occupied.len()));

        let indicator_count: usize = columns.iter().map(IndexedColumn::indicator_count).sum();
        Self {
            rows,
            indicator_chunks: chunks_per_slot(indicator_count, occupied.len()),
            mean_indicators: indicator_count.div_ceil(columns.len().max(1)),
            columns,
            presence,
            numbers,
            orders: table.columns().iter().map(StateOrder::of).collect(),
            occupied,
            planes,
            weights,
            simd_level: Level::new(),
            indicators: OnceLock::new(),
            cached_terms: OnceLock::new(),
        }
    }
}

/// The fields of an [`Index`] that say which slots hold rows, and with what weight.
#[derive(Default)]
struct Slots {
    occupied: Vec<u64>,
    planes: Vec<Plane>,
    weights: Vec<u32>,
}

impl Slots {
    /// `plane_sizes[b]` slots have the weight `1 << b`.
    fn new(plane_sizes: &[usize]) -> Self {
        let mut slots = Self::default();
        for (shift, &size) in (0..).zip(plane_sizes) {
            if size == 0 {
                continue;
            }
            let start = slots.occupied.len();
            for first in (0..size).step_by(64) {
                let filled = (size - first).min(64);
                slots.occupied.push(u64::MAX >> (64 - filled));
            }
            let end = slots.occupied.len();
            slots.planes.push(Plane { words: start..end, shift });
            slots.weights.resize(end, 1 << shift);
        }
        slots
    }
}

/// The fewest columns that are worth handing to another thread.
fn columns_per_job(rows: usize) -> usize {
    1 + (1 << 18) / rows.max(1)
}

/// Appends the columns that [`Index::presence`] needs, and returns its answer for each variable.
fn add_presence_columns(columns: &mut Vec<IndexedColumn>) -> Vec<Option<usize>> {
    let mut presence = Vec::with_capacity(columns.len());
    for variable in 0..columns.len() {
        if !columns[variable].has_gaps() {
            presence.push(None);
        } else if columns[variable].states == 1 {
            presence.push(Some(variable));
        } else {
            presence.push(Some(columns.len()));
            columns.push(columns[variable].presence());
        }
    }
    presence
}

/// Puts each distinct row in plane `b` for every bit `b` of its number of copies, so that weighted
/// counts are still population counts. Returns the rows in each plane.
fn regroup_by_weight(columns: &mut [IndexedColumn], distinct: &[DistinctRow]) -> Vec<usize> {
    let mut row_of_slot = Vec::new();
    let mut plane_sizes = Vec::new();
    for bit in 0..u32::BITS {
        let start = row_of_slot.len();
        let members = distinct.iter().filter(|row| row.copies >> bit & 1 == 1);
        row_of_slot.extend(members.map(|row| row.first));
        plane_sizes.push(row_of_slot.len() - start);
        row_of_slot.resize(row_of_slot.len().next_multiple_of(64), 0);
    }
    let regroup = |column: &mut IndexedColumn| {
        column.codes = row_of_slot.iter().map(|&row| column.codes[row]).collect();
    };
    columns.par_iter_mut().with_min_len(columns_per_job(row_of_slot.len())).for_each(regroup);
    plane_sizes
}
