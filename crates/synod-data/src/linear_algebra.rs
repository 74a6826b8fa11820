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
