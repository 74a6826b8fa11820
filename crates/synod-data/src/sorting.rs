//! Sorting numbers by their leading bits, in half the time that comparing them takes.

/// So many bits of a rough key are sorted in each of two passes.
const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Fewer numbers are sorted faster by comparison.
const MIN_NUMBERS_FOR_PASSES: usize = 400;

/// Sorts `numbers`, none of which is NaN.
pub fn sorted_numbers(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let numbers = Vec::from_iter(numbers);
    rows_by_number(&numbers).into_iter().map(|row| numbers[row]).collect()
}

/// The rows that have a number, by ascending number and then by row.
pub fn rows_by_number(values: &[f64]) -> Vec<usize> {
    // Measured from one of them, numbers that are all far from zero differ in their leading bits too.
    let origin = values.iter().copied().find(|value| value.is_finite()).unwrap_or(0.0);
    let entry = |(row, &value): (usize, &f64)| Entry::new(value - origin, row);
    let mut entries: Vec<_> = values.iter().enumerate().map(entry).collect();
    if values.iter().fold(false, |has_gaps, value| has_gaps | value.is_nan()) {
        entries.retain(|entry| !values[entry.row()].is_nan());
    }
    if entries.len() < MIN_NUMBERS_FOR_PASSES {
        entries.sort_unstable();
    } else {
        radix_sort(&mut entries);
    }
    for alike in entries.chunk_by_mut(|a, b| a.rough_key() == b.rough_key()) {
        if alike.len() > 1 {
            alike.sort_by_key(|entry| sortable(values[entry.row()] + 0.0));
        }
    }
    entries.into_iter().map(Entry::row).collect()
}

/// A row, below the leading bits of its number in single precision.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    const ROW_BITS: u32 = u64::BITS - 2 * DIGIT_BITS;

    #[inline]
    fn new(number: f64, row: usize) -> Self {
        let bits = (number as f32 + 0.0).to_bits();
        let ascending = if bits >> 31 == 1 { !bits } else { bits | 1 << 31 };
        let rough_key = u64::from(ascending >> (u32::BITS - 2 * DIGIT_BITS));
        Self(rough_key << Self::ROW_BITS | row as u64)
    }

    #[inline]
    fn row(self) -> usize {
        (self.0 & ((1 << Self::ROW_BITS) - 1)) as usize
    }

    #[inline]
    fn rough_key(self) -> usize {
        (self.0 >> Self::ROW_BITS) as usize
    }

    /// The lower digit of the rough key, then the higher.
    #[inline]
    fn digits(self) -> [usize; 2] {
        [self.rough_key() % DIGITS, self.rough_key() / DIGITS]
    }
}

/// Sorts by the rough key, and keeps the order of entries that share one.
fn radix_sort(entries: &mut [Entry]) {
    let mut next_places = [[0_u32; DIGITS]; 2];
    for entry in entries.iter() {
        let [lower, higher] = entry.digits();
        next_places[0][lower] += 1;
        next_places[1][higher] += 1;
    }
    for places in &mut next_places {
        let mut start = 0;
        for place in places {
            start += std::mem::replace(place, start);
        }
    }
    let mut scatter = |pass: usize, from: &[Entry], to: &mut [Entry]| {
        for &entry in from {
            let place = &mut next_places[pass][entry.digits()[pass]];
            to[*place as usize] = entry;
            *place += 1;
        }
    };
    let mut by_lower_digit = entries.to_vec();
    scatter(0, entries, &mut by_lower_digit);
    scatter(1, &by_lower_digit, entries);
}

/// An integer that sorts as `value` does.
#[inline]
fn sortable(value: f64) -> u64 {
    let bits = value.to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random_stream;

    #[test]
    fn long_columns_of_any_scale_sort_as_by_comparison() {
        let mut rng = random_stream(1, "sorting", 0);
        let shapes: [fn(f64) -> f64; 6] = [
            |x| x,
            |x| 1e15 + 1e3 * x,
            |x| (5.0 * x).round(),
            |x| x.signum() * libm::exp(1400.0 * x.abs() - 700.0),
            |x| if x < -0.5 { f64::NEG_INFINITY } else { f64::MAX * x },
            |x| if x < 0.0 { f64::NAN } else { 1e-310 * x },
        ];
        for shape in shapes {
            let values = Vec::from_iter((0..3000).map(|_| shape(rng.random_range(-1.0..1.0))));
            let mut expected = Vec::from_iter((0..3000).filter(|&row| !values[row].is_nan()));
            expected.sort_by(|&a, &b| values[a].partial_cmp(&values[b]).unwrap());
            assert_eq!(rows_by_number(&values), expected);
        }
    }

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
