//! The small pieces of linear algebra that counting and the additive terms share.

/// The dot product. Four fixed lanes let the compiler vectorise it, with the same bits on every
/// CPU.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, a_rest) = a.as_chunks::<4>();
    let (b, b_rest) = b.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The sum of `term` of each of `values`, in fixed lanes as for [`dot`].
#[inline]
pub fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (groups, rest) = values.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for group in groups {
        for (sum, &value) in sums.iter_mut().zip(group) {
            *sum += term(value);
        }
    }
    sums.iter().sum::<f64>() + rest.iter().map(|&value| term(value)).sum::<f64>()
}

/// The entries in a lower triangle with this many rows. In a triangle packed row by row, this is
/// also where row number `side` starts.
#[inline]
pub(crate) fn triangle(side: usize) -> usize {
    side * (side + 1) / 2
}

/// Row number `row` of a packed lower triangle, up to and including its diagonal.
#[inline]
pub(crate) fn triangle_row(packed: &[f64], row: usize) -> &[f64] {
    &packed[triangle(row)..=triangle(row) + row]
}
