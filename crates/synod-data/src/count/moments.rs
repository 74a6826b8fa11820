//! Sums of products of numeric variables within the cells of a split.

use super::numbers::dot;
use super::split::Split;
use super::{Index, Regression};

/// What is left of a variable is rounding if it is below this share of its variance.
pub(super) const EXPLAINED: f64 = 1e-11;

/// The means and covariances of some numeric variables in each cell of a split.
///
/// Variables are named by their place in the list that [`Counter::moments`](crate::Counter::moments)
/// was given.
#[derive(Clone, Debug)]
pub struct Moments {
    /// For each cell, the lower triangle of the products of the constant 1 and the variables.
    cells: Vec<f64>,
    ln_units: Vec<f64>,
    stratum_ends: Vec<u32>,
}

pub(super) fn triangle(side: usize) -> usize {
    side * (side + 1) / 2
}

/// Appends the lower triangle of the products of the constant 1 and `numeric` over some rows.
pub(super) fn products_of(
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

    /// Over all rows, of variables without gaps.
    pub(super) fn of_whole(index: &Index, numeric: &[usize]) -> Self {
        let mut cell = Vec::with_capacity(triangle(numeric.len() + 1));
        cell.push(index.row_count() as f64);
        for (place, &variable) in numeric.iter().enumerate() {
            let products = index.products(variable);
            cell.push(0.0);
            cell.extend(numeric[..=place].iter().map(|&other| products[other]));
        }
        Self::new(index, numeric, cell, vec![1])
    }

    pub(super) fn of_split(
        index: &Index,
        split: &Split,
        numeric: &[usize],
        slots: &mut Vec<u32>,
        gathered: &mut Vec<f64>,
    ) -> Self {
        let mut cells = Vec::with_capacity(split.cells.len() * triangle(numeric.len() + 1));
        for cell in &split.cells {
            slots.clear();
            split.for_each_slot(cell, index.words(), |slot| slots.push(slot as u32));
            products_of(index, numeric, slots, gathered, &mut cells);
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
        let (mut cells, mut start) = (Vec::new(), 0);
        for end in self.stratum_ends.iter().map(|&end| end as usize * size) {
            let parts = &self.cells[std::mem::replace(&mut start, end)..end];
            if !parts.is_empty() {
                cells.extend(
                    (0..size).map(|place| parts[place..].iter().step_by(size).sum::<f64>()),
                );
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
                cell[triangle(place + 2) - 1] += ridge * libm::exp((-2.0 * ln_unit).min(600.0));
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
            let (mut rank, mut left) = (0, 0.0);
            // Cholesky's method, with the response as the last row.
            for row in 0..=last {
                let source = if row == last { response + 1 } else { row };
                let (done, own) = factor.split_at_mut(triangle(row));
                left = cell[triangle(source) + source];
                for column in 0..row {
                    let other = &done[triangle(column)..=triangle(column) + column];
                    let shared: f64 = own[..column].iter().zip(other).map(|(a, b)| a * b).sum();
                    own[column] = (cell[triangle(source) + column] - shared) * other[column];
                    left -= own[column] * own[column];
                }
                // The diagonal holds reciprocals, and zero for a predictor that is left out.
                let is_new = row < last && left > EXPLAINED * cell[0] && (rank as f64) < cell[0];
                own[row] = if is_new { 1.0 / left.sqrt() } else { 0.0 };
                rank += usize::from(is_new);
            }
            regression.rises &= factor[triangle(last) + predictors] >= 0.0;
            regression.add_cell(cell[0], rank as f64, left.max(0.0));
        }
        regression
    }
}
