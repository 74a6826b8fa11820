//! Tests on the rows of a table.

use synod_data::{Counter, Index, Terms};

use super::additive::{self, AdditiveTest};
use super::categorical::{Counted, GSquared, pearson};
use super::gaussian::{fisher_z, likelihood_ratio};
use super::tabulate::Tabulator;
use super::{Independence, Outcome};

/// A test of conditional independence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Test {
    /// The likelihood ratio for categories.
    G2,
    /// G² without degrees of freedom for the empty rows and columns of each stratum.
    G2Adjusted,
    /// Pearson's χ².
    X2,
    /// χ² with the degrees of freedom adjusted likewise.
    X2Adjusted,
    /// Fisher's z of the partial correlation. The statistic is z², with one degree of freedom.
    FisherZ,
    /// The likelihood ratio for any columns, with numbers Gaussian within each configuration.
    ConditionalGaussian,
    /// For any columns, the likelihood ratio of a regression on normal scores, curves and contrasts. Its
    /// correlations come from all rows, by expectation maximisation where values are missing.
    Additive,
}

/// A test that does not suit the columns.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TestError {
    /// G² or χ² on a table with numbers.
    #[error(
        "this test needs categories; cut the numeric columns into bins, or use the conditional-Gaussian test"
    )]
    NeedsCategories,
    /// Fisher's z on a table with categories.
    #[error("Fisher's z needs a table of numbers alone; use the conditional-Gaussian test")]
    NeedsNumbers,
}

/// Applies one [`Test`], each time to the rows that are complete on the variables involved.
#[derive(Clone, Debug)]
pub struct TableTest<'a> {
    test: Test,
    rows_per_cell: f64,
    resampled: bool,
    counter: Counter<'a>,
    g_squared: GSquared,
    tabulator: Tabulator,
    /// Present for the additive test alone.
    terms: Option<&'a Terms>,
    additive: AdditiveTest,
    /// A buffer.
    sorted_given: Vec<usize>,
}

impl<'a> TableTest<'a> {
    /// A test on the rows of `index`.
    pub fn new(index: &'a Index, test: Test) -> Result<Self, TestError> {
        let mut numeric = (0..index.variable_count()).map(|variable| index.is_numeric(variable));
        match test {
            Test::FisherZ if !numeric.all(|numeric| numeric) => Err(TestError::NeedsNumbers),
            Test::G2 | Test::G2Adjusted | Test::X2 | Test::X2Adjusted
                if numeric.any(|numeric| numeric) =>
            {
                Err(TestError::NeedsCategories)
            }
            _ => Ok(Self {
                test,
                rows_per_cell: 0.0,
                resampled: false,
                counter: Counter::new(index),
                g_squared: GSquared::new(index.row_count()),
                tabulator: Tabulator::default(),
                // Computing the terms now saves each thread of a learner from doing so.
                terms: (test == Test::Additive).then(|| index.terms()),
                additive: AdditiveTest::default(),
                sorted_given: Vec::new(),
            }),
        }
    }

    /// Leaves a conditional test undecided if its full table of categories has fewer rows for each cell.
    #[must_use]
    pub fn with_power_rule(self, rows_per_cell: f64) -> Self {
        Self { rows_per_cell, ..self }
    }

    /// For rows drawn with replacement. Repeats raise a statistic by about its degrees of freedom
    /// (Steck and Jaakkola, 2003), which makes every large table look dependent, so that is taken off.
    #[must_use]
    pub fn with_resampled_rows(self, resampled: bool) -> Self {
        Self { resampled, ..self }
    }

