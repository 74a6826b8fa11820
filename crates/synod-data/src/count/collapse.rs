//! Finding the duplicate rows of a tall table.

use foldhash::HashMap;
use rayon::prelude::*;

/// In a shorter table, counting duplicates again is cheaper than finding them.
const FEWEST_ROWS: usize = 8192;

/// The keys of so many rows stay in the cache.
const BLOCK: usize = 2048;

/// One row of each kind with its number of copies, or `None` if that would not halve the table.
///
/// A column is its codes and the number of values they may take.
pub(super) fn distinct_rows(columns: &[(&[u8], usize)], rows: usize) -> Option<Vec<(usize, u32)>> {
    if rows < FEWEST_ROWS {
        return None;
    }
    // Each pass packs a row's kind so far and as many further columns as fit into one exact key.
    let mut keys = vec![0_u64; rows];
    let mut kinds = vec![(0, rows as u32)];
    let mut rest = columns;
    while !rest.is_empty() {
        let fitting = count_fitting(rest, kinds.len() as u64, u64::MAX);
        let own;
        (own, rest) = rest.split_at(fitting);
        keys.par_chunks_mut(BLOCK)
            .enumerate()
            .for_each(|(block, keys)| append_codes(keys, own, block * BLOCK));
        kinds.clear();
        let mut kind_of = HashMap::default();
        for (row, key) in keys.iter_mut().enumerate() {
            let kind = *kind_of.entry(*key).or_insert_with(|| {
                kinds.push((row, 0));
                kinds.len() - 1
            });
            kinds[kind].1 += 1;
            *key = kind as u64;
            if kinds.len() > rows / 2 {
                return None;
            }
        }
    }
    Some(kinds)
}

/// How many of `columns` can join a key with `range` values, before it has more than `most`.
fn count_fitting(columns: &[(&[u8], usize)], range: u64, most: u64) -> usize {
    let widen = |range: &mut u64, column: &(&[u8], usize)| {
        range
            .checked_mul(column.1 as u64)
            .filter(|&wider| wider <= most)
            .map(|wider| *range = wider)
    };
    columns.iter().scan(range, widen).count()
}

/// Columns are first joined in sixteen bits, of which a vector holds four times as many.
fn append_codes(keys: &mut [u64], mut columns: &[(&[u8], usize)], first_row: usize) {
    while !columns.is_empty() {
        let (group, mut joined, mut range);
        (group, columns) = columns.split_at(count_fitting(columns, 1, u16::MAX.into()));
        (joined, range) = ([0_u16; BLOCK], 1);
        for &(codes, width) in group {
            joined
                .iter_mut()
                .zip(&codes[first_row..])
                .for_each(|(own, &code)| *own = *own * width as u16 + u16::from(code));
            range *= width as u64;
        }
        keys.iter_mut().zip(joined).for_each(|(key, own)| *key = *key * range + u64::from(own));
    }
}
