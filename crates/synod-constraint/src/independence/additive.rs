//! The additive test: the likelihood ratio of a regression among the terms of the additive score.

use std::ops::Range;

use synod_data::{Cholesky, Terms};

use super::Outcome;
use super::partial::PartialCorrelations;

/// What extra terms must add to the statistic, beyond ln(rows) for each degree of freedom, to be used.
/// Chance then picks them so seldom that the test keeps its level (Ledwina, 1994).
const EXTRA_CHARGE: f64 = 2.0;
/// Up to this share, the series of [`information_in`] is exact to the last digits.
const MOST_FOR_SERIES: f64 = 0.06;

/// The test, with its buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct AdditiveTest {
    given_terms: Vec<usize>,
    /// The places and the terms of the variables in a run.
    run_places: Vec<usize>,
    run_terms: Vec<usize>,
    /// Those of the given variables whose extra terms a run leaves out.
    straightened: Vec<usize>,
    /// [`Terms::is_plain`] of each variable, filled by the first run.
    is_plain: Vec<bool>,
    partial: PartialCorrelations,
    factor: Cholesky,
}

/// Whether the test of the two compares one term with one term, which takes only a few products.
#[inline]
pub(super) fn is_simple(terms: &Terms, x: usize, y: usize) -> bool {
    terms.main(x).len() == 1 && terms.main(y).len() == 1 && terms.hints(y, x).are_none()
}

impl AdditiveTest {
    /// Tests the main terms of `x` against those of `y`, or their extra terms too where those add enough.
    #[inline]
    pub(super) fn test(&mut self, terms: &Terms, [x, y]: [usize; 2], given: &[usize]) -> Outcome {
        self.list_given_terms(terms, &[x, y], given);
        let rows = rows_of(terms, [x, y], given);
        if is_simple(terms, x, y) {
            self.partial.set_given(terms, &self.given_terms);
            let explained = self.partial.squared(terms, terms.main(x).start, terms.main(y).start);
            return adjusted(
                terms,
                [x, y],
                of_single_terms(explained, rows, self.given_terms.len()),
            );
        }
        self.factor.truncate(0);
        for &term in &self.given_terms {
            self.factor.push(terms, term);
        }
        // These statistics round by the order of the pair.
        let best = of_best_terms(terms, &mut self.factor, [x.min(y), x.max(y)], rows);
        with_fitted_parameters(terms, [x, y], best)
    }

    /// Sets the outcome for each of `others` that makes a simple pair with `x`, and needs no further
    /// terms of `given`.
    pub(super) fn test_run(
        &mut self,
        terms: &Terms,
        x: usize,
        others: &[usize],
        given: &[usize],
        outcomes: &mut [Option<Outcome>],
    ) {
        self.run_places.clear();
        self.run_terms.clear();
        self.straightened.clear();
        self.straightened.extend(given.iter().filter(|&&variable| {
            !terms.extra(variable).is_empty() && !needs_extra(terms, variable, x)
        }));
        for (place, &y) in others.iter().enumerate() {
            let needs_more = |&variable: &usize| needs_extra(terms, variable, y);
            if is_simple(terms, x, y) && !self.straightened.iter().any(needs_more) {
                self.run_places.push(place);
                self.run_terms.push(terms.main(y).start);
            }
        }
        if self.run_places.is_empty() {
            return;
        }
        self.list_given_terms(terms, &[x], given);
        self.partial.set_given(terms, &self.given_terms);
        if self.is_plain.is_empty() {
            self.is_plain
                .extend((0..terms.variable_count()).map(|variable| terms.is_plain(variable)));
        }
        let shares = self.partial.squared_with_each(terms, terms.main(x).start, &self.run_terms);
        for (&place, explained) in self.run_places.iter().zip(shares) {
            let pair = [x, others[place]];
            let rows = rows_of(terms, pair, given);
            let outcome = of_single_terms(explained, rows, self.given_terms.len());
            let are_plain = pair.iter().all(|&end| self.is_plain[end]);
            outcomes[place] =
                Some(if are_plain { outcome } else { adjusted(terms, pair, outcome) });
        }
    }

    /// The main terms of `given`, and the extra ones that may bear on one of the `ends`.
    #[inline]
    fn list_given_terms(&mut self, terms: &Terms, ends: &[usize], given: &[usize]) {
        self.given_terms.clear();
        for &variable in given {
            self.given_terms.extend(terms.main(variable));
            if ends.iter().any(|&end| needs_extra(terms, variable, end)) {
                self.given_terms.extend(terms.extra(variable));
            }
        }
    }
}

