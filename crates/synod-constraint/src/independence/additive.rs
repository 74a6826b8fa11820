//! The additive test: the likelihood ratio of a regression among the terms of the additive score.

use std::ops::Range;

use synod_data::{Cholesky, Terms};

use super::Outcome;

/// What extra terms must add to the statistic, beyond ln(rows) for each degree of freedom, to be used.
/// Chance then picks them so seldom that the test keeps its level (Ledwina, 1994).
const EXTRA_CHARGE: f64 = 2.0;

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
    let mut test = |ours, theirs| likelihood_ratio(terms, factor, rows, ours, theirs);

    let mut best = test(terms.main(x), terms.main(y));
    let with_extra = |variable: usize| terms.main(variable).start..terms.extra(variable).end;
    let hints = terms.hints(x, y);
    let merit = |outcome: Outcome| outcome.statistic - outcome.df * libm::log(rows.max(2.0));
    let mut bar = merit(best) + EXTRA_CHARGE;
    for (is_hinted, ours, theirs) in [
        (hints.extra_to_main, with_extra(x), terms.main(y)),
        (hints.main_to_extra, terms.main(x), with_extra(y)),
        (hints.extra_to_extra, with_extra(x), with_extra(y)),
    ] {
        let outcome = if is_hinted { test(ours, theirs) } else { Outcome::UNDECIDED };
        if outcome.df > 0.0 && merit(outcome) > bar {
            (best, bar) = (outcome, merit(outcome));
        }
    }
    if best.df == 0.0 {
        return Outcome::UNDECIDED;
    }
    // A score for the levels that was fitted to this pair has used up degrees of freedom.
    let most_df = (with_extra(x).len() * with_extra(y).len()) as f64;
    Outcome::new(best.statistic, (best.df + terms.fitted_parameters(x, y).round()).min(most_df))
}

/// Wilks's Λ with Bartlett's factor, of `ours` against `theirs` given the terms of `factor`.
fn likelihood_ratio(
    terms: &Terms,
    factor: &mut Cholesky,
    rows: f64,
    ours: Range<usize>,
    theirs: Range<usize>,
) -> Outcome {
    let given = factor.term_count();
    let (their_rank, ln_before) = append(terms, factor, theirs.clone());
    factor.truncate(given);
    let (our_rank, _) = append(terms, factor, ours.clone());
    let (_, ln_after) = append(terms, factor, theirs.clone());
    factor.truncate(given);

    let free_rows = rows - 1.0 - given as f64;
    if free_rows <= our_rank + their_rank {
        return Outcome::UNDECIDED;
    }
    let statistic =
        (free_rows - 0.5 * (our_rank + their_rank + 1.0)) * (ln_before - ln_after).max(0.0);
    Outcome::new(statistic * real_share(terms, ours, theirs), our_rank * their_rank)
}

/// How many of the `new` terms the earlier ones leave something of, and the log determinant of what is left.
fn append(terms: &Terms, factor: &mut Cholesky, new: Range<usize>) -> (f64, f64) {
    let (mut rank, mut determinant) = (0.0, 1.0);
    for term in new {
        let left = factor.push(terms, term);
        rank += f64::from(left > Cholesky::LEAST_VARIANCE);
        determinant *= left;
    }
    (rank, libm::log(determinant.max(f64::MIN_POSITIVE)))
}

/// The share of the evidence that stands once rare states are allowed for.
fn real_share(terms: &Terms, ours: Range<usize>, theirs: Range<usize>) -> f64 {
    let skewed = terms.skewed_evidence(ours.clone(), theirs.clone());
    if skewed.apparent <= skewed.real {
        return 1.0;
    }
    let correlations = ours.flat_map(|term| &terms.correlations(term)[theirs.clone()]);
    let unexplained = correlations.map(|own| (1.0 - own * own).max(Cholesky::LEAST_VARIANCE));
    let apparent: f64 = unexplained.map(|share| -0.5 * libm::log(share)).sum();
    1.0 - (skewed.apparent - skewed.real) / apparent
}
