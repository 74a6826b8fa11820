//! Tests of conditional independence.

mod additive;
mod categorical;
mod gaussian;
mod oracle;
mod partial;
mod table_test;
mod tabulate;
mod tail;

pub use oracle::Oracle;
pub use table_test::{TableTest, Test, TestError};

/// Something that can test whether two variables are independent given others.
pub trait Independence {
    /// Tests `x` against `y`. All variables must differ. Successive calls are fastest if they share
    /// `x` and `given`.
    fn test(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome;

    /// Whether tests of the two take less time than looking them up in a cache.
    #[doc(hidden)]
    fn is_quick(&self, _x: usize, _y: usize) -> bool {
        false
    }

    /// Sets the outcomes of `x` against those of `others` that are quicker to test all at once. The
    /// rest are left as they are.
    #[doc(hidden)]
    fn test_run(
        &mut self,
        _x: usize,
        _others: &[usize],
        _given: &[usize],
        _outcomes: &mut [Option<Outcome>],
    ) {
    }
}

/// A statistic that is χ² under independence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The statistic.
    pub statistic: f64,
    /// Its degrees of freedom. With none, the rows cannot decide the question.
    pub df: f64,
}

impl Outcome {
    const UNDECIDED: Self = Self::new(0.0, 0.0);

    /// A statistic with its degrees of freedom.
    pub const fn new(statistic: f64, df: f64) -> Self {
        Self { statistic, df }
    }

    /// The logarithm of the p-value, which stays finite where p itself would be 0.
    pub fn ln_p(self) -> f64 {
        if self.df > 0.0 && self.statistic > 0.0 {
            tail::ln_upper_gamma(0.5 * self.df, 0.5 * self.statistic)
        } else {
            0.0
        }
    }
}
