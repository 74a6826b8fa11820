//! Dense matrices, and the sums of products of long columns.

use std::ops::{Index, IndexMut, Range};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

const LANES: usize = 4;
/// This many columns of each side are multiplied together, which keeps their sums in registers.
const TILE: usize = 3;
/// Columns are multiplied this many rows at a time, which stay in the CPU's cache.
const ROWS_AT_ONCE: usize = 1024;
/// Fewer multiplications are not worth handing to another thread.
const MIN_PRODUCTS_PER_JOB: usize = 1 << 22;

/// A matrix stored row by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    width: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub(crate) fn zero(height: usize, width: usize) -> Self {
        Self { width, cells: vec![0.0; height * width] }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.width..][..self.width]
    }

    /// Sets an entry and its mirror image.
    pub(crate) fn set_both(&mut self, a: usize, b: usize, value: f64) {
        self[(a, b)] = value;
        self[(b, a)] = value;
    }

    pub(super) fn sum_of_squares(&self, rows: Range<usize>, columns: Range<usize>) -> f64 {
        rows.flat_map(|row| &self.row(row)[columns.clone()]).map(|cell| cell * cell).sum()
    }

    /// The dot product of each of `left` with each of `right`.
    pub(super) fn of_products(left: &[&[f64]], right: &[&[f64]]) -> Self {
        Self::products_up_to(left, right, |_| right.len())
    }

    /// The Gram matrix: the same of `columns` with themselves, in half the time.
    pub(super) fn gram(columns: &[&[f64]]) -> Self {
        let mut gram = Self::products_up_to(columns, columns, |last_row| last_row + 1);
        for row in 0..columns.len() {
            for column in 0..row {
                gram[(column, row)] = gram[(row, column)];
            }
        }
        gram
    }

    /// Works in bands of [`TILE`] rows. `end_of_row` gives the columns that a band needs, from its
    /// last row.
    fn products_up_to(
        left: &[&[f64]],
        right: &[&[f64]],
        end_of_row: impl Fn(usize) -> usize + Sync,
    ) -> Self {
        let mut products = Self::zero(left.len(), right.len());
        if products.cells.is_empty() {
            return products;
        }
        let products_in_band = TILE * right.len() * left[0].len().max(1);
        let bands = products.cells.par_chunks_mut(TILE * right.len()).zip(left.par_chunks(TILE));
        let bands_per_job = MIN_PRODUCTS_PER_JOB / products_in_band + 1;
        bands.enumerate().with_min_len(bands_per_job).for_each(|(number, (sums, band))| {
            let needed = &right[..end_of_row(number * TILE + band.len() - 1)];
            dispatch!(Level::new(), _simd => add_band(band, needed, sums));
        });
        products
    }

    /// Inverts a positive definite matrix in place, by Gauss–Jordan elimination.
    pub(super) fn invert(&mut self) {
        let mut pivot_row = vec![0.0; self.width];
        for pivot in 0..self.width {
            let scale = 1.0 / self[(pivot, pivot)];
            self[(pivot, pivot)] = 1.0;
            for (scaled, cell) in pivot_row.iter_mut().zip(self.row(pivot)) {
                *scaled = cell * scale;
            }
            for (number, row) in self.cells.chunks_exact_mut(self.width).enumerate() {
                if number == pivot {
                    row.copy_from_slice(&pivot_row);
                    continue;
                }
                let factor = std::mem::take(&mut row[pivot]);
                for (cell, scaled) in row.iter_mut().zip(&pivot_row) {
                    *cell -= factor * scaled;
                }
            }
        }
    }

    /// Becomes the part of `whole` in the rows and columns `kept`.
    pub(super) fn copy_part(&mut self, whole: &Self, kept: &[usize]) {
        self.width = kept.len();
        self.cells.clear();
        for &row in kept {
            self.cells.extend(kept.iter().map(|&column| whole[(row, column)]));
        }
    }
}

/// The dot product of each of `columns` with each.
pub fn gram_matrix(columns: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let gram = Matrix::gram(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>());
    (0..columns.len()).map(|row| gram.row(row).to_vec()).collect()
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.width + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.width + column]
    }
}

/// Adds to `sums`, which has a row for each column of `band`, its products with each of `right`.
#[inline(always)]
fn add_band(band: &[&[f64]], right: &[&[f64]], sums: &mut [f64]) {
    let length = band[0].len();
    let width = sums.len() / band.len();
    for start in (0..length).step_by(ROWS_AT_ONCE) {
        let rows = start..length.min(start + ROWS_AT_ONCE);
        let left = tile_of(band, rows.clone());
        for (number, others) in right.chunks(TILE).enumerate() {
            let tile = multiply_tiles(left, tile_of(others, rows.clone()));
            for row in 0..band.len() {
                for column in 0..others.len() {
                    sums[row * width + number * TILE + column] += tile[row][column];
                }
            }
        }
    }
}

/// A tile that is short of columns repeats its last.
#[inline(always)]
fn tile_of<'c>(columns: &[&'c [f64]], rows: Range<usize>) -> [&'c [f64]; TILE] {
    std::array::from_fn(|place| &columns[place.min(columns.len() - 1)][rows.clone()])
}

/// The dot product of each of `left` with each of `right`. Sums run in fixed lanes without fused
/// multiplication, so every CPU gives the same bits.
#[inline(always)]
fn multiply_tiles(left: [&[f64]; TILE], right: [&[f64]; TILE]) -> [[f64; TILE]; TILE] {
    let steps = left[0].len() / LANES;
    let left_vectors = left.map(|column| &column.as_chunks::<LANES>().0[..steps]);
    let right_vectors = right.map(|column| &column.as_chunks::<LANES>().0[..steps]);
    let mut lanes = [[[0.0; LANES]; TILE]; TILE];
    for step in 0..steps {
        for row in 0..TILE {
            for column in 0..TILE {
                let (a, b) = (left_vectors[row][step], right_vectors[column][step]);
                for (lane, sum) in lanes[row][column].iter_mut().enumerate() {
                    *sum += a[lane] * b[lane];
                }
            }
        }
    }
    let mut sums = lanes.map(|row| row.map(|lanes| lanes.iter().sum::<f64>()));
    for place in steps * LANES..left[0].len() {
        for row in 0..TILE {
            for column in 0..TILE {
                sums[row][column] += left[row][place] * right[column][place];
            }
        }
    }
    sums
}
