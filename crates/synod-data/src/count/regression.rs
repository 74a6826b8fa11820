//! How well linear regressions in the cells of a split fit.

use std::f64::consts::TAU;

/// A residual variance below this share of the variable's variance is rounding error.
pub(super) const ROUNDING_SHARE: f64 = 1e-11;

/// With fewer degrees of freedom, a cell's variance estimate is so erratic that it swamps the rest.
const MIN_FREE_ROWS: f64 = 4.0;

/// The fit of one numeric variable, summed over the cells of a split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Regression {
    predictors: usize,
    /// The logarithm of the standard deviation that was divided out of the response.
    ln_unit: f64,
    cells: usize,
    rows: f64,
    free_rows: f64,
    /// The residual sum of squares of the standardised response.
    squares: f64,
    /// With a variance for each cell; `None` once a cell cannot estimate one.
    ln_likelihood: Option<f64>,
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
            ln_likelihood: Some(0.0),
            rises: true,
        }
    }

    /// Adds a cell in which `rank` coefficients were fitted, leaving the residual sum of `squares`.
    pub(super) fn add_cell(&mut self, rows: f64, rank: f64, squares: f64) {
        let free_rows = rows - rank;
        self.cells += 1;
        self.rows += rows;
        self.free_rows += free_rows;
        self.squares += squares;
        let has_variance = free_rows >= MIN_FREE_ROWS && squares > ROUNDING_SHARE * rows;
        self.ln_likelihood = match self.ln_likelihood {
            Some(sum) if has_variance => {
                Some(sum + self.normal_ln_likelihood(rows, free_rows, squares))
            }
            _ => None,
        };
    }

    /// As in bnlearn, the variance is the unbiased estimate.
    fn normal_ln_likelihood(&self, rows: f64, free_rows: f64, squares: f64) -> f64 {
        -0.5 * (rows * libm::log(TAU * squares / free_rows) + free_rows) - rows * self.ln_unit
    }

    /// The number of cells that have rows.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The number of rows.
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
        self.squares <= ROUNDING_SHARE * self.rows
    }

    fn floored_squares(&self) -> f64 {
        self.squares.max(ROUNDING_SHARE * self.rows.max(1.0))
    }

    /// The logarithm of the residual sum of squares. It is finite even for an exact fit.
    pub fn ln_squares(&self) -> f64 {
        libm::log(self.floored_squares()) + 2.0 * self.ln_unit
    }

    /// The log likelihood with a variance for each cell, unless a cell has too few rows or an exact
    /// fit.
    pub fn ln_likelihood(&self) -> Option<f64> {
        self.ln_likelihood
    }

    /// The log likelihood with one variance for all cells.
    pub fn pooled_ln_likelihood(&self) -> f64 {
        // With almost as many coefficients as rows, a close fit means nothing and earns no credit.
        let is_overfitted = self.free_rows < MIN_FREE_ROWS && self.free_rows + 1.0 < self.rows;
        if is_overfitted || self.free_rows == 0.0 {
            return self.normal_ln_likelihood(self.rows, 1.0, 1.0) - 0.5 * self.rows;
        }
        self.normal_ln_likelihood(self.rows, self.free_rows, self.floored_squares())
    }
}
