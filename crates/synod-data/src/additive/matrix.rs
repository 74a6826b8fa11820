//! Dense matrices.

use std::ops::{Index, IndexMut, Range};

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

    pub(super) fn to_rows(&self) -> Vec<Vec<f64>> {
        self.cells.chunks(self.width.max(1)).map(<[f64]>::to_vec).collect()
    }

    pub(super) fn cells_mut(&mut self) -> &mut [f64] {
        &mut self.cells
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
