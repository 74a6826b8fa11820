//! How well linear regressions in the cells of a split fit.

use std::f64::consts::TAU;

use super::moments::EXPLAINED;

/// With fewer degrees of freedom, a cell's own variance is so erratic that it swamps the rest.
const FEWEST_FREE_ROWS: f64 = 4.0;

/// The fit of one numeric variable, summed over the cells of a split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Regression {
    predictors: usize,
    ln_unit: f64,
    cells: usize,
    rows: f64,
    free_rows: f64,
    squares: f64,
    separate: Option<f64>,
    pub(super) rises: bool,
}

impl Regression {
    pub(super) fn new(predictors: usize, ln_unit: f64) -> Self {
        Self {
            predictors,
            ln_unit,
            cells: 0,
            rows: 0.0,
            free_rows: 0.0,
            squares: 0.0,
            separate: Some(0.0),
            rises: true,
        }
    }

    pub(super) fn add_cell(&mut self, rows: f64, rank: f64, squares: f64) {
        let free_rows = rows - rank;
        self.cells += 1;
        self.rows += rows;
        self.free_rows += free_rows;
        self.squares += squares;
        let has_variance = free_rows >= FEWEST_FREE_ROWS && squares > EXPLAINED * rows;
        self.separate = self
            .separate
            .filter(|_| has_variance)
            .map(|sum| sum + self.normal(rows, free_rows, squares));
    }

    /// As in bnlearn, the variance is the unbiased estimate.
    fn normal(&self, rows: f64, free_rows: f64, squares: f64) -> f64 {
        -0.5 * (rows * libm::log(TAU * squares / free_rows) + free_rows) - rows * self.ln_unit
    }

    /// The cells that have rows.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The rows.
    pub fn rows(&self) -> f64 {
        self.rows
    }

    /// The rows less the coefficients that were fitted: the residual degrees of freedom.
    pub fn free_rows(&self) -> f64 {
        self.free_rows
    }

    /// The parameters of one cell: its slopes, intercept and variance.
    pub fn cell_parameters(&self) -> f64 {
        self.predictors as f64 + 2.0
    }

    /// Whether the last predictor has no negative slope in any cell.
    pub fn rises(&self) -> bool {
        self.rises
    }

    /// Whether the residuals are mere rounding.
    pub fn is_exact(&self) -> bool {
        self.squares <= EXPLAINED * self.rows
    }

    fn floored_squares(&self) -> f64 {
        self.squares.max(EXPLAINED * self.rows.max(1.0))
    }

    /// The logarithm of the residual sum of squares. It is finite even for an exact fit.
    pub fn ln_squares(&self) -> f64 {
        libm::log(self.floored_squares()) + 2.0 * self.ln_unit
    }

    /// The log likelihood with a variance for each cell, unless one is too small or even for that.
    pub fn ln_likelihood(&self) -> Option<f64> {
        self.separate
    }

    /// The log likelihood with one variance for all cells.
    pub fn pooled_ln_likelihood(&self) -> f64 {
        // A fit that only the lack of rows makes close has explained nothing.
        if self.free_rows < FEWEST_FREE_ROWS && self.free_rows + 1.0 < self.rows
            || self.free_rows == 0.0
        {
            return self.normal(self.rows, 1.0, 1.0) - 0.5 * self.rows;
        }
        self.normal(self.rows, self.free_rows, self.floored_squares())
    }
}
