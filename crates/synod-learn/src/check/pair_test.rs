//! The test of one implied independence.

use synod_constraint::{Independence, Outcome, TableTest, TestError};
use synod_data::{Counter, Index, Stratum};

use crate::TestName;

/// The additive test tries up to three larger models, whose statistics have heavy tails. That would
/// double the false alarms, so the p-value of such a model is multiplied by this.
const LARGER_MODEL_FACTOR: f64 = 20.0;

/// A test whose smallest p-values can be trusted, as a correction for many tests needs.
#[derive(Clone)]
pub(super) struct PairTest<'a> {
    name: Option<TestName>,
    test: TableTest<'a>,
    counter: Counter<'a>,
}

impl<'a> PairTest<'a> {
    /// Without a `name`, both G² and χ² must reject.
    pub(super) fn new(index: &'a Index, name: Option<TestName>) -> Result<Self, TestError> {
        let test = TableTest::new(index, name.unwrap_or(TestName::G2Adf).test())?;
        Ok(Self { name, test, counter: Counter::new(index) })
    }

    /// The logarithm of the p-value, or `None` if the rows leave no degree of freedom.
    pub(super) fn ln_p(&mut self, [x, y]: [usize; 2], given: &[usize]) -> Option<f64> {
        let outcome = self.test.test(x, y, given);
        if outcome.df == 0.0 {
            return None;
        }
        Some(match self.name {
            // Far in the tail, G² overstates the evidence in small strata, and χ² that in rare
            // states. They share their degrees of freedom, so the smaller has the larger p.
            None => {
                let tally = self.counter.tally(&[given, &[x]].concat(), y);
                let chi_squared: f64 = tally.strata().map(unbiased_chi_squared).sum();
                Outcome::new(outcome.statistic.min(chi_squared), outcome.df).ln_p()
            }
            Some(TestName::Additive) if outcome.df > self.df_of_main_terms(x, y) => {
                (outcome.ln_p() + libm::log(LARGER_MODEL_FACTOR)).min(0.0)
            }
            Some(_) => outcome.ln_p(),
        })
    }

    fn df_of_main_terms(&self, x: usize, y: usize) -> f64 {
        let terms = self.counter.index().terms();
        (terms.main(x).len() * terms.main(y).len()) as f64
    }
}

/// Pearson's χ² times (n − 1) / n. Under independence its mean is then exactly its degrees of
/// freedom, where the excess of plain χ² would add up over many small strata.
fn unbiased_chi_squared(stratum: Stratum<'_>) -> f64 {
    let column_totals: Vec<_> = stratum.state_totals().map(f64::from).collect();
    let rows: f64 = column_totals.iter().sum();
    // χ² / n is the sum of count² / (row total × column total), less 1.
    let mut sum = 0.0;
    for counts in stratum.cells() {
        let row_total = f64::from(counts.iter().sum::<u32>());
        for (&count, column_total) in counts.iter().zip(&column_totals) {
            if count > 0 {
                sum += f64::from(count).powi(2) / (row_total * column_total);
            }
        }
    }
    (rows - 1.0).max(0.0) * (sum - 1.0).max(0.0)
}
