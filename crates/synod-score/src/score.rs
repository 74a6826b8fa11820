//! The choice of score.

/// A decomposable score. Below, L is the maximum likelihood, d the free parameters and n the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// The marginal likelihood with one imaginary row in every cell (Cooper and Herskovits, 1992).
    K2,
    /// The marginal likelihood with imaginary rows spread evenly over each table.
    Bdeu {
        /// The equivalent sample size: how many imaginary rows.
        ess: f64,
    },
    /// ln L − (d/2) ln n.
    Bic,
    /// ln L − d.
    Aic,
    /// Quotient normalised maximum likelihood (Silander et al., 2018).
    Qnml,
}

/// A score that cannot be used as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// The equivalent sample size is out of range.
    #[error("the equivalent sample size is {0}; give a number between 0.000001 and 1000000")]
    SampleSize(f64),
}
