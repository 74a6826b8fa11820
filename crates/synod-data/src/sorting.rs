//! Sorting numbers as integers, which compare faster.

/// Sorts `numbers`, none of which is NaN.
pub fn sorted_numbers(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut keys: Vec<_> = numbers.map(sortable).collect();
    keys.sort_unstable();
    keys.into_iter()
        .map(|key| f64::from_bits(if key >> 63 == 1 { key ^ 1 << 63 } else { !key }))
        .collect()
}

/// The rows that have a number, by ascending number and then by row.
pub(crate) fn rows_by_number(values: &[f64]) -> Vec<usize> {
    // The row takes the place of a key's lowest bits. Only numbers that agree in the rest are sorted again.
    let row_bits = (values.len() as u64).next_power_of_two() - 1;
    let present = (0..).zip(values).filter(|(_, value)| !value.is_nan());
    let mut keys: Vec<u64> =
        present.map(|(row, &value)| sortable(value + 0.0) & !row_bits | row).collect();
    keys.sort_unstable();
    for alike in keys.chunk_by_mut(|a, b| a ^ b <= row_bits).filter(|alike| alike.len() > 1) {
        alike.sort_by_key(|key| sortable(values[(key & row_bits) as usize] + 0.0));
    }
    keys.into_iter().map(|key| (key & row_bits) as usize).collect()
}

/// An integer that sorts as `value` does.
#[inline]
fn sortable(value: f64) -> u64 {
    let bits = value.to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_numbers_ties_and_gaps_sort_as_by_comparison() {
        let one = 1.0_f64;
        let values =
            [one.next_up(), f64::NAN, -3.5, 0.0, one, -0.0, 1e300, one.next_down(), one, -1e-320];
        assert_eq!(rows_by_number(&values), [2, 9, 3, 5, 7, 4, 8, 0, 6]);
        let present = || values.into_iter().filter(|value| !value.is_nan());
        let mut expected = Vec::from_iter(present());
        expected.sort_by(f64::total_cmp);
        assert_eq!(sorted_numbers(present()), expected);
    }
}