/// Whether the extra terms of `given` may bear on `end`.
#[inline]
fn needs_extra(terms: &Terms, given: usize, end: usize) -> bool {
    // Asking with `given` as the child reads neighbouring cells for one end after another.
    let hints = terms.hints(end, given);
    hints.main_to_extra || hints.extra_to_extra
}

/// The rows that a test counts.
#[inline]
fn rows_of(terms: &Terms, [x, y]: [usize; 2], given: &[usize]) -> f64 {
    let rows = terms.pair_rows(x, y);
    if !terms.has_gaps() {
        return rows;
    }
    rows.min(terms.complete_rows(given.iter().copied().chain([x, y])))
}

/// The test of a pair that [`is_simple`], from its squared partial correlation given so many terms.
#[inline]
fn of_single_terms(explained: Option<f64>, rows: f64, given: usize) -> Outcome {
    let free_rows = rows - 1.0 - given as f64;
    let Some(explained) = explained.filter(|_| free_rows > 2.0) else { return Outcome::UNDECIDED };
    Outcome::new((free_rows - 1.5) * information_in(explained), 1.0)
}

/// −ln(1 − `explained`). Most tests explain little, and five terms of a series then give every digit.
#[inline]
fn information_in(explained: f64) -> f64 {
    if explained > MOST_FOR_SERIES {
        return -libm::log((1.0 - explained).max(Cholesky::LEAST_VARIANCE));
    }
    let ratio = explained / (2.0 - explained);
    let square = ratio * ratio;
    let from_highest_power = [2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0];
    ratio * from_highest_power.iter().fold(2.0 / 9.0, |sum, factor| factor + square * sum)
}

/// The `outcome` for a pair of single terms, allowing for their skew and for fitted scores.
fn adjusted(terms: &Terms, [x, y]: [usize; 2], outcome: Outcome) -> Outcome {
    let correction = skew_correction(terms, terms.main(x), terms.main(y));
    with_fitted_parameters(terms, [x, y], Outcome::new(outcome.statistic * correction, outcome.df))
}

/// Numeric scores for the categories, if fitted to this pair, have used up degrees of freedom.
#[inline]
fn with_fitted_parameters(terms: &Terms, [x, y]: [usize; 2], outcome: Outcome) -> Outcome {
    if outcome.df == 0.0 {
        return Outcome::UNDECIDED;
    }
    let fitted = terms.fitted_parameters(x, y);
    if fitted == 0.0 {
        return outcome;
    }
    let max_df = (with_extra(terms, x).len() * with_extra(terms, y).len()) as f64;
    Outcome::new(outcome.statistic, (outcome.df + fitted.round()).min(max_df))
}

/// All terms of `variable`.
fn with_extra(terms: &Terms, variable: usize) -> Range<usize> {
    terms.main(variable).start..terms.extra(variable).end
}

/// The test of the main terms given those of `factor`, or of the hinted extra terms too if they add enough.
fn of_best_terms(terms: &Terms, factor: &mut Cholesky, [x, y]: [usize; 2], rows: f64) -> Outcome {
    let mut test = |x_terms, y_terms| likelihood_ratio(terms, factor, rows, x_terms, y_terms);

    let mut best = test(terms.main(x), terms.main(y));
    let hints = terms.hints(x, y);
    if hints.are_none() {
        return best;
    }
    // The statistic, less the penalty of BIC.
    let penalised = |outcome: Outcome| outcome.statistic - outcome.df * libm::log(rows.max(2.0));
    let mut threshold = penalised(best) + EXTRA_CHARGE;
    for (is_hinted, x_terms, y_terms) in [
        (hints.extra_to_main, with_extra(terms, x), terms.main(y)),
        (hints.main_to_extra, terms.main(x), with_extra(terms, y)),
        (hints.extra_to_extra, with_extra(terms, x), with_extra(terms, y)),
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
    best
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_equals_the_logarithm() {
        for explained in (0..200).map(|step| 0.5 * 0.9_f64.powi(step)).chain([MOST_FOR_SERIES]) {
            assert!((information_in(explained) / -libm::log1p(-explained) - 1.0).abs() < 1e-14);
        }
    }
}
