//! The additive test: the likelihood ratio of a regression among the terms of the additive score.

use std::ops::Range;

use synod_data::{Cholesky, Terms};

use super::Outcome;

/// What extra terms must add to the statistic, beyond ln(rows) for each degree of freedom, to be used.
/// Chance then picks them so seldom that the test keeps its level (Ledwina, 1994).
const EXTRA_CHARGE: f64 = 2.0;

/// Tests the main terms of `x` against those of `y`, or their extra terms too where those add enough.
/// `factor` is a buffer.
pub(super) fn test(
    terms: &Terms,
    factor: &mut Cholesky,
    [x, y]: [usize; 2],
    given: &[usize],
) -> Outcome {
    factor.truncate(0);
    for &variable in given {
        factor.extend(terms, terms.main(variable));
        let hints = [x, y].map(|end| terms.hints(variable, end));
        if hints.iter().any(|hints| hints.extra_to_main || hints.extra_to_extra) {
            factor.extend(terms, terms.extra(variable));
        }
    }
    let complete = terms.complete_rows(given.iter().copied().chain([x, y]));
    let rows = complete.min(terms.pair_rows(x, y));
    let mut test = |x_terms, y_terms| likelihood_ratio(terms, factor, rows, x_terms, y_terms);

    let mut best = test(terms.main(x), terms.main(y));
    let with_extra = |variable: usize| terms.main(variable).start..terms.extra(variable).end;
    let hints = terms.hints(x, y);
    // The statistic, less the penalty of BIC.
    let penalised = |outcome: Outcome| outcome.statistic - outcome.df * libm::log(rows.max(2.0));
    let mut threshold = penalised(best) + EXTRA_CHARGE;
    for (is_hinted, x_terms, y_terms) in [
        (hints.extra_to_main, with_extra(x), terms.main(y)),
        (hints.main_to_extra, terms.main(x), with_extra(y)),
        (hints.extra_to_extra, with_extra(x), with_extra(y)),
    ] {
        if !is_hinted {
            continue;
        }
        let outcome = test(x_terms, y_terms);
        if outcome.df > 0.0 && penalised(outcome) > threshold {
            best = outcome;
            threshold = penalised(outcome);
        }
    }
    if best.df == 0.0 {
        return Outcome::UNDECIDED;
    }
    // Numeric scores for the categories, if fitted to this pair, have used up degrees of freedom.
    let max_df = (with_extra(x).len() * with_extra(y).len()) as f64;
    Outcome::new(best.statistic, (best.df + terms.fitted_parameters(x, y).round()).min(max_df))
}

/// Wilks's Λ with Bartlett's factor, of `x_terms` against `y_terms` given the terms of `factor`.
fn likelihood_ratio(
    terms: &Terms,
    factor: &mut Cholesky,
    rows: f64,
    x_terms: Range<usize>,
    y_terms: Range<usize>,
) -> Outcome {
    let given = factor.term_count();
    let (y_rank, ln_before) = append(terms, factor, y_terms.clone());
    factor.truncate(given);
    let (x_rank, _) = append(terms, factor, x_terms.clone());
    let (_, ln_after) = append(terms, factor, y_terms.clone());
    factor.truncate(given);

    let free_rows = rows - 1.0 - given as f64;
    if free_rows <= x_rank + y_rank {
        return Outcome::UNDECIDED;
    }
    let bartlett_factor = free_rows - 0.5 * (x_rank + y_rank + 1.0);
    let statistic = bartlett_factor * (ln_before - ln_after).max(0.0);
    Outcome::new(statistic * skew_correction(terms, x_terms, y_terms), x_rank * y_rank)
}

/// Appends the `new` terms. Returns the rank and the log determinant of their residual correlation
/// matrix, given the earlier terms.
fn append(terms: &Terms, factor: &mut Cholesky, new: Range<usize>) -> (f64, f64) {
    let mut rank = 0.0;
    let mut determinant = 1.0;
    for term in new {
        let residual_variance = factor.push(terms, term);
        rank += f64::from(residual_variance > Cholesky::LEAST_VARIANCE);
        determinant *= residual_variance;
    }
    (rank, libm::log(determinant.max(f64::MIN_POSITIVE)))
}

/// The factor by which the statistic shrinks, because rare states make a normal model overstate it.
fn skew_correction(terms: &Terms, x_terms: Range<usize>, y_terms: Range<usize>) -> f64 {
    let skewed = terms.skewed_evidence(x_terms.clone(), y_terms.clone());
    if skewed.apparent <= skewed.real {
        return 1.0;
    }
    let correlations = x_terms.flat_map(|term| &terms.correlations(term)[y_terms.clone()]);
    let unexplained = correlations.map(|r| (1.0 - r * r).max(Cholesky::LEAST_VARIANCE));
    let apparent: f64 = unexplained.map(|share| -0.5 * libm::log(share)).sum();
    1.0 - (skewed.apparent - skewed.real) / apparent
}
