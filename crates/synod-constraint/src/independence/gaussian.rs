//! Tests that compare two nested regressions.

use synod_data::Regression;

use super::Outcome;

/// Fisher's z, squared, for the one predictor that `full` has more than `reduced`.
pub(super) fn fisher_z(reduced: &Regression, full: &Regression) -> Outcome {
    let free_rows = full.free_rows() - 1.0;
    if free_rows < 1.0 || !can_differ(reduced, full) {
        return Outcome::UNDECIDED;
    }
    let ln_unexplained = (full.ln_squares() - reduced.ln_squares()).min(0.0);
    let correlation = (-libm::expm1(ln_unexplained)).sqrt();
    // This form of atanh stays accurate for a correlation near 1.
    let atanh = libm::log1p(correlation) - 0.5 * ln_unexplained;
    Outcome::new(atanh * atanh * free_rows, 1.0)
}

/// The likelihood ratio with a variance for each cell or, if a cell is too small, with one for all.
pub(super) fn likelihood_ratio(reduced: &Regression, full: &Regression) -> Outcome {
    if full.free_rows() < 1.0 || !can_differ(reduced, full) {
        return Outcome::UNDECIDED;
    }
    if let Some(ln_reduced) = reduced.ln_likelihood()
        && let Some(ln_full) = full.ln_likelihood()
    {
        let parameters = |fit: &Regression| fit.cells() as f64 * fit.cell_parameters();
        return Outcome::new(2.0 * (ln_full - ln_reduced), parameters(full) - parameters(reduced));
    }
    // Bartlett's factor in place of the rows keeps the level with many small cells.
    let df = reduced.free_rows() - full.free_rows();
    let factor = full.free_rows() + 0.5 * df - 1.0;
    Outcome::new(factor * (reduced.ln_squares() - full.ln_squares()).max(0.0), df)
}

/// False if what is given already fixes one of the two variables.
fn can_differ(reduced: &Regression, full: &Regression) -> bool {
    !reduced.is_exact() && full.free_rows() < reduced.free_rows()
}
