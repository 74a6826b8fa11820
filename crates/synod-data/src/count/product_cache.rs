//! Sums of products kept for whole splits, so that a tall mixed table is not read again for each
//! test.

use std::ops::Range;

use foldhash::HashMap;

use super::index::Index;
use super::moments::{Moments, append_products};
use super::split::Split;
use crate::linear_algebra::triangle;

/// With fewer rows or more numeric variables, reading the rows is cheaper than keeping all
/// products.
const MIN_ROWS: usize = 500;
const MAX_NUMERIC: usize = 24;
/// The states of this many variables fit one 64-bit key.
const MAX_SPLIT_BY: usize = 8;
/// The cache is emptied past this many sums, near 64 MB.
const MAX_SUMS: usize = 1 << 23;

/// The sums of products of all numeric variables, for each split seen so far.
#[derive(Clone, Debug, Default)]
pub(super) struct ProductCache {
    /// The numeric variables, ascending; empty if the cache is not used for this table.
    numeric: Vec<usize>,
    /// For each row, its pattern of missing values: a bit for each of `numeric` that it lacks.
    row_patterns: Vec<u32>,
    /// The key is the variables split by, ascending.
    splits: HashMap<Vec<usize>, SplitProducts>,
    sum_count: usize,
}

/// The rows of each cell are grouped by their pattern of missing values, so that a request can add
/// up just the groups in which its variables are present.
#[derive(Clone, Debug, Default)]
struct SplitProducts {
    cells: Vec<CellGroups>,
    /// For each group, its pattern of missing values.
    patterns: Vec<u32>,
    /// For each group, the lower triangle of the products of the constant 1 and the variables.
    products: Vec<f64>,
}

#[derive(Clone, Debug)]
struct CellGroups {
    /// Any slot of the cell, from which to read its configuration.
    slot: usize,
    groups: Range<usize>,
}

impl ProductCache {
    pub(super) fn new(index: &Index) -> Self {
        let numeric: Vec<_> =
            (0..index.variable_count()).filter(|&variable| index.is_numeric(variable)).collect();
        if index.row_count() < MIN_ROWS || !(1..=MAX_NUMERIC).contains(&numeric.len()) {
            return Self::default();
        }
        let mut row_patterns = vec![0; index.row_count()];
        for (bit, &variable) in numeric.iter().enumerate() {
            // The code of a numeric variable is 1 where it is missing.
            for (pattern, &code) in row_patterns.iter_mut().zip(&index.columns[variable].codes) {
                *pattern |= u32::from(code) << bit;
            }
        }
        Self { numeric, row_patterns, ..Self::default() }
    }

    pub(super) fn can_serve(&self, split_by: &[usize]) -> bool {
        !self.numeric.is_empty() && split_by.len() <= MAX_SPLIT_BY
    }

    pub(super) fn contains(&self, sorted: &[usize]) -> bool {
        self.splits.contains_key(sorted)
    }

    /// Adds the sums for `split`, which is by the variables `sorted`.
    pub(super) fn insert(&mut self, index: &Index, sorted: &[usize], split: &Split) {
        let pattern_of = |&slot: &u32| self.row_patterns[slot as usize];
        let mut entry = SplitProducts::default();
        let mut slots = Vec::new();
        let mut gathered = Vec::new();
        for cell in &split.cells {
            split.copy_slots(cell, index.words(), &mut slots);
            slots.sort_by_key(pattern_of);
            let first_group = entry.patterns.len();
            for group in slots.chunk_by(|a, b| pattern_of(a) == pattern_of(b)) {
                entry.patterns.push(pattern_of(&group[0]));
                append_products(index, &self.numeric, group, &mut gathered, &mut entry.products);
            }
            let groups = first_group..entry.patterns.len();
            entry.cells.push(CellGroups { slot: slots[0] as usize, groups });
        }
        if self.sum_count > MAX_SUMS {
            self.splits = HashMap::default();
            self.sum_count = 0;
        }
        self.sum_count += entry.products.len();
        self.splits.insert(sorted.to_vec(), entry);
    }

    /// The moments of `numeric` in the cells of `split_by`, which the cache contains as `sorted`.
    pub(super) fn moments(
        &self,
        index: &Index,
        sorted: &[usize],
        split_by: &[usize],
        numeric: &[usize],
    ) -> Moments {
        let entry = &self.splits[sorted];
        let group_size = triangle(self.numeric.len() + 1);

        // Row 0 of a cached triangle is the constant.
        let mut cached_rows = Vec::with_capacity(numeric.len() + 1);
        cached_rows.push(0);
        let mut needed = 0;
        for variable in numeric {
            let position = self.numeric.partition_point(|other| other < variable);
            cached_rows.push(1 + position);
            needed |= 1 << position;
        }
        let sources = sub_triangle(&cached_rows);

        // The cells are cached in the order of `sorted`, and strata need that of `split_by`.
        let mut ordered: Vec<_> = entry
            .cells
            .iter()
            .map(|cell| (configuration_key(index, split_by, cell.slot), cell))
            .collect();
        ordered.sort_unstable_by_key(|&(key, _)| key);

        let mut sums = Vec::with_capacity(ordered.len() * sources.len());
        let mut stratum_ends = Vec::new();
        for stratum in ordered.chunk_by(|(a, _), (b, _)| a >> 8 == b >> 8) {
            for (_, cell) in stratum {
                let start = sums.len();
                for group in cell.groups.clone() {
                    if entry.patterns[group] & needed != 0 {
                        continue;
                    }
                    // Growing only here leaves out a cell that has no complete row.
                    sums.resize(start + sources.len(), 0.0);
                    let products = &entry.products[group * group_size..][..group_size];
                    for (sum, &source) in sums[start..].iter_mut().zip(&sources) {
                        *sum += products[source];
                    }
                }
            }
            stratum_ends.push((sums.len() / sources.len()) as u32);
        }
        Moments::new(index, numeric, sums, stratum_ends)
    }
}

/// For each entry of the lower triangle over `rows`, its position in the full packed triangle.
fn sub_triangle(rows: &[usize]) -> Vec<usize> {
    let mut positions = Vec::with_capacity(triangle(rows.len()));
    for (place, &a) in rows.iter().enumerate() {
        for &b in &rows[..=place] {
            positions.push(triangle(a.max(b)) + a.min(b));
        }
    }
    positions
}

/// The states of `variables` in `slot`, a byte each, with the last in the lowest byte.
fn configuration_key(index: &Index, variables: &[usize], slot: usize) -> u64 {
    let codes = variables.iter().map(|&variable| index.columns[variable].codes[slot]);
    codes.fold(0, |key, code| key << 8 | u64::from(code))
}
