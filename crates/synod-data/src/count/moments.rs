//! Sums of products of numeric variables within the cells of a split.

use super::index::Index;
use super::regression::{ROUNDING_SHARE, Regression};
use super::split::Split;
use crate::linear_algebra::{dot, triangle, triangle_row};

/// The means and covariances of some numeric variables in each cell of a split.
///
/// Variables are named by their place in the list that
/// [`Counter::moments`](crate::Counter::moments) was given.
#[derive(Clone, Debug)]
pub struct Moments {
    /// For each cell, the lower triangle of the products of the constant 1 and the variables.
    cells: Vec<f64>,
    /// For each variable, the logarithm of the standard deviation that was divided out.
    ln_units: Vec<f64>,
    /// Where each stratum ends, counted in cells.
    stratum_ends: Vec<u32>,
}

/// Appends the lower triangle of the products of the constant 1 and `numeric` over some rows.
pub(super) fn append_products(
    index: &Index,
    numeric: &[usize],
    slots: &[u32],
    gathered: &mut Vec<f64>,
    products: &mut Vec<f64>,
) {
    gathered.clear();
    gathered.resize(slots.len(), 1.0);
    for &variable in numeric {
        let values = &index.numbers(variable).values;
        gathered.extend(slots.iter().map(|&slot| values[slot as usize]));
    }
    let columns = gathered.chunks_exact(slots.len());
    for (place, column) in columns.clone().enumerate() {
        products.extend(columns.clone().take(place + 1).map(|other| dot(column, other)));
    }
}

impl Moments {
    pub(super) fn new(
        index: &Index,
        numeric: &[usize],
        cells: Vec<f64>,
        stratum_ends: Vec<u32>,
    ) -> Self {
        Self {
            cells,
            ln_units: numeric.iter().map(|&variable| index.numbers(variable).ln_unit).collect(),
            stratum_ends,
        }
    }

    /// The moments over all rows, of variables without missing values.
    pub(super) fn of_whole(index: &Index, numeric: &[usize]) -> Self {
        let mut cell = Vec::with_capacity(triangle(numeric.len() + 1));
        cell.push(index.row_count() as f64);
        for (place, &variable) in numeric.iter().enumerate() {
            let products = index.products(variable);
            // A standardised variable sums to 0.
            cell.push(0.0);
            cell.extend(numeric[..=place].iter().map(|&other| products[other]));
        }
        Self::new(index, numeric, cell, vec![1])
    }

    /// The moments in each cell of `split`, read from the rows. `slots` and `gathered` are buffers.
    pub(super) fn of_split(
        index: &Index,
        split: &Split,
        numeric: &[usize],
        slots: &mut Vec<u32>,
        gathered: &mut Vec<f64>,
    ) -> Self {
        let mut cells = Vec::with_capacity(split.cells.len() * triangle(numeric.len() + 1));
        for cell in &split.cells {
            split.copy_slots(cell, index.words(), slots);
            append_products(index, numeric, slots, gathered, &mut cells);
        }
        Self::new(index, numeric, cells, split.stratum_ends.clone())
    }

    fn cell_size(&self) -> usize {
        triangle(self.ln_units.len() + 1)
    }

    /// The same rows, no longer divided by the last variable of the split.
    #[must_use]
    pub fn coarser(&self) -> Self {
        let size = self.cell_size();
        let mut cells = Vec::new();
        let mut start = 0;
        for &end in &self.stratum_ends {
            let end = end as usize * size;
            let stratum = &self.cells[start..end];
            start = end;
            if !stratum.is_empty() {
                let total = |place: usize| stratum[place..].iter().step_by(size).sum::<f64>();
                cells.extend((0..size).map(total));
            }
        }
        Self {
            stratum_ends: vec![(cells.len() / size) as u32],
            cells,
            ln_units: self.ln_units.clone(),
        }
    }

    /// Adds `ridge`, in each variable's own squared unit, to its sum of squares in every cell.
    pub fn add_ridge(&mut self, ridge: f64) {
        let size = self.cell_size();
        for cell in self.cells.chunks_exact_mut(size) {
            for (place, ln_unit) in self.ln_units.iter().enumerate() {
                let diagonal = triangle(place + 2) - 1;
                // The cap keeps the ridge finite for a variable with a tiny unit.
                cell[diagonal] += ridge * libm::exp((-2.0 * ln_unit).min(600.0));
            }
        }
    }

    /// Regresses variable `response` on the first `predictors` variables, in each cell by itself.
    /// A predictor that earlier ones explain is left out.
    pub fn regress(&self, response: usize, predictors: usize) -> Regression {
        let mut regression = Regression::new(predictors, self.ln_units[response]);
        let last = predictors + 1;
        let mut factor = vec![0.0; triangle(last + 1)];
        for cell in self.cells.chunks_exact(self.cell_size()) {
            let rows = cell[0];
            let mut rank = 0;
            let mut residual = 0.0;
            // The Cholesky factor of the constant, the predictors and, as its last row, the
            // response.
            for row in 0..=last {
                let source = if row == last { response + 1 } else { row };
                let (done, current) = factor.split_at_mut(triangle(row));
                residual = cell[triangle(source) + source];
                for column in 0..row {
                    let earlier = triangle_row(done, column);
                    let shared: f64 =
                        current[..column].iter().zip(earlier).map(|(a, b)| a * b).sum();
                    current[column] = (cell[triangle(source) + column] - shared) * earlier[column];
                    residual -= current[column] * current[column];
                }
                // The diagonal holds reciprocals, and zero for a predictor that is left out.
                let is_kept =
                    row < last && residual > ROUNDING_SHARE * rows && (rank as f64) < rows;
                current[row] = if is_kept { 1.0 / residual.sqrt() } else { 0.0 };
                rank += usize::from(is_kept);
            }
            regression.rises &= factor[triangle(last) + predictors] >= 0.0;
            regression.add_cell(rows, rank as f64, residual.max(0.0));
        }
        regression
    }
}