    /// The number of configurations of `variables`, kept finite.
    fn cells<'v>(&self, variables: impl IntoIterator<Item = &'v usize>) -> f64 {
        variables
            .into_iter()
            .map(|&variable| self.counter.index().state_count(variable) as f64)
            .product::<f64>()
            .min(1e200)
    }

    /// Numeric variables among `given` only drop the rows where they are missing.
    fn of_categories(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        let configurations = self.cells(given);
        let (x_states, y_states) = (self.cells(&[x]), self.cells(&[y]));
        let rows_needed = if given.is_empty() {
            0.0
        } else {
            self.rows_per_cell * configurations * x_states * y_states
        };
        if (self.counter.index().row_count() as f64) < rows_needed {
            return Outcome::UNDECIDED;
        }
        let Counted { mut outcome, rows } = if matches!(self.test, Test::X2 | Test::X2Adjusted) {
            // χ² has the same degrees of freedom and rows as G².
            let tally = self.counter.tally(&[given, &[x]].concat(), y);
            let mut counted = self.g_squared.of_tally(tally, y_states as usize);
            counted.outcome.statistic = pearson(tally);
            counted
        } else {
            let cells = configurations * x_states * y_states;
            self.tabulator.g2(&mut self.counter, &self.g_squared, [x, y], given, cells)
        };
        // Missing values may have left too few rows.
        if f64::from(rows) < rows_needed {
            return Outcome::UNDECIDED;
        }
        if matches!(self.test, Test::G2 | Test::X2) {
            outcome.df = configurations * (x_states - 1.0) * (y_states - 1.0);
        }
        outcome
    }

    /// Fisher's z or the conditional-Gaussian test.
    fn of_mixed(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        let index = self.counter.index();
        let (mut numeric, mut split_by): (Vec<_>, Vec<_>) =
            given.iter().partition(|&&variable| index.is_numeric(variable));
        let covariates = numeric.len();
        match (index.is_numeric(x), index.is_numeric(y)) {
            (true, true) => {
                numeric.extend([y, x]);
                let moments = self.counter.moments(&split_by, &numeric);
                let compare = if self.test == Test::FisherZ { fisher_z } else { likelihood_ratio };
                // Regresses `x`, which comes last, without `y` and with it.
                let reduced = moments.regress(covariates + 1, covariates);
                let full = moments.regress(covariates + 1, covariates + 1);
                compare(&reduced, &full)
            }
            (false, false) => self.of_categories_given_numbers(x, y, given, &numeric, split_by),
            (x_is_numeric, _) => {
                let (response, group) = if x_is_numeric { (x, y) } else { (y, x) };
                numeric.push(response);
                split_by.push(group);
                // Regresses the numeric variable without the split by the categorical one, and with it.
                let moments = self.counter.moments(&split_by, &numeric);
                let reduced = moments.coarser().regress(covariates, covariates);
                let full = moments.regress(covariates, covariates);
                likelihood_ratio(&reduced, &full)
            }
        }
    }

    /// Twice ln P(x, y | z) / (P(x | z) P(y | z)), each factor by Bayes' rule from the density of `numeric`.
    fn of_categories_given_numbers(
        &mut self,
        x: usize,
        y: usize,
        given: &[usize],
        numeric: &[usize],
        split_by: Vec<usize>,
    ) -> Outcome {
        let mut outcome = self.of_categories(x, y, given);
        if numeric.is_empty() || outcome.df == 0.0 {
            return outcome;
        }
        let by_both = self.counter.moments(&[&split_by[..], &[x, y]].concat(), numeric);
        // All four models must use the same rows, so this one also drops those where `x` is missing.
        let x_is_present = self.counter.index().presence(x);
        let y_split: Vec<_> = split_by.into_iter().chain(x_is_present).chain([y]).collect();
        let by_y = self.counter.moments(&y_split, numeric);
        let models = [by_both.coarser(), by_y.coarser(), by_both, by_y];
        let categorical_df = outcome.df;
        // The joint density is a chain of regressions, each on the numeric variables before it.
        for place in 0..numeric.len() {
            let fits = models.each_ref().map(|moments| moments.regress(place, place));
            // If any cell is too small for a variance of its own, all four models pool theirs.
            let is_pooled = fits.iter().any(|fit| fit.ln_likelihood().is_none());
            let [on_x, on_neither, on_both, on_y] = fits.map(|fit| match fit.ln_likelihood() {
                Some(ln_likelihood) if !is_pooled => ln_likelihood,
                _ => fit.pooled_ln_likelihood(),
            });
            outcome.statistic += 2.0 * (on_both - on_x - on_y + on_neither);
            outcome.df += categorical_df * (fits[0].cell_parameters() - f64::from(is_pooled));
        }
        outcome
    }

    /// The outcome before any correction for resampled rows.
    fn uncorrected(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        if matches!(self.test, Test::G2 | Test::G2Adjusted) {
            return self.of_categories(x, y, given);
        }
        // The other statistics round, or even differ, by the order of the variables.
        let mut sorted = std::mem::take(&mut self.sorted_given);
        sorted.clear();
        sorted.extend_from_slice(given);
        sorted.sort_unstable();
        let (low, high) = (x.min(y), x.max(y));
        let outcome = match (self.terms, self.test) {
            (Some(terms), _) => self.additive.test(terms, [x, y], &sorted),
            (None, Test::X2 | Test::X2Adjusted) => self.of_categories(low, high, &sorted),
            (None, _) => self.of_mixed(low, high, &sorted),
        };
        self.sorted_given = sorted;
        outcome
    }
}

/// Takes off what repeated rows add to a statistic, if the rows are `resampled`.
#[inline]
fn corrected(Outcome { statistic, df }: Outcome, resampled: bool) -> Outcome {
    Outcome::new(if resampled { (statistic - df).max(0.0) } else { statistic }, df)
}

impl Independence for TableTest<'_> {
    fn test(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        corrected(self.uncorrected(x, y, given), self.resampled)
    }

    fn test_run(
        &mut self,
        x: usize,
        others: &[usize],
        given: &[usize],
        outcomes: &mut [Option<Outcome>],
    ) {
        let Some(terms) = self.terms else { return };
        self.additive.test_run(terms, x, others, given, outcomes);
        for outcome in outcomes.iter_mut().flatten() {
            *outcome = corrected(*outcome, self.resampled);
        }
    }

    #[inline]
    fn is_quick(&self, x: usize, y: usize) -> bool {
        self.terms.is_some_and(|terms| additive::is_simple(terms, x, y))
    }
}
