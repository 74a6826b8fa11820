//! The sums of products of long columns, with the widest vectors that the CPU has.
//!
//! Sums run in eight fixed lanes without fused multiplication, so every CPU gives the same bits.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::matrix::Matrix;

const LANES: usize = 8;
/// So many columns of the left side are multiplied with all of the right in one job.
const PANEL: usize = 32;
/// Columns are multiplied this many rows at a time, which stay in the CPU's cache.
const ROWS_AT_ONCE: usize = 512;
/// Fewer multiplications are not worth handing to another thread.
const MIN_PRODUCTS_PER_JOB: usize = 1 << 21;

impl Matrix {
    /// The dot product of each of `left` with each of `right`.
    pub(super) fn of_products(left: &[&[f64]], right: &[&[f64]]) -> Self {
        products(Level::new(), left, right, false)
    }

    /// The Gram matrix: the same of `columns` with themselves, in half the time.
    pub(super) fn gram(columns: &[&[f64]]) -> Self {
        Self::of_symmetric_products(columns, columns)
    }

    fn of_symmetric_products(left: &[&[f64]], right: &[&[f64]]) -> Self {
        let mut matrix = products(Level::new(), left, right, true);
        for row in 0..left.len() {
            for column in 0..row {
                matrix[(column, row)] = matrix[(row, column)];
            }
        }
        matrix
    }
}

/// The dot product of each of `columns` with each.
pub fn gram_matrix(columns: &[&[f64]]) -> Vec<Vec<f64>> {
    Matrix::gram(columns).to_rows()
}

/// The same with a weight for each row.
pub fn weighted_gram_matrix(columns: &[&[f64]], weights: &[f64]) -> Vec<Vec<f64>> {
    let weigh = |column: &&[f64]| column.iter().zip(weights).map(|(a, b)| a * b).collect();
    let weighted: Vec<Vec<f64>> = columns.iter().map(weigh).collect();
    let weighted = Vec::from_iter(weighted.iter().map(Vec::as_slice));
    Matrix::of_symmetric_products(&weighted, columns).to_rows()
}

fn products(level: Level, left: &[&[f64]], right: &[&[f64]], is_symmetric: bool) -> Matrix {
    let mut products = Matrix::zero(left.len(), right.len());
    if left.is_empty() || right.is_empty() {
        return products;
    }
    let panels_per_job = MIN_PRODUCTS_PER_JOB / (PANEL * right.len() * left[0].len().max(1)) + 1;
    let panels = products.cells_mut().par_chunks_mut(PANEL * right.len());
    let numbered = panels.zip(left.par_chunks(PANEL)).enumerate().with_min_len(panels_per_job);
    // The panels of a triangle differ much in size.
    numbered.with_max_len(2 * panels_per_job).for_each(|(number, (sums, left))| {
        let panel = Panel { left, right, diagonal: is_symmetric.then_some(number * PANEL) };
        dispatch!(level, simd => panel.add_to(simd, sums));
    });
    products
}

/// Some neighbouring rows of a matrix of products.
struct Panel<'c> {
    left: &'c [&'c [f64]],
    right: &'c [&'c [f64]],
    /// Where the first row meets the diagonal, if nothing above that is needed.
    diagonal: Option<usize>,
}

impl Panel<'_> {
    /// A tile is as large as keeps its sums in the CPU's registers. Its size changes no sum.
    #[inline(always)]
    fn add_to<S: Simd>(&self, simd: S, sums: &mut [f64]) {
        let length = self.left[0].len();
        for start in (0..length).step_by(ROWS_AT_ONCE) {
            let rows = start..length.min(start + ROWS_AT_ONCE);
            if S::f64s::LEN >= LANES {
                self.add_in_tiles::<S, 4>(simd, rows, sums);
            } else {
                self.add_in_tiles::<S, 2>(simd, rows, sums);
            }
        }
    }

    #[inline(always)]
    fn add_in_tiles<S: Simd, const TILE: usize>(
        &self,
        simd: S,
        rows: Range<usize>,
        sums: &mut [f64],
    ) {
        let width = self.right.len();
        let needed = self.diagonal.map_or(width, |first| first + self.left.len());
        for (first_column, right) in (0..).step_by(TILE).zip(self.right[..needed].chunks(TILE)) {
            let right_tile = tile_of::<TILE>(right, &rows);
            for (first_row, left) in (0..).step_by(TILE).zip(self.left.chunks(TILE)) {
                if self.diagonal.is_some_and(|first| first_column > first + first_row) {
                    continue;
                }
                let tile = multiply_tiles(simd, tile_of(left, &rows), right_tile);
                for row in 0..left.len() {
                    for column in 0..right.len() {
                        sums[(first_row + row) * width + first_column + column] +=
                            tile[row][column];
                    }
                }
            }
        }
    }
}

/// A tile that is short of columns repeats its last.
#[inline(always)]
fn tile_of<'c, const TILE: usize>(columns: &[&'c [f64]], rows: &Range<usize>) -> [&'c [f64]; TILE] {
    std::array::from_fn(|place| &columns[place.min(columns.len() - 1)][rows.clone()])
}

/// The dot product of each of `left` with each of `right`.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the compiler unrolls counted loops")]
fn multiply_tiles<S: Simd, const TILE: usize>(
    simd: S,
    left: [&[f64]; TILE],
    right: [&[f64]; TILE],
) -> [[f64; TILE]; TILE] {
    let steps = left[0].len() / LANES;
    let mut vectors = [[&[][..]; TILE]; 2];
    for place in 0..TILE {
        vectors[0][place] = &left[place].as_chunks::<LANES>().0[..steps];
        vectors[1][place] = &right[place].as_chunks::<LANES>().0[..steps];
    }
    let mut lanes = [[f64x8::splat(simd, 0.0); TILE]; TILE];
    for step in 0..steps {
        for row in 0..TILE {
            let a = f64x8::from_slice(simd, &vectors[0][row][step]);
            for column in 0..TILE {
                lanes[row][column] += a * f64x8::from_slice(simd, &vectors[1][column][step]);
            }
        }
    }
    let mut sums = [[0.0; TILE]; TILE];
    for row in 0..TILE {
        for column in 0..TILE {
            sums[row][column] = lanes[row][column].reduce_sum();
        }
    }
    for place in steps * LANES..left[0].len() {
        for row in 0..TILE {
            for column in 0..TILE {
                sums[row][column] += left[row][place] * right[column][place];
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random_stream;
    use crate::simd_levels::every_level;

    #[test]
    fn every_level_gives_the_same_bits_and_the_plain_sums() {
        let mut rng = random_stream(1, "products", 0);
        for (count, rows) in [(1, 0), (3, 7), (5, 64), (18, 1100), (37, 530)] {
            let mut draw = |_| Vec::from_iter((0..rows).map(|_| rng.random_range(-1.0..1.0)));
            let columns: Vec<Vec<f64>> = (0..count).map(&mut draw).collect();
            let columns: Vec<_> = columns.iter().map(Vec::as_slice).collect();
            let gram = Matrix::gram(&columns);
            for level in every_level() {
                let whole = products(level, &columns[count / 2..], &columns, false);
                let lower = products(level, &columns, &columns, true);
                for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                    let plain: f64 = columns[a].iter().zip(columns[b]).map(|(x, y)| x * y).sum();
                    assert!((gram[(a, b)] - plain).abs() < 1e-10);
                    assert!(b > a || lower[(a, b)] == gram[(a, b)], "{level:?}");
                    assert!(a < count / 2 || whole[(a - count / 2, b)] == gram[(a, b)]);
                }
            }
        }
    }
}
