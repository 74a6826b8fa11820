//! Finding the duplicate rows of a tall table.

use foldhash::HashMap;
use rayon::prelude::*;

use super::indexed_column::IndexedColumn;

/// In a shorter table, counting duplicates again is cheaper than finding them.
const MIN_ROWS: usize = 8192;

/// Keys are built for this many rows at a time, which stay in the CPU's cache.
const BLOCK: usize = 2048;

/// A group of equal rows.
pub(super) struct DistinctRow {
    /// The first row of the group.
    pub(super) first: usize,
    pub(super) copies: u32,
}

/// The groups of equal rows, or `None` if collapsing them would not halve the table.
pub(super) fn distinct_rows(columns: &[IndexedColumn], rows: usize) -> Option<Vec<DistinctRow>> {
    if rows < MIN_ROWS {
        return None;
    }
    // Each pass packs a row's group so far and as many further columns as fit into one exact key.
    let mut keys = vec![0_u64; rows];
    let mut groups = vec![DistinctRow { first: 0, copies: rows as u32 }];
    let mut rest = columns;
    while !rest.is_empty() {
        let (batch, later) = rest.split_at(columns_that_fit(rest, groups.len() as u64, u64::MAX));
        rest = later;
        keys.par_chunks_mut(BLOCK)
            .enumerate()
            .for_each(|(block, keys)| append_codes(keys, batch, block * BLOCK));

        groups.clear();
        let mut group_of_key = HashMap::default();
        for (row, key) in keys.iter_mut().enumerate() {
            let group = *group_of_key.entry(*key).or_insert_with(|| {
                groups.push(DistinctRow { first: row, copies: 0 });
                groups.len() - 1
            });
            groups[group].copies += 1;
            *key = group as u64;
            if groups.len() > rows / 2 {
                return None;
            }
        }
    }
    Some(groups)
}

/// How many of `columns` can join a key with `range` values, before it has more than `max_range`.
fn columns_that_fit(columns: &[IndexedColumn], mut range: u64, max_range: u64) -> usize {
    for (count, column) in columns.iter().enumerate() {
        match range.checked_mul(column.width as u64) {
            Some(wider) if wider <= max_range => range = wider,
            _ => return count,
        }
    }
    columns.len()
}

/// Appends the codes of `columns`, as digits, to the keys of the rows from `first_row` on.
///
/// Columns are first joined in 16 bits, as a vector holds four times as many of those as of keys.
fn append_codes(keys: &mut [u64], mut columns: &[IndexedColumn], first_row: usize) {
    while !columns.is_empty() {
        let (batch, later) = columns.split_at(columns_that_fit(columns, 1, u16::MAX.into()));
        columns = later;
        let mut short_keys = [0_u16; BLOCK];
        let mut range = 1;
        for &IndexedColumn { ref codes, width, .. } in batch {
            for (short_key, &code) in short_keys.iter_mut().zip(&codes[first_row..]) {
                *short_key = *short_key * width as u16 + u16::from(code);
            }
            range *= width as u64;
        }
        for (key, &short_key) in keys.iter_mut().zip(&short_keys) {
            *key = *key * range + u64::from(short_key);
        }
    }
}
