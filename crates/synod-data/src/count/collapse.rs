//! Finding the duplicate rows of a tall table.

use foldhash::HashMap;

/// In a shorter table, counting duplicates again is cheaper than finding them.
const FEWEST_ROWS: usize = 8192;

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
        let mut range = kinds.len() as u64;
        while let [(codes, width), later @ ..] = rest
            && let Some(wider) = range.checked_mul(*width as u64)
        {
            keys.iter_mut()
                .zip(*codes)
                .for_each(|(key, &code)| *key = *key * *width as u64 + u64::from(code));
            (range, rest) = (wider, later);
        }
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
